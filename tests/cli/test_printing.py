import pytest

from drop_dash.cli import main
from tests.builders import SAMPLES

GOLD, A, B = (str(SAMPLES / "drop" / name) for name in ("gold.json", "baseline.jsonl", "improved.jsonl"))


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "csv"])
def test_each_run_is_printed_with_its_own_side_and_score(capsys, format):
    assert main(["compare", "--gold", GOLD, A, B, "--format", format]) == 0
    printed = capsys.readouterr().out
    for words in ("B is better: improved (B) beats baseline (A)", "A: F1 63.0 baseline", "B: F1 77.9 improved"):
        assert words in " ".join(printed.split())
