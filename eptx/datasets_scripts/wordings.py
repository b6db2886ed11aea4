"""The English and Korean words that rewording exchanges or adds."""

import re


def _both_ways(pairs: str) -> dict[str, str]:
    halves = [pair.split("/") for pair in pairs.split()]
    return {second: first for first, second in reversed(halves)} | dict(halves)


# Korean entries are the beginnings of words, so that one serves several endings.
OPPOSITES = _both_ways(
    "more/fewer more/less most/least most/fewest taller/shorter longer/shorter tallest/shortest longest/shortest "
    "older/younger oldest/youngest heavier/lighter heaviest/lightest faster/slower fastest/slowest higher/lower "
    "highest/lowest larger/smaller bigger/smaller largest/smallest biggest/smallest greater/less greatest/smallest "
    "earlier/later earliest/latest wider/narrower widest/narrowest warmer/colder warmest/coldest "
    "많이/적게 많은/적은 많습/적습 많고/적고 많으/적으 많을/적을 많다/적다 많았/적었 "
    "큰/작은 큽/작습 크고/작고 크며/작으며 크게/작게 크다/작다 클까/작을까 "
    "긴/짧은 깁/짧습 길고/짧고 길며/짧으며 길게/짧게 길다/짧다 "
    "무거/가벼 무겁/가볍 높은/낮은 높습/낮습 높고/낮고 높게/낮게 높을/낮을 넓은/좁은 넓습/좁습 넓게/좁게 넓을/좁을 "
    "먼/가까운 멉/가깝습 멀고/가깝고 멀리/가까이 비싼/싼 비쌉/쌉 비싸/싸 깊은/얕은 두꺼운/얇은 "
    "빠른/느린 빠릅/느립 빠르/느리 빨리/늦게 일찍/늦게 먼저/나중에"
)
OPPOSITE = "|".join(sorted(OPPOSITES, key=len, reverse=True))
# The word that says which end of the order a question wants.
ASKED_END = re.compile(rf"(?:(?<=가장 )|(?<=제일 )|(?<=더 )|(?<=째로 ))(?:{OPPOSITE})|\b(?=[a-z])(?:{OPPOSITE})\b")
# What follows a difference: "5 fewer pens than", "보다 5개 더 적게".
DIRECTION = re.compile(
    rf" (?:(?!than|times|percent)[a-z]+ )?(?P<english>{OPPOSITE})(?= (?:[a-z]+ ){{0,3}}than\b)"
    rf"|(?: ?[a-zA-Z]+|[^\s%배]*) (?:더 )?(?=[가-힣])(?P<korean>{OPPOSITE})"
)

# How a phrase says that its quantity comes in, or goes out.
GAINS = [
    "bought",
    "buys",
    "found",
    "finds",
    "received",
    "receives",
    "added",
    "adds",
    "arrive",
    "arrives",
    "arrived",
    "join",
    "joins",
    "joined",
    "won",
    "wins",
    "earned",
    "earns",
    "got on",
    "get on",
    "got",
    "gets",
    "gained",
    "gains",
    "picked",
    "picks",
    "collected",
    "collects",
    "put in",
    "puts in",
    "came",
    "come",
    "came in",
    "come in",
    "brought",
    "brings",
    "made",
    "makes",
    "baked",
    "caught",
    "deposited",
    "delivered",
    "rose",
    "rises",
    "grew",
    "grows",
    "poured in",
    "was given",
    "planted",
    "moved in",
    "boarded",
]
LOSSES = [
    "given away",
    "gave away",
    "gives away",
    "gave",
    "gives",
    "sold",
    "sells",
    "lost",
    "loses",
    "eaten",
    "ate",
    "eats",
    "spent",
    "spends",
    "used",
    "uses",
    "removed",
    "removes",
    "taken away",
    "took away",
    "taken out",
    "took out",
    "takes out",
    "thrown away",
    "threw away",
    "flew away",
    "fly away",
    "fly off",
    "flew off",
    "got off",
    "get off",
    "leave",
    "leaves",
    "went home",
    "go home",
    "broke",
    "broken",
    "breaks",
    "drank",
    "drinks",
    "dropped",
    "drops",
    "fell",
    "falls",
    "cut off",
    "paid",
    "pays",
    "withdrew",
    "donated",
    "spilled",
    "popped",
    "poured out",
    "swam away",
    "ran away",
    "moved away",
    "lent",
]

_QUESTION_ENDINGS = ("입니까?", "일까요?", "인가요?", "인가?", "인지 구하시오.", "인지 쓰세요.", "인지 찾아보시오.")
# Each pattern may give way to any of its replacements, everywhere in a text at once.
STYLES: tuple[tuple[re.Pattern[str], tuple[str, ...]], ...] = tuple(
    (re.compile(pattern), replacements)
    for pattern, replacements in (
        (f"(?:{'|'.join(map(re.escape, _QUESTION_ENDINGS))})$", _QUESTION_ENDINGS),
        (r"(?<= )(?:가장|제일)(?= )", ("가장", "가장", "제일")),
        (r"(?<=[있었았였했])습니다(?=\.)", ("다", "어요")),
        (r"(?<=\S 중)(?:에서|에)?(?= (?:가장|제일|더|누가|어느|. 번째))", ("", "에서", "에")),
        (r"(?<=\d) ?(?=(?:[kcm]?m|k?g|m?L)[가-힣,])", ("", " ")),
        (r"(?<=[을일할될]) (?=때)", ("", " ")),
        (r"(?<=[고서어]) (?=있)", ("", " ")),
        (r"(?<=몇) (?=[명개번권장])", ("", " ")),
    )
)

# What people type around an English problem. None of it holds a number or asks for one.
OPENINGS = [
    "Solve:",
    "Problem:",
    "Question:",
    "Help please!",
    "pls help",
    "hello, I need help with this.",
    "hey",
    "Can you solve this?",
    "This is from my worksheet:",
    "My teacher gave us this:",
    "Read carefully.",
    "Homework:",
    "Warm-up:",
    "Challenge!",
    "Try this.",
    "I am stuck on this:",
    "how do i do this",
    "Solve the word problem.",
    "For my daughter's maths class:",
    "Exit ticket:",
]
CLOSINGS = [
    "Show your working.",
    "Show all work.",
    "Explain your answer.",
    "Write an equation and solve it.",
    "Check your answer.",
    "Answer: ____",
    "Draw a picture to help you.",
    "Answer in a full sentence.",
    "Include the units.",
    "thank you",
    "thx",
    "pls help",
    "I'm so confused",
    "please explain the steps",
    "its due tomorrow",
    "No calculators.",
    "Justify your reasoning.",
    "any ideas??",
]
