"""The package's model-written problems: a folder for each kind, a file for each split, and a batch in `source`."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import datasets

from .builder import DATA, ProblemBuilder
from .labels import parse_label
from .problem import Problem

SPLITS = ("train", "dev", "test")
# Each data set's kinds, and the batches that it takes.
SETS = {
    "written-multi-step": ("multi-step", "long-stories"),
    "written-verification": ("multi-step numeric noun-en", "verification"),
    "written-curriculum": ("numeric", "curriculum"),
    "written-algebra": ("numeric", "algebra-stories"),
    "written-numeric": ("numeric", "add-subtract multiply-divide multi-step everyday algebra systems typed"),
    "written-homework": ("numeric", "homework"),
    "written-stories": ("numeric", "changes groups-and-rates mixed-steps relations applications"),
    "written-exercises": ("numeric", "read-the-question twins two-step worksheets textbook-algebra"),
    "generated-numeric": ("numeric", "generated-algebra generated-arithmetic"),
    "written-noun-en": ("noun-en", "noun-en noun-order-en"),
    "written-noun-curriculum-en": ("noun-en", "curriculum"),
    "written-noun-questions-en": ("noun-en", "noun-questions-en"),
    "written-noun-stories-en": ("noun-en", "noun-stories-en"),
    "generated-noun-en": ("noun-en", "generated-noun-en"),
    "written-numeric-ko": ("numeric-ko", "curriculum"),
    "written-noun-curriculum-ko": ("noun-ko", "curriculum"),
    "written-noun-ko": ("noun-ko", "noun-ko"),
    "written-workbook-ko": ("noun-ko", "noun-ko-grades-1-3 noun-ko-grades-3-4 noun-ko-grades-5-6"),
    "written-quiz-ko": (
        "noun-ko",
        "noun-ko-comparisons noun-ko-products noun-ko-relations noun-ko-chapters noun-ko-daily-life",
    ),
    "written-drills-ko": (
        "noun-ko",
        "noun-ko-counting noun-ko-sharing noun-ko-measures noun-ko-fractions noun-ko-chains noun-ko-things",
    ),
    "generated-noun-ko": ("noun-ko", "generated-noun-ko"),
    "written-declined": ("declined", "declined"),
    "written-beyond": ("declined", "curriculum"),
    "written-beyond-ko": ("declined", "curriculum-ko"),
}


def _paths(name: str, split: str) -> list[Path]:
    return [DATA / kind / f"{split}.jsonl" for kind in SETS[name][0].split()]


def records(name: str, split: str) -> Iterator[dict[str, Any]]:
    sources = SETS[name][1].split()
    rows = (json.loads(line) for path in _paths(name, split) for line in path.read_bytes().splitlines())
    return (each for each in rows if each["source"] in sources)


class Written(ProblemBuilder):
    """Math word problems written and labelled by language models for eptx, and checked by solving."""

    def __init__(self, config_name: str, **kwargs: Any) -> None:
        super().__init__(config_name, [path for split in SPLITS for path in _paths(config_name, split)], **kwargs)

    def _problems(self, split: str) -> list[Problem]:
        found = records(self.config.name, split)
        return [replace(parse_label(each, each["source"]), model_labelled=True) for each in found]

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return self._splits({split: self._problems(split) for split in SPLITS})
