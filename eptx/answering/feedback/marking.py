"""The verdict on a working that has been followed, with a sentence that helps and keeps the answer back."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import TypedDict

from ...algebra.infix import CLOCK, HALF_DAY, format_value, minutes
from ...algebra.operators import MULTIPLY
from ...algebra.system import Constant, leaves
from .following import Finding, Slip, is_rounded
from .letters import LetterFollower
from .lines import Side
from .meanings import Meaning, combined, constant
from .units import mixes_units

_CENTS = re.compile(r"cents?\b|pence\b|¢|\d ?[cp]\b")
_BARE_ANSWER_WORDS = 3
_TOO_MANY_FOR_CHANCE = 3  # sums
_TIME = re.compile(CLOCK, re.IGNORECASE)
_CONCLUSION = re.compile(r".*(?:\b(?:so|therefore|answer|ans)\b|[∴→⇒]|답)", re.IGNORECASE)
_COMPARES = re.compile(r"\b(?:most|more|least|less|fewer|wins?|won|first|last|\w+est|than)\b|가장|제일", re.IGNORECASE)


class Feedback(TypedDict):
    verdict: str
    line: int | None
    message: str


def feedback(verdict: str, message: str, line: int | None = None) -> Feedback:
    return {"verdict": verdict, "line": line, "message": message}


def _not_compared(finding: Finding) -> Feedback:
    return feedback("unchecked", f"line {finding.side.line} could not be compared with the solver's method")


@dataclass(frozen=True)
class Wording:
    """The result's phrases, for hints."""

    numbers: Sequence[str | None]
    asked: Sequence[str]
    candidates: Sequence[str] = ()


