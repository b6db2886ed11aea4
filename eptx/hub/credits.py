"""Who made each data set, and under what terms, for the cards of models and exports."""

import re
from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class Credit:
    names: str  # a pattern for the whole name, which a label file's name, having a suffix, doesn't match
    licence: str  # as the Hub spells it
    note: str
    hub_id: str | None = None


NON_COMMERCIAL = "cc-by-nc-sa-4.0"
_CREDITS = (
    Credit(
        r"(pen|draw|alg514|mawps)(-[\w-]+)?",
        "other",
        "PEN is by Kim, Ki, Rhim and Gweon (ACL 2022), on problems from ALG514, DRAW-1K and MAWPS; their terms apply. "
        "Labels that are marked as model-labelled are not theirs.",
    ),
    Credit(
        r"gsm8k(-[\w-]+)?",
        "mit",
        "GSM8K's problems and solutions are by Cobbe et al. (2021), © OpenAI, under the MIT licence. The "
        "programs and phrases for most of its train problems are model-labelled.",
        "openai/gsm8k",
    ),
    Credit(
        r"mwp-korean(-[\w-]+)?",
        "mit",
        "The problems and answers of `mwp-korean` are by the Korea Atomic Energy Research Institute and its partners, "
        "© jkc-ai, under the MIT licence. Their programs and reasons to decline are model-labelled.",
    ),
    Credit(
        r"noun-mwp(-[\w-]+)?",
        NON_COMMERCIAL,
        "Noun-MWP is by Cha, Jung and Lee (COLING 2022), from TUNiB's KMWP, under CC BY-NC-SA 4.0.",
    ),
    Credit(
        r"written-[\w-]+",
        "mit",
        "The `written-*` sets were written and labelled by language models, and checked by solving. MIT licence.",
    ),
    Credit(
        r"generated-[\w-]+",
        "mit",
        "The `generated-*` sets were filled from model-written templates, and checked by solving. MIT licence.",
    ),
)


def credit_for(name: str) -> Credit | None:
    return next((credit for credit in _CREDITS if re.fullmatch(credit.names, name)), None)


def notes(names: Collection[str]) -> list[str]:
    return [credit.note for credit in _CREDITS if credit in map(credit_for, names)]


def licences(names: Collection[str]) -> list[str]:
    """The terms of a user's own file are for the user to state."""
    return sorted({credit.licence if credit else "unknown" for credit in map(credit_for, names)})
