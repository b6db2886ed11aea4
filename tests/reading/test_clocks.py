import pytest

from eptx.reading.quantities import read_quantities

CLOCKS = {
    "10:35": "10:35", "14:05": "14:05", "1:50 pm": "13:50", "3pm": "15:00", "3 p.m.": "15:00", "12 am": "0:00",
    "12:15 PM": "12:15", "10.35 am": "10:35", "7 o'clock": "7:00", "seven o’clock in the evening": "19:00",
    "half past 4": "4:30", "quarter to 5": "4:45", "a quarter past nine": "9:15", "quarter to one": "12:45",
    "20 minutes past 4 pm": "16:20", "ten to five": "4:50", "quarter to midnight": "23:45", "noon": "12:00",
    "12 noon": "12:00", "midnight": "0:00", "6 in the morning": "6:00", "seven thirty": "7:30",
}  # fmt: skip


@pytest.mark.parametrize("typed", CLOCKS)
def test_a_time_is_its_minutes(typed):
    (quantity,) = read_quantities(f"It starts at {typed}, they say.")
    hour, minute = map(int, CLOCKS[typed].split(":"))
    assert (quantity.text, quantity.value, quantity.clock) == (typed, 60 * hour + minute, True)


def test_a_point_makes_a_time_where_something_starts_or_ends():
    quantities = read_quantities("It starts at 9.30 and ends at 11.15. How many minutes is that, at 2.50 a ticket?")
    assert [each.value for each in quantities] == [570, 675, 2.5]


@pytest.mark.parametrize(
    ("text", "hours"), [("from 9 to 11 am", [9, 11]), ("from 11 to 2 pm", [11, 14]), ("1:30-3 pm", [13.5, 15])]
)
def test_a_range_shares_its_half_of_the_day(text, hours):
    assert [each.value / 60 for each in read_quantities(text)] == hours


@pytest.mark.parametrize(
    "text",
    [
        "Mix them 3:4 for an hour.",
        "The times are in a ratio of 10:15.",
        "How long is it at a scale of 1:50?",
        "At half time the score was 21:15.",
        "She ran a mile in 4:30. How long is that?",
        "The song is 3:45 minutes long.",
        "Red and blue beads are 10:15.",
        "He sold 7 in the morning, and from 5 to 7 after noon.",
    ],
)
def test_ratios_scores_and_durations_are_no_clocks(text):
    assert not any(each.clock for each in read_quantities(text))
