"""eptx solve"""

import json
import shutil
import sys
import tempfile
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from tqdm import tqdm

from ..answering.results import Result
from ..worksheets.marking import agrees
from ..worksheets.reading import open_sheet
from ..worksheets.sheet import Row, Sheet
from ..worksheets.writing import check_output, write_results
from .common import make_pipeline, read_options
from .terminal import printable, render

_LONG_FILE = 200  # problems


def _open(arguments: Namespace, scratch: Path) -> tuple[Sheet, int]:
    if arguments.text is not None and arguments.text != "-":
        return Sheet(["text"], lambda: iter([Row(arguments.text, [arguments.text])])), 1
    if (
        arguments.file
        and str(arguments.file) != "-"
        and not (arguments.file.is_fifo() or arguments.file.is_char_device())
    ):
        return open_sheet(arguments.file, read_options(arguments))
    is_stdin = not arguments.file or str(arguments.file) == "-"
    if not arguments.file and arguments.text is None and sys.stdin.isatty():
        raise ValueError('give a problem in quotes, or a file: eptx solve "..." or eptx solve --file PATH')
    # A sheet is read twice, which a stream can't be.
    with scratch.open("wb") as copy:
        shutil.copyfileobj(sys.stdin.buffer if is_stdin else arguments.file.open("rb"), copy)
    return open_sheet(scratch, read_options(arguments), "standard input")


def _solved(arguments: Namespace, sheet: Sheet, count: int, tally: Counter[str]) -> Iterator[tuple[Row, Result]]:
    """Prints each result on its way through."""
    console = Console(highlight=False)
    results = make_pipeline(arguments)(row.text for row in sheet.rows())
    prints_to_screen = sys.stdout.isatty() and (arguments.json or not arguments.output)
    bar = tqdm(results, total=count, unit=" problems", disable=count < _LONG_FILE or prints_to_screen, leave=False)
    for index, (row, result) in enumerate(zip(sheet.rows(), bar, strict=True)):
        agreement = agrees(result, row.expected)
        tally.update([result["status"], *["disagree with the file's answer"] * (agreement is False)])
        if arguments.json:
            print(json.dumps(result if agreement is None else result | {"agrees": agreement}), flush=True)
        elif not arguments.output:
            if index:
                console.rule(style="dim")
            console.print(
                render(
                    row.text,
                    result,
                    f"Disagrees with the file's answer, {row.expected}" if agreement is False else None,
                )
            )
        yield row, result


def solve(arguments: Namespace) -> None:
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.output:
            check_output(
                arguments.output, arguments.file if str(arguments.file) not in ("-", "None") else Path("/dev/stdin")
            )
        sheet, count = _open(arguments, Path(folder, "input"))
        solved = _solved(arguments, sheet, count, tally)
        if arguments.output:
            write_results(arguments.output, sheet, solved)
        else:
            for _ in solved:
                pass
    if count > 1 or arguments.output:
        summary = ", ".join(
            f"{number} {name}" for name, number in sorted(tally.items(), key=lambda each: (" " in each[0], each[0]))
        )
        print(
            printable(f"{count} problems: {summary}" + f"; written to {arguments.output}" * bool(arguments.output)),
            file=sys.stderr,
        )
