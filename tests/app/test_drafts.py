from dataclasses import replace

import pytest
from support import LABELS

from eptx.algebra.infix import in_reading_order
from eptx.answering.verdict import judge
from eptx.app.drafts import from_record, from_verdict, to_record
from eptx.datasets_scripts.labels import parse_label
from eptx.records import Prediction, Proposal, Reading, Tokens

WIDER = [
    {
        "text": "A wheel has 8 cars of 3 seats. A turn takes 7 minutes. How long do 70 people need?",
        "let": {"s1": "8 * 3", "s2": "ceil(70 / s1)"},
        "equations": ["x = s2 * 7"],
        "explanations": {
            "8": "the cars", "3": "the seats", "7": "the minutes", "70": "the people",
            "s1": "the riders a turn", "s2": "the turns", "x": "the time",
        },
        "answer_unit": "minutes",
    },
    {
        "text": "A film starts at 7:45 pm and lasts 110 minutes. When does it end?",
        "equations": ["x = 19:45 + 110"],
        "explanations": {"19:45": "the start", "110": "the length: in minutes", "x": "the end"},
    },
    {
        "text": "Ann is taller than Bo. Who is shorter?",
        "candidates": ["Ann", "Bo"],
        "equations": ["{Ann} > {Bo}"],
        "query": {"ord": "1"},
        "explanations": {},
    },
    {
        "text": "Al has 2 cats and eats 3/4 of 8 figs. Bo eats twice that. How many does Bo eat?",
        "equations": ["x = (3/4) * 8 * 2"],
        "explanations": {"2": [None, "the times"], "0.75": "the share", "8": "the figs", "x": "the figs of Bo"},
    },
]  # fmt: skip
SAVED_ONLY = [
    {"text": "Week three", "decline": "no question"},
    LABELS[2] | {"asked": ["c", "d"], "answer_unit": ["cats", ""]},
    {
        "text": "Al runs for 2 hours 30 minutes. How many minutes is that?",
        "equations": ["x = 2 * 60 + 30"],
        "explanations": {"2": "the hours", "30": "the minutes", "x": "the time"},
    },
]


@pytest.mark.parametrize("label", LABELS + WIDER + SAVED_ONLY)
def test_a_saved_label_comes_through_the_form_whole(label):
    assert parse_label(to_record(from_record(label["text"], label))).to_row() == parse_label(label).to_row()


def in_order(problem):
    equations = tuple(map(in_reading_order, problem.system.equations))
    return replace(problem, system=replace(problem.system, equations=equations)).to_row()


@pytest.mark.parametrize("label", LABELS + WIDER)
def test_a_proposal_becomes_the_label_that_the_model_meant(label, trained):
    meant = parse_label(label)
    prediction = Prediction(
        Reading(meant.text, meant.quantities, Tokens([], [], []), []),
        [Proposal(meant.system, (), {"both": 0.0, "text": 0.0, "explanations": 0.0})],
        meant.explanations[0],
        asked_logits=[9.0 if index in meant.asked else -9.0 for index in range(meant.system.free_unknowns)],
        units=list(meant.units),
    )
    found = parse_label(to_record(from_verdict(judge(prediction, trained.config))))
    assert in_order(found) == in_order(meant)
