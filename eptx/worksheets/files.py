"""Writing a file whole or not at all, in place of the one that was there."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def _is_stream(path: Path) -> bool:
    """Such as /dev/null, which must be written to and never replaced."""
    return path.is_char_device() or path.is_fifo()


def _scratch_folder(path: Path) -> "tempfile.TemporaryDirectory[str]":
    """A new folder beside the file that `path` names, if that file may be replaced."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise ValueError(f"can't write {path}: it is a folder")
    if target.is_symlink():
        raise ValueError(f"can't write {path}: its links form a loop")
    if not target.parent.is_dir():
        raise ValueError(f"can't write {path}: the folder {target.parent} doesn't exist")
    # The mode is read too, since root has access to everything.
    if target.exists() and not (target.stat().st_mode & _WRITE_BITS and os.access(target, os.W_OK)):
        raise ValueError(f"can't write {path}: it is read-only")
    try:
        if target.exists():
            target.open("ab").close()  # Windows refuses while a spreadsheet has the file open
        return tempfile.TemporaryDirectory(dir=target.parent, prefix=".eptx-")
    except OSError as error:
        raise ValueError(f"can't write {path} in {target.parent}: {error.strerror}") from None


def check_destination(path: Path, *inputs: Path) -> None:
    """Fails before the work is done, not after."""
    if _is_stream(path):
        return
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise ValueError(f"{path} is the input file: choose another name for the output")
    _scratch_folder(path).cleanup()


def _copy_permissions(old: Path, new: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # a member may set the group, and only root the owner
            os.chown(new, -1, old.stat().st_gid)
            os.chown(new, old.stat().st_uid, -1)
    shutil.copymode(old, new)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` once the block ends without an error. Links are followed, and modes kept."""
    if _is_stream(path):
        yield path
        return
    target = Path(os.path.realpath(path))
    with _scratch_folder(path) as folder:
        scratch = Path(folder, path.name)
        yield scratch
        if target.exists():
            _copy_permissions(target, scratch)
        os.replace(scratch, target)
