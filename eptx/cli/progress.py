"""What `eptx solve` prints: each result, a bar, and a closing count."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from rich.console import Console
from tqdm import tqdm

from ..answering.results import Result
from ..worksheets.marking import agrees
from ..worksheets.sheet import Row
from .streams import Listener, printable
from .terminal import render

_LONG_FILE = 200  # problems


class Progress:
    def __init__(self, count: int, as_json: bool, output: Path | None) -> None:
        self._count, self._as_json, self._output = count, as_json, output
        self._stdout, self._stderr = Listener(sys.stdout), Listener(sys.stderr)
        self._console = Console(file=self._stdout, highlight=False)  # type: ignore[arg-type]
        self._statuses: Counter[str] = Counter()
        self._disagreements: Counter[str] = Counter()

    def _show(self, row: Row, result: Result) -> None:
        agreement = agrees(result, row.expected, row.text)
        if self._as_json:
            self._stdout.write(json.dumps(result if agreement is None else result | {"agrees": agreement}) + "\n")
        elif not self._output:
            if self._statuses:
                self._console.rule(style="dim")
            check = f"Disagrees with the file's answer, {row.expected}" if agreement is False else None
            if check and result["status"] == "unsure":
                check += ", but this answer is unsure"
            self._console.print(render(row.text, result, check))
        self._statuses[result["status"]] += 1
        if agreement is False:
            self._disagreements[result["status"]] += 1

    def follow(self, solved: Iterable[tuple[Row, Result]]) -> Iterator[tuple[Row, Result]]:
        """Prints each result on its way through. If nobody reads them any more, only an output file keeps it going."""
        fills_screen = sys.stdout.isatty() and (self._as_json or not self._output)
        hidden = self._count < _LONG_FILE or fills_screen
        with tqdm(solved, total=self._count, unit=" problems", disable=hidden, leave=False, file=self._stderr) as bar:
            for row, result in bar:
                self._show(row, result)
                if self._stdout.has_left and not self._output:
                    raise BrokenPipeError
                yield row, result

    def finish(self, losses: Iterable[str]) -> None:
        for loss in losses:
            self._stderr.write(printable(f"eptx: not kept in {self._output}: {loss}\n"))
        if self._count == 1 and not self._output:
            return
        counts = [f"{number} {status}" for status, number in sorted(self._statuses.items())]
        if self._disagreements:
            unsure = f" ({self._disagreements['unsure']} of them unsure)" if self._disagreements["unsure"] else ""
            counts.append(f"{self._disagreements.total()} disagree with the file's answer{unsure}")
        summary = f"{self._count} problem{'s' if self._count > 1 else ''}: {', '.join(counts)}"
        if self._output:
            summary += f"; written to {self._output}"
        self._stderr.write(printable(f"{summary}\n"))
