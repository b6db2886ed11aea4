"""Upload a file of problems, and download it with the answers added."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import gradio as gr

from ..answering.results import Result
from ..worksheets.columns import added_columns
from ..worksheets.reading import READERS, open_sheet
from ..worksheets.sheet import ReadOptions, Row
from ..worksheets.writing import FORMATS, write_results
from .markup import notice
from .solvers import Solver
from .widgets import Updates

# The readers' messages name the command's options, which are boxes here.
_OPTION = re.compile(r"--(column|sheet|encoding|format|split)\b")


def _output_name(upload: Path) -> str:
    kind = upload.suffix.lower().removeprefix(".")
    return f"{upload.stem}-solved.{kind if kind in FORMATS else 'xlsx'}"


def _counted(results: Iterable[Result], statuses: Counter[str]) -> Iterator[Result]:
    for result in results:
        statuses[result["status"]] += 1
        yield result


class WorksheetTab:
    def __init__(self, solve: Solver) -> None:
        self._solve = solve
        self._upload = gr.File(label="Problems: text, CSV, TSV, xlsx, JSON or JSON Lines", elem_id="upload", height=160)
        with gr.Accordion("Options", open=False), gr.Row():
            self._options = {
                "column": gr.Textbox(label="Column", info="The one that holds the problems", elem_id="column"),
                "sheet": gr.Textbox(label="Sheet", info="Of a workbook"),
                "encoding": gr.Textbox(label="Encoding", info="Such as cp1251"),
                "format": gr.Dropdown(["", *READERS], label="Format", info="If the file's name doesn't say"),
                "split": gr.Dropdown(["", "lines", "paragraphs"], label="Split", info="What one problem is in a text"),
            }
        button = gr.Button("Solve the worksheet", variant="primary")
        self._summary = gr.HTML(elem_id="worksheet-summary")
        self._download = gr.DownloadButton("Download the solved worksheet", visible=False)
        outputs = [self._summary, self._download]
        solving = button.click(self._solve_file, {self._upload, *self._options.values()}, outputs)
        self._upload.change(lambda: self._without_file(""), None, outputs, cancels=solving, show_progress="hidden")

    def _without_file(self, summary: str) -> Updates:
        return {self._summary: summary, self._download: gr.update(value=None, visible=False)}

    def _solve_file(self, form: Updates, progress: gr.Progress = gr.Progress()) -> Iterator[Updates]:  # noqa: B008
        """A generator, so that Gradio has copied the output before its folder goes."""
        if not form[self._upload]:
            yield self._without_file(notice("plain", "Choose a file first"))
            return
        upload = Path(form[self._upload])
        options = ReadOptions(**{name: (form[box] or "").strip() or None for name, box in self._options.items()})
        statuses: Counter[str] = Counter()
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, _output_name(upload))
            try:
                sheet, count = open_sheet(upload, options, upload.name)
                works = (row.work for row in sheet.rows()) if sheet.has_work else None
                results = _counted(self._solve((row.text for row in sheet.rows()), work=works), statuses)
                solved: Iterable[tuple[Row, Result]] = zip(sheet.rows(), results, strict=True)
                solved = progress.tqdm(solved, total=count, unit="problems")
                losses = write_results(output, sheet, added_columns(sheet), solved)
            except (OSError, ValueError) as error:
                reason = _OPTION.sub(lambda match: f"{match[1].title()}, under Options", str(error))
                yield self._without_file(notice("unsolved", "The file can't be solved", reason))
                return
            counts = ", ".join(f"{number} {status}" for status, number in sorted(statuses.items()))
            title = f"{upload.name}: {count} problem{'s' if count > 1 else ''}"
            summary = notice("plain", title, counts, *(f"Not kept in the copy: {each}" for each in losses))
            yield {self._summary: summary, self._download: gr.update(value=str(output), visible=True)}
