"""What "auto" chooses, and the cautions about doubtful choices."""

import warnings

import numpy as np
import pytest

import clrecur

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")


def signal(kind, length=600, **options):
    return np.array(clrecur.generate(kind, length=length, **options), dtype=float)


def kinds(result):
    return [caution["kind"] for caution in result.cautions]


def warned(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = call()
    return found, [str(each.message) for each in caught if each.category is clrecur.CautionWarning]


def longest_lines(x, result):
    """The longest line of each diagonal, by its lag from 0."""
    dim, delay = result.parameters["dim"], result.parameters["delay"]
    vectors = np.lib.stride_tricks.sliding_window_view(x, (dim - 1) * delay + 1)[:, ::delay]
    longest = []
    for lag in range(len(vectors)):
        distances = np.linalg.norm(vectors[lag:] - vectors[: len(vectors) - lag], axis=1)
        ends = np.flatnonzero(np.r_[True, distances > result.threshold * (1 + 1e-12), True])
        longest.append(np.diff(ends).max() - 1)
    return np.array(longest)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("kind", "options"), [("roessler", {}), ("lorenz", {}), ("ar", {"coefficients": [1.9, -0.92]})]
)
def test_auto_keeps_lmax_off_the_main_diagonal(kind, options, seed):
    x = signal(kind, 1000, seed=seed, **options)
    result = clrecur.rqa(x, dim=3, delay="auto")
    theiler, longest = result.parameters["theiler"], longest_lines(x, result)
    assert result.measures["Lmax"] == longest[theiler:].max() > 2 * longest[theiler]
    assert "tangential" not in kinds(result)

    narrow = clrecur.rqa(x, dim=3, delay="auto", theiler=1)
    assert narrow.measures["Lmax"] == longest[1] and "tangential" in kinds(narrow)
    assert all(narrow.measures[name] == result.measures[name] for name in ("RR", "LAM", "TT"))


def test_the_automatic_window_suits_each_kind_of_analysis():
    slow, fast = signal("sine", periods=[40.3]), signal("henon")

    def theiler(series, **options):
        return clrecur.rqa(series, threshold=0.1, **options).parameters["theiler"]

    wide = theiler(slow, theiler="auto")
    assert wide == clrecur.embed(slow, max_dim=2).suggested_theiler == theiler(slow, delay="auto")
    assert 20 < wide < 40 and theiler(fast, theiler="auto") == 3
    assert theiler(slow) == theiler(slow, delay="auto", convention="pyrqa") == 1
    assert theiler(slow, delay="auto", cross=fast) == theiler(slow, theiler="auto", cross=fast) == 0
    assert theiler(fast, joint=clrecur.Joint(slow, delay="auto")) == wide
    assert theiler(fast, theiler="auto", joint=clrecur.Joint(np.sign(slow), match="category")) == 3
    assert theiler(np.ones(50), theiler="auto") == 1
    batch = clrecur.rqa_batch([slow, fast], theiler="auto")
    assert [result.parameters["theiler"] for result in batch] == [wide, 3]
    windows = clrecur.rqa(slow, dim=[1, 3], delay=10, theiler="auto", window=60)
    assert {result.parameters["theiler"] for result in windows} == {10}
    with pytest.raises(ValueError, match="has labels"):
        clrecur.rqa(np.sign(slow), match="category", theiler="auto")


def test_a_suggested_dimension_comes_with_a_caution_everywhere():
    x = signal("ar", 400, coefficients=[0.7])
    found = clrecur.embed(x, max_dim=6)
    false = [curves["false_neighbours"] for curves in found.curves]
    assert found.dim is None and found.suggested_dim - 1 in (np.argmin(false), np.argmin(false) - 1)
    options = {"dim": "auto", "delay": "auto", "max_dim": 6}
    for call in (
        clrecur.rqa,
        clrecur.RecurrencePlot,
        lambda x, **own: clrecur.significance(x, count=2, **own),
    ):
        result, messages = warned(lambda call=call: call(x, **options))
        assert kinds(result).count("no-saturation") == 1
        assert f"dim={found.suggested_dim} is only" in messages[0]


