import pytest

from eptx.answering.capitals import Capitals


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Mia has 9 pens. How many are left?", "the pens Mia has"),
        ("Mia's bag holds 9. She gives 2 to Mr. McKay on Monday.", "Mia's pens given to Mr. McKay on Monday"),
        ("Zoë and José have 3 DVDs.", "the DVDs Zoë and José have"),
        ("Tickets cost $5. Students bought 4.", "the tickets that students bought"),
        ("The shop has 3 roses. Each costs $2.", "the price of each in the shop"),
        ("Rose has a rose and 4 tulips.", "the price of a rose"),
        ("Fill tank A with 4 litres.", "the litres in a minute in tank A"),
        ("She buys 4 pens for $2.", "the pens she buys"),
        ("TOM HAS 4 PENS", "the pens tom has"),
    ],
)
def test_capitals_come_back(text, phrase):
    assert Capitals(text).restore(phrase.lower()) == phrase
