"""The Solve and Worksheet tabs in a browser, and the endpoint. The tiny model stands in for the shipped ones."""

import csv
import json
import re
import subprocess
import sys
import threading
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect
from support import PHONE, TEXTS, field, press

from eptx.app.endpoint import MAX_BODY_BYTES
from eptx.app.page import serving
from eptx.pipelines import MathExplainPipeline

MARKUP = "<img src=x> ${1+1} {{x}} **5**"
CONTRAST = """element => {
    const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(each => each / 255)
        .map(each => each <= 0.04045 ? each / 12.92 : ((each + 0.055) / 1.055) ** 2.4)
        .reduce((sum, each, i) => sum + each * [0.2126, 0.7152, 0.0722][i], 0)
    return 1.05 / (light(getComputedStyle(element).color) + 0.05)
}"""


class Watched(MathExplainPipeline):
    """Notes the phrases that it is given, can be made to wait, and has `overrides` laid over each result."""

    def __init__(self, model):
        super().__init__(model, task="math-explain")
        self.may_answer, self.given, self.overrides = threading.Event(), [], {}
        self.may_answer.set()

    def __call__(self, inputs, **options):
        self.may_answer.wait(60)
        found = super().__call__(inputs, **options)
        if not isinstance(inputs, str):
            return found
        self.given.append(options.get("explanations"))
        return found | self.overrides


@pytest.fixture
def solve(trained, monkeypatch):
    monkeypatch.setattr(trained.config, "solved_threshold", 0.0)
    return Watched(trained)


@pytest.fixture
def url(solve):
    with serving(solve, None, "127.0.0.1", None) as server:
        yield server.local_url


def ask(page, text):
    field(page, "problem").fill(text)
    page.locator("#solve").click()


def test_a_result_shows_only_under_its_own_problem(url, solve, visit):
    page = visit(url, PHONE)
    answer = page.locator("#answer b")
    ask(page, TEXTS[0])
    expect(answer).to_have_text(re.compile("^7"))
    expect(answer).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") == 0
    expect(page.locator("#solution .steps")).to_contain_text("9 - 2 = 7")
    expect(page.locator("#meanings mark:not(.unused)")).to_have_text(["9", "2"])
    assert page.get_by_text("One step a line").evaluate(CONTRAST) >= 4.5

    solve.may_answer.clear()
    ask(page, TEXTS[1])
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(page.locator("#status")).to_contain_text("Working")
    expect(answer).to_be_hidden()
    field(page, "problem").fill(TEXTS[2])
    solve.may_answer.set()
    expect(page.locator("#status")).to_be_hidden()
    expect(answer).to_have_text(re.compile("^48"))
    expect(answer).to_be_hidden()

    page.locator("#solve").click()
    expect(answer).to_have_text(re.compile("^9"))
    expect(answer).to_be_visible()
    page.locator("#examples button").first.click()
    expect(answer).to_be_hidden()

    ask(page, "Mia has pens. " * 400)
    expect(page.locator("#answer")).to_contain_text("too long")
    expect(page.locator("#answer")).to_be_in_viewport(ratio=1)
    expect(page.locator("#result")).not_to_contain_text("Mia has pens")


def test_edited_phrases_outlast_solve_and_a_restart(solve, visit):
    with serving(solve, None, "127.0.0.1", None) as server:
        page = visit(server.local_url)
        ask(page, TEXTS[0])
        page.get_by_text("Edit the meanings").click()
        field(page, "phrase-0").fill("the pens mia loses")
        field(page, "phrase-0").press("Enter")
        expect(page.locator("#meanings")).to_contain_text("9 [the pens mia loses]")
    with serving(solve, None, "127.0.0.1", server.server_port):
        field(page, "phrase-3").fill(MARKUP)
        page.locator("#solve").click()
        expect(page.locator("#meanings")).to_contain_text(f"x: {MARKUP}")
        assert solve.given[-1] == {"numbers": ["the pens mia loses", "", "the pens she loses"], "unknowns": [MARKUP]}
        press(page, "Go back to the model's phrases")
        expect(field(page, "phrase-0")).to_have_value("the pens Mia has")


