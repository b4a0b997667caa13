import numpy as np
import pytest
from comparison import LENGTH, SIGNALS, assert_measures, each_embedding, each_signal, histogram, partner

import clrecur

OURS = {"convention": "pyunicorn", "device": "host"}
QUIET = {"silence_level": 2}
each_metric = pytest.mark.parametrize("metric", [None, "euclidean", "manhattan"])


def assert_same(ours, plot, shortest=2):
    assert ours.histograms == {
        "diagonal": histogram(plot.diagline_dist()),
        "vertical": histogram(plot.vertline_dist()),
        "recurrence_times": histogram(plot.white_vertline_dist()),
    }
    theirs = {
        "RR": plot.recurrence_rate(),
        "DET": plot.determinism(shortest),
        "L": plot.average_diaglength(shortest),
        "Lmax": plot.max_diaglength(),
        "ENTR": plot.diag_entropy(shortest),
        "LAM": plot.laminarity(shortest),
        "TT": plot.trapping_time(shortest),
        "Vmax": plot.max_vertlength(),
        "Ventr": plot.vert_entropy(shortest),
        "W": plot.mean_recurrence_time(),
        "Wmax": plot.max_white_vertlength(),
        "Wentr": plot.white_vert_entropy(),
    }
    assert_measures(ours, theirs, rel=1e-7)  # it adds 1e-8 to each denominator


@each_signal
@each_embedding
@each_metric
def test_fixed_threshold(pyunicorn, name, dim, delay, metric):
    x, threshold = SIGNALS[name]
    plot = pyunicorn.RecurrencePlot(x, metric or "supremum", dim=dim, tau=delay, threshold=threshold, **QUIET)
    options = {"dim": dim, "delay": delay, "threshold": threshold, "metric": metric, "recurrence_times": True}
    for shortest in (2, 4):
        assert_same(clrecur.rqa(x, **OURS, **options, lmin=shortest, vmin=shortest), plot, shortest)


def test_several_channels(pyunicorn):
    x = np.column_stack([SIGNALS["noise"][0], SIGNALS["smooth"][0]])
    ours = clrecur.rqa(x, **OURS, normalize="zscore", threshold=0.5, recurrence_times=True)
    assert_same(ours, pyunicorn.RecurrencePlot(x, normalize=True, threshold=0.5, **QUIET))


@each_signal
def test_a_share_of_the_standard_deviation(pyunicorn, name):
    x = SIGNALS[name][0]
    ours = clrecur.rqa(x, **OURS, dim=2, threshold=0.7, threshold_unit="std", recurrence_times=True)
    assert_same(ours, pyunicorn.RecurrencePlot(x, dim=2, tau=1, threshold_std=0.7, **QUIET))


@each_signal
def test_a_target_rate_finds_the_same_distance_but_includes_it(pyunicorn, name):
    x = SIGNALS[name][0]
    plot = pyunicorn.RecurrencePlot(x, dim=3, tau=2, recurrence_rate=0.1, **QUIET)
    threshold = clrecur.rqa(x, **OURS, dim=3, delay=2, rate=0.1).threshold
    assert_same(clrecur.rqa(x, **OURS, dim=3, delay=2, threshold=threshold, recurrence_times=True), plot)


@pytest.mark.parametrize("name", ["smooth", "noise"])
def test_neighbours(pyunicorn, name):
    x, vectors = SIGNALS[name][0], LENGTH - 4
    plot = pyunicorn.RecurrencePlot(x, "euclidean", dim=3, tau=2, local_recurrence_rate=0.1, **QUIET)
    neighbours = int(0.1 * (vectors - 1))
    ours = clrecur.RecurrencePlot(
        x, **OURS, metric="euclidean", dim=3, delay=2, neighbours=neighbours, theiler=0
    )
    assert np.array_equal(ours.matrix(), plot.recurrence_matrix())


@each_signal
@each_embedding
@each_metric
def test_cross(pyunicorn, name, dim, delay, metric):
    (x, threshold), y = SIGNALS[name], partner(name, 111)
    plot = pyunicorn.CrossRecurrencePlot(
        x, y, metric or "supremum", dim=dim, tau=delay, threshold=threshold, **QUIET
    )
    ours = clrecur.rqa(x, cross=y, **OURS, dim=dim, delay=delay, metric=metric, threshold=threshold)
    assert np.array_equal(ours.recurrence_plot().matrix(), plot.recurrence_matrix())
    assert ours.measures["RR"] == pytest.approx(plot.cross_recurrence_rate())


@each_signal
def test_joint(pyunicorn, name):
    (x, threshold), y = SIGNALS[name], partner(name)
    plot = pyunicorn.JointRecurrencePlot(
        x, y, ("supremum", "manhattan"), dim=(2, 3), tau=(1, 2), threshold=(threshold, 3 * threshold), **QUIET
    )
    second = clrecur.Joint(y, metric="manhattan", dim=3, delay=2, threshold=3 * threshold)
    assert_same(clrecur.rqa(x, joint=second, **OURS, dim=2, threshold=threshold, recurrence_times=True), plot)


@each_signal
def test_network(pyunicorn, name):
    x, threshold = SIGNALS[name]
    network = pyunicorn.RecurrenceNetwork(x, dim=3, tau=2, threshold=threshold, **QUIET)
    ours = clrecur.rqa(x, **OURS, dim=3, delay=2, threshold=threshold, network=True)
    assert np.array_equal(ours.per_vector["degree"], network.degree())
    assert ours.per_vector["clustering"] == pytest.approx(network.local_clustering())
    assert_measures(
        ours, {"clustering": network.global_clustering(), "transitivity": network.transitivity()}, 1e-9
    )
