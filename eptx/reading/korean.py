"""Korean numerals, as patterns and values."""

import re
from fractions import Fraction

from .rewriting import after, before, notation

_NATIVE_ONES = {
    "하나": 1, "한": 1, "첫": 1, "둘": 2, "두": 2, "셋": 3, "세": 3, "넷": 4, "네": 4,
    "다섯": 5, "여섯": 6, "일곱": 7, "여덟": 8, "아홉": 9, "석": 3, "넉": 4,
}  # fmt: skip
_NATIVE_TENS = {
    "열": 10, "스물": 20, "스무": 20, "서른": 30, "마흔": 40, "쉰": 50, "예순": 60, "일흔": 70, "여든": 80, "아흔": 90,
}  # fmt: skip
_DAYS = {
    "이틀": 2, "사흘": 3, "나흘": 4, "닷새": 5, "엿새": 6, "여드레": 8, "아흐레": 9, "열흘": 10, "보름": 15,
}  # fmt: skip
_NATIVE = _DAYS | _NATIVE_ONES | _NATIVE_TENS
_SINO_DIGITS = {syllable: value for value, syllable in enumerate("일이삼사오육칠팔구", start=1)}
_SMALL_SCALES = {"십": 10, "백": 100, "천": 1000}
_LARGE_SCALES = {"만": 10**4, "억": 10**8}

# A numeral is one syllable that also begins many words, so it counts only before a counter.
_COUNTER = (
    "(?:번째|째|번|배(?!추|구)|개|명|마리|권|장|자루|병|잔|컵|살|시간|시|달|상자|봉지|묶음|판|조각|바퀴|줄(?!넘기)|대(?![어야])"
    "|송이|그루|켤레|벌|통|접시|사람|수(?![가-힣]{2})|변|칸|층|걸음|뼘|도막|모둠|가지|바구니|쪽|문제|다발|톨|알|타|과목|자리|곳|군데)"
)
_ONES = f"(?:{'|'.join(word for word in _NATIVE_ONES if word not in '석넉')})"
_TENS = f"(?:{'|'.join(_NATIVE_TENS)})"
# These are no other word, so they count before any noun or particle. 세 is also an age, after a number.
_UNMISTAKABLE = (
    rf"(?:{_TENS}(?!첫){_ONES}|스물|스무|서른|마흔|예순|일흔|여든|아흔|다섯|여섯|일곱|여덟|아홉)(?=[이은을의과에씩]?(?![가-힣]))"
    r"|(?:두|(?<![\d몇]\s)(?<!\d)세)(?=\s[가-힣])"
    r"|네(?=\s(?:각|면|친구|학생|선수|팀|식구|도형|봉|컵|팩|꼭짓점|모서리))"
    rf"|[석넉](?=\s?(?:달|장|잔|줄))|(?:{'|'.join(_DAYS)})(?!달|이[가는와의네]|[은의]\s?\d)"
)
# After an adverb or an object, 한 can be the verb "did".
NATIVE = (
    rf"(?<![가-힣])(?!(?<=많이\s|[적르길]게\s|오래\s|먼저\s|\d배\s)한|(?<=[을를]\s)한\s사람은\s(?:누구|모두))"
    rf"(?:(?:{_TENS}{_ONES}?|{_ONES})(?=\s?{_COUNTER})|{_UNMISTAKABLE}"
    rf"|(?:하나|둘|셋|넷)(?=[이은을의가는를씩]?(?![가-힣])))"
)
ORDINAL_ENDING = re.compile(r"\s?(?:번\s?째|째)")
HALF = (
    r"(?<![가-힣])(?:절반|반(?=\s(?:바퀴|컵|병|판|통|개|시간)[을를이가은는씩만의]?\b)"
    r"|(?<=의\s)반(?=만큼|만\s|을\s(?:먹|마[시셨]|읽|사용)))"
)

# 만 is also "only", which a verb follows with no particle between: "48만 더했더니".
_SCALE = r"(?:[십백천]?(?:만(?!큼|들|든|\s?(?:더[하해했]|빼|뺐|곱[하해했]))|억)|[십백천])"
_DIGITS = r"\d{1,3},\d{3}|\d{1,20}(?:\.\d{1,20})?"
_SINO = "".join(_SINO_DIGITS)
_SINO_NUMBER = rf"(?:[{_SINO}]?{_SCALE}){{1,9}}[{_SINO}]?"
_MEASURE = "(?:(?:센티|킬로|밀리)?(?:미터|그램|리터)|퍼센트|학년|인분|개월)"
_UNIT = f"(?:{_MEASURE}|분(?!의)|초|년|일|도|점|층|쪽|배|세|살|번|원|자루|송이)"
# After a space, bare digits continue the number only when they are long: "1만 5000원", but not "1만 3개".
SCALED = (
    rf"(?:{_DIGITS}){_SCALE}(?:\s?(?:{_DIGITS}){_SCALE}){{0,4}}(?:\d{{1,4}}|\s\d,\d{{3}}|\s\d{{3,4}})?(?!\d)"
    rf"|(?<![가-힣\d])(?:[일이삼사오육칠팔구]?{_SCALE}\s?){{0,8}}[일이삼사오육칠팔구]?{_SCALE}[일이삼사오육칠팔구]?"
    r"(?=\s?(?:원|개|명|장|권|마리))"
    # Other units also end words (만일, 구분), so they need a longer numeral or a space.
    rf"|(?<![가-힣\d])(?:(?!만일){_SINO_NUMBER}(?<=[가-힣]{{2}})(?=\s?{_UNIT})"
    rf"|(?=십[{_SINO}]|백[{_SINO}]?십|[{_SINO}][십백]){_SINO_NUMBER}(?=(?:[을를은는과와에의]|에서|보다|으?로)\s)"
    rf"|[삼사오육칠팔구십백](?=\s{_UNIT}(?:[을를이가은는에의씩간]|\b))|[일이천만](?=\s{_MEASURE}))"
)


