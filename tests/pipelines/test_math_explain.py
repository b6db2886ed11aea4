import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import datasets
import pytest
import torch
from support import TEXTS
from transformers import pipeline


@pytest.fixture(scope="module")
def solve(trained):
    return pipeline("math-explain", model=trained)


def test_the_result_has_the_contracts_shape(solve):
    result = solve(TEXTS[0])
    assert json.loads(json.dumps(result)) == result
    assert 0.5 < result.pop("confidence") <= 1
    assert result == {
        "status": "solved",
        "answers": [7],
        "answer_text": "7",
        "steps": [{"explanation": "the pens left", "equation": "9 - 2 = 7", "value": 7}],
        "numbers": [
            {"text": "9", "start": 8, "end": 9, "value": 9, "explanation": "the pens Mia has"},
            {"text": "4", "start": 19, "end": 20, "value": 4, "explanation": None},
            {"text": "2", "start": 37, "end": 38, "value": 2, "explanation": "the pens she loses"},
        ],
        "unknowns": [{"name": "x", "value": 7, "exact": "7", "asked": True, "explanation": "the pens left"}],
        "equations": ["x = 9 - 2"],
        "message": None,
    }


def test_any_collection_gives_a_list_and_an_iterator_a_stream(solve):
    expected = [solve(text) for text in TEXTS]
    assert solve(tuple(TEXTS)) == solve(datasets.Dataset.from_dict({"text": TEXTS})["text"]) == expected
    stream = solve(iter(TEXTS * 5), batch_size=1)
    assert next(stream) == expected[0]
    assert len(list(stream)) == 19
    assert solve([]) == []


def test_batches_on_two_threads_keep_their_order_and_torchs_setting(solve):
    before, expected = torch.get_num_threads(), [solve(text) for text in TEXTS]
    torch.set_num_threads(2)
    try:
        assert solve(TEXTS * 3, batch_size=2) == expected * 3
        with ThreadPoolExecutor() as pool:
            assert torch.get_num_threads() == pool.submit(torch.get_num_threads).result() == 2
    finally:
        torch.set_num_threads(before)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        ("?!", "empty"),
        ("pens " * 300 + "7", "too long"),
        ("7 pens " * 2000, "characters"),
        ("add " + "7 " * 30, "too many numbers"),
        ("add " + "7" * 200, "digits"),
        ("7 pens \ud800", "Unicode"),
    ],
    ids=lambda each: ascii(each[:12]),
)
def test_refusals_say_why_and_leave_the_batch_alone(solve, text, reason):
    first, refused, last = solve([TEXTS[0], text, TEXTS[1]])
    assert (first["answers"], last["answers"]) == ([7], [48])
    assert (refused["status"], refused["answers"]) == ("unsolved", [])
    assert reason in refused["message"]
    assert len(refused["numbers"]) == text.split().count("7")


@pytest.mark.parametrize("text", TEXTS)
def test_its_own_explanations_change_nothing(solve, text):
    result = solve(text)
    phrases = {key: [each["explanation"] for each in result[key]] for key in ("numbers", "unknowns")}
    assert solve(text, explanations=phrases) == result


def test_a_number_marked_irrelevant_is_not_used(solve):
    result = solve(
        TEXTS[0], explanations={"numbers": [None, "the caps", "the pens she loses"], "unknowns": ["the rest"]}
    )
    assert "9" not in " ".join(result["equations"]).split()
    assert [each["explanation"] for each in result["numbers"]] == [None, "the caps", "the pens she loses"]


@pytest.mark.parametrize(
    "phrases",
    [{"numbers": ["a"], "unknowns": ["b"]}, {"numbers": [None] * 3}, {"numbers": [1, 2, 3], "unknowns": ["b"]}],
)
def test_malformed_explanations(solve, phrases):
    with pytest.raises(ValueError, match="expla"):
        solve(TEXTS[0], explanations=phrases)


def test_spans_refer_to_the_text_as_given(solve):
    text = unicodedata.normalize("NFD", "Zoë and José have 9 pens, 두 배")
    assert [text[each["start"] : each["end"]] for each in solve(text)["numbers"]] == [
        "9",
        unicodedata.normalize("NFD", "두"),
    ]


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_half_precision(trained_folder, dtype):
    solve = pipeline("math-explain", model=str(trained_folder), dtype=dtype, device="cpu")
    assert [each["answers"] for each in solve(TEXTS)] == [[7], [48], [9], ["Bo"]]


def test_a_text_past_the_limit_is_not_read_to_check_its_explanations(solve):
    result = solve("7 pens " * 9000, explanations={"numbers": ["pens"], "unknowns": ["pens"]})
    assert result["status"] == "unsolved" and "characters" in result["message"]


def test_a_callers_phrases_come_back_as_typed(solve):
    result = solve(TEXTS[0], explanations={"numbers": ["pens of mia", None, "LOST"], "unknowns": ["mia's rest"]})
    assert [each["explanation"] for each in result["numbers"]] == ["pens of mia", None, "LOST"]
    assert result["unknowns"][0]["explanation"] == "mia's rest"


def test_each_text_has_its_own_work(solve):
    slip, without, right = solve([TEXTS[0], TEXTS[1], TEXTS[1]], work=["9 - 2 = 6", None, "8 x 6 = 48"])
    assert slip["feedback"] == {"verdict": "slip", "line": 1, "message": "9 - 2 is not 6"}
    assert "feedback" not in without and right["feedback"]["verdict"] == "right"


@pytest.mark.parametrize(
    ("inputs", "options", "error"),
    [
        (TEXTS[:2], {"work": "9 - 2 = 7"}, "a list of workings"),
        (TEXTS[:2], {"work": ["9 - 2 = 7"]}, "one entry for each text"),
        (TEXTS[0], {"work": 7}, "one string"),
        (TEXTS[0], {"top_k": 0}, "at least 1"),
    ],
)
def test_malformed_options(solve, inputs, options, error):
    with pytest.raises((TypeError, ValueError), match=error):
        solve(inputs, **options)


def test_top_k_counts_the_answer_and_its_alternatives(english):
    text = "Mia had 19 stickers and 3 pens. She gave 4 stickers to Tom and bought 6 more. How many stickers has she?"
    result = english(text, top_k=3)
    first, second = result["alternatives"]
    assert list(first) == ["answers", "equations", "confidence"]
    assert len({str(each["answers"]) for each in (result, first, second)}) == 3
    assert result["confidence"] >= first["confidence"] >= second["confidence"]
    assert english(text, top_k=1)["alternatives"] == [] and "alternatives" not in english(text)
