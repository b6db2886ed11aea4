"""The model card, written from the config at every save."""

from typing import Any

import yaml

from ..configuration_shared import SolverConfig

_NAMES = {"eptx": "EPT-X", "nept": "N-EPT"}
_WHAT = {
    "eptx": (
        "An EPT-X model (Kim, Ki, Rhim and Gweon, ACL 2022) for math word problems. It says what each number and "
        "unknown means, writes equations from those explanations, and solves them exactly."
    ),
    "nept": (
        "An N-EPT model (Cha, Jung and Lee, COLING 2022) for math word problems. It writes equations, which are solved "
        "exactly. With the noun operators it also answers questions whose answer is a noun of the text."
    ),
}
_USE = """## Use

It needs the `eptx` package, which is installed from its repository and is not on PyPI.

```python
import eptx
from transformers import pipeline

solve = pipeline("math-explain", model="FOLDER_OR_HUB_ID")
```
"""
_ABOUT_DATA = {
    "pen": (
        "PEN is by Kim, Ki, Rhim and Gweon, on problems from ALG514, DRAW-1K and MAWPS. Its dev and test labels are "
        "theirs. Where the table says model-labelled, the train labels are not the paper's."
    ),
    "written": "The `written-*` sets were written and labelled by language models, and checked by solving.",
    "generated": "The `generated-*` sets were filled from model-written templates, and checked by solving.",
}


def _training(summary: dict[str, Any]) -> list[str]:
    lines = ["## Training", "", f"It started from `{summary['backbone']}`.", ""]
    lines += ["| Stage | Minutes | Hardware | Data (problems × passes) |", "| --- | --- | --- | --- |"]
    names = set()
    for number, stage in enumerate(summary["stages"], start=1):
        data = ", ".join(f"{each['name']} ({each['problems']} × {each['passes']:.2g})" for each in stage["data"])
        names |= {each["name"] for each in stage["data"]}
        lines.append(f"| {number} | {stage['minutes']:.0f} | {stage['hardware']} | {data} |")
    lines += [
        "",
        " ".join(note for key, note in _ABOUT_DATA.items() if any(name.startswith(key) for name in names)),
        "",
    ]
    if summary["dev"]:
        lines += [
            "## Dev correctness",
            "",
            "From raw text, by the paper's rule. The model was chosen on these sets, so",
        ]
        lines += ["expect less elsewhere.", "", "| Set | Correct (%) |", "| --- | --- |"]
        lines += [*(f"| {name} | {score:.1f} |" for name, score in sorted(summary["dev"].items())), ""]
    return lines


def model_card(config: SolverConfig, parameters: int) -> str:
    summary = config.training_summary
    header: dict[str, Any] = {"library_name": "transformers", "tags": ["eptx", "math-word-problems", config.model_type]}
    header |= {"language": config.language} if config.language else {}
    header |= {"base_model": summary["backbone"]} if summary and summary["backbone"].count("/") == 1 else {}
    confidence = (
        f"is calibrated on held-out problems, and an answer below {config.solved_threshold:.2f} is `unsure`. It is "
        "less reliable on problems unlike those"
        if config.confidence_weights
        else "is the model's own probability, not calibrated"
    )
    lines = [
        f"---\n{yaml.safe_dump(header)}---\n",
        f"# {_NAMES[config.model_type]} math word problem solver\n",
        f"{_WHAT[config.model_type]} It has {parameters / 1e6:.1f}M parameters.\n",
        _USE,
        *(_training(summary) if summary else []),
        "## Limits\n",
        f"- It reads at most {config.max_text_tokens} tokens and {config.max_numbers} numbers, and refuses more.",
        "- It writes `+ - * / ^` only: no rounding, remainders, counting problems, inequalities or calculus.",
        "- The solving is exact, but the equations and explanations can be wrong. Check before relying on them.",
        f"- `confidence` {confidence}.",
    ]
    return "\n".join(lines) + "\n"