class Marker:
    def __init__(
        self, work: str, follower: LetterFollower, unread: Sequence[int], wording: Wording, answers: Sequence[object]
    ) -> None:
        self.lines = [(number, each) for number, each in enumerate(work.splitlines(), start=1) if each.strip()]
        self.follower, self.reference, self.findings = follower, follower.reference, follower.findings
        self.wording, self.answers = wording, answers
        self.slips = sorted(follower.slips, key=lambda each: each.line)
        self._clock_lines = {number for number, each in self.lines if self.reference.has_clocks and _TIME.search(each)}
        # 9:00 + 2 = 11:00 is no slip.
        self.slips = [each for each in self.slips if each.line not in self._clock_lines]
        self.unread = [each for each in unread if each not in self._clock_lines]

    def mark(self) -> Feedback:
        if not self.lines:
            return feedback("unfinished", "there is no working yet: start from what the problem tells you")
        if self.wording.candidates:
            found = self._mark_choice()
        elif isinstance(self.answers[0], str):
            found = self._mark_time()
        elif not self.findings and not self.follower.mentions and not self.follower.waiting and not self.slips:
            found = feedback("unchecked", "no sum or answer could be read in the working: write one like 4 x 9 = 36")
        else:
            found = self._mark_method() if self.reference.has_method else self._mark_answer()
        if found["verdict"] != "right" and self.unread and not (self.slips and self.slips[0].line <= self.unread[0]):
            return feedback("unchecked", f"line {self.unread[0]} could not be read: write it like 4 x 9 = 36")
        return self._with_slip(found, self.slips[0]) if self.slips else found

    def _with_slip(self, found: Feedback, slip: Slip) -> Feedback:
        if found["verdict"] != "wrong" or not found["line"]:
            return feedback("slip", slip.message, slip.line)
        if found["line"] <= slip.line:
            return found
        return feedback("wrong", f"{slip.message}; and on line {found['line']}, {found['message']}", slip.line)

    def _is_step(self, finding: Finding) -> bool:
        return any(map(self.reference.is_step, finding.meanings))

    @cached_property
    def _astray(self) -> Finding | None:
        """The first finding that no sound method would need."""
        for each in self.findings:
            if not self._is_step(each) and not any(map(self.reference.leads_on, each.meanings)):
                return each
        return None

    def _forms(self, answer: Meaning) -> list[Meaning]:
        """75 cents is as good as $0.75."""
        ending = self.lines[-1][1]
        if _CENTS.search(ending):
            return [answer, combined(MULTIPLY, answer, constant(100))]
        if "$" in ending and any("cents" in each for each in self.wording.asked):
            return [answer, combined(MULTIPLY, answer, constant(Fraction(1, 100)))]
        return [answer]

    def _reached_at(self, answer: Meaning) -> int | None:
        forms = self._forms(answer)
        for place, each in reversed(list(enumerate(self.findings))):
            if each.is_worked_out and any(meaning.means(form) for meaning in each.meanings for form in forms):
                return place
        return None

    def _values(self, side: Side) -> list[Fraction]:
        return [each for each in (self.follower.value(side.expression), side.percentage) if each is not None]

    def _is_value_of(self, value: Fraction, answer: Meaning) -> bool:
        return any(each.value is not None and is_rounded(value, each.value) for each in self._forms(answer))

    def _states(self, side: Side, answer: Meaning) -> bool:
        return any(self._is_value_of(each, answer) for each in self._values(side))

    def _is_stated(self, answer: Meaning) -> bool:
        return any(self._states(each, answer) for each in self.follower.mentions)

    def _counts_in_steps(self, line: int) -> bool:
        """Whether the line is a list such as 6, 12, 18."""
        values = [value for each in self.follower.mentions if each.line == line for value in self._values(each)]
        return len(values) > 2 and len({later - earlier for earlier, later in pairwise(values)}) == 1

    def _stray_mention(self) -> Side | None:
        """A closing number that is neither a value of a sound solution nor one from the text or the working."""
        mentions = [each for each in self.follower.mentions if not self._counts_in_steps(each.line)]
        last_line, ending = self.lines[-1]
        closing = [each for each in mentions if each.line == last_line]
        if any(self._states(side, answer) for side in closing for answer in self.reference.answers):
            mentions = closing  # the "2nd stop" of an earlier line is no answer
        is_bare = len(mentions) == 1 and (len(ending.split()) <= _BARE_ANSWER_WORDS or _CONCLUSION.match(ending))
        for side in mentions if not mixes_units(ending) else ():  # "2 feet 3 inches" is neither 2 nor 3
            values = self._values(side)
            is_ours = any(self._states(side, each) for each in self.reference.steps)
            is_theirs = any(is_rounded(value, each.value) for value in values for each in self.findings)
            is_quoted = not is_bare and (1 in values or any(map(self.follower.is_accounted_for, values)))
            is_given_as_answer = is_bare and re.search(r"\bans(?:wer)?\b|답", ending, re.IGNORECASE)
            if not (is_ours or is_quoted or (is_theirs and not is_given_as_answer)):
                return side
        return None

    def _mark_method(self) -> Feedback:
        answers = self.reference.answers
        reached = [self._reached_at(each) for each in answers]
        stated = [self._is_stated(each) for each in answers]
        if None not in reached:
            later = self.findings[max(each or 0 for each in reached) + 1 :]
            overshoot = next((each for each in later if not self._is_step(each)), None)
            ends_right = any(self._is_value_of(self.findings[-1].value, each) for each in answers)
            if overshoot and not all(stated) and not ends_right:
                message = f"{overshoot.side.text} goes further than the question asks: read the question again"
                return feedback("wrong", message, overshoot.side.line)
            if not any(stated) and not self.slips and (other := self._other_answer()):
                return self._wrong_answer(other)
        elif self._astray:
            return self._other_method(self._astray) or self._wrong_step(self._astray)
        elif self.findings and any(self._is_value_of(self.findings[-1].value, each) for each in answers):
            last = self.findings[-1]
            if last.is_worked_out and not self._is_step(last) and not any(stated):
                return self._wrong_step(last)
            if self.reference.rounds and last.is_worked_out:
                stated = [self._is_stated(each) or self._is_value_of(last.value, each) for each in answers]
        if not self.slips and (stray := self._stray_mention()):
            return self._wrong_answer(stray)
        if all(place is not None or is_stated for place, is_stated in zip(reached, stated, strict=True)):
            return self._right()
        return self._unfinished()

    def _other_method(self, astray: Finding) -> Feedback | None:
        """Several sums seldom reach the answer by chance, so they may rest on a fact that our equations don't show."""
        ends_right = any(self._is_value_of(self.findings[-1].value, each) for each in self.reference.answers)
        if self.slips or len(self.findings) < _TOO_MANY_FOR_CHANCE or not ends_right:
            return None
        return _not_compared(astray)

    def _other_answer(self) -> Side | None:
        """A closing line that gives one of the working's other results as the answer."""
        if not self.follower.mentions or not _CONCLUSION.match(self.lines[-1][1]):
            return None
        last = self.follower.mentions[-1]
        return last if last.line == self.lines[-1][0] and self._values(last)[0] not in self.reference.given else None

    def _mark_answer(self) -> Feedback:
        """Where methods can't be compared, the arithmetic and the last value still can."""
        mentions = [each for each in self.follower.mentions if each.line == self.lines[-1][0]]
        is_list = len(mentions) > len(self.answers) + 1 and not _CONCLUSION.match(self.lines[-1][1])
        values = [value for each in mentions for value in self._values(each)]
        values += [each.value for each in self.findings[-len(self.answers) :] if each.is_worked_out and not mentions]
        if not is_list and all(
            any(self._is_value_of(each, answer) for each in values) for answer in self.reference.answers
        ):
            return self._right()
        is_on_the_way = any(self._is_value_of(each, step) for each in values[-1:] for step in self.reference.steps)
        if is_list or is_on_the_way or self.slips:
            return self._unfinished()
        is_final = self._says_only_the_answer() or _CONCLUSION.match(self.lines[-1][1])
        if mentions and is_final and not mixes_units(self.lines[-1][1]) and not self._clock_lines:
            return self._wrong_answer(mentions[-1])
        return feedback("unchecked", "this method could not be compared with the solver's: end with your answer")

    def _mark_time(self) -> Feedback:
        """The last time of day that the working names."""
        number, line = self.lines[-1]
        times = [match[0] for match in _TIME.finditer(line)]
        if not times:
            return feedback(
                "unchecked", "this method could not be compared with the solver's: end with a time, like 9:05"
            )

        def is_among(time: str, meanings: Iterable[Meaning]) -> bool:
            values = [each.value for each in meanings if each.value is not None]
            return any((minutes(time.lower()) - each) % HALF_DAY == 0 for each in values)

        answers = self.reference.answers
        if all(any(is_among(each, [answer]) for each in times[-len(answers) :]) for answer in answers):
            return self._right()
        is_final = len(times) == 1 or _CONCLUSION.match(line) or _TIME.match(line.rpartition("=")[2].strip())
        if is_among(times[-1], [*self.reference.steps, *self.reference.given.values()]):
            return self._unfinished()
        if not is_final:
            return feedback("unchecked", "this method could not be compared with the solver's: end with your answer")
        last = self.findings[-1] if self.findings else None
        if last and last.side.line == number and self._would_give_the_time(last):
            return feedback("slip", f"{last.side.text} is not {times[-1]}: count the minutes again", number)
        return feedback("wrong", f"{times[-1]} is not the time that is asked for: count the minutes again", number)

    def _would_give_the_time(self, finding: Finding) -> bool:
        """Whether its sum, rightly worked, is the answer."""
        value, answer = self.follower.value(finding.side.expression), self.reference.answers[-1].value
        return value is not None and answer is not None and (value - answer) % HALF_DAY == 0

    def _says_only_the_answer(self) -> bool:
        return len(self.follower.mentions) == 1 and all(each.side.line < self.lines[-1][0] for each in self.findings)

    def _choice(self) -> str | None:
        """The candidate that the last line settles on. "Elif has 33" settles on none."""
        line = self.lines[-1][1]
        conclusion = _CONCLUSION.match(line)
        ending = line[conclusion.end() :] if conclusion else line
        names = sorted(self.wording.candidates, key=len, reverse=True)
        pattern = "|".join(f"({re.escape(each)})" for each in names)
        named = list(re.finditer(rf"(?<!\w)(?:{pattern})(?![a-z])", ending, re.IGNORECASE))
        if not named or (len(named) > 1 and " than " not in ending):
            return None
        if not conclusion and re.search(r"\d", ending[named[0].end() :]) and not _COMPARES.search(ending):
            return None
        return names[(named[0].lastindex or 1) - 1]

    def _mark_choice(self) -> Feedback:
        choice = self._choice()
        if choice and choice != self.answers[0] and not (self.slips and not self._astray):
            if self._astray:
                return self._wrong_step(self._astray)
            message = f"it is not {choice}: compare them all again, and check which one the question asks for"
            return feedback("wrong", message, self.lines[-1][0])
        if self._astray and self.reference.has_method:
            return _not_compared(self._astray)
        if choice:
            return self._right()
        return feedback("unfinished", "nothing is wrong so far: now say which one the question asks for")

    def _right(self) -> Feedback:
        if not self.findings:
            return feedback("right", "the answer is right; there are no sums to check")
        return feedback("right", "the working and the answer are right")

    def _unfinished(self) -> Feedback:
        opening = "nothing is wrong so far"
        if self.findings and not self.findings[-1].is_worked_out:
            return feedback("unfinished", f"{opening}: now work out {self.findings[-1].side.text}")
        if self.reference.rounds and self.findings and self.findings[-1].value.denominator != 1:
            return feedback("unfinished", f"{opening}: think about whether to round, and which way")
        wanted = " and ".join(self.wording.asked)
        ending = f"but the question asks for {wanted}" if wanted else "but this is not yet what the question asks for"
        return feedback("unfinished", f"{opening}, {ending}")

    def _wrong_answer(self, side: Side) -> Feedback:
        wanted = " and ".join(self.wording.asked) or "what the question asks for"
        if self.reference.rounds and any(is_rounded(self._values(side)[0], each.value, True) for each in self.findings):
            advice = "think about which way to round"
        else:
            advice = "look at your working again" if self.findings else "write down your steps to find out why"
        return feedback("wrong", f"{side.text} is not {wanted}: {advice}", side.line)

    def _wrong_step(self, finding: Finding) -> Feedback:
        side, reference = finding.side, self.reference
        values = list(dict.fromkeys(each.value for each in leaves(side.expression) if isinstance(each, Constant)))
        given = {each: reference.given[each] for each in values if each in reference.given}
        unneeded = [each for each, meaning in given.items() if not meaning.numbers <= reference.needed]
        earlier = {each.value for each in self.findings[: self.findings.index(finding)]}
        unneeded = [each for each in unneeded if each not in earlier]
        if unneeded and any(self._is_value_of(self.findings[-1].value, each) for each in reference.answers):
            # The text may say one thing in two ways, which the solver's equations don't show.
            return feedback("unchecked", f"line {side.line} uses {format_value(unneeded[0])}, which the solver did not")
        if unneeded:
            return feedback("wrong", f"check whether the question needs {format_value(unneeded[0])}", side.line)
        invented = [each for each in values if each not in earlier and not reference.could_be_meant(each)]
        if invented:
            message = f"where does {format_value(invented[0])} come from? It is not in the problem or an earlier line"
            return feedback("wrong", message, side.line)
        phrases = zip(reference.quantities, self.wording.numbers, strict=False)
        facts = [f"{each.text} is {phrase}" for each, phrase in phrases if phrase and each.value in given][:2]
        advice = f"{', and '.join(facts)}" if facts else "think again about what these numbers stand for"
        return feedback("wrong", f"{side.text} does not fit the problem: {advice}", side.line)
