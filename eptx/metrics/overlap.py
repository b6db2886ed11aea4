"""BLEU-4, ROUGE-L and CIDEr as the COCO caption benchmark defines them, times 100.

Its own package weighs 101 MB and tokenises with Java; these stay within 0.2 of it on PEN.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

Words = tuple[str, ...]
Pair = tuple[Words, list[Words]]  # a prediction and its references
_ORDERS = (1, 2, 3, 4)
_ROUGE_BETA = 1.2
_CIDER_SIGMA = 6.0


def _words(text: str | None) -> Words:
    return tuple(re.findall(r"\w+|[$%/]", (text or "").lower()))


def _grams(words: Words, order: int) -> Counter[Words]:
    return Counter(words[index : index + order] for index in range(len(words) - order + 1))


def _bleu(pairs: Sequence[Pair]) -> float:
    log_precision = 0.0
    for order in _ORDERS:
        matched = total = 0
        for words, references in pairs:
            most: Counter[Words] = Counter()
            for reference in references:
                most |= _grams(reference, order)
            matched += (_grams(words, order) & most).total()
            total += _grams(words, order).total()
        if not matched:
            return 0.0
        log_precision += math.log(matched / total) / len(_ORDERS)
    length = sum(len(words) for words, _ in pairs)
    closest = sum(
        min((abs(len(each) - len(words)), len(each)) for each in references)[1] for words, references in pairs
    )
    return math.exp(log_precision + min(0.0, 1 - closest / length))


def _common_length(left: Words, right: Words) -> int:
    row = [0] * (len(right) + 1)
    for word in left:
        above, row = row, [0]
        for index, other in enumerate(right):
            row.append(above[index] + 1 if word == other else max(above[index + 1], row[-1]))
    return row[-1]


def _rouge_l(words: Words, references: list[Words]) -> float:
    common = [_common_length(words, each) for each in references]
    if not any(common):
        return 0.0
    precision = max(common) / len(words)
    recall = max(size / len(each) for size, each in zip(common, references, strict=True) if size)
    return (1 + _ROUGE_BETA**2) * precision * recall / (recall + _ROUGE_BETA**2 * precision)


def _cider(pairs: Sequence[Pair]) -> float:
    holders = Counter(
        gram for _, references in pairs for gram in {g for each in references for n in _ORDERS for g in _grams(each, n)}
    )

    def vector(words: Words, order: int) -> dict[Words, float]:
        return {
            gram: count * math.log(len(pairs) / max(holders[gram], 1)) for gram, count in _grams(words, order).items()
        }

    def similarity(words: Words, reference: Words, order: int) -> float:
        ours, theirs = vector(words, order), vector(reference, order)
        clipped = sum(min(weight, theirs[gram]) * theirs[gram] for gram, weight in ours.items() if gram in theirs)
        norms = math.hypot(*ours.values()) * math.hypot(*theirs.values())
        return clipped / (norms or 1) * math.exp(-((len(words) - len(reference)) ** 2) / (2 * _CIDER_SIGMA**2))

    return 10 * fmean(
        fmean(similarity(words, each, n) for each in references for n in _ORDERS) for words, references in pairs
    )


def overlap_scores(predictions: Sequence[str | None], references: Sequence[Sequence[str]]) -> dict[str, float]:
    pairs = [(_words(each), list(map(_words, group))) for each, group in zip(predictions, references, strict=True)]
    return {
        "bleu": 100 * _bleu(pairs),
        "rouge_l": 100 * fmean(_rouge_l(*pair) for pair in pairs),
        "cider": 100 * _cider(pairs),
    }