@pytest.mark.parametrize("seed", range(3))
def test_a_sound_analysis_has_no_caution(seed):
    for x, options in [
        (signal("henon", seed=seed), {"dim": 2}),
        (signal("logistic", seed=seed), {"rate": 0.02}),
        (signal("white", seed=seed), {}),
        (signal("lorenz", 1000, interval=0.05, seed=seed), {"dim": 3, "delay": 3, "theiler": "auto"}),
        (signal("henon", seed=seed), {"cross": signal("henon", seed=seed + 5)}),
    ]:
        assert kinds(clrecur.rqa(x, **options)) == [], options


@pytest.mark.parametrize(
    ("kind", "series", "doubtful", "remedy"),
    [
        ("few-vectors", ("henon", 80), {}, None),
        ("few-lines", ("white", 300), {"threshold": 0.01}, {"threshold": 0.2}),
        ("rate-used-up", ("henon", 150), {"rate": 0.01}, {"theiler_scope": "all"}),
        ("tangential", ("roessler", 600), {"dim": 3, "delay": 6, "threshold": 1.2}, {"theiler": "auto"}),
        ("oversampled", ("roessler", 600), {"dim": 3, "delay": 20, "rate": 0.15}, {"lmin": 20}),
    ],
)
def test_a_doubtful_choice_has_its_kind_until_the_advice_is_taken(kind, series, doubtful, remedy):
    x = signal(*series)
    assert kind in kinds(clrecur.rqa(x, **doubtful))
    mended = clrecur.rqa(x, **doubtful | remedy) if remedy else clrecur.rqa(signal(series[0], 200))
    assert kind not in kinds(mended)


@pytest.mark.parametrize(
    ("partner", "scale", "offset"), [("cross", 50, 0), ("cross", 1, 30), ("joint", 0.02, 0)]
)
def test_series_on_unlike_scales(partner, scale, offset, x, y):
    options = {partner: scale * y + offset, "threshold": 1}
    assert "unlike-scales" in kinds(clrecur.rqa(x, **options))
    assert "unlike-scales" not in kinds(clrecur.rqa(x, normalize="zscore", **options))
    assert "unlike-scales" not in kinds(clrecur.rqa(x, threshold=1, **{partner: y}))


@pytest.mark.parametrize("options", [{}, {"window": 40}, {"lmin": [2, 3]}])
def test_a_batch_warns_once_of_each_kind(options):
    batch = [signal("white", 90, seed=1), signal("ar", 90, coefficients=[0.8]), signal("brown", 90)]
    results, messages = warned(lambda: clrecur.rqa_batch(batch, dim="auto", max_dim=4, **options))
    assert len({result.parameters["dim"] for result in results}) > 1
    assert len(messages) == len({kind for result in results for kind in kinds(result)}) >= 2


def test_each_window_has_its_own_cautions():
    x = signal("henon")
    x[200:350] = np.nan
    assert [kinds(result) for result in clrecur.rqa(x, window=200)] == [[], ["few-vectors"], []]


@pytest.mark.parametrize(
    "options", [{"normalize": "zscore"}, {"threshold": 0.1, "threshold_unit": "mean"}, {"dim": "auto"}]
)
def test_outliers_that_decide_the_scale(options):
    x = np.array(clrecur.roessler(1500))
    heavy_tails = np.random.default_rng(1).standard_t(3, size=1500)
    assert "outliers" not in kinds(clrecur.rqa(x, **options)) + kinds(clrecur.rqa(heavy_tails, **options))
    x[700] = 1e8
    assert kinds(clrecur.rqa(x, **options)).count("outliers") == 1
    assert "outliers" in kinds(clrecur.embed(x))
    assert "outliers" not in kinds(clrecur.rqa(x, threshold=1))
