import pytest

from eptx.worksheets.marking import agrees


@pytest.mark.parametrize(
    ("answers", "stated", "expected"),
    [
        ([1250], "$1,250.00", True),
        ([2.5], "2,5", True),
        ([2.5], "2 1/2 cups", True),
        ([10 / 3], 3.33, True),
        ([10 / 3], 3, False),
        ([3.04], "3.00", False),
        ([0], 0, True),
        ([15], "1.5E+01", True),
        ([0.00002], 2e-05, True),
        ([35, 20], "20 and 35", True),
        ([35], "20 and 35", False),
        (["Arin"], " arin. ", True),
        ([], "7", False),
        ([7], " ", None),
    ],
)
def test_agreement(answers, stated, expected):
    assert agrees({"answers": answers}, stated) is expected
