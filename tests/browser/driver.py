"""Starts the dashboard and drives it in Chromium. The benchmarks use it too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress

from tests.builders import ROOT

CHROMIUM = os.environ.get("DROP_DASH_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
STREAMLIT_RUN = [sys.executable, "-m", "streamlit", "run", str(ROOT / "dashboard.py"), "--server.headless=true"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command, port, **how):
    """Gives the server's URL and process."""
    url = f"http://127.0.0.1:{port}"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with tempfile.TemporaryFile() as log:
        server = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log, **how)
        try:
            for _ in range(300):
                with suppress(OSError), direct.open(f"{url}/_stcore/health", timeout=1):
                    break
                if server.poll() is not None:
                    break
                time.sleep(0.1)
            yield url, server
        finally:
            server.terminate()
            server.wait(30)
        log.seek(0)
        output = log.read().decode(errors="replace")
    assert "Traceback" not in output, output


def dashboard(*arguments, flags=(), **how):
    port = free_port()
    return running([*STREAMLIT_RUN, f"--server.port={port}", *flags, "--", *arguments], port, **how)


def settle(page):
    """Waits until the page is the one that the URL names."""
    page.wait_for_selector("[data-testid=stSidebar] .dd-stack", state="attached")
    page.wait_for_selector(".dd-waiting", state="detached")
    page.wait_for_selector('[data-test-script-state="notRunning"]')


def click_bar(page, chart, index):
    box = page.get_by_role("img", name=chart, exact=True)
    settle(page)
    box.scroll_into_view_if_needed()
    box.locator(".bars").last.locator(".point path").nth(index).click(force=True)


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("listbox").get_by_role("option", name=option, exact=True).click()


def open_tab(page, name):
    page.get_by_test_id("stTopNavLink").filter(has_text=name).last.click()


def upload(page, *paths):
    page.locator("input[type=file]").set_input_files(paths)
    page.get_by_text(f"{paths[-1].name}: ").wait_for()
    settle(page)
    page.get_by_role("button", name="Open and score").click()
