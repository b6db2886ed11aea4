from fractions import Fraction

import pytest

from eptx.reading.quantities import read_problem

VALUES = {
    "가로가 9cm, 세로가 4cm인 직사각형의 넓이는 몇 cm²입니까?": "9 4",
    "48cm^2, 5cm2, 3㎡, 2km², 7제곱미터": "48 5 3 2 7",
    "3m 20cm, 1kg500g, 2L300mL, 2시간 30분, 오후 3시 20분": "3 20 1 500 2 300 2 30 920",
    "세 친구가 스물다섯 송이를 두 가게에서, 다섯에 열둘을, 석 달": "3 25 2 5 12 3",
    "이틀 동안, 사흘, 열흘에, 보름 동안": "2 3 10 15",
    "삼십오 분, 이백 미터, 오 분 동안, 이 리터, 삼십오에 십이를 더하면": "35 200 5 2 35 12",
    "삼분의 이를, 십분의 3, 이 점 오 킬로그램": "2/3 3/10 2.5",
    "1시간 반 동안, 두 바퀴 반을, 3시 반에, 반 컵을, 사과의 반만큼": "1.5 2.5 210 1/2 1/2",
    "오전 9시부터 낮 12시까지, 밤 11시 5분에, 세 시에": "540 720 1385 180",
    "14시30분, 정오에, 세 시간, 두 시장": "870 720 3 2",
    "끈 2(4/5)m 중에서 (3/4)m를": "14/5 3/4",
    "만일 이 분이 우리 반 친구를 구분하면, 12세 아이, 팔 길이, 천 조각, 보름달, 백구는 사원": "12",
    "(가)는 3, ㉠은 5, □와 어떤 수": "3 5",
    "3보다 큰 것의 기호를 쓰시오. ㉠ 2.5 ㉡ 3.1": "3 2.5 3.1",
}


@pytest.mark.parametrize("text", VALUES)
def test_values(text):
    problem = read_problem(text)
    assert [each.value for each in problem.quantities] == list(map(Fraction, VALUES[text].split()))
    assert not problem.doubts
