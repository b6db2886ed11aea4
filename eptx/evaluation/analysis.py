"""All of the papers' measurements for one model on one set of labelled problems."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from statistics import fmean
from typing import Any

from tqdm.auto import tqdm

from ..algebra.infix import in_reading_order, slot_name, to_infix
from ..answering.notation import Notation, unknown_names
from ..answering.results import to_result
from ..answering.verdict import Verdict, judge
from ..datasets_scripts import Problem
from ..engine.batching import predict
from ..metrics.bleurt import bleurt_score
from ..metrics.overlap import overlap_scores
from ..metrics.tree_distance import faithfulness_scores
from ..modeling_eptx import EPTXModel
from ..modeling_shared import SolverModel
from ..records import Explanations
from . import errors
from .interventions import meanings_followed, removals_followed, rephrasings_followed, swaps_followed
from .scoring import answer_is_right, is_correct

_CHUNK = 128
Cases = Sequence[tuple[Problem, Verdict]]


def _run(
    model: SolverModel,
    title: str,
    texts: Sequence[str],
    told: Sequence[Explanations | None] | None = None,
    **options: Any,
) -> list[Verdict]:
    verdicts = []
    with tqdm(desc=title, total=len(texts), unit=" problems", leave=False) as bar:
        for start in range(0, len(texts), _CHUNK):
            part = slice(start, start + _CHUNK)
            verdicts += [
                judge(each, model.config) for each in predict(model, texts[part], told and told[part], **options)
            ]
            bar.update(len(texts[part]))
    return verdicts


def _percent(marks: Iterable[bool]) -> float | None:
    marks = list(marks)
    return 100 * fmean(marks) if marks else None


def _correctness(problems: Sequence[Problem], verdicts: Sequence[Verdict], rule: str = "ordered") -> float | None:
    return _percent(is_correct(*pair, rule) for pair in zip(problems, verdicts, strict=True) if not pair[0].decline)


def _unit_is_right(problem: Problem, verdict: Verdict) -> bool:
    """By exact match, so a unit left unsaid or a synonym counts as wrong."""
    said = [
        verdict.prediction.units[index].replace(" ", "")
        for index in verdict.asked
        if index < len(verdict.prediction.units)
    ]
    return said == [(problem.units[index] or "").lower().replace(" ", "") for index in problem.asked]


def _answer_figures(cases: Cases) -> dict[str, Any]:
    problems, verdicts = zip(*cases, strict=True)
    return {
        "correctness": _correctness(problems, verdicts),
        "any_order": _correctness(problems, verdicts, "any_order"),
        "asked": _percent(answer_is_right(*case) for case in cases if case[0].asked or case[0].answer),
        "coverage": _percent(verdict.status == "solved" for problem, verdict in cases if not problem.decline),
        "precision": _percent(answer_is_right(*case) for case in cases if case[1].status == "solved"),
        "right_called_solved": _percent(case[1].status == "solved" for case in cases if answer_is_right(*case)),
        "unit": _percent(_unit_is_right(*case) for case in cases if any(case[0].units) and case[1].prediction.units),
        "declined": _percent(is_correct(*case) for case in cases if case[0].decline),
        "unaligned": sum(not problem.aligned for problem in problems),
    }


def _plausibility(cases: Cases, bleurt: str | None) -> dict[str, Any]:
    """Every quantity that has references is scored; one that we skipped or never read, as the empty phrase."""
    phrases: list[str | None] = []
    references: list[list[str]] = []
    for problem, verdict in cases:
        told = verdict.prediction.explanations
        for kind in ("numbers", "unknowns"):
            ours = dict(enumerate(getattr(told, kind, ())))
            for index, group in enumerate(zip(*(getattr(each, kind) for each in problem.explanations), strict=True)):
                if any(group):
                    phrases.append(ours.get(index))
                    references.append(list(filter(None, group)))
        phrases += [None] * len(problem.unread_explanations)
        references += map(list, problem.unread_explanations)
    if not phrases:
        return {}
    missing = {"bleurt": None, "bleurt_error": "no BLEURT checkpoint was named (--bleurt)"}
    return overlap_scores(phrases, references) | (bleurt_score(bleurt, phrases, references) if bleurt else missing)


def _slot_equations(verdicts: Sequence[Verdict]) -> list[list[str]]:
    return [
        [to_infix(each, slot_name) for each in verdict.best.system.equations] if verdict.best else []
        for verdict in verdicts
    ]


def _faithfulness(model: EPTXModel, cases: Cases) -> dict[str, Any]:
    """On numeric problems only: a noun can't be pointed at without the text."""
    numeric = [case for case in cases if case[0].roots]
    if not numeric:
        return {}
    problems, verdicts = zip(*numeric, strict=True)
    texts, own = [each.text for each in problems], [each.prediction.explanations for each in verdicts]
    from_text = _run(model, "text alone", texts, own, view="text")
    from_explanations = _run(model, "explanations alone", texts, own, view="explanations")
    figures = faithfulness_scores(
        _slot_equations(verdicts), _slot_equations(from_text), _slot_equations(from_explanations)
    ) | {
        "from_text": _correctness(problems, from_text),
        "from_explanations": _correctness(problems, from_explanations),
    }
    # A label that splits a compound number has phrases for other numbers than the model reads.
    if explained := [
        p for p, verdict in numeric if p.explanations and p.quantities == verdict.prediction.reading.quantities
    ]:
        run = partial(
            _run,
            model,
            "gold explanations",
            [each.text for each in explained],
            [each.explanations[0] for each in explained],
        )
        figures["gold_explanations"] = _correctness(explained, run())
        figures["gold_explanations_alone"] = _correctness(explained, run(view="explanations"))
    return figures


