"""Korean numerals, as patterns and values."""

import re
from fractions import Fraction

_NATIVE_ONES = {
    "하나": 1, "한": 1, "첫": 1, "둘": 2, "두": 2, "셋": 3, "세": 3, "넷": 4, "네": 4,
    "다섯": 5, "여섯": 6, "일곱": 7, "여덟": 8, "아홉": 9,
}  # fmt: skip
_NATIVE_TENS = {
    "열": 10, "스물": 20, "스무": 20, "서른": 30, "마흔": 40, "쉰": 50, "예순": 60, "일흔": 70, "여든": 80, "아흔": 90,
}  # fmt: skip
_NATIVE = _NATIVE_ONES | _NATIVE_TENS
_SINO_DIGITS = {syllable: value for value, syllable in enumerate("일이삼사오육칠팔구", start=1)}
_SMALL_SCALES = {"십": 10, "백": 100, "천": 1000}
_LARGE_SCALES = {"만": 10**4, "억": 10**8}

# A numeral is one syllable that also begins many words, so it counts only before a counter.
_COUNTER = (
    "(?:번째|째|번|배(?!추|구)|개|명|마리|권|장|자루|병|잔|컵|살|시간|시|달|상자|봉지|묶음|판|조각|바퀴|줄|대|송이|그루"
    "|켤레|벌|통|접시|사람|수(?![가-힣]{2})|변|칸|층|걸음|뼘|도막|모둠|가지|바구니|쪽|문제|다발|톨|알|타|과목|자리|곳|군데)"
)
_ONES = f"(?:{'|'.join(_NATIVE_ONES)})"
# After an adverb, 한 is the verb "did".
NATIVE = (
    rf"(?<![가-힣])(?!(?<=많이\s|[적르길]게\s|오래\s|먼저\s)한)"
    rf"(?:(?:(?:{'|'.join(_NATIVE_TENS)}){_ONES}?|{_ONES})(?=\s?{_COUNTER})"
    rf"|(?:하나|둘|셋|넷)(?=[이은을의가는를씩]?(?![가-힣])))"
)
ORDINAL_ENDING = re.compile(r"\s?(?:번\s?째|째)")
HALF = "(?<![가-힣])절반"

_SCALE = "(?:[십백천]?(?:만(?!큼|들|든)|억)|[십백천])"
_DIGITS = r"\d{1,3},\d{3}|\d{1,20}(?:\.\d{1,20})?"
# After a space, bare digits continue the number only when they are long: "1만 5000원", but not "1만 3개".
SCALED = (
    rf"(?:{_DIGITS}){_SCALE}(?:\s?(?:{_DIGITS}){_SCALE}){{0,4}}(?:\d{{1,4}}|\s\d,\d{{3}}|\s\d{{3,4}})?(?!\d)"
    rf"|(?<![가-힣\d])(?:[일이삼사오육칠팔구]?{_SCALE}\s?){{0,4}}[일이삼사오육칠팔구]?{_SCALE}[일이삼사오육칠팔구]?"
    r"(?=\s?(?:원|개|명|장|권|마리))"
)


def native_value(text: str) -> int:
    return sum(_NATIVE[word] for word in re.findall("|".join(_NATIVE), text))


def scaled_value(text: str) -> Fraction:
    total = group = digits = Fraction(0)
    for part in re.findall(r"[\d.]+|[가-힣]", text.replace(",", "")):
        if part in _SMALL_SCALES:
            group, digits = group + (digits or 1) * _SMALL_SCALES[part], Fraction(0)
        elif part in _LARGE_SCALES:
            total += (group + digits or 1) * _LARGE_SCALES[part]
            group = digits = Fraction(0)
        else:
            digits = Fraction(_SINO_DIGITS.get(part, part))
    return total + group + digits
