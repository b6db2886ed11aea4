"""Printing safely: users' text is never an escape code, and a reader may leave early."""

import os
import re
from typing import Any, TextIO

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def silence(stream: TextIO) -> None:
    """Discards what is still to be written, also in the flush at exit."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


class Listener:
    """A stream whose reader, such as `head`, may leave while the work goes on."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.has_left = False

    def write(self, text: str) -> None:
        try:
            self._stream.write(text)
            self._stream.flush()
        except BrokenPipeError:
            silence(self._stream)
            self.has_left = True

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
