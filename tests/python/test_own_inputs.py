"""Trends and seasons, the cosine distance, uneven lags and precomputed matrices."""

import dense
import numpy as np
import pandas as pd
import pytest
import scipy.signal
from scipy.spatial.distance import cdist

import clrecur

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")


def anomalies(x, phases, detrend):
    present = ~np.isnan(x)
    design = np.column_stack([phases[:, None] == np.unique(phases), *[np.arange(len(x))] * detrend])
    return x - design @ np.linalg.lstsq(design[present], x[present], rcond=None)[0]


def analysed(series, **options):
    """The samples that were analysed, less the first."""
    return clrecur.RecurrencePlot(series, **options).distances(slice(0, 1))[0]


def test_detrend_is_scipys(x):
    left = scipy.signal.detrend(x + 0.3 * np.arange(300) + 1e4)
    np.testing.assert_allclose(
        analysed(x + 0.3 * np.arange(300) + 1e4, detrend=True), abs(left - left[0]), atol=1e-9
    )


@pytest.mark.parametrize("detrend", [False, True])
def test_deseason_is_a_least_squares_fit_around_gaps(y, detrend):
    y = y + 0.05 * np.arange(300) + 9 * (np.arange(300) % 12 == 3)
    y[[7, 19, 100]] = np.nan
    left = anomalies(y, np.arange(300) % 12, detrend)
    np.testing.assert_allclose(analysed(y, deseason=12, detrend=detrend), abs(left - left[0]), atol=1e-10)
    monthly = pd.Series(y, pd.date_range("1990", periods=300, freq="MS"))
    assert clrecur.rqa(monthly, deseason=True).parameters["deseason"] == 12


def test_a_year_of_days_does_not_drift():
    days = pd.date_range("1940", "2020", freq="D")
    season = pd.Series(np.cos(2 * np.pi * np.arange(len(days)) / 365.2425), days)
    assert analysed(season, deseason="1y").max() < 0.04 < analysed(season, deseason=365).max()


def test_nothing_is_left_of_a_ramp():
    assert not analysed(0.1 * np.arange(200) + 1e6, detrend=True).any()


def test_windows_batches_and_partners_have_the_anomalies_of_the_whole(x, y):
    left, other = (anomalies(each, np.arange(300) % 10, True) for each in (x, y))
    adjusting = {"detrend": True, "deseason": 10, "threshold": 2}
    windows = clrecur.rqa(x, cross=y, window=100, **adjusting)
    assert windows.to_frame()["DET"].equals(
        clrecur.rqa(left, cross=other, window=100, threshold=2).to_frame()["DET"]
    )
    assert windows[2].recurrence_plot().matrix().sum() == windows[2].recurrent_cells
    assert clrecur.rqa_batch([y, x], **adjusting)[1].measures == clrecur.rqa(left, threshold=2).measures
    labels = clrecur.Joint(y > 0, match="category")
    assert (
        clrecur.rqa(x, joint=labels, **adjusting).measures
        == clrecur.rqa(left, joint=labels, threshold=2).measures
    )


NEIGHBOURHOODS = [
    {"rate": 0.1},
    {"neighbours": 6},
    {"threshold": 0.3, "threshold_unit": "max"},
    {"threshold": 0.5, "threshold_unit": "mean", "min_threshold": 0.1},
    {"threshold": 0.5, "threshold_unit": "mean", "theiler": 5, "theiler_scope": "all"},
]


def check_same_as_matrix(series, options, distances, device="host"):
    np.testing.assert_allclose(
        clrecur.RecurrencePlot(series, **options, device=device).distances(), distances, atol=1e-14
    )
    for neighbourhood in NEIGHBOURHOODS[: 2 if device != "host" else None]:
        found = clrecur.rqa(series, **options, **neighbourhood, device=device)
        wanted = clrecur.rqa(distances, metric="precomputed", **neighbourhood)
        assert found.histograms == wanted.histograms
        assert found.threshold == pytest.approx(wanted.threshold)


@pytest.mark.parametrize("is_cross", [False, True])
def test_cosine_is_scipys(x, y, is_cross):
    y[40] = np.nan
    first, second = dense.vectors(y, 3, 4), dense.vectors(x[:200] if is_cross else y, 3, 4)
    options = {"dim": 3, "delay": 4, "metric": "cosine", "cross": x[:200] if is_cross else None}
    distances = cdist(first, second, "cosine")
    check_same_as_matrix(y, options, distances)
    plot = clrecur.RecurrencePlot(y, **options)
    corner = plot.picture(slice(100, 160), slice(100, 160), pixels=3, distances=True)
    np.testing.assert_allclose(corner, distances[100:160, 100:160].reshape(3, 20, 3, 20).mean((1, 3)))


def test_a_cosine_threshold_decides_as_its_distances_do(y):
    distances = clrecur.RecurrencePlot(y, dim=3, metric="cosine").distances()
    edges = distances[0, 1:40]
    for inclusive, compare in (False, np.less), (True, np.less_equal):
        options = {"dim": 3, "metric": "cosine", "inclusive": inclusive}
        for thresholds in edges, np.nextafter(edges, 0), np.nextafter(edges, 9):
            wanted = [compare(distances, threshold).mean() for threshold in thresholds]
            assert list(clrecur.rqa(y, threshold=thresholds, **options).measures["RR"]) == wanted
            assert list(clrecur.recurrence_rates(y, thresholds, **options)) == wanted


