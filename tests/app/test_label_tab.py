import json

import pytest
from playwright.sync_api import expect
from support import LABELS, PHONE, TEXTS, field, press, write_lines

from eptx.app.label_store import LabelStore
from eptx.app.page import serving
from eptx.datasets_scripts import read_labels
from eptx.pipelines import MathExplainPipeline

HEADING = "Week <b>three</b>"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.jsonl"


@pytest.fixture
def start(trained, path, monkeypatch):
    monkeypatch.setattr(trained.config, "solved_threshold", 0.0)
    solve = MathExplainPipeline(trained, task="math-explain")
    return lambda texts, port=None: serving(solve, LabelStore(texts, path), "127.0.0.1", port)


def saved(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def press_and_see(page, button, where, text):
    press(page, button)
    expect(page.locator(f"#label-{where}")).to_contain_text(text)


def test_a_file_is_finished_on_a_phone_across_a_restart(start, visit, path):
    texts = [TEXTS[0], TEXTS[1], HEADING]
    with start(texts) as server:
        page = visit(server.local_url, PHONE)
        expect(field(page, "label-equations")).to_have_value("x = 9 - 2")
        field(page, "label-number-2").fill("")
        expect(page.get_by_text("Edited, and not checked yet")).to_be_visible()
        expect(page.get_by_text("No rule is broken")).to_be_hidden()
        press_and_see(page, "Accept and save", "review", "Rule 1: say what 2 stands for")
        assert not path.exists()
        field(page, "label-number-2").fill("the pens Mia loses")
        press_and_see(page, "Accept and save", "heading", "Problem 2 of 3")
        expect(page.locator("#label-heading .problem")).to_be_in_viewport(ratio=1)
        first = saved(path)
        assert first[0]["explanations"]["2"] == "the pens Mia loses"
        field(page, "label-unit").fill("eggs")
    with start(texts, server.server_port):
        press_and_see(page, "Accept and save", "heading", HEADING)
        page.get_by_label("not mathematics").check()
        press_and_see(page, "Accept and save", "heading", "Every problem has a label")
    assert saved(path)[:1] == first
    _, second, third = read_labels(path)
    assert (second.text, second.roots, second.units) == (TEXTS[1], (("48",),), ("eggs",))
    assert (third.text, third.decline) == (HEADING, "not mathematics")


def test_nothing_typed_or_saved_is_lost(start, visit, path, trained, monkeypatch):
    monkeypatch.setattr(trained.config, "solved_threshold", 2.0)
    with start(TEXTS[:2]) as server:
        page = visit(server.local_url)
        review = page.locator("#label-review")
        expect(review.locator(".unsure")).to_contain_text("The model is unsure")
        field(page, "label-number-0").fill("the pens at first")
        press_and_see(page, "Skip", "heading", "unsaved edits: 1")
        field(page, "label-equations").fill("x = 6 *")
        press_and_see(page, "Previous", "heading", "Problem 1 of 2")
        expect(field(page, "label-number-0")).to_have_value("the pens at first")

        path.write_text("damaged\n")
        press_and_see(page, "Accept and save", "review", "line 1: not a label")
        expect(review.locator(".notice b")).to_have_text("Not saved")

        other_tab = visit(server.local_url)
        expect(other_tab.locator("#label-heading")).to_contain_text("line 1: not a label")
        write_lines(path, [LABELS[0] | {"id": "w3-1", "teacher": "Ms Ode"}])
        press_and_see(other_tab, "Check", "heading", "Problem 2 of 2")
        press_and_see(other_tab, "Previous", "heading", "The saved label")
        field(other_tab, "label-number-0").fill("the pens in her bag")
        press_and_see(other_tab, "Accept and save", "heading", "Problem 2 of 2")

        press_and_see(page, "Accept and save", "review", "the pens in her bag")
        assert saved(path)[0]["explanations"]["9"] == "the pens in her bag"
        press_and_see(page, "Accept and save", "heading", "Problem 2 of 2")
        expect(field(page, "label-equations")).to_have_value("x = 6 *")
    [label] = saved(path)
    assert (label["id"], label["teacher"], label["explanations"]["9"]) == ("w3-1", "Ms Ode", "the pens at first")
    field(page, "label-equations").fill("x = 6 * 8 * 1")
    press(page, "Accept and save")
    expect(page.get_by_text("Connection to the server was lost")).to_be_visible()
    with start(TEXTS[:2], server.server_port):
        expect(page.get_by_text("Connection to the server was lost")).to_be_hidden()  # Gradio has reloaded the page
        expect(field(page, "label-equations")).to_have_value("x = 6 * 8 * 1")
