"""The dashboard in Chromium: stepping, filtering, and the server's memory."""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser, Page

from tests.browser.driver import dashboard, free_port, running
from tests.builders import ROOT

_SLOW = 300_000
_SETTLE_MS = 2000


def _open(browser: Browser, url: str, selector: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(path=Path(__file__).with_name("timing.js"))
    page.goto(url)
    page.wait_for_selector(selector, state="attached", timeout=_SLOW)
    page.wait_for_timeout(_SETTLE_MS)
    return page


def _median(page: Page, call: str, repeats: int) -> float:
    times = []
    for turn in range(repeats):
        times.append(page.evaluate(f"turn => timed.{call}", turn))
        page.wait_for_timeout(200)
    return float(median(times))


def round_trip(browser: Browser, repeats: int) -> float:
    """The baseline: a switch in a Streamlit app that has nothing else, under the dashboard's own configuration."""
    port, script = free_port(), Path(__file__).with_name("bare_app.py")
    command = [sys.executable, "-m", "streamlit", "run", script, "--server.headless=true", f"--server.port={port}"]
    with running(command, port, cwd=ROOT) as (url, _):
        page = _open(browser, url, "[data-testid=stText]")
        milliseconds = _median(page, "toggle('Failures only')", repeats)
        page.close()
    return milliseconds


def _beside(milliseconds: float, baseline: float) -> str:
    return f"{milliseconds:.0f} ms, {milliseconds / baseline:.2f}× the round trip"


def interactions(browser: Browser, arguments: list[object], baseline: float, repeats: int) -> Iterator[tuple[str, str]]:
    with dashboard(*arguments) as (url, _):
        page = _open(browser, f"{url}/explore", ".passage")
        yield "Row click", _beside(_median(page, "click(turn)", repeats), baseline)
        yield "Key", _beside(_median(page, "key()", repeats), baseline)
        page.close()
        for name, path, selector in (("Explore", "explore", ".passage"), ("Overview", "", ".dd-chart svg")):
            page = _open(browser, f"{url}/{path}", selector)
            yield f"Filter on {name}", _beside(_median(page, "toggle('Failures only')", repeats), baseline)
            page.close()


def memory(browser: Browser, arguments: list[object]) -> str:
    with dashboard() as (url, server):
        _open(browser, f"{url}/explore", ".passage").close()
        empty = psutil.Process(server.pid).memory_info().rss >> 20
    with dashboard(*arguments) as (url, server):
        process, pages, megabytes = psutil.Process(server.pid), [], []
        for _ in range(5):
            pages.append(_open(browser, f"{url}/explore", ".passage"))
            megabytes.append(process.memory_info().rss >> 20)
        pages.append(page := _open(browser, f"{url}/data", ".dd-heading"))
        page.get_by_role("button", name="Close", exact=True).click()
        page.get_by_text("None of your files is open").wait_for(timeout=_SLOW)
        page.wait_for_timeout(2 * _SETTLE_MS)
        closed = process.memory_info().rss >> 20
        for page in pages:
            page.close()
    return (
        f"one tab {megabytes[0]} MB, five {megabytes[-1]} MB, after closing the run {closed} MB (samples: {empty} MB)"
    )