def _sino_fraction(match: re.Match[str]) -> str | None:
    denominator = scaled_value(match["denominator"])
    return f"{scaled_value(match['numerator'])}/{denominator}" if denominator else None


def _bracketed_mixed_number(match: re.Match[str]) -> str | None:
    """Korean workbooks type 2(4/5) for two and four fifths. Anywhere else it is a product."""
    is_korean = re.search("[가-힣]", before(match) + after(match))
    return match.expand(r"\1 \2/\3") if is_korean and int(match[2]) < int(match[3]) else None


def _and_a_half(match: re.Match[str]) -> str:
    whole = match["digits"] or native_value(match["native"])
    return f"{whole}.5{match['unit']}"


def _sino_decimal(match: re.Match[str]) -> str:
    whole = 0 if match["whole"] == "영" else scaled_value(match["whole"])
    return f"{whole}." + "".join(str(_SINO_DIGITS.get(each, 0)) for each in match["decimals"])


_SINO_WHOLE = rf"(?:{_SINO_NUMBER}|[{_SINO}])"
_AFTER_HALF = r"(?=[을이은의에만씩동부까입]|\b)"
NOTATIONS = (
    notation(
        "분의",
        rf"(?<![가-힣\d])(?!\d+ ?분의 ?\d)(?P<denominator>{_SINO_WHOLE}|\d{{1,9}}) ?분의 ?"
        rf"(?P<numerator>{_SINO_WHOLE}|\d{{1,9}})(?=[을를은는이가의만에과와입씩]|\b)",
        _sino_fraction,
    ),
    notation(
        "[일이삼사오육칠팔구십영] ?점 ?[일이삼사오육칠팔구영]",
        rf"(?<![가-힣])(?P<whole>{_SINO_WHOLE}|영) ?점 ?(?P<decimals>[{_SINO}영]{{1,4}})"
        rf"(?= ?{_MEASURE}| [배초]| ?[a-z])",
        _sino_decimal,
    ),
    notation(
        "(?:시간|년|달|바퀴|컵|배|병|판) ?반",
        rf"(?<![가-힣\d.])(?:(?P<digits>\d{{1,9}})|(?P<native>{_TENS}{_ONES}?|{_ONES})) ?"
        rf"(?P<unit>시간|년|달|바퀴|컵|배|병|판) ?반{_AFTER_HALF}",
        _and_a_half,
    ),
    notation(r"\d ?\(\d+/\d+\)", r"(?<![\d./])(\d{1,9}) ?\((\d{1,9})/(\d{1,9})\)", _bracketed_mixed_number),
    notation("시 ?반", rf"(?<![가-힣])(?:\d\d?|열?{_ONES}|열) ?시 ?(?P<shown>반){_AFTER_HALF}", "30분"),
)


CLOCK = re.compile(
    r"(?<![가-힣\d])(?<!\d[.,:])(?:(?:(?P<period>오전|오후|아침|저녁|새벽|낮|밤) ?)?"
    rf"(?P<hour>[01]?\d|2[0-4]|(?!첫)열?{_ONES}|열) ?시(?=[에부까가는를와로이입였인일보의쯤전]|\b|\d)"
    r"(?: ?(?P<minute>[0-5]?\d) ?분(?!의 ?\d))?|(?P<named>정오(?!각)|자정))"
)
_ASKED_UNIT = re.compile(
    rf"며칠|몇 ?(?P<unit>(?:세?제곱)?{_MEASURE}|{_COUNTER}|{_UNIT}|등|회|주일|주|[%°℃㎠㎡㎤㎥]"
    r"|(?:[kcm]?m|[km]?g|m?[lL])(?:\^?[23]|[²³])?(?![a-z/]))(?=[씩이을를가은는입인일예였의에만]|\W|$)"
)


def asked_unit(text: str) -> str:
    """What follows 몇 in the question. "몇 m 몇 cm" names two, and so neither."""
    question = re.split(r"[.?] |때|[다라]면", text.strip())[-1]
    found = _ASKED_UNIT.search(question)
    if not found or len(re.findall("몇|며칠", question)) > 1:
        return ""
    return (found["unit"] or "일").replace("^", "").translate(str.maketrans("23", "²³"))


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
