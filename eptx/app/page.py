"""The Gradio page. It sends no analytics, fetches no fonts, and keeps no upload once it stops."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import gradio as gr

from ..worksheets.limits import MAX_BYTES
from .endpoint import solve_route
from .label_store import LabelStore
from .label_tab import LabelTab
from .solve_tab import SolveTab
from .solvers import Solver
from .worksheet_tab import WorksheetTab


def _build(solve: Solver, store: LabelStore | None) -> gr.Blocks:
    with gr.Blocks(title="eptx", analytics_enabled=False) as page:
        gr.HTML("<header><h1>eptx</h1><p>Math word problems, worked out.</p></header>")
        if store:
            with gr.Tab("Label"):
                LabelTab(page, store, solve)
        with gr.Tab("Solve"):
            SolveTab(solve)
        with gr.Tab("Worksheet"):
            WorksheetTab(solve)
    return page


def _theme() -> gr.themes.Base:
    """Gradio's own hints, placeholders and button are too pale for a contrast of 4.5 to 1."""
    theme = gr.themes.Default(
        primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]
    )
    return theme.set(
        body_text_color_subdued="*neutral_600",
        body_text_color_subdued_dark="*neutral_300",
        block_title_text_color="*neutral_700",
        input_placeholder_color="*neutral_500",
        input_placeholder_color_dark="*neutral_400",
        button_primary_background_fill="*primary_600",
        button_primary_background_fill_hover="*primary_700",
    )


@contextmanager
def serving(solve: Solver, store: LabelStore | None, host: str, port: int | None) -> Iterator[gr.Blocks]:
    # Gradio would leave uploads in a folder that every user of the machine can read.
    with tempfile.TemporaryDirectory(prefix="eptx-page-") as folder:
        os.environ["GRADIO_TEMP_DIR"] = folder
        page = _build(solve, store)
        page.launch(
            server_name=host,
            server_port=port,
            prevent_thread_lock=True,
            quiet=True,
            share=False,
            ssr_mode=False,
            run_history=False,
            enable_monitoring=False,
            max_file_size=MAX_BYTES,
            app_kwargs={"routes": [solve_route(solve)]},
            theme=_theme(),
            css_paths=Path(__file__).with_name("page.css"),
            footer_links=[],
        )
        try:
            yield page
        finally:
            page.close(verbose=False)
