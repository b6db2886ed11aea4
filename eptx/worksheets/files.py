"""Writing a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def check_destination(path: Path, *inputs: Path) -> None:
    """Fails before the work is done, not after."""
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise ValueError(f"{path} is the input file: choose another name for the output")
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(f"can't write {path}: it is a folder, or its folder doesn't exist")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` once the block ends without an error."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".eptx-") as folder:
        scratch = Path(folder, path.name)
        yield scratch
        os.replace(scratch, path)
