"""Runs the dashboard in Streamlit's test runner, and reads what it drew."""

import html
import json
import re
from urllib.parse import parse_qs, urlsplit

from streamlit.testing.v1 import AppTest

from tests.builders import ROOT


def new_tab():
    """AppTest renders nothing for a file that ends in st.App, so a wrapper calls its `main`."""
    return AppTest.from_string("import dashboard\ndashboard.main()", default_timeout=60).run()


def go(app, url):
    parts = urlsplit(url)
    app.switch_page(str(ROOT / "pages" / f"{parts.path.strip('./') or 'overview'}.py"))
    app.query_params.clear()
    app.query_params.update(parse_qs(parts.query))
    return app.run()


def components(box):
    return [json.loads(element.proto.json) for element in box.get("bidi_component")]


def html_of(box):
    drawn = [data.get("html", "") for data in components(box)]
    return " ".join(drawn + [element.proto.body for element in box.get("html") if "<style" not in element.proto.body])


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def text_of(app, errors=0):
    """Of the page, which must show as many errors as expected."""
    assert not app.exception, app.exception[0].stack_trace
    markup = html_of(app.main)
    assert markup.count('role="alert"') == errors, plain(markup)
    return plain(markup)


def links(markup):
    found = re.findall(r'<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>', markup)
    return {plain(label): html.unescape(href) for href, label in found}


def menu(app, label):
    """A sidebar menu's links by their text."""
    return links(re.search(rf'role="listbox" aria-label="{re.escape(label)}">(.*?)</div>', html_of(app.sidebar))[1])


def click(app, label):
    return next(button for button in app.button if button.label == label).click().run()
