"""The problems to label, and the file that their labels go to."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..datasets_scripts.labels import LabelError
from ..worksheets.files import replacing

Record = dict[str, Any]
_LOCK_SECONDS = 20


class Conflict(Exception):
    """The file's label is no longer the one that an edit started from."""

    def __init__(self, current: Record) -> None:
        super().__init__("another label was saved for this problem")
        self.current = current


def _text_of(record: Record) -> Any:
    return record.get("text", record.get("question"))


class LabelStore:
    """The file is whole on disk after every save, and several processes may share it."""

    def __init__(self, texts: Sequence[str], path: Path) -> None:
        self.texts = list(dict.fromkeys(texts))
        self.path = path
        self.records()  # a damaged file is reported before anyone starts work

    def _read(self) -> list[tuple[str, Record]]:
        """Each line, with its label."""
        try:
            lines = self.path.read_text(encoding="utf-8-sig").split("\n")
        except FileNotFoundError:
            return []
        except UnicodeDecodeError:
            raise LabelError(f"{self.path} is not UTF-8 text: save it as UTF-8") from None
        return [(line, self._parse(line, number)) for number, line in enumerate(lines, start=1) if line.strip()]

    def _parse(self, line: str, number: int) -> Record:
        try:
            record = json.loads(line)
        except ValueError:
            record = None
        if not isinstance(record, dict) or not isinstance(_text_of(record), str):
            raise LabelError(f"{self.path}, line {number}: not a label; mend it, or choose another --save")
        return record

    def records(self) -> dict[str, Record]:
        """By text. Of several labels for one text, the last counts."""
        return {_text_of(record): record for _, record in self._read()}

    def next_unlabelled(self, start: int = 0) -> int | None:
        done = self.records()
        order = [*range(start, len(self.texts)), *range(start)]
        return next((index for index in order if self.texts[index] not in done), None)

    def save(self, record: Record, replaces: Record | None = None) -> None:
        """Raises `Conflict` if the file holds another label for the text than `replaces`."""
        # The label file is replaced at each save, so it can't hold the lock itself.
        target = Path(os.path.realpath(self.path))
        try:
            with FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_SECONDS):
                self._write(self._lines_with(record, replaces))
        except Timeout:
            raise LabelError(f"another process keeps {self.path} locked") from None

    def _lines_with(self, record: Record, replaces: Record | None) -> list[str]:
        found = self._read()
        lines, new_line = [line for line, _ in found], json.dumps(record, ensure_ascii=False)
        places = [place for place, (_, each) in enumerate(found) if _text_of(each) == _text_of(record)]
        if not places:
            return [*lines, new_line]
        _, current = found[places[-1]]
        if current not in (replaces, record):
            raise Conflict(current)
        lines[places[-1]] = new_line
        return lines

    def _write(self, lines: list[str]) -> None:
        with replacing(self.path) as scratch, scratch.open("w", encoding="utf-8", errors="backslashreplace") as file:
            file.writelines(f"{line}\n" for line in lines)
            file.flush()
            os.fsync(file.fileno())
