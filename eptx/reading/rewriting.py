"""A text with some spans rewritten, and the way between its offsets and the original's."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..algebra.system import Span


class Rewrite(NamedTuple):
    """`text` is shown in place of the original's `start:end`, which is never empty."""

    start: int
    end: int
    text: str


def _applied(text: str, rewrites: Iterable[Rewrite], start: int, end: int) -> str:
    pieces = []
    for each in rewrites:
        pieces += [text[start : each.start], each.text]
        start = each.end
    return "".join(pieces) + text[start:end]


def _carried(offset: int, sources: list[Span], targets: list[Span]) -> Span:
    """What the character at `offset` stands for on the other side."""
    index = bisect_right(sources, offset, key=lambda span: span[0]) - 1
    if index >= 0 and offset < sources[index][1]:
        return targets[index]
    moved = offset + targets[index][1] - sources[index][1] if index >= 0 else offset
    return moved, moved + 1


def _carried_span(start: int, end: int, sources: list[Span], targets: list[Span]) -> Span:
    left = _carried(start, sources, targets)[0]
    return left, _carried(end - 1, sources, targets)[1] if end > start else left


class Rewritten:
    """`original` after `rewrites`, which are sorted and disjoint. A span that cuts a rewrite maps to all of it."""

    def __init__(self, original: str, rewrites: Iterable[Rewrite] = ()) -> None:
        self.original = original
        self.rewrites = tuple(rewrites)
        self.text = _applied(original, self.rewrites, 0, len(original))
        self._original_spans = [(each.start, each.end) for each in self.rewrites]
        self._plain_spans: list[Span] = []
        shift = 0
        for each in self.rewrites:
            self._plain_spans.append((each.start + shift, each.start + shift + len(each.text)))
            shift += len(each.text) - (each.end - each.start)

    def to_original(self, start: int, end: int) -> Span:
        return _carried_span(start, end, self._plain_spans, self._original_spans)

    def to_plain(self, start: int, end: int) -> Span:
        return _carried_span(start, end, self._original_spans, self._plain_spans)

    def then(self, edits: Iterable[Rewrite]) -> "Rewritten":
        """Rewrites `self.text` further. The edits are disjoint, and one that meets an earlier rewrite absorbs it."""
        changes: list[tuple[Span, list[Rewrite]]] = [(self.to_original(each.start, each.end), [each]) for each in edits]
        if not changes:
            return self
        changes += [(span, []) for span in self._original_spans]
        merged: list[tuple[Span, list[Rewrite]]] = []
        for (start, end), inside in sorted(changes):
            if merged and start < merged[-1][0][1]:
                (start, earlier_end), earlier = merged.pop()
                earlier += inside
                end, inside = max(end, earlier_end), earlier
            merged.append(((start, end), inside))
        rewrites = [
            Rewrite(*span, _applied(self.text, sorted(inside), *self.to_plain(*span))) for span, inside in merged
        ]
        return Rewritten(self.original, rewrites)


@dataclass(frozen=True)
class Notation:
    """One way of writing something, and how it is shown plainly. `show` gives None to leave a match alone."""

    cue: re.Pattern[str]  # a cheap test on the lower-cased text, which spares most texts the full pattern
    pattern: re.Pattern[str]
    show: Callable[[re.Match[str]], str | None]

    def edits(self, text: str) -> Iterator[Rewrite]:
        """Each replaces the match, or only its group `shown` if it has one."""
        for match in self.pattern.finditer(text):
            group = "shown" if "shown" in self.pattern.groupindex else 0
            shown = self.show(match)
            if shown is not None and shown != match[group]:
                yield Rewrite(*match.span(group), shown)


def notation(cue: str, pattern: str, show: str | Callable[[re.Match[str]], str | None]) -> Notation:
    """A string for `show` is a template, as in `re.sub`."""
    function = (lambda match: match.expand(show)) if isinstance(show, str) else show
    return Notation(re.compile(cue), re.compile(pattern, re.IGNORECASE), function)


def rewrite_all(text: Rewritten, notations: Iterable[Notation]) -> Rewritten:
    """Applies each notation to what the earlier ones made."""
    lowered = text.text.lower()
    for each in notations:
        if each.cue.search(lowered):
            text = text.then(each.edits(text.text))
            lowered = text.text.lower()
    return text


def before(match: re.Match[str], width: int = 40) -> str:
    """The lower-cased text that leads up to a match. Its bound keeps reading linear."""
    return match.string[max(0, match.start() - width) : match.start()].lower()


def after(match: re.Match[str], width: int = 40) -> str:
    return match.string[match.end() : match.end() + width].lower()
