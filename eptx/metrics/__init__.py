"""`evaluate` modules for correctness, plausibility and faithfulness."""

from pathlib import Path
from typing import Any

NAMES = ("correctness", "plausibility", "faithfulness")


def path(name: str) -> str:
    """The module's folder, for `evaluate.load`."""
    if name not in NAMES:
        raise ValueError(f"{name!r} is not a metric; they are {', '.join(NAMES)}")
    return str(Path(__file__).parent / name)


def load(name: str) -> Any:
    import evaluate  # slow to import, and solving doesn't need it

    return evaluate.load(path(name), keep_in_memory=True)
