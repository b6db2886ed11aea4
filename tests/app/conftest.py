import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a tab. The test fails if a page asks another host for anything."""
    context, elsewhere = browser.new_context(), []

    def visit(url, size=(1200, 900)):
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.route(
            lambda each: not each.startswith(url), lambda route: (elsewhere.append(route.request.url), route.abort())
        )
        page.goto(url)
        return page

    yield visit
    context.close()
    assert not elsewhere
