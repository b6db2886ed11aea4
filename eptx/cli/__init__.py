"""The `eptx` command. Each subcommand imports what it needs only when it runs."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from .. import __version__
from ..worksheets.reading import READERS
from .common import load_libraries
from .streams import printable, silence


def _add_model(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    choices = "a Hub id, a folder, eptx-small-en or nept-small-ko"
    parser.add_argument(
        "--model", default=default, help=f"{choices} (default: {default or 'by the script of each text'})"
    )
    parser.add_argument("--device", help="such as cpu or cuda (default: cuda if there is one, else cpu)")
    parser.add_argument(
        "--backend", choices=["torch", "onnx-int8"], help="runs the encoder on a CPU (default: the model's)"
    )
    parser.add_argument("--dtype", choices=["float32", "float16", "bfloat16"], default="float32")


def _add_file_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--column", help="the column that holds the problems (default: text, question or problem)")
    parser.add_argument("--format", choices=list(READERS), help="default: by the file's name")
    parser.add_argument("--encoding", help="such as cp1251 (default: UTF-8, UTF-16, cp1252 or cp949, as detected)")
    parser.add_argument("--sheet", help="the sheet of a workbook")
    parser.add_argument("--split", choices=["lines", "paragraphs"], help="what one problem is in a text file")


def _add_data_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data-dir", help="a copy of a public set's repository (default: download it)")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="eptx", description="Solves math word problems and shows its reasoning.")
    parser.add_argument("--version", action="version", version=f"eptx {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    solve = commands.add_parser("solve", help="solve a problem, or a file of them")
    source = solve.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", help="a problem, in quotes")
    source.add_argument("--file", type=Path, help="text, CSV, TSV, xlsx, JSON or JSON Lines; - for standard input")
    solve.add_argument(
        "--work", action="append", metavar="LINES", help="your own working, to be checked; repeat it for more lines"
    )
    solve.add_argument("--top-k", type=int, metavar="K", help="give up to K answers: the best, and its alternatives")
    solve.add_argument("--json", action="store_true", help="print one JSON result a line")
    solve.add_argument("--output", type=Path, help="write the rows back, with answers, to this file")
    _add_file_options(solve)
    _add_model(solve)

    evaluate = commands.add_parser("evaluate", help="measure a model as the papers do")
    evaluate.add_argument("--dataset", required=True, help="such as pen, noun-mwp, written-numeric, or a label file")
    evaluate.add_argument("--split", help="train, dev or test (default: dev, or the only one)")
    evaluate.add_argument("--output", type=Path, default=Path("evaluation.json"), help="default: %(default)s")
    evaluate.add_argument("--report", type=Path, help="also write this HTML page")
    evaluate.add_argument("--bleurt", help="a BLEURT checkpoint: a Hub id or a folder")
    _add_data_dir(evaluate)
    _add_model(evaluate, "eptx-small-en")

    demo = commands.add_parser("demo", help="open a web page to solve and label problems")
    demo.add_argument("--label", type=Path, metavar="FILE", help="a file of problems to label")
    demo.add_argument("--save", type=Path, metavar="FILE", help="where labels go (default: FILE.labels.jsonl)")
    demo.add_argument("--host", default="127.0.0.1")
    demo.add_argument("--port", type=int)
    _add_file_options(demo)
    _add_model(demo)

    folds = commands.add_parser("cross-validate", help="train and score a recipe on five folds")
    folds.add_argument("recipe")
    folds.add_argument("overrides", nargs="*", metavar="key=value")

    export = commands.add_parser("export", help="write data sets as Parquet, with a card")
    export.add_argument("folder", type=Path)
    export.add_argument("datasets", nargs="*", help="names or label files (default: the package's own problems)")
    export.add_argument("--push-to", metavar="REPO_ID", help="then upload the export to this Hub data set")
    export.add_argument("--private", action="store_true", help="upload only to a private repository")
    _add_data_dir(export)

    publish = commands.add_parser("publish", help="upload a model to the Hub")
    publish.add_argument("model", help="a folder or a shipped name")
    publish.add_argument("repo_id")
    publish.add_argument("--private", action="store_true", help="upload only to a private repository")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for terminals that lack some characters
    module = arguments.command if arguments.command in ("solve", "evaluate", "demo") else "maintenance"
    try:
        if module != "solve":  # which checks its files first
            load_libraries()
        getattr(import_module(f".{module}", __name__), arguments.command.replace("-", "_"))(arguments)
    except BrokenPipeError:
        silence(sys.stdout)  # the reader, such as `head`, has had enough
    except (OSError, ValueError) as error:
        message = " ".join(line.strip() for line in str(error).splitlines() if line.strip())
        print(f"eptx: error: {printable(message)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