def _edits_followed(model: EPTXModel, cases: Cases) -> dict[str, Any]:
    verdicts = [verdict for problem, verdict in cases if not problem.decline]
    return {
        "swaps_followed": swaps_followed(verdicts, partial(_run, model, "swapped explanations")),
        "meanings_followed": meanings_followed(verdicts, partial(_run, model, "reversed explanations")),
        "opposites_followed": rephrasings_followed(cases, partial(_run, model, "opposite phrases"), reverses=True),
        "synonyms_followed": rephrasings_followed(cases, partial(_run, model, "synonymous phrases"), reverses=False),
        "removals_followed": removals_followed(verdicts, partial(_run, model, "removed explanations")),
    }


def _gold(problem: Problem) -> dict[str, Any]:
    gold: dict[str, Any] = {
        "equations": [],
        "answer": problem.answer or problem.decline or problem.roots,
        "explanations": {},
    }
    if system := problem.system:
        names = unknown_names(system, problem.text)
        name = Notation(system, problem.quantities, names).name
        gold["equations"] = [to_infix(in_reading_order(each), name) for each in system.equations]
        for told in problem.explanations[:1]:
            pairs = zip(
                [*(each.text for each in problem.quantities), *names], (*told.numbers, *told.unknowns), strict=False
            )
            gold["explanations"] = [pair for pair in pairs if pair[1]]
    return gold


def _breakdowns(cases: Cases, explains: bool) -> dict[str, Any]:
    programs = [(problem.system, is_correct(problem, verdict)) for problem, verdict in cases if problem.system]
    nouns = [case for case in cases if case[0].system and case[0].system.query]
    steps = Counter(
        errors.noun_error_step(problem, verdict.best) for problem, verdict in nouns if not is_correct(problem, verdict)
    )
    faults = [(errors.explanation_faults(*case), is_correct(*case)) for case in cases]
    return {
        "by_program_length": errors.error_rates((errors.program_length(system), mark) for system, mark in programs),
        "by_candidates": errors.error_rates(
            (len(system.candidates), mark) for system, mark in programs if system.query
        ),
        "noun_errors": {step: steps[step] for step in errors.NOUN_STEPS if nouns},
        "explanation_faults": {
            name: {
                "problems": sum(name in found for found, _ in faults),
                "errors": sum(name in found and not mark for found, mark in faults),
            }
            for name in errors.EXPLANATION_FAULTS
            if explains
        },
        "reliability": errors.reliability(
            [(case[1].confidence, answer_is_right(*case)) for case in cases if case[1].answers]
        ),
        "risk_coverage": errors.risk_coverage(
            [(round(case[1].confidence, 4), answer_is_right(*case)) for case in cases]
        ),
    }


def analyse(model: SolverModel, problems: Sequence[Problem], bleurt: str | None = None) -> dict[str, Any]:
    cases = list(zip(problems, _run(model, "solving", [each.text for each in problems]), strict=True))
    figures = _answer_figures(cases)
    if isinstance(model, EPTXModel):
        figures |= _plausibility(cases, bleurt)
    # Each of these solves every problem several times more, and a set without phrases is scored for its answers.
    if isinstance(model, EPTXModel) and model.config.main_view and any(each.explanations for each in problems):
        figures |= _faithfulness(model, cases) | _edits_followed(model, cases)
    sources = sorted({each.source for each in problems})
    return {
        "figures": figures,
        "by_source": {
            name: _percent(is_correct(*case) for case in cases if case[0].source == name) for name in sources
        },
        "faulty_gold": [each.id for each in problems if each.answer and not each.system and each.source == "noun-mwp"],
        **_breakdowns(cases, isinstance(model, EPTXModel)),
        "problems": [
            {
                "id": problem.id,
                "text": problem.text,
                "correct": is_correct(problem, verdict),
                "gold": _gold(problem),
                "prediction": to_result(verdict),
            }
            for problem, verdict in cases
        ],
    }
