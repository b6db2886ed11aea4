"""The 3,000 Korean problems of mwp-korean: their texts and answers from upstream, and our labels by id."""

import json
from pathlib import Path
from typing import Any

import datasets

from .builder import DATA, UpstreamBuilder, labelled_problem, labels_by_id
from .problem import Problem

SPLIT_SETS = {"mwp-korean": ("train", "dev", "calibration")}
LABELS = {split: DATA / "mwp-korean" / f"{split}.jsonl" for split in SPLIT_SETS["mwp-korean"]}


def _split_of(key: str) -> str:
    """The file is sorted by class, so every tenth problem is a fair share of each."""
    return {0: "dev", 5: "calibration"}.get(int(key) % 10, "train")


class MwpKorean(UpstreamBuilder):
    """Korean math word problems in eight classes (Korea Atomic Energy Research Institute and partners, 2021)."""

    FOLDER = "mwp-korean"
    UPSTREAM = "https://raw.githubusercontent.com/jkc-ai/mwp-korean-data-2021/34b954346fbd5d836e51e1ada6f7289cc89be8c5"

    def __init__(self, config_name: str = "mwp-korean", data_dir: str | Path | None = None, **kwargs: Any) -> None:
        super().__init__(config_name, {"records": "public_mwp_data.json"}, data_dir, LABELS.values(), **kwargs)

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        labels = {key: label for path in LABELS.values() for key, label in labels_by_id(path).items()}
        splits: dict[str, list[Problem]] = {name: [] for name in SPLIT_SETS["mwp-korean"]}
        for key, record in json.loads(self._read_files(dl_manager)["records"]).items():
            splits[_split_of(key)].append(labelled_problem(record, labels, record["class"], key))
        return self._splits(splits)
