"""GSM8K: its texts and worked answers from upstream, and our labels for its train problems by id."""

import json
from pathlib import Path
from typing import Any

import datasets

from .builder import DATA, UpstreamBuilder, labelled_problem, labels_by_id
from .problem import Problem

SPLIT_SETS = {"gsm8k": ("train", "dev", "calibration", "test")}
LABELS = DATA / "gsm8k" / "train.jsonl"
_HELD_OUT = 500  # of upstream's last train problems for dev, and as many again for calibration


def _parse(lines: str, split: str, labels: dict[str, Any]) -> list[Problem]:
    return [
        labelled_problem(json.loads(line), labels, "gsm8k", f"{split}-{number:04}")
        for number, line in enumerate(lines.strip().split("\n"), start=1)
    ]


class Gsm8k(UpstreamBuilder):
    """Grade School Math 8K (Cobbe et al., 2021)."""

    FOLDER = "gsm8k"
    UPSTREAM = "https://raw.githubusercontent.com/openai/grade-school-math/3101c7d5072418e28b9008a6636bde82a006892c"

    def __init__(self, config_name: str = "gsm8k", data_dir: str | Path | None = None, **kwargs: Any) -> None:
        files = {split: f"grade_school_math/data/{split}.jsonl" for split in ("train", "test")}
        super().__init__(config_name, files, data_dir, labels=[LABELS], **kwargs)

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        files = self._read_files(dl_manager)
        train = _parse(files["train"], "train", labels_by_id(LABELS))
        return self._splits(
            {
                "train": train[: -2 * _HELD_OUT],
                "dev": train[-2 * _HELD_OUT : -_HELD_OUT],
                "calibration": train[-_HELD_OUT:],
                "test": _parse(files["test"], "test", {}),
            }
        )
