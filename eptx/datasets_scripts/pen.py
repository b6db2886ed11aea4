"""PEN, with its marks aligned to our own reader by span."""

import json
import logging
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import datasets

from ..algebra.infix import parse_equation
from ..algebra.system import Constant, Leaf, Number, System, Unknown
from ..reading.quantities import Quantity, read_quantities
from ..records import Explanations
from .builder import UpstreamBuilder
from .problem import Problem

logger = logging.getLogger(__name__)
SPLIT_SETS = {"pen": ("train", "dev", "test"), "draw": ("train", "dev", "test")} | {
    f"{corpus}-fold{fold}": ("train", "test") for corpus in ("alg514", "mawps") for fold in range(5)
}


def _marks(record: Mapping[str, Any], quantities: Sequence[Quantity]) -> dict[str, Leaf]:
    """Each of PEN's number keys as the quantity at its place, or as a constant if we read none there."""
    words = [match.span() for match in re.finditer(r"\S+", record["text"])]
    marks: dict[str, Leaf] = {}
    for number in record["numbers"]:
        value = Fraction(str(number["value"]))
        spans = [words[index] for index in number["tokenRange"] if index < len(words)]
        matches: list[Leaf] = [
            Number(index)
            for index, each in enumerate(quantities)
            if any(start < each.end and each.start < end for start, end in spans)
            and math.isclose(each.value, value, rel_tol=1e-4)  # a mark may be rounded
        ]
        fresh = [match for match in matches if match not in marks.values()]
        marks[number["key"]] = (fresh or matches or [Constant(value)])[0]
    return marks


def _tidy(phrase: str | None) -> str | None:
    phrase = (phrase or "").strip()
    return None if phrase in ("", "skip") else phrase


def parse_record(record: Mapping[str, Any]) -> Problem:
    quantities = tuple(read_quantities(record["text"]))
    marks = _marks(record, quantities)
    names: list[str] = []
    unread = set()

    def resolve(name: str) -> Leaf:
        if name in marks:
            if isinstance(marks[name], Constant) and marks[name] != Constant(Fraction(1)):  # "a" is the constant 1
                unread.add(name)
            return marks[name]
        if name not in names:
            names.append(name)
        return Unknown(names.index(name))

    # Any token that starts with a letter is a name, such as x', so the parser is given each in braces.
    braced = (re.sub(r"(?<!\S)[^\W\d]\S*", r"{\g<0>}", each) for each in record["equations"])
    equations = tuple(parse_equation(each, lambda token: resolve(token[1:-1])) for each in braced)
    keys = {mark.index: key for key, mark in marks.items() if isinstance(mark, Number)}
    trained_on = record.get("worker_for_train") or next(reversed(record["explanations"]), None)
    workers = sorted(record["explanations"], key=lambda worker: worker != trained_on)
    phrase_sets = [record["explanations"][worker] for worker in workers]
    unread_references = (
        tuple(filter(None, (_tidy(phrases.get(key)) for phrases in phrase_sets)))
        for key in marks
        if key not in keys.values()
    )
    return Problem(
        record["_id"],
        record["dataset"],
        record["text"],
        quantities,
        System(equations, len(names)),
        tuple(
            Explanations(
                tuple(_tidy(phrases.get(keys.get(index))) for index in range(len(quantities))),
                tuple(_tidy(phrases.get(name)) or "" for name in names),
            )
            for phrases in phrase_sets
        ),
        tuple(filter(None, unread_references)),
        tuple(tuple(str(root.get(name, "")) for name in names) for root in record["answers"] if root.get("_selected")),
        asked=(0,) if len(names) == 1 else (),
        aligned=not unread,
        model_labelled=workers == ["model"],
    )


def _parse_all(records: Mapping[str, Any], ids: Sequence[str], split: str) -> Iterator[Problem]:
    if absent := [key for key in ids if key not in records]:
        logger.warning("PEN %s: dropped ids that the file lacks: %s", split, " ".join(absent))
    for key in filter(records.__contains__, ids):
        try:
            yield parse_record(records[key])
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            logger.warning("PEN %s: dropped %s, which can't be read (%r)", split, key, error)


class Pen(UpstreamBuilder):
    """Problems with Explanations for Numbers (Kim, Ki, Rhim and Gweon, ACL 2022)."""

    FOLDER = "pen"
    UPSTREAM = "https://raw.githubusercontent.com/snucclab/pen/e5076fc44a18c04f556eeca2998f8e69f14210b7"

    def __init__(self, config_name: str = "pen", data_dir: str | Path | None = None, **kwargs: Any) -> None:
        splits = {split: f"experiments/{config_name}/{split}" for split in SPLIT_SETS[config_name]}
        super().__init__(config_name, {"records": "dataset/pen.json"} | splits, data_dir, **kwargs)

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        files = self._read_files(dl_manager)
        records = {record["_id"]: record for record in json.loads(files.pop("records"))}
        # Repeated ids stay, as in the papers' per-corpus tables.
        return self._splits({split: list(_parse_all(records, ids.split(), split)) for split, ids in files.items()})