def test_working_an_unsure_answer_and_a_worksheet(url, solve, visit, tmp_path):
    page = visit(url)
    field(page, "problem").fill(TEXTS[0])
    field(page, "work").fill("9 - 2 = 6")
    press(page, "Check my working")
    feedback = page.locator("#feedback .notice")
    expect(feedback).to_contain_text("A slip: see line 1")
    expect(feedback).to_be_visible()
    expect(page.locator("#answer")).to_be_hidden()
    field(page, "work").fill("9 - 2 = 7")
    expect(feedback).to_be_hidden()

    other = {"answers": [11], "equations": ["x = 9 + 2"], "confidence": 0.2}
    solve.overrides = {"status": "unsure", "answer_text": MARKUP, "message": MARKUP, "alternatives": [other]}
    page.locator("#solve").click()
    expect(page.locator("#answer .unsure b")).to_have_text(f"Perhaps {MARKUP}")
    expect(page.locator("#solution")).to_contain_text("x = 9 + 2")
    expect(page.locator("#result img")).to_have_count(0)

    sheet = tmp_path / "week 3.csv"
    sheet.write_text(f"name,story,work\nAl,{TEXTS[0]},9 - 2 = 7\nBo,{TEXTS[1]},6 x 8 = 46\n")
    page.get_by_role("tab", name="Worksheet").click()
    page.locator("#upload input[type=file]").set_input_files(sheet)
    expect(page.locator("#upload a[download]")).to_be_visible()
    press(page, "Solve the worksheet")
    expect(page.locator("#worksheet-summary")).to_contain_text("name one with Column, under Options")
    page.get_by_role("button", name="Options").click()
    field(page, "column").fill("story")
    press(page, "Solve the worksheet")
    expect(page.locator("#worksheet-summary")).to_contain_text("2 solved")
    with page.expect_download() as download:
        page.get_by_text("Download the solved worksheet").click()
    assert download.value.suggested_filename == "week 3-solved.csv"
    rows = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
    assert [(row["answer"], row["feedback"]) for row in rows] == [("7", "right"), ("48", "slip")]


def post(url, body):
    try:
        with urlopen(f"{url}api/solve", body if isinstance(body, bytes) else json.dumps(body).encode()) as response:
            return response.status, json.load(response)
    except HTTPError as error:
        return error.code, json.load(error)


def test_the_endpoint_gives_the_pipelines_result_or_names_the_fault(url, solve):
    options = {"work": "9 - 2 = 7", "top_k": 2}
    assert post(url, {"text": TEXTS[0], **options}) == (200, solve(TEXTS[0], **options))
    for body, status, fault in [
        (b"{", 400, "Invalid JSON"),
        ({"text": 5}, 400, "text: Input should be a valid string"),
        ({"text": "1", "topk": 2}, 400, "topk"),
        ({"text": TEXTS[0], "top_k": 0}, 400, "top_k"),
        ({"text": TEXTS[0], "explanations": {"numbers": [], "unknowns": ["it"]}}, 400, "has 3 numbers"),
        ({"text": "a" * MAX_BODY_BYTES}, 413, "bytes"),
    ]:
        found, answer = post(url, body)
        assert found == status and fault in answer["error"]


def test_the_command_serves_on_loopback_and_picks_the_model_by_the_text(tmp_path):
    problems = tmp_path / "week.txt"
    problems.write_text(TEXTS[0])
    command = [sys.executable, "-m", "eptx", "demo", "--label", problems]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            korean = "연우는 구슬을 24개, 시현이는 31개 가지고 있습니다. 구슬이 더 많은 사람은 누구입니까?"
            assert all(post(url, {"text": text})[1]["equations"] for text in (TEXTS[0], korean))
        finally:
            server.kill()
