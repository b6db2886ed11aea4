"""What to do about a result's message, and the whole of it in Korean for someone who typed Korean."""

import re
from typing import NamedTuple

from ..algebra.solver import Outcome
from ..records import DECLINE_REASONS

_HANGUL = re.compile("[가-힣]")


class _Advice(NamedTuple):
    cause: str  # part of a message
    next_step: str | None  # None where the message has its own
    korean: str


_ADVICE = [
    _Advice(
        DECLINE_REASONS["no question"],
        "end it with what you want to find",
        "질문이 없는 것 같습니다. 무엇을 구하는지 끝에 적어 주세요",
    ),
    _Advice(
        DECLINE_REASONS["missing facts"],
        "check that every number is there, also any from a picture or a table",
        "필요한 조건이 빠진 것 같습니다. 그림이나 표의 수까지 모두 적어 주세요",
    ),
    _Advice(
        DECLINE_REASONS["other language"],
        "translate it into English or Korean",
        "이 모델이 읽지 못하는 언어인 것 같습니다. 영어나 한국어로 옮겨 주세요",
    ),
    _Advice(
        DECLINE_REASONS["other mathematics"],
        "if one part of it is arithmetic, ask that part alone",
        "사칙연산과 방정식만으로는 풀 수 없는 것 같습니다. 계산하는 부분만 따로 물어봐 주세요",
    ),
    _Advice(
        DECLINE_REASONS["not mathematics"],
        "type a story with its facts and a question",
        "수학 문제가 아닌 것 같습니다. 조건과 질문이 있는 문제를 적어 주세요",
    ),
    _Advice(
        Outcome.NONE.value,
        "check the problem for a mistyped number, or reword it",
        "식을 만족하는 답이 없습니다. 잘못 적은 수가 없는지 확인해 주세요",
    ),
    _Advice(
        Outcome.MANY.value,
        "check whether a fact is missing, or reword the problem",
        "답이 하나로 정해지지 않습니다. 빠진 조건이 없는지 확인해 주세요",
    ),
    _Advice(
        Outcome.REFUSED.value, "split the problem into smaller ones", "식이 너무 복잡합니다. 문제를 작게 나누어 주세요"
    ),
    _Advice(
        Outcome.UNDECIDED.value,
        "check for a tie or a missing fact",
        "답을 하나로 고를 수 없습니다. 값이 같거나 빠진 조건이 없는지 확인해 주세요",
    ),
    _Advice(
        "the text is too long",
        "give one problem at a time, without the sentences that it doesn't need",
        "글이 너무 깁니다. 필요 없는 문장은 빼고 한 문제씩 적어 주세요",
    ),
    _Advice(
        "too many numbers",
        "give one problem at a time, without the numbers that it doesn't need",
        "수가 너무 많습니다. 필요 없는 수는 빼고 한 문제씩 적어 주세요",
    ),
    _Advice(
        "a number is too long",
        "round it, or use a larger unit",
        "수의 자릿수가 너무 많습니다. 어림하거나 더 큰 단위로 적어 주세요",
    ),
    _Advice(
        "not Unicode characters",
        "type it again, or save its file as UTF-8",
        "깨진 글자가 있습니다. 다시 입력하거나 파일을 UTF-8로 저장해 주세요",
    ),
    _Advice("the text is empty", "type a problem", "문제를 적어 주세요"),
    _Advice(
        "the text has no numbers",
        "add the problem's numbers, in digits or words",
        "수가 없습니다. 문제의 수를 적어 주세요",
    ),
    _Advice(
        "neither the English nor the Korean model", "translate it into one of those", "영어나 한국어로 옮겨 주세요"
    ),
    _Advice("for Korean use the model", None, "이 모델은 한국어를 읽지 못합니다. 한국어 모델을 사용해 주세요"),
    _Advice("found no equations", None, "식을 세우지 못했습니다. 문제를 다른 말로 바꾸어 적어 주세요"),
    _Advice("confidence is low", None, "확실하지 않은 답입니다. 풀이를 확인해 주세요"),
    _Advice(
        "answered with a name",
        "don't rely on this answer",
        "수를 묻는 문제인데 이름으로 답했습니다. 이 답은 믿지 마세요",
    ),
    _Advice("below zero", None, "답이 음수입니다. 문제의 수를 확인해 주세요"),
    _Advice("not a whole number", None, "개수를 묻는 문제인데 답이 자연수가 아닙니다. 문제와 식을 확인해 주세요"),
    _Advice("none of the options", None, "답이 보기에 없습니다. 보기와 식을 확인해 주세요"),
    _Advice(": write ", None, "읽지 못했거나 뜻이 분명하지 않은 수나 기호가 있습니다. 다른 표기로 적어 주세요"),
    _Advice("was not read", None, "읽지 못한 수나 기호가 있습니다. 다른 표기로 적어 주세요"),
]


def with_advice(message: str | None, text: str) -> str | None:
    """`text` is the problem that the message is about."""
    advice = next((each for each in _ADVICE if each.cause in (message or "")), None)
    if not (message and advice):
        return message
    if advice.next_step:
        separator = ";" if ":" in message else ":"
        message = f"{message}{separator} {advice.next_step}"
    return f"{message} ({advice.korean})" if _HANGUL.search(text) else message
