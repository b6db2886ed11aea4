"""Data sets as a folder of Parquet files with a card, which `datasets.load_dataset(folder, name)` reads."""

import re
from collections.abc import Sequence
from pathlib import Path

import yaml
from huggingface_hub import metadata_load

from ..hub.credits import licences, notes
from . import NAMES, load_dataset, written

_MARK = "# Math word problems for eptx"
_FIELDS = (
    "`equations` are over `N0, N1, ...` (the `numbers`) and `X0, X1, ...` (the unknowns, or the `candidates` "
    "of a noun problem). `explanations` holds one set of phrases for each labeller; null marks an irrelevant number. "
    "`roots` are the unknowns' values, `asked` the unknowns that the question wants, and `answer` a noun."
)


def export_datasets(folder: Path, names: Sequence[str] = (), data_dir: str | None = None) -> list[str]:
    card = folder / "README.md"
    if card.exists() and _MARK not in card.read_text(encoding="utf-8"):
        raise ValueError(f"{card} is not an export's card, and would be overwritten: choose another folder")
    sources = {
        name if name in NAMES else re.sub(r"[^\w-]", "-", Path(name).stem): name for name in names or written.SETS
    }
    if len(sources) < len(set(names)):
        raise ValueError("two of the files have the same name")
    loaded = {config: load_dataset(name, data_dir) for config, name in sources.items()}
    configs, table = [], ["| Name | Splits |", "| --- | --- |"]
    for config, splits in loaded.items():
        (folder / config).mkdir(parents=True, exist_ok=True)
        for split, rows in splits.items():
            rows.to_parquet(folder / config / f"{split}.parquet")
        configs.append(
            {
                "config_name": config,
                "data_files": [{"split": str(each), "path": f"{config}/{each}.parquet"} for each in splits],
            }
        )
        table.append(f"| `{config}` | {', '.join(f'{split} {len(rows)}' for split, rows in splits.items())} |")
    known = [name for name in sources.values() if name in NAMES]
    terms = licences(known) + ["unknown"] * (len(known) < len(sources))
    metadata = {"license": terms if terms[1:] else terms[0], "tags": ["eptx", "math-word-problems"], "configs": configs}
    header = yaml.safe_dump(metadata, allow_unicode=True)
    card.write_text(
        "\n\n".join([f"---\n{header}---", _MARK, "\n".join(table), _FIELDS, *notes(known)]) + "\n", encoding="utf-8"
    )
    return list(sources)


def exported_files(folder: Path) -> list[str]:
    """The card and the files that it lists. Whatever else the folder holds is no part of the export."""
    configs = (metadata_load(folder / "README.md") or {})["configs"]
    return ["README.md", *(each["path"] for config in configs for each in config["data_files"])]