def test_a_vector_of_zeros_has_no_cosine():
    assert clrecur.rqa([1, 2, 0, 0, 3, 1, 2], dim=2, metric="cosine", threshold=0.1).invalid_vectors == 1


def test_each_channel_has_its_lags(x, y, device):
    vectors = np.column_stack([x[:-9], y[2:-7], x[3:-6], y[9:]])
    for own in "host", device:
        check_same_as_matrix(
            np.column_stack([x, y]), {"lags": [[0, 3], [2, 9]]}, cdist(vectors, vectors), own
        )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"window": 100, "threshold": 0.5, "threshold_unit": "std"},
        {"normalize": "zscore", "confidence": 0.9},
    ],
)
def test_even_lags_are_an_embedding(y, options):
    rounded = np.round(np.tile(y, 4) + np.random.default_rng(0).normal(size=1200))
    found, wanted = (
        clrecur.rqa(rounded, **options, **own).to_frame()
        for own in ({"lags": [0, 2]}, {"dim": 2, "delay": 2})
    )
    names = ["threshold", "RR", "DET", "LAM", "Lmax"]
    assert found[names].equals(wanted[names])


@pytest.mark.parametrize(
    "options", [*NEIGHBOURHOODS, {"window": 100, "step": 70}, {"network": True, "trend": True}]
)
def test_a_matrix_of_distances_gives_the_results_of_its_series(y, options):
    y[50] = np.nan
    if "window" in options:
        wanted = clrecur.rqa(y, **options)
        found = clrecur.rqa(dense.distances(y), metric="precomputed", **options)
        assert found[1].recurrence_plot().matrix().sum() == wanted[1].recurrent_cells
    else:
        wanted = clrecur.rqa(y, dim=2, **options)
        found = clrecur.rqa(dense.distances(y, dim=2), metric="precomputed", **options)
    np.testing.assert_equal(found.measures, wanted.measures)


def test_a_recurrence_matrix_gives_the_results_of_its_series(x, y, device):
    for cross in None, y[:90]:
        plot = clrecur.RecurrencePlot(x, cross=cross, dim=2, threshold=3)
        wanted = clrecur.rqa(x, cross=cross, dim=2, threshold=3).measures
        for matrix in plot.matrix(), plot.sparse(), pd.DataFrame(plot.matrix().astype(int)):
            assert clrecur.rqa(matrix, match="precomputed", device=device).measures == wanted


def test_rounding_does_not_make_a_matrix_a_cross_plot(y):
    distances = dense.distances(y, dim=2)
    rough = distances + np.random.default_rng(0).normal(0, 1e-13, distances.shape)
    assert (
        clrecur.rqa(rough, metric="precomputed", threshold=1).measures
        == clrecur.rqa(y, dim=2, threshold=1).measures
    )
    rough[3, 4] += 1
    assert clrecur.rqa(rough, metric="precomputed").cautions[0]["kind"] == "matrix-as-cross"


@pytest.mark.parametrize(
    ("series", "options", "words"),
    [
        ([[0, -1], [1, 0]], {"metric": "precomputed"}, "row 1 and column 2.*negative"),
        ([[1, 2], [0, 1]], {"match": "precomputed"}, "0 or 1"),
        ([[0, np.nan], [1, 0]], {"metric": "precomputed"}, "whole row"),
        ([1, 2, 3], {"metric": "precomputed"}, "3 by 1"),
        (np.eye(3), {"metric": "precomputed", "dim": 2}, "exclude"),
        (np.eye(3), {"metric": "precomputed", "cross": np.eye(3)}, "no cross"),
        (range(9), {"joint": clrecur.Joint(np.eye(9), metric="precomputed")}, "joint plot"),
        (range(9), {"metric": "cosine"}, "angle"),
        (range(9), {"lags": [3, 1]}, "rising"),
        (range(9), {"lags": []}, "rising"),
        (range(9), {"lags": [0, 9]}, "at least 10"),
        (range(9), {"lags": [[0], [1]]}, "2 channels"),
        (range(9), {"lags": [0, 1], "dim": 2}, "exclude"),
        (range(9), {"deseason": 5}, "two periods"),
        (range(9), {"deseason": True}, "no sampling rate"),
        (range(9), {"detrend": True, "match": "category"}, "labels"),
        (range(9), {"rectangles": True}, "category"),
        (range(9), {"microstates": 5}, "at most 4"),
    ],
)
def test_what_makes_no_sense_is_refused(series, options, words):
    with pytest.raises(ValueError, match=words):
        clrecur.rqa(series, **options)


def test_spread_ties_give_no_direction_to_a_vector_of_zeros():
    rounded = np.round(3 * np.random.default_rng(0).normal(size=900))
    found = clrecur.rqa(rounded, dim=2, metric="cosine", rate=0.02)
    assert found.parameters["ties"] == "spread"
    assert found.invalid_vectors == np.sum((rounded[1:] == 0) & (rounded[:-1] == 0)) > 0


def test_a_masked_row_and_column_of_a_matrix_are_missing(x):
    matrix = np.ma.array(abs(x[:, None] - x))
    matrix[7] = matrix[:, 7] = np.ma.masked
    assert clrecur.rqa(matrix, metric="precomputed").invalid_vectors == 1


def test_few_cycles_give_a_caution(x):
    for period, count in (25, 0), (50, 1):
        assert [caution["kind"] for caution in clrecur.rqa(x, deseason=period).cautions].count(
            "few-cycles"
        ) == count
