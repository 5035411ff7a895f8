import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some
from scipy import stats

from drop_dash.stats.intervals import difference, estimate
from drop_dash.stats.repeats import spread, summarise, system_difference, system_estimate

CLUSTERS = np.repeat(np.arange(100), 4)
SCORE = some.sampled_from([0, 0.33, 0.1, 1])


def passages(rng):
    """How easy each question's passage is, for every system."""
    return rng.normal(0.4, 1, 100)[CLUSTERS]


def system(rng, ease, repeats=4, seed_sd=0.25):
    """Each system has its own good passages, each repeat its own level, and each answer its own luck."""
    noise = rng.normal(0, 0.3, 100)[CLUSTERS] + rng.normal(0, seed_sd, (repeats, 1))
    return (ease + noise + rng.normal(0, 0.5, (repeats, len(CLUSTERS))) > 0).astype(float)


def trials(count, repeats=(4, 4), seed_sd=0.25, gain=0.0):
    rng = np.random.default_rng(0)
    for _ in range(count):
        ease = passages(rng)
        yield system(rng, ease, repeats[0], seed_sd), system(rng, ease + gain, repeats[1], seed_sd)


def share_decided(pairs):
    return np.mean([system_difference(a, b, CLUSTERS).verdict != "undecided" for a, b in pairs])


@given(some.lists(some.tuples(SCORE, SCORE, some.integers(0, 5)), min_size=1), some.integers(1, 3), some.integers(1, 3))
def test_one_run_or_copies_of_it_give_exactly_the_figures_of_that_run(rows, copies_of_a, copies_of_b):
    a, b, clusters = map(np.array, zip(*rows, strict=True))
    assert system_difference([a] * copies_of_a, [b] * copies_of_b, clusters, 3) == difference(b - a, clusters, 3)
    assert system_estimate([a] * copies_of_a, clusters) == estimate(a, clusters)


def test_equal_systems_with_four_noisy_seeds_get_about_5_percent_false_verdicts():
    pairs = list(trials(600))
    assert 0.03 < share_decided(pairs) < 0.075
    assert share_decided((a.mean(axis=0), b.mean(axis=0)) for a, b in pairs[:100]) > 0.4


@pytest.mark.parametrize("repeats", [(1, 4), (5, 3)])
def test_unequal_repeats_keep_false_verdicts_rare(repeats):
    assert 0.02 < share_decided(trials(300, repeats)) < 0.09


def test_a_real_gain_is_found():
    verdicts = [system_difference(a, b, CLUSTERS).verdict for a, b in trials(100, gain=0.7)]
    assert verdicts.count("b") > 80
    assert "a" not in verdicts


def test_answers_that_flip_independently_are_not_counted_twice():
    found = [summarise(a, CLUSTERS) for a, _ in trials(20, repeats=(40, 1), seed_sd=0)]
    assert sum(one.seed_variance for one in found) < 0.2 * sum(one.variance for one in found)


def test_where_seeds_are_nearly_all_the_noise_the_test_is_welchs():
    rng = np.random.default_rng(1)
    a, b = (rng.normal(mean, 0.05, (n, 1)) + rng.normal(0, 1e-4, (n, 400)) for mean, n in ((0.5, 3), (0.6, 5)))
    ours, welch = system_difference(a, b, CLUSTERS), stats.ttest_ind(b.mean(axis=1), a.mean(axis=1), equal_var=False)
    assert (ours.p_value, *ours.interval) == pytest.approx((welch.pvalue, *welch.confidence_interval()), rel=1e-4)


def test_intervals_cover_the_score_of_a_system_with_noisy_seeds():
    true_score = stats.norm.cdf(0.4 / np.sqrt(1 + 0.3**2 + 0.4**2 + 0.5**2))
    intervals = [system_estimate(a, CLUSTERS).interval for a, _ in trials(300, seed_sd=0.4)]
    assert 0.91 < np.mean([low <= true_score <= high for low, high in intervals]) < 0.98


@given(some.lists(some.tuples(SCORE, SCORE, SCORE, some.integers(0, 3)), min_size=1))
def test_seed_noise_only_adds_doubt(rows):
    a, *b, clusters = map(np.array, zip(*rows, strict=True))
    means = summarise(b, clusters).scores
    found, without = system_difference([a], b, clusters), difference(means - a, clusters)
    assert found.p_value is without.p_value is None or without.p_value <= found.p_value <= 1
    wide, narrow = system_estimate(b, clusters).interval, estimate(means, clusters).interval
    assert wide is narrow is None or (0 <= wide[0] <= narrow[0] + 1e-9 and narrow[1] - 1e-9 <= wide[1] <= 1)


def test_spread():
    assert spread([[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0]]) == 0.25
    assert spread([[0.1]] * 3) == 0
    assert spread([[1, 0]]) is None
