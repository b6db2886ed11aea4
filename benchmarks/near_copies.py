"""Lists the package's training problems that are near-copies of a held-out problem, public or written.

    python benchmarks/near_copies.py DATA_DIR

DATA_DIR holds copies of pen, gsm8k, noun-mwp, mwp-korean and asdiv-dev. Texts are compared as sets of word pairs
(Korean: character triples) with their numbers masked. Only our own ids are printed, so nobody has to read a test
problem.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from eptx.datasets_scripts import load_problems
from eptx.datasets_scripts.builder import DATA
from eptx.reading.quantities import read_quantities

THRESHOLD = 0.6  # Jaccard similarity
PUBLIC_SPLITS = [
    ("pen", "dev"),
    ("pen", "test"),
    ("gsm8k", "dev"),
    ("gsm8k", "calibration"),
    ("gsm8k", "test"),
    ("noun-mwp", "test"),
    ("mwp-korean", "dev"),
    ("mwp-korean", "calibration"),
]
Shingle = tuple[str, ...]


def shingles(text: str) -> set[Shingle]:
    for quantity in reversed(read_quantities(text)):
        text = f"{text[: quantity.start]}0{text[quantity.end :]}"
    is_korean = re.search("[가-힣]", text)
    units, size = re.findall(r"\w" if is_korean else r"\w+", text.lower()), 3 if is_korean else 2
    return {tuple(units[index : index + size]) for index in range(len(units) - size + 1)}


class HeldOut:
    def __init__(self, texts: Iterable[str]) -> None:
        self.sets = list(map(shingles, texts))
        self.holders: dict[Shingle, list[int]] = defaultdict(list)
        for index, each in enumerate(self.sets):
            for shingle in each:
                self.holders[shingle].append(index)

    def near(self, text: str) -> list[int]:
        """A near-copy lacks at most 40% of the text's shingles, so it has one of the rarest 40% and one."""
        ours = shingles(text)
        rarest = sorted((self.holders.get(each, []) for each in ours), key=len)[: int((1 - THRESHOLD) * len(ours)) + 1]
        candidates = sorted({index for holders in rarest for index in holders})
        return [i for i in candidates if len(ours & self.sets[i]) >= THRESHOLD * len(ours | self.sets[i])]


def rows(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_bytes().splitlines()))


def public_texts(folder: Path) -> list[str]:
    texts = [each.text for name, split in PUBLIC_SPLITS for each in load_problems(name, split, folder)]
    return texts + [each["text"] for each in rows(folder / "asdiv-dev/problems.jsonl")]


def written(*splits: str) -> list[dict[str, Any]]:
    paths = [path for split in splits for path in sorted(DATA.glob(f"*/{split}.jsonl"))]
    return [each for path in paths for each in rows(path) if "text" in each]


def near_copies(folder: Path) -> list[str]:
    """Twins within one batch are on one side by whole blocks, so a batch is not compared with itself."""
    public, ours = public_texts(folder), written("dev", "test")
    held_out = HeldOut([*public, *(each["text"] for each in ours)])
    sources = [None] * len(public) + [each["source"] for each in ours]
    return [
        each["id"]
        for each in written("train")
        if any(sources[index] != each["source"] for index in held_out.near(each["text"]))
    ]


if __name__ == "__main__":
    found = near_copies(Path(sys.argv[1]))
    print("\n".join(found) or "no near-copies")
    sys.exit(bool(found))
