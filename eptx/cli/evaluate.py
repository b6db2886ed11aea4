"""eptx evaluate"""

import json
from argparse import Namespace
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..datasets_scripts import load_problems
from ..evaluation.analysis import analyse
from ..evaluation.report import notes, render_html, tables
from ..worksheets.files import check_destination, replacing
from .common import make_pipeline
from .streams import printable


def evaluate(arguments: Namespace) -> None:
    for path in filter(None, (arguments.output, arguments.report)):
        check_destination(path, Path(arguments.dataset))
    is_file = Path(arguments.dataset).is_file()
    split = None if is_file else arguments.split or ("test" if arguments.dataset == "noun-mwp" else "dev")
    problems = load_problems(arguments.dataset, split, arguments.data_dir)
    model = make_pipeline(arguments).model
    stages = (model.config.training_summary or {}).get("stages", [])
    analysis = {
        "model": Path(arguments.model).name if Path(arguments.model).is_absolute() else arguments.model,
        "dataset": Path(arguments.dataset).name,
        "split": split,
        "model_labelled_pen": arguments.dataset == "pen"
        and any(each["name"] == "pen, model-labelled" for stage in stages for each in stage["data"]),
        **analyse(model, problems, arguments.bleurt),
    }
    pages = {
        arguments.output: json.dumps(analysis, indent=1),
        arguments.report: arguments.report and render_html(analysis),
    }
    for path, content in pages.items():
        if path:
            with replacing(path) as scratch:
                scratch.write_text(content, encoding="utf-8", errors="replace")

    console, table = Console(highlight=False, markup=False), Table(box=None, pad_edge=False)
    table.add_column(Text(printable(f"{analysis['dataset']} {split or ''}: {len(problems)} problems")))
    table.add_column("ours", justify="right")
    table.add_column("paper", justify="right")
    for title, rows in tables(analysis).items():
        table.add_row(Text(title, "bold"))
        for label, ours, paper in rows:
            table.add_row(Text(printable(f"  {label}")), ours, paper)
    console.print(table, "")
    for note in [*notes(analysis), f"Wrote {' and '.join(str(path) for path in pages if path)}."]:
        console.print(printable(note))
