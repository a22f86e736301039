import shutil

import pytest

from tests.web.stage import Stage, serving_files


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: while Playwright is open, no other test could run an event loop."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is missing: apt install chromium fonts-noto-cjk")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1180, "height": 820}) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert not errors


@pytest.fixture
def stage(page):
    with serving_files() as url:
        yield Stage(page, url)
