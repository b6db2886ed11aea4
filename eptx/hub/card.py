"""The model card, written from the config. A checksum on its last line shows whether anyone has edited it since."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import EvalResult, ModelCard, ModelCardData
from jinja2 import Template

from ..configuration_shared import SolverConfig
from .credits import NON_COMMERCIAL, credit_for, licences, notes
from .summary import Training, add_up

CARD_NAME = "README.md"
TASK = "math-explain"
_TEMPLATE = Path(__file__).with_name("card_template.md")
_NAMES = {"eptx": "EPT-X", "nept": "N-EPT"}
_NOT_ARITHMETIC = ("END", "VAR", "TAR", "=", "arg", "ord", "find")
_SEAL = "\n\n<!-- Saving the model rewrites this card, unless it has been edited. Checksum: "


def _sealed(card: str) -> str:
    return f"{card}{_SEAL}{hashlib.sha256(card.encode()).hexdigest()[:16]} -->\n"


def is_generated(path: Path) -> bool:
    card = path.read_text(encoding="utf-8", errors="replace")
    return card == _sealed(card.partition(_SEAL)[0])


def add_tags(path: Path, tags: Sequence[str]) -> None:
    was_generated, card = is_generated(path), ModelCard.load(path)
    card.data.tags = list(dict.fromkeys([*(card.data.tags or []), *tags]))
    content = _sealed(card.content.partition(_SEAL)[0]) if was_generated else card.content
    path.write_text(content, encoding="utf-8")


def _dataset_id(name: str) -> str:
    credit = credit_for(name)
    return (credit and credit.hub_id) or name


def _licence(training: Training | None) -> str:
    terms = licences(training.sources) if training else ["unknown"]
    return next((each for each in (NON_COMMERCIAL, "unknown") if each in terms), "mit")


def _header(config: SolverConfig, training: Training | None, tags: Sequence[str]) -> str:
    header = ModelCardData(
        language=config.language,
        license=_licence(training),
        library_name="transformers",
        pipeline_tag=TASK,
        tags=list(dict.fromkeys(["eptx", "math-word-problems", config.model_type, *tags])),
    )
    if training:
        header.base_model = training.backbone if "/" in training.backbone else None
        header.datasets = list(dict.fromkeys(map(_dataset_id, filter(credit_for, training.sources)))) or None
    if training and training.dev:
        header.model_name = _NAMES[config.model_type]
        header.eval_results = [
            EvalResult(TASK, _dataset_id(name), f"{name} (dev)", "accuracy", score, metric_name="Correctness (%)")
            for name, score in sorted(training.dev.items())
        ]
    return header.to_yaml()


def model_card(config: SolverConfig, parameters: int, tags: Sequence[str] = ()) -> str:
    training = add_up(config.training_summary) if config.training_summary else None
    card = Template(_TEMPLATE.read_text(encoding="utf-8"), trim_blocks=True).render(
        header=_header(config, training, tags),
        name=_NAMES[config.model_type],
        config=config,
        parameters=parameters,
        operators=[each for each in config.operators.split() if each not in _NOT_ARITHMETIC],
        training=training,
        credits=notes([*training.sources, *training.dev]) if training else [],
    )
    return _sealed(card.rstrip())
