from itertools import count, islice

import pytest

from eptx.pipelines.by_script import PipelineByScript

EN, KO = "eptx-small-en", "nept-small-ko"
ENGLISH, KOREAN = "Ask 민수: what is 5 plus 3?", "A와 B는 3 km 떨어져 있습니다."


@pytest.fixture
def loaded():
    return []


@pytest.fixture
def solve(loaded):
    """Its pipelines answer with their name and what they were given."""

    def load(name):
        def pipeline(texts, work=None, top_k=1):
            if isinstance(texts, str):
                return name, texts, work, top_k
            return [(name, *each, top_k) for each in zip(texts, work or [None] * len(texts), strict=True)]

        loaded.append(name)
        return pipeline

    return PipelineByScript(load)


def test_a_model_is_loaded_once_and_only_when_needed(solve, loaded):
    assert solve([]) == [] and loaded == []
    assert solve(KOREAN, work="3 + 4") == (KO, KOREAN, "3 + 4", 1)
    solve([KOREAN, KOREAN])
    assert loaded == [KO]


def test_each_text_keeps_its_place_and_its_options(solve):
    assert solve([ENGLISH, KOREAN, "3 + 4", KOREAN], work=iter("abcd"), top_k=3) == [
        (EN, ENGLISH, "a", 3),
        (KO, KOREAN, "b", 3),
        (EN, "3 + 4", "c", 3),
        (KO, KOREAN, "d", 3),
    ]
    with pytest.raises(ValueError):
        solve([ENGLISH, KOREAN], work=["a"])


def test_an_endless_iterator_streams(solve):
    results = solve(f"{KOREAN if n % 3 else ENGLISH} {n}" for n in count())
    found = [(name, int(text.split()[-1])) for name, text, *_ in islice(results, 600)]
    assert found == [(KO if n % 3 else EN, n) for n in range(600)]
