"""The columns that we add to the user's rows. A new one is a function and a line of `added_columns`."""

from typing import Any

from ..answering.results import Result, format_answers
from .marking import check
from .sheet import Column, Row, Sheet, plain


def _answer(row: Row, result: Result) -> Any:
    answers = result["answers"]
    return answers[0] if len(answers) == 1 else format_answers(answers, "; ")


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


def added_columns(sheet: Sheet) -> list[Column]:
    columns = [
        Column("answer", _answer),
        Column("status", lambda row, result: result["status"]),
        Column("equations", lambda row, result: "; ".join(result["equations"]), width=28),
        Column("explanations", _explanations, width=60),
        Column("message", lambda row, result: result["message"] or "", width=40),
    ]
    if sheet.has_answers:
        columns.append(Column("check", _check, width=18))
    return [column._replace(name=_unused(column.name, sheet)) for column in columns]
