"""The texts that a model must not be given."""

import re
import unicodedata
from collections import Counter

from ..configuration_shared import SolverConfig
from ..hub.loading import SHIPPED
from ..reading.quantities import MAX_DIGITS
from ..records import Reading

MAX_CHARACTERS = 4000
_SCRIPTS = {"LATIN": "en", "HANGUL": "ko"}
SURROGATE = re.compile(r"[\ud800-\udfff]")
_LANGUAGES = {"en": "English", "ko": "Korean"}


def _main_script(text: str) -> str | None:
    scripts = Counter(
        unicodedata.name(letter, "?").split()[0] for letter in unicodedata.normalize("NFKC", text) if letter.isalpha()
    )
    # A syllable or an ideograph says about as much as three letters.
    return max(scripts, key=lambda name: scripts[name] * (3 if name in ("HANGUL", "CJK") else 1), default=None)


def language_of(text: str) -> str | None:
    """The shipped models' language that the text's script suggests."""
    return _SCRIPTS.get(_main_script(text[:MAX_CHARACTERS]) or "")


def _language_fault(text: str, language: str) -> str | None:
    script = _main_script(text)
    if script is None or _SCRIPTS.get(script) == language:
        return None
    if script not in _SCRIPTS:
        return f"the text is in a script ({script.title()}) that neither the English nor the Korean model reads"
    other = _SCRIPTS[script]
    return (
        f"this model reads {_LANGUAGES.get(language, language)}; for {_LANGUAGES[other]} use the model {SHIPPED[other]}"
    )


def refusal(reading: Reading, config: SolverConfig) -> str | None:
    """Why the model must not be given this text, if it mustn't."""
    text = reading.text
    if len(text) > MAX_CHARACTERS:
        return f"the text is too long: {len(text)} characters, and the limit is {MAX_CHARACTERS}"
    if SURROGATE.search(text):
        return "the text holds bytes that are not Unicode characters"
    if not any(map(str.isalnum, text)):
        return "the text is empty: it has no words or numbers"
    if config.language and (fault := _language_fault(text, config.language)):
        return fault
    if len(reading.tokens.ids) > config.max_text_tokens:
        fitting = len(text) * config.max_text_tokens // len(reading.tokens.ids)  # nobody can count tokens by eye
        return f"the text is too long: {len(text)} characters, and the model reads about {fitting} of them"
    if len(reading.quantities) > config.max_numbers:
        return f"the text has too many numbers: {len(reading.quantities)}, and the limit is {config.max_numbers}"
    if re.search(rf"\d{{{MAX_DIGITS + 1}}}", text):
        return f"a number is too long: the limit is {MAX_DIGITS} digits"
    if not reading.quantities and not config.noun_operators:
        return "the text has no numbers"
    return None
