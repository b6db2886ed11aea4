"""Gives a phrase from a lower-casing model the capitals that its words have in the text."""

import re
import unicodedata

_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_START = re.compile(r"(?:^|[.?!:][\"”’')]*\s|\n|[\"“])\s*(?:[-*•(\"“‘']\s*)?$")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|St|Mt)\.\s$")
# What follows a name that opens a sentence, and not a common noun or a verb: "Mia has", but not "Tickets cost".
_AFTER_A_NAME = re.compile(
    r"['’]s\b|\.? [A-Z][a-z]|(?:,| and) [A-Z]| and (?:her|his)\b| the \w+ (?:\w+ed|is|has)\b"
    r"| (?!costs|sells for|comes in|is sold)(?:\w+ly |also |then |now |still |just )?"
    r"(?:\w+ed|\w+[^\Ws]s|is|can|will|must|had|did|ate|bought|brought|built"
    r"|caught|cut|drank|drew|drove|found|gave|got|grew|kept|left|lost|made|paid|put|ran|read|rode|saw|sent|slept|sold"
    r"|spent|swam|threw|took|went|won|wrote)\b"
)
_PLURAL = re.compile(r"[dgklmnprt]s$")  # "Students gave", but "James gave"
# Words that pass that test and are no names.
_COMMON = re.compile(
    "a|all|an|and|another|at|both|each|eight|every|everyone|exactly|five|for|four|half|he|her|his|how|if|in|it|its|many"
    "|more|most|my|nine|no|now|of|on|one|only|other|our|seven|she|six|some|ten|that|the|their|then|there|these|they"
    "|this|those|three|today|two|we|what|when|which|who|with|yesterday|you|your"
)


def _key(word: str) -> str:
    """As an uncased tokenizer spells it, without accents."""
    return "".join(each for each in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(each))


class Capitals:
    """A word is respelled only if the text never has it in lower case, and it is more than a sentence's first."""

    def __init__(self, text: str) -> None:
        self._spellings: dict[str, str] = {}
        words = list(_WORD.finditer(text)) if not text.isupper() else []
        for match in words:
            word, before = match[0], text[max(match.start() - 12, 0) : match.start()]
            opens_sentence = word.istitle() and _SENTENCE_START.search(before) and not _TITLE.search(before)
            is_common = _COMMON.fullmatch(_key(word)) or _PLURAL.search(word)
            if not opens_sentence or (_AFTER_A_NAME.match(text, match.end()) and not is_common):
                self._spellings.setdefault(_key(word), word)
        self._spellings |= {_key(match[0]): match[0] for match in words if match[0].islower()}

    def _respelled(self, match: re.Match[str]) -> str:
        word, text = match[0], match.string
        # "Tank A" must not change the article in "a tank".
        is_article = word == "a" and re.match(r" (?!(?:and|is|has|to|in|than|minus|plus)\b)\w", text[match.end() :])
        is_ending = text.endswith(("'", "’"), 0, match.start())
        if is_article or is_ending or not word.islower() or (_COMMON.fullmatch(word) and word != "a"):
            return word
        return self._spellings.get(_key(word), word)

    def restore(self, phrase: str) -> str:
        return _WORD.sub(self._respelled, phrase)
