import pytest
from transformers import AutoTokenizer

import eptx


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Al sells eight hundred forty-nine bars to five shops for **$2k**.", ["849", "five", "2000"]),
        ("Al walks an hour and a half, then two-fifths of twenty-one km.", ["1.5", "two-fifths", "21"]),
    ],
)
def test_the_model_is_shown_plain_numbers_and_the_reading_keeps_the_typed_ones(text, shown):
    tokenizer = AutoTokenizer.from_pretrained(eptx.pretrained("eptx-small-en"))
    reading = eptx.EPTXProcessor(tokenizer, long_numbers_in_digits=True).read(text)
    assert [
        tokenizer.decode(reading.tokens.ids[slice(*span)]).replace(" ", "") for span in reading.tokens.numbers
    ] == shown
    for quantity, (first, last) in zip(reading.quantities, reading.tokens.numbers, strict=True):
        assert reading.offsets[first][0] <= quantity.start < quantity.end <= reading.offsets[last - 1][1]
