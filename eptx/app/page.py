"""The Gradio page. It listens on loopback, sends no analytics and fetches no fonts."""

import gradio as gr

from ..pipelines import MathExplainPipeline
from .label_tab import build_label_tab
from .labelling import LabelStore
from .markup import CSS
from .solve_tab import build_solve_tab


def launch(solve: MathExplainPipeline, store: LabelStore | None, host: str, port: int | None) -> None:
    with gr.Blocks(title="eptx", analytics_enabled=False) as page:
        gr.HTML("<h1>eptx</h1><p>Math word problems, explained and solved.</p>")
        if store:
            with gr.Tab("Label"):
                build_label_tab(page, solve.model, store)
        with gr.Tab("Solve"):
            build_solve_tab(solve)
    theme = gr.themes.Default(
        primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]
    )
    page.launch(server_name=host, server_port=port, share=False, ssr_mode=False, theme=theme, css=CSS, footer_links=[])
