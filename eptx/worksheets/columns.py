"""The columns that we add to the user's rows. A new one is a function and a line of `added_columns`."""

from functools import partial
from typing import Any

from ..answering.results import Result, format_answers
from .marking import check
from .sheet import Column, Row, Sheet, plain


def _answer(row: Row, result: Result) -> Any:
    answers = result["answers"]
    return answers[0] if len(answers) == 1 else format_answers(answers, "; ")


def _steps(row: Row, result: Result) -> str:
    return "; ".join(f"{each['explanation']}: {each['equation']}" for each in result["steps"])


def _alternatives(row: Row, result: Result) -> str:
    return "; ".join(f"{format_answers(each['answers'])} ({each['confidence']:.2f})" for each in result["alternatives"])


def _feedback(key: str, row: Row, result: Result) -> Any:
    return result.get("feedback", {}).get(key) or ""


def _explanations(row: Row, result: Result) -> str:
    meanings = [f"{each['text']}: {each['explanation']}" for each in result["numbers"] if each["explanation"]]
    meanings += [f"{each['name']}: {each['explanation']}" for each in result["unknowns"]]
    return "; ".join(meanings)


def _check(row: Row, result: Result) -> str:
    return check(result, row.expected, row.text)


def _unused(name: str, sheet: Sheet) -> str:
    while plain(name) in map(plain, sheet.header):
        name = f"eptx_{name}"
    return name


def added_columns(sheet: Sheet, with_alternatives: bool = False) -> list[Column]:
    columns = [
        Column("answer", _answer),
        Column("answer_text", lambda row, result: result["answer_text"] or "", width=18),
        Column("status", lambda row, result: result["status"]),
        Column("steps", _steps, width=60),
        Column("equations", lambda row, result: "; ".join(result["equations"]), width=28),
        Column("explanations", _explanations, width=60),
        Column("message", lambda row, result: result["message"] or "", width=40),
    ]
    if with_alternatives:
        columns.append(Column("alternatives", _alternatives, width=28))
    if sheet.has_work:
        columns.append(Column("feedback", partial(_feedback, "verdict")))
        columns.append(Column("feedback_line", partial(_feedback, "line")))
        columns.append(Column("feedback_message", partial(_feedback, "message"), width=60))
    if sheet.has_answers:
        columns.append(Column("check", _check, width=18))
    return [column._replace(name=_unused(column.name, sheet)) for column in columns]
