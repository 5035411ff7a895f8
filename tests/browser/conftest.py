import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import CHROMIUM, QUIET, dashboard
from tests.conftest import unavailable

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        unavailable("put chromium on the PATH, or set DROP_DASH_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="package")
def samples(browser):
    with dashboard() as (url, _):
        yield url


@pytest.fixture
def visit(browser):
    """Each visit is a new visitor. None may meet a script error, or ask any other host for anything."""
    contexts, faults = [], []

    def open_page(url):
        contexts.append(browser.new_context(viewport={"width": 1440, "height": 1000}))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "request",
            lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:", "blob:")) or faults.append(sent.url),
        )
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
