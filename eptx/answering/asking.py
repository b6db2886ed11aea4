"""Which unknowns the question wants: the network's view, weighed with how their phrases echo the question."""

import re

from ..records import Prediction
from .linear import sigmoid, weighted_sum

_QUESTION = re.compile(
    r"\b(?:how|what|which|find|calculate|work out|determine|give|solve for)\b"
    r".*?(?=\b(?:if|when|given)\b|[.?!](?:\s|$)|$)",
    re.DOTALL,
)
_FUNCTION_WORDS = frozenset(("the", "of", "a", "an", "in", "on", "at", "to", "for", "is", "s", "each", "by", "and"))


def _stems(text: str) -> set[str]:
    words = re.findall(r"\d+(?:\.\d+)?|[^\W\d]+", text)
    return {word.removesuffix("s")[:5] for word in words if word not in _FUNCTION_WORDS}


def asked_features(prediction: Prediction) -> list[dict[str, float]]:
    """For each unknown. Its echo is the count of words that the question shares with its phrase and not with all."""
    phrases = [_stems(each.lower()) for each in prediction.explanations.unknowns] if prediction.explanations else []
    question = _stems(" ".join(_QUESTION.findall(prediction.reading.text.lower())))
    echoes = [len((each - set.intersection(*phrases)) & question) for each in phrases]
    return [
        {
            "network": logit,
            "echoed": echo > 0,
            "passed_over": echo == 0 < max(echoes),
            "outdone": 0 < echo < max(echoes),
            "bias": 1.0,
        }
        for logit, echo in zip(prediction.asked_logits, echoes, strict=False)
    ]


def asked_chances(prediction: Prediction, weights: dict[str, float] | None) -> list[float]:
    if len(prediction.asked_logits) == 1:
        return [1.0]
    if not weights:
        return list(map(sigmoid, prediction.asked_logits))
    return [sigmoid(weighted_sum(each, weights)) for each in asked_features(prediction)]
