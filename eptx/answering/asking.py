"""Which unknowns the question wants: the network's view, weighed with how their phrases echo the question."""

import re

from ..records import Prediction
from .linear import sigmoid, weighted_sum

_QUESTION = re.compile(
    r"\b(?:how|what|which|find|calculate|work out|determine|give|solve for)\b"
    r".*?(?=\b(?:if|when|given)\b|[.?!](?:\s|$)|$)",
    re.DOTALL,
)
_LARGER = re.compile(r"\b(?:larg|bigg|great)e(?:r|st)\b(?! than)")
_SMALLER = re.compile(r"\b(?:smaller|smallest|lesser)\b(?! than)")
_FUNCTION_WORDS = frozenset(("the", "of", "a", "an", "in", "on", "at", "to", "for", "is", "s", "each", "by", "and"))


def _size(text: str) -> int:
    """1 if it speaks only of the larger of several things, -1 if only of the smaller, and else 0."""
    return bool(_LARGER.search(text)) - bool(_SMALLER.search(text))


def _stems(text: str) -> set[str]:
    words = re.findall(r"\d+(?:\.\d+)?|[^\W\d]+", text)
    return {word.removesuffix("s")[:5] for word in words if word not in _FUNCTION_WORDS}


def asked_features(prediction: Prediction) -> list[dict[str, float]]:
    """For each unknown. Its echo is the count of words that the question shares with its phrase and not with all."""
    told = [each.lower() for each in prediction.explanations.unknowns] if prediction.explanations else []
    asks = " ".join(_QUESTION.findall(prediction.reading.text.lower()))
    phrases, question = list(map(_stems, told)), _stems(asks)
    echoes = [len((each - set.intersection(*phrases)) & question) for each in phrases]
    return [
        {
            "network": logit,
            "echoed": echo > 0,
            "passed_over": echo == 0 < max(echoes),
            "outdone": 0 < echo < max(echoes),
            "same_size": _size(asks) * _size(phrase),
            "bias": 1.0,
        }
        for logit, echo, phrase in zip(prediction.asked_logits, echoes, told, strict=False)
    ]


def asked_chances(prediction: Prediction, weights: dict[str, float] | None) -> list[float]:
    if len(prediction.asked_logits) == 1:
        return [1.0]
    if not weights:
        return list(map(sigmoid, prediction.asked_logits))
    return [sigmoid(weighted_sum(each, weights)) for each in asked_features(prediction)]
