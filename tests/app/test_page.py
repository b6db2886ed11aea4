import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from eptx.datasets_scripts import read_labels

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
PROBLEM = "Mia had 19 stickers. She gave 4 stickers to Leo. How many stickers does Mia have left?"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    problems = tmp_path_factory.mktemp("page") / "week.txt"
    problems.write_text(f"{PROBLEM}\nA box holds 6 eggs. How many eggs are in 7 boxes?\n")
    with subprocess.Popen(
        [sys.executable, "-u", "-m", "eptx", "demo", "--label", problems], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield (
                next(match[0] for line in server.stdout if (match := re.search(r"http://127\.0\.0\.1:\d+", line))),
                problems,
            )
        finally:
            server.kill()


@pytest.fixture
def page(served):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        elsewhere = []
        page.route(
            lambda url: not url.startswith(served[0]),
            lambda route: (elsewhere.append(route.request.url), route.abort()),
        )
        page.goto(served[0])
        yield page
        assert not elsewhere


def field(page, name):
    return page.locator(f"#{name} textarea, #{name} input")


def solve(page, text):
    page.get_by_role("tab", name="Solve").click()
    field(page, "problem").fill(text)
    page.get_by_role("button", name="Solve", exact=True).last.click()


def test_equations_follow_an_edited_explanation(page):
    solve(page, PROBLEM)
    expect(page.locator("#outcome")).to_contain_text("x = 19 - 4")
    expect(page.locator("#marked mark")).to_have_text(["19", "4"])
    first, second = field(page, "phrase-0"), field(page, "phrase-1")
    phrases = first.input_value(), second.input_value()
    first.fill(phrases[1])
    second.fill(phrases[0])
    second.press("Enter")
    expect(page.locator("#outcome")).to_contain_text("x = 4 - 19")


def test_markup_in_a_problem_stays_text(page):
    solve(page, "<img src=x> <b>5</b> and 3?")
    expect(page.locator("#marked")).to_contain_text("<img src=x>")
    expect(page.locator("#marked img")).to_have_count(0)


def test_labelling(page, served):
    saved, accept = served[1].with_suffix(".labels.jsonl"), page.get_by_role("button", name="Accept and save")
    expect(field(page, "label-equations")).to_have_value("x = 19 - 4")
    field(page, "label-number-0").fill("stickers")
    accept.click()
    expect(page.locator("#label-review")).to_contain_text("Rule 2")
    assert not saved.exists()
    field(page, "label-number-0").fill("the stickers at first")
    accept.click()
    expect(page.locator("#label-heading")).to_contain_text("Problem 2 of 2")
    [label] = read_labels(saved)
    assert (label.roots, label.explanations[0].numbers[0]) == ((("15",),), "the stickers at first")
