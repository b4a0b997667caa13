"""Entropies against antropy and NeuroKit2, and images against pyts."""

import os

import numpy as np
import pytest

import clrecur
from clrecur.sklearn import RecurrencePlot

# Compiling all that these two define takes far longer than running these few cases as Python.
os.environ["NUMBA_DISABLE_JIT"] = "1"
antropy = pytest.importorskip("antropy")
neurokit2 = pytest.importorskip("neurokit2")
pyts_image = pytest.importorskip("pyts.image")

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")
RNG = np.random.default_rng(0)
SIGNALS = {
    "noise": RNG.normal(size=5200),
    "chaos": clrecur.roessler(5200),
    "rounded": np.round(RNG.normal(800, 9, 5200)),
}


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize("name", SIGNALS)
def test_antropy(name, dim):
    x = SIGNALS[name]
    wanted = {"SampEn": antropy.sample_entropy(x, dim), "ApEn": antropy.app_entropy(x, dim)}
    assert clrecur.entropy(x, dim=dim).measures == pytest.approx(wanted, rel=1e-11)


@pytest.mark.parametrize("name", SIGNALS)
def test_neurokit2(name):
    x = SIGNALS[name][:1500]
    curve = neurokit2.entropy_multiscale(x, scale=6, dimension=2, tolerance=0.2 * x.std())[1]["Value"]
    assert clrecur.entropy(x, scales=6).by_scale["SampEn"] == pytest.approx(curve, rel=1e-11)


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"dimension": 3, "time_delay": 2, "flatten": True},
        {"dimension": 0.1, "time_delay": 0.05, "threshold": 4.0},
        {"dimension": 2, "threshold": "distance", "percentage": 30},
        *({"threshold": "point", "percentage": share} for share in (0, 1, 10, 12.5, 50, 100)),
        {"dimension": 4, "threshold": "point"},
    ],
)
@pytest.mark.parametrize("name", SIGNALS)
def test_pyts(name, arguments):
    rows = SIGNALS[name][: 4 * 41].reshape(4, 41)
    found, wanted = (
        kind(**arguments).transform(rows) for kind in (RecurrencePlot, pyts_image.RecurrencePlot)
    )
    np.testing.assert_array_equal(found, wanted, strict=True)
