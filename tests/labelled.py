"""Results for which a label stands in for the model."""

import math

from eptx import EPTXConfig
from eptx.answering.results import to_result
from eptx.answering.verdict import judge
from eptx.datasets_scripts.labels import parse_label
from eptx.reading.quantities import read_quantities
from eptx.reading.written_maths import read_written_maths
from eptx.records import Prediction, Proposal, Reading, Tokens

_CONFIG = EPTXConfig()


def _prediction(text, system, asked, log_prob=0.0, **details):
    reading = Reading(text, tuple(read_quantities(text)), Tokens([], [], []), [])
    logits = [math.inf if index in asked else -math.inf for index in range(system.free_unknowns)]
    return Prediction(reading, [Proposal(system, (), {"both": log_prob})], asked_logits=logits, **details)


def verdict_of(problem, log_prob=0.0):
    told, units = next(iter(problem.explanations), None), [each or "" for each in problem.units]
    prediction = _prediction(problem.text, problem.system, problem.asked, log_prob, explanations=told, units=units)
    return judge(prediction, _CONFIG)


def labelled(text, *equations, log_prob=0.0, **label):
    """A function that gives the result, with `to_result`'s options. Without equations the text is written maths."""
    if equations:
        verdict = verdict_of(parse_label({"text": text, "equations": list(equations)} | label), log_prob)
    else:
        maths = read_written_maths(text)
        verdict = judge(_prediction(text, maths.system, maths.asked, names=maths.names, is_written_maths=True), _CONFIG)
    return lambda **options: to_result(verdict, **options)
