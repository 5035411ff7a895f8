from drop_dash.rules.drop.score import score_answer


def test_f1_is_rounded_as_numpy_rounds():
    """One span of 40 is 0.025, which Python's own rounding takes up."""
    assert score_answer(["w0"], [f"w{at}" for at in range(40)]) == (0, 0.02)
