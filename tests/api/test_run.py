import pytest


def test_the_samples_score_as_by_drops_official_script(baseline, improved):
    scores = [100 * run.scores[metric] for run in (baseline, improved) for metric in ("em", "f1")]
    assert scores == pytest.approx([58.57, 62.99, 73.57, 77.94], abs=0.005)
    assert baseline.to_dict()["headline"] == {"metric": "f1", "value": baseline.scores["f1"]}
