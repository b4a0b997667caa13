import functools

import numpy as np
import pytest
from comparison import SIGNALS, assert_measures, each_signal, histogram, partner

import clrecur

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

OURS = {"convention": "pyrqa", "recurrence_times": True, "device": "host"}
METRICS = {"euclidean": "EuclideanMetric", "maximum": "MaximumMetric", "manhattan": "TaxicabMetric"}
MEASURES = {
    "RR": "recurrence_rate",
    "DET": "determinism",
    "L": "average_diagonal_line",
    "Lmax": "longest_diagonal_line",
    "DIV": "divergence",
    "ENTR": "entropy_diagonal_lines",
    "LAM": "laminarity",
    "TT": "trapping_time",
    "Vmax": "longest_vertical_line",
    "Ventr": "entropy_vertical_lines",
    "W": "average_white_vertical_line",
    "Wmax": "longest_white_vertical_line",
    "Wentr": "entropy_white_vertical_lines",
}


class Peer:
    def __init__(self, pyrqa):
        self.pyrqa = pyrqa
        self.opencl = pyrqa.opencl.OpenCL()

    def settings(
        self, x, *, threshold, dim=1, delay=1, metric="euclidean", cross=None, min_threshold=None, **more
    ):
        """PyRQA's settings for clrecur's options."""
        pyrqa = self.pyrqa
        series = functools.partial(
            pyrqa.time_series.TimeSeries,
            dtype=more.get("dtype", np.float32),
            embedding_dimension=dim,
            time_delay=delay,
        )
        if min_threshold is None:
            neighbourhood = pyrqa.neighbourhood.FixedRadius(threshold)
        else:
            neighbourhood = pyrqa.neighbourhood.RadiusCorridor(min_threshold, threshold)
        return pyrqa.settings.Settings(
            series(x) if cross is None else (series(x), series(cross)),
            pyrqa.analysis_type.Classic if cross is None else pyrqa.analysis_type.Cross,
            getattr(pyrqa.metric, METRICS[metric]),
            neighbourhood,
            **({"theiler_corrector": more["theiler"]} if "theiler" in more else {}),
        )

    def run(self, settings):
        joint = isinstance(settings, self.pyrqa.settings.JointSettings)
        computation = (
            self.pyrqa.computation.JRQAComputation if joint else self.pyrqa.computation.RQAComputation
        )
        return computation.create(settings, opencl=self.opencl).run()

    def rqa(self, x, **options):
        return self.run(self.settings(x, **options))


@pytest.fixture(scope="module")
def peer(pyrqa):
    return Peer(pyrqa)


def assert_same(ours, theirs):
    assert ours.histograms == {
        "diagonal": histogram(theirs.diagonal_frequency_distribution),
        "vertical": histogram(theirs.vertical_frequency_distribution),
        "recurrence_times": histogram(theirs.white_vertical_frequency_distribution),
    }
    assert_measures(
        ours, {name: getattr(theirs, attribute) for name, attribute in MEASURES.items()}, rel=1e-5
    )


@each_signal
@pytest.mark.parametrize(("dim", "delay"), [(1, 1), (3, 2)])
@pytest.mark.parametrize("metric", METRICS)
def test_fixed_radius(peer, name, dim, delay, metric):
    x, threshold = SIGNALS[name]
    options = {"dim": dim, "delay": delay, "metric": metric, "threshold": threshold}
    assert_same(clrecur.rqa(x, **OURS, **options), peer.rqa(x, **options))


@each_signal
def test_on_the_device(peer, name):
    x, threshold = SIGNALS[name]
    options = {"dim": 3, "delay": 2, "threshold": threshold}
    assert_same(clrecur.rqa(x, **OURS | {"device": None}, **options), peer.rqa(x, **options))


@pytest.mark.parametrize("theiler", [0, 2, 9])
def test_theiler_window_and_shortest_lines(peer, theiler):
    x, threshold = SIGNALS["smooth"]
    theirs = peer.rqa(x, threshold=threshold, theiler=theiler)
    theirs.min_diagonal_line_length, theirs.min_vertical_line_length = 4, 3
    assert_same(clrecur.rqa(x, **OURS, threshold=threshold, theiler=theiler, lmin=4, vmin=3), theirs)


@each_signal
def test_corridor(peer, name):
    x, threshold = SIGNALS[name]
    options = {"dim": 2, "metric": "maximum", "threshold": threshold}
    # PyRQA leaves out a distance equal to the inner radius.
    above = np.nextafter(np.float32(threshold / 2), np.float32(np.inf))
    ours = clrecur.rqa(x, **OURS, **options, min_threshold=above)
    assert_same(ours, peer.rqa(x, **options, min_threshold=threshold / 2))


@each_signal
def test_float64_series_need_no_rounding(peer, name):
    x, threshold = SIGNALS[name]
    options = {"dim": 2, "metric": "maximum", "threshold": threshold}
    assert_same(clrecur.rqa(x, **OURS, **options, rounding="none"), peer.rqa(x, **options, dtype=np.float64))


@each_signal
def test_cross(peer, name):
    x, threshold = SIGNALS[name]
    options = {"cross": partner(name, 111), "dim": 2, "delay": 3, "threshold": threshold}
    assert_same(clrecur.rqa(x, **OURS, **options), peer.rqa(x, **options))


@each_signal
def test_joint(peer, pyrqa, name):
    (x, threshold), y = SIGNALS[name], partner(name)
    first, second = (
        {"dim": 2, "threshold": threshold},
        {"dim": 2, "metric": "maximum", "threshold": 2 * threshold},
    )
    theirs = peer.run(pyrqa.settings.JointSettings(peer.settings(x, **first), peer.settings(y, **second)))
    assert_same(clrecur.rqa(x, joint=clrecur.Joint(y, **second), **OURS, **first), theirs)
