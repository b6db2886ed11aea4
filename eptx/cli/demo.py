"""eptx demo"""

from argparse import Namespace
from importlib.util import find_spec

from ..worksheets.files import check_destination
from ..worksheets.reading import open_sheet
from .common import make_solver, read_options


def demo(arguments: Namespace) -> None:
    if not find_spec("gradio"):
        raise ValueError('the page needs Gradio: run `pip install ".[demo]"` in a clone of the repository')
    if arguments.save and not arguments.label:
        raise ValueError("--save needs --label, the file of problems to label")
    from ..app.label_store import LabelStore
    from ..app.page import serving

    store = None
    if arguments.label:
        destination = arguments.save or arguments.label.with_suffix(".labels.jsonl")
        check_destination(destination, arguments.label)
        sheet, _ = open_sheet(arguments.label, read_options(arguments))
        store = LabelStore([row.text for row in sheet.rows() if row.text], destination)
    with serving(make_solver(arguments), store, arguments.host, arguments.port) as page:
        print(f"The page is at {page.local_url}  (Ctrl+C stops it)", flush=True)
        page.block_thread()
