"""eptx solve. Its files are checked before the slow imports, so a fault in them shows at once."""

import sys
import tempfile
from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path

from ..worksheets.limits import MAX_BYTES
from ..worksheets.reading import open_sheet
from ..worksheets.sheet import Row, Sheet
from ..worksheets.writing import check_output, write_results
from .common import load_libraries, make_solver, read_options

_STANDARD_INPUT = Path("-")


def _one_problem(text: str, lines: list[str] | None) -> Sheet:
    if lines is None:
        return Sheet(["text"], lambda: iter([Row(text, [text])]))
    work = "\n".join(lines).replace("\\n", "\n")  # a shell leaves \n in quotes as it is
    return Sheet(["text", "work"], lambda: iter([Row(text, [text, work], work=work)]))


def _open(arguments: Namespace, scratch: Path) -> tuple[Sheet, int]:
    if arguments.text not in (None, "-"):
        return _one_problem(arguments.text, arguments.work), 1
    if arguments.work:
        raise ValueError("--work goes with one problem in quotes; in a file, put the workings in a column called work")
    if not arguments.file and not arguments.text and sys.stdin.isatty():
        raise ValueError('give a problem in quotes, or a file: eptx solve "..." or eptx solve --file PATH')
    path = arguments.file or _STANDARD_INPUT
    is_stdin = path == _STANDARD_INPUT
    if not (is_stdin or path.is_fifo() or path.is_char_device()):
        return open_sheet(path, read_options(arguments))
    # A sheet is read twice, which a stream can't be. One byte past the limit is enough to have it refused.
    with nullcontext(sys.stdin.buffer) if is_stdin else path.open("rb") as stream:
        scratch.write_bytes(stream.read(MAX_BYTES + 1))
    return open_sheet(scratch, read_options(arguments), "standard input" if is_stdin else str(path))


def solve(arguments: Namespace) -> None:
    if arguments.top_k is not None and arguments.top_k < 1:
        raise ValueError("--top-k must be at least 1")
    if arguments.output:
        is_named = arguments.file not in (None, _STANDARD_INPUT)
        check_output(arguments.output, arguments.file if is_named else Path("/dev/stdin"))
    with tempfile.TemporaryDirectory() as folder:
        sheet, count = _open(arguments, Path(folder, "input"))
        load_libraries()
        from ..worksheets.columns import added_columns
        from .progress import Progress

        progress = Progress(count, arguments.json, arguments.output)
        works = (row.work for row in sheet.rows()) if sheet.has_work else None
        results = make_solver(arguments)((row.text for row in sheet.rows()), work=works, top_k=arguments.top_k)
        solved = progress.follow(zip(sheet.rows(), results, strict=True))
        losses = []
        if arguments.output:
            columns = added_columns(sheet, with_alternatives=arguments.top_k is not None)
            losses = write_results(arguments.output, sheet, columns, solved)
        else:
            for _ in solved:
                pass
    progress.finish(losses)
