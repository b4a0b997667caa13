"""The default significance test: what its surrogates keep, its level and its power."""

import collections
import itertools
import pickle
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy import stats

import clrecur

sys.path.append(str(Path(__file__).resolve().parents[2] / "tools" / "bench"))
import levels

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")


def draw(name, n, seed=0):
    return levels.FAMILIES[name][0](np.random.default_rng(seed), n)


def rejections(trial, name, n, signals):
    return np.sum([trial(name, n, seed, count=39) for seed in range(signals)], axis=0)


@pytest.mark.parametrize("name", levels.LINEAR)
def test_linear_signals_are_seldom_rejected(name):
    # A level of 5% passes this bound once in a thousand times.
    assert rejections(levels.alone, name, 200, 30).max() <= 6


@pytest.mark.parametrize("name", ["Hénon, 10% noise", "Logistic, 10% noise", "Lorenz"])
def test_chaos_is_found(name):
    assert rejections(levels.alone, name, 256, 10)[-1] >= 9


def test_stationary_windows_stay_in_the_simultaneous_band():
    assert rejections(levels.in_windows, "Smooth AR(2)", 512, 30)[0] <= 6


@pytest.mark.parametrize("name", ["Smooth AR(2)", "Markov chain"])
def test_strangers_pass_and_followers_are_found(name):
    counts = rejections(levels.in_pairs, name, 400, 20)
    assert counts[[0, 2, 4, 5]].max() <= 4
    assert counts[[1, 3]].min() >= 17


def test_a_changed_window_is_found_and_the_band_agrees_with_p():
    x = draw("White noise", 1000)
    x[400:500] = 1.4 * np.sin(0.3 * np.arange(100))
    tests = clrecur.significance(x, dim=2, window=100, count=99).measures
    assert list(tests["DET"]["p_corrected"] <= 0.05) == [window == 4 for window in range(10)]
    assert np.isnan(tests.pop("RR")["p_corrected"]).all()
    for test in tests.values():
        outside = (test["value"] < test["low_corrected"]) | (test["value"] > test["high_corrected"])
        assert (outside == (test["p_corrected"] <= 0.05)).all()
        assert not (test["p_corrected"] < test["p"]).any()


def test_an_autoregression_keeps_the_covariances_of_all_channels_and_lags():
    x = draw("Three channels", 3000)
    made = clrecur.surrogates(x, count=40)
    for lag in (0, 1, 5, 12):
        own = np.cov(x[lag:].T, x[: len(x) - lag].T)
        assert np.mean([np.cov(s[lag:].T, s[: len(s) - lag].T) for s in made], 0) == pytest.approx(
            own, abs=0.08
        )


@pytest.mark.parametrize(
    "name", ["exp of AR(2)", "AR(1), exponential", "AR(2), rounded to 1/4", "AR(2), 5% missing"]
)
def test_an_autoregression_keeps_values_and_roughness(name):
    x = draw(name, 4000)
    made = clrecur.surrogates(x, count=20)
    assert (np.isnan(made) == np.isnan(x)).all()
    assert (made == made.round()).all() == ("rounded" in name)
    assert stats.ks_2samp(x, made.ravel(), nan_policy="omit").statistic < 0.06
    assert np.nanmean(abs(np.diff(made, 2))) == pytest.approx(np.nanmean(abs(np.diff(x, 2))), rel=0.1)


@pytest.mark.parametrize("name", ["AR(2), cut off at 0", "Rain, 73% dry", "Events, 5%"])
def test_an_autoregression_keeps_a_floor_and_the_stays_on_it(name):
    x = draw(name, 3000)
    made = clrecur.surrogates(x, count=20)
    assert made.min() == 0
    assert (made == 0).mean() == pytest.approx((x == 0).mean(), abs=0.03 if "cut" in name else 0.01)
    assert np.diff(made == 0).mean() == pytest.approx(np.diff(x == 0).mean(), rel=0.15)


def test_surrogates_take_equal_values_where_the_signal_does():
    x = np.r_[draw("White noise", 150), np.zeros(150)]
    result = clrecur.significance(x, dim=2, count=9, method="shuffle")
    equal = [
        clrecur.rqa(s, dim=2, threshold=0, inclusive=True)
        for s in clrecur.surrogates(x, count=9, method="shuffle")
    ]
    assert list(result.null_values["RR"]) == [plot.measures["RR"] for plot in equal]


