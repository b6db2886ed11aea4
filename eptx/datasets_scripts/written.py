"""The package's model-written problems, and users' label files in the same form."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import datasets

from .builder import ProblemBuilder
from .labels import read_labels
from .problem import Problem

DATA = Path(__file__).parent.parent / "data"
FILES = {
    "written-numeric": ("add-subtract", "multiply-divide", "multi-step", "everyday", "algebra", "systems", "typed"),
    "written-noun-en": ("noun-en", "noun-order-en"),
    "written-noun-ko": ("noun-ko",),
    "written-declined": ("declined",),
    "written-homework": ("homework",),
    "written-stories": ("changes", "groups-and-rates", "mixed-steps", "relations", "applications"),
    "written-exercises": ("read-the-question", "twins", "two-step", "worksheets", "textbook-algebra"),
    "written-noun-questions-en": ("noun-questions-en",),
    "written-noun-stories-en": ("noun-stories-en",),
    "written-workbook-ko": ("noun-ko-grades-1-3", "noun-ko-grades-3-4", "noun-ko-grades-5-6"),
    "written-quiz-ko": tuple(
        f"noun-ko-{topic}" for topic in ("comparisons", "products", "relations", "chapters", "daily-life")
    ),
    "written-drills-ko": tuple(
        f"noun-ko-{topic}" for topic in ("counting", "sharing", "measures", "fractions", "chains", "things")
    ),
    "generated-numeric": ("generated-algebra", "generated-arithmetic"),
    "generated-noun-en": ("generated-noun-en",),
    "generated-noun-ko": ("generated-noun-ko",),
}
BLOCK_LINES = 10
HELD_OUT_ONE_BLOCK_IN = {
    "written-numeric": 25,
    "written-noun-en": 8,
    "written-noun-ko": 8,
    "written-declined": 8,
    "written-quiz-ko": 20,
}


def split_of(name: str, line_index: int) -> str:
    """Neighbouring lines are often twins, so whole blocks are held out. Templates span blocks, so they never are."""
    if name not in HELD_OUT_ONE_BLOCK_IN:
        return "train"
    period = HELD_OUT_ONE_BLOCK_IN[name]
    return {3: "dev", 3 + period // 2: "test"}.get(line_index // BLOCK_LINES % period, "train")


class Written(ProblemBuilder):
    """Math word problems written and labelled by language models for eptx, and checked by solving."""

    def __init__(self, config_name: str, **kwargs: Any) -> None:
        self.paths = [DATA / f"{stem}.jsonl" for stem in FILES[config_name]]
        super().__init__(config_name, self.paths, **kwargs)

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        splits: dict[str, list[Problem]] = {"train": [], "dev": [], "test": []}
        for path in self.paths:
            for index, problem in enumerate(read_labels(path)):
                splits[split_of(self.config.name, index)].append(replace(problem, model_labelled=True))
        return self._splits(splits)
