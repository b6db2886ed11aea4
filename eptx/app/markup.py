"""Results and reviews as HTML. Everything that a user or the model wrote is escaped."""

from html import escape

from ..answering.results import Result, format_answers, marked_pieces
from .labelling import Review

CSS = """
.problem { font-size: 1.15rem; line-height: 2; overflow-wrap: anywhere; }
.problem mark { padding: .15em .35em; border-radius: .3em; background: #d9e7ff; color: #10254a; font-weight: 600; }
.problem mark.unused { background: #e6e6e6; color: #555; font-weight: 400; }
.problem .meaning { font-size: .8rem; font-style: italic; color: var(--body-text-color); opacity: .75; }
.equations div { font: 1.15rem/1.7 var(--font-mono); }
.verdict { margin-top: .6rem; padding: .6rem .9rem; border-left: 4px solid #b3412b;
  background: var(--background-fill-secondary); }
.verdict.solved { border-color: #2c8a4b; } .verdict.unsure { border-color: #d79a00; }
.verdict b { font-size: 1.25rem; }
"""


def marked_text(text: str, result: Result, with_meanings: bool = True) -> str:
    pieces = []
    for piece, number in marked_pieces(text, result):
        if not number:
            pieces.append(escape(piece))
        elif not with_meanings:
            pieces.append(f"<mark>{escape(piece)}</mark>")
        elif number["explanation"]:
            pieces.append(
                f'<mark>{escape(piece)}</mark><span class="meaning"> [{escape(number["explanation"])}]</span>'
            )
        else:
            pieces.append(f'<mark class="unused" title="not needed">{escape(piece)}</mark>')
    return f'<p class="problem">{"".join(pieces)}</p>'


def working(result: Result) -> str:
    equations = "".join(f"<div>{escape(each)}</div>" for each in result["equations"])
    values = ", ".join(f"{each['name']} = {each['exact']}" for each in result["unknowns"] if each["exact"])
    answer = f"Answer: {format_answers(result['answers'])}" if result["answers"] else "No answer"
    status = f"{result['status']}, confidence {result['confidence']:.2f}" if result["answers"] else result["status"]
    details = "<br>".join(escape(each) for each in (values, status, result["message"]) if each)
    verdict = f'<div class="verdict {result["status"]}"><b>{escape(answer)}</b><br>{details}</div>'
    return f'<div class="equations">{equations}</div>{verdict}'


def reviewed(review: Review) -> str:
    def items(lines: list[str]) -> str:
        return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"

    verdict = f"<b>Not ready</b>{items(review.errors)}" if review.errors else "<b>Ready to save</b><br>"
    solution = f"The equations give {escape(review.solution)}" if review.solution else ""
    return (
        f'<h4>The problem from your explanations alone</h4><p class="problem">{escape(review.rebuilt)}</p>'
        f'<div class="verdict {"unsolved" if review.errors else "solved"}">{verdict}{solution}</div>'
        f"{items(review.hints)}"
    )
