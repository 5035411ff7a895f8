from unicodedata import normalize

import pytest

from drop_dash.model import accents
from drop_dash.model.accents import normalized


@pytest.mark.parametrize("form", ["NFC", "NFKC", "NFKD"])
def test_a_long_text_has_the_standard_form(form):
    text = normalize("NFD", "Příliš žluťoučký kůň, Việt, 한국어 ﬁ é" + " " * 300) * 200
    assert normalized(text, form) == normalize(form, text)


@pytest.mark.parametrize("pair", ["\u0301\u0323", "\u0301\uff9e"])
def test_a_long_run_of_accents_is_never_sorted_whole(monkeypatch, pair):
    lengths = []
    monkeypatch.setattr(accents, "normalize", lambda form, text: lengths.append(len(text)) or text)
    text = "a" + pair * 20_000
    assert normalized(text, "NFKD") == text
    assert max(lengths) < 300
