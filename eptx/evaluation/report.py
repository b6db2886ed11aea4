"""An analysis as tables, and as one self-contained page."""

from pathlib import Path
from typing import Any

import jinja2

from .papers import NOTES, paper_figures

Row = tuple[str, str, str]  # measure, ours, the paper's
_SECTIONS = {
    "Correctness (%)": {
        "correctness": "Paper's rule (nouns: exact match)",
        "any_order": "Unknowns in any order",
        "asked": "The asked value, where labelled",
        "unit": "The answer's unit, where labelled",
    },
    "Confidence (%)": {
        "coverage": "Called solved",
        "precision": "Right among those",
        "right_called_solved": "Right answers called solved",
        "declined": "Texts to decline not called solved",
    },
    "Plausibility": {"bleu": "BLEU-4", "rouge_l": "ROUGE-L", "cider": "CIDEr", "bleurt": "BLEURT"},
    "Faithfulness": {
        "comprehensiveness": "Comprehensiveness (tree edits, over 1 passes)",
        "sufficiency": "Sufficiency (tree edits, under 1 passes)",
        "swaps_followed": "Swapped explanations followed (%)",
        "meanings_followed": "Reversed meanings followed (%)",
        "opposites_followed": "The labels' opposite phrases followed (%)",
        "synonyms_followed": "The labels' synonymous phrases change nothing (%)",
        "removals_followed": "Numbers marked irrelevant left out (%)",
    },
    "Correctness by input (%)": {
        "from_explanations": "Own explanations alone (XF)",
        "from_text": "Text alone (XU)",
        "gold_explanations": "Gold explanations and text",
        "gold_explanations_alone": "Gold explanations alone",
    },
}


def tables(analysis: dict[str, Any]) -> dict[str, list[Row]]:
    figures, paper = analysis["figures"], paper_figures(analysis["dataset"], analysis["split"])

    def row(label: str, name: str, value: float | None) -> Row:
        ours = "not measured" if value is None else f"{value:.2f}"
        if f"{name}_p" in figures:
            ours += f" ({'passes' if figures[f'{name}_passed'] else 'fails'}, p = {figures[f'{name}_p']:.3f})"
        return label, ours, f"{paper[name]:.2f}" if name in paper else ""

    sections = {
        title: [
            row(label, name, figures[name])
            for name, label in labels.items()
            if figures.get(name) is not None or f"{name}_error" in figures
        ]
        for title, labels in _SECTIONS.items()
    }
    sections["Right, by confidence (%)"] = [
        row(f"{each['from']:.2f} to {each['to']:.2f}: {each['answers']} answers", "", each["right"])
        for each in analysis["reliability"]
    ]
    if len(analysis["by_source"]) > 1:
        sections["Correctness by source (%)"] = [
            row(name, name, value) for name, value in analysis["by_source"].items()
        ]
    return {title: rows for title, rows in sections.items() if rows}


def notes(analysis: dict[str, Any]) -> list[str]:
    figures, faulty = analysis["figures"], analysis["faulty_gold"]
    lines = [
        NOTES.get(analysis["dataset"].partition("-fold")[0]),
        analysis["model_labelled_pen"] and "This model's PEN training labels are model-labelled, not the paper's.",
        figures["unaligned"]
        and f"In {figures['unaligned']} problems the label uses a number that the reader doesn't find.",
        faulty and f"The gold programs of {', '.join(faulty)} don't give their answers; they are scored by the answer.",
        figures.get("bleurt_error") and f"BLEURT: {figures['bleurt_error']}.",
    ]
    return [line for line in lines if line]


def render_html(analysis: dict[str, Any]) -> str:
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    return environment.get_template("report.html").render(**analysis, tables=tables(analysis), notes=notes(analysis))
