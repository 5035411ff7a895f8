"""The dashboard in Chromium: stepping, filtering, and the server's memory."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser, Page

from tests.browser.driver import dashboard, free_port, running
from tests.builders import ROOT

_SLOW = 300_000
_SETTLE_MS = 2000
_FILTER = "toggle('Failures only')"


def _open(browser: Browser, url: str, selector: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(path=Path(__file__).with_name("timing.js"))
    page.goto(url)
    page.wait_for_selector(selector, state="attached", timeout=_SLOW)
    page.wait_for_timeout(_SETTLE_MS)
    return page


def _time(page: Page, call: str, turn: int) -> float:
    page.bring_to_front()
    page.wait_for_timeout(200)
    return float(page.evaluate(f"turn => timed.{call}", turn))


@contextmanager
def baselines(browser: Browser) -> Iterator[dict[str, Page]]:
    """Pages with the same switch: the lightest of the dashboard, over the samples, and an app that has nothing else."""
    port, script = free_port(), Path(__file__).with_name("bare_app.py")
    command = [sys.executable, "-m", "streamlit", "run", script, "--server.headless=true", f"--server.port={port}"]
    with dashboard() as (samples, _), running(command, port, cwd=ROOT) as (empty, _):
        yield {
            "the round trip": _open(browser, f"{samples}/checks", ".dd-heading"),
            "an empty app": _open(browser, empty, "[data-testid=stText]"),
        }


def interactions(
    browser: Browser, arguments: list[object], against: dict[str, Page], repeats: int
) -> Iterator[tuple[str, str]]:
    """The actions and the baselines take turns, so that a busy machine slows them alike."""
    with dashboard(*arguments) as (url, _):
        reading, filtering = (_open(browser, f"{url}/explore", ".passage") for _ in range(2))
        overview = _open(browser, url, ".dd-chart svg")
        actions = {
            "Row click": (reading, "click(turn)"),
            "Key": (reading, "key()"),
            "Filter on Explore": (filtering, _FILTER),
            "Filter on Overview": (overview, _FILTER),
        }
        timed = actions | {name: (page, _FILTER) for name, page in against.items()}
        turns = [{name: _time(*timed[name], turn) for name in timed} for turn in range(repeats)]
        for page in (reading, filtering, overview):
            page.close()
    medians = {name: median(turn[name] for turn in turns) for name in timed}
    for action in actions:
        ratios = (f"{medians[action] / medians[name]:.2f}× {name} ({medians[name]:.0f} ms)" for name in against)
        yield action, f"{medians[action]:.0f} ms, {', '.join(ratios)}"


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
