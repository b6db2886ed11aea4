from labelled import labelled
from rich.console import Console

from eptx.cli.terminal import render


def shown(text, result):
    console = Console(width=100)
    with console.capture() as captured:
        console.print(render(text, result))
    return captured.get()


def test_an_unsure_answer_looks_unsure_without_colour():
    text = "Take 6 and 7."
    assert shown(text, labelled(text, "x = 6 * 7", answer_unit="pens")()).startswith("Answer: 42 pens  (solved")
    assert shown(text, labelled(text, "x = 6 * 7", log_prob=-3.0)()).startswith("Answer: 42?  (unsure")


def test_written_maths_has_no_table_of_meanings():
    assert shown("3 + 4", labelled("3 + 4")()).split("\n3 + 4\n")[1].split() == ["x", "=", "3", "+", "4"]