def test_a_joint_test_has_each_series_once_and_draws_what_it_tests():
    result = clrecur.significance(draw("Smooth AR(2)", 200), joint=draw("Smooth AR(2)", 200, 1), count=39)
    assert len(result.to_dict()["joint"]) == 1
    assert not result.cautions
    assert [panel.get_xlabel() for panel in result.plot().axes] == ["RR"]
    plt.close("all")


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_unit_does_not_matter(scale):
    x = draw("Smooth AR(2)", 300)
    assert clrecur.surrogates(x * scale) / scale == pytest.approx(clrecur.surrogates(x), abs=1e-6)


@pytest.mark.filterwarnings("ignore:.*transpose it")
@pytest.mark.parametrize("seed", range(40))
def test_any_odd_series_has_finite_surrogates(seed):
    random = np.random.default_rng(seed)
    n = random.choice([2, 3, 9, 40, 300])
    t = np.arange(n, dtype=float)
    odd = [t, t % 2, 0 * t, np.sin(t), t == n // 2, np.exp(t / 9), random.standard_cauchy(n), np.nan * t]
    x = np.column_stack([odd[k] for k in random.choice(len(odd), random.integers(1, 4))]).astype(float)
    x[random.random(x.shape) < random.choice([0, 0.1, 0.7])] = np.nan
    assert (np.isfinite(clrecur.surrogates(x, count=3).reshape(3, *x.shape)) == np.isfinite(x)).all()


def test_a_chain_takes_each_order_with_the_same_transitions_equally_often():
    x = (0, 1, 0, 2, 1, 1, 0, 0, 2)

    def transitions(order):
        return order[0], sorted(itertools.pairwise(order))

    orders = {order for order in set(itertools.permutations(x)) if transitions(order) == transitions(x)}
    drawn = collections.Counter(map(tuple, clrecur.surrogates(x, match="category", count=3000)))
    assert drawn.keys() == orders
    assert stats.chisquare(list(drawn.values())).pvalue > 0.001


def test_a_chain_leaves_gaps_in_place():
    x = draw("Markov chain", 300).astype(float)
    x[[0, 100, 101, 299]] = np.nan
    made = clrecur.surrogates(x, match="category").astype(float)[0]
    assert (np.isnan(made) == np.isnan(x)).all()
    assert sorted(itertools.pairwise(made[1:100])) == sorted(itertools.pairwise(x[1:100]))
    assert (made[1:100] != x[1:100]).any()


def test_the_lag_test_follows_its_definition():
    x, y = draw("Markov chain", 300), draw("Markov chain", 300, seed=1)
    result = clrecur.significance(x, cross=y, match="category", max_lag=10, count=1000)
    lags = {lag: np.diagonal(x[:, None] == y, lag).mean() for lag in range(-10, 11)}
    far = np.array([(x == np.roll(y, -shift)).mean() for shift in range(11, 290)])
    peak = result.measures["RRpeak"]
    assert (result.parameters["count"], result.parameters["alternative"]) == (len(far), "greater")
    assert (peak["lag"], peak["value"]) == max(lags.items(), key=lambda item: item[1])
    assert list(result.null_values["RRpeak"]) == [np.roll(far, -k)[:21].max() for k in range(len(far))]
    assert (result.profile["low"][0], result.profile["high"][0]) == (np.sort(far)[6], np.sort(far)[-7])
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    assert list(result.plot().axes[0].lines[0].get_ydata()) == list(lags.values())
    plt.close("all")


def test_windows_of_a_cross_plot_show_when_one_series_follows():
    x, y = draw("White noise", 1200), draw("White noise", 1200, seed=1)
    y[603:803] = x[600:800]
    result = clrecur.significance(x, cross=y, window=200, max_lag=5, count=99)
    peaks = result.measures["RRpeak"]
    drawn = {panel.get_ylabel(): list(panel.lines[0].get_ydata()) for panel in result.plot().axes}
    plt.close("all")
    assert drawn["RRpeak"] == list(peaks["value"])
    assert list(peaks["p_corrected"] <= 0.05) == [window == 3 for window in range(6)]
    assert peaks["lag"][3] == 3
