"""Public sets, the written problems and users' label files, all with one set of features."""

from pathlib import Path

import datasets

from . import gsm8k, mwp_korean, noun_mwp, pen, written
from .labels import LabelError, read_labels
from .problem import FEATURES, Problem

_PUBLIC = (
    dict.fromkeys(pen.SPLIT_SETS, pen.Pen)
    | dict.fromkeys(gsm8k.SPLIT_SETS, gsm8k.Gsm8k)
    | dict.fromkeys(noun_mwp.SPLIT_SETS, noun_mwp.NounMwp)
    | dict.fromkeys(mwp_korean.SPLIT_SETS, mwp_korean.MwpKorean)
)
NAMES = (*_PUBLIC, *written.SETS)


def load_dataset(name: str | Path, data_dir: str | Path | None = None) -> datasets.DatasetDict:
    """A data set by name, or a label file (whose one split is "train").

    The public sets are downloaded from their repositories unless `data_dir` is a copy of one.
    """
    name = str(name)
    if name in _PUBLIC:
        return _PUBLIC[name](name, data_dir).load()
    if name in written.SETS:
        return written.Written(name).load()
    if not Path(name).is_file():
        raise FileNotFoundError(f"{name} is neither a label file nor one of: {', '.join(NAMES)}")
    rows = [problem.to_row() for problem in read_labels(name)]
    if not rows:
        raise LabelError(f"{name} holds no labels")
    return datasets.DatasetDict(train=datasets.Dataset.from_list(rows, features=FEATURES))


def load_problems(name: str | Path, split: str | None = None, data_dir: str | Path | None = None) -> list[Problem]:
    """One split as objects. A data set with a single split needs none named, and a label file ignores the name."""
    splits = load_dataset(name, data_dir)
    if len(splits) == 1 and (split is None or name not in NAMES):
        split = next(iter(splits))
    if split not in splits:
        raise ValueError(f"choose a split of {name}: {', '.join(map(str, splits))}")
    return [Problem.from_row(row) for row in splits[split].to_list()]
