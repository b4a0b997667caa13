import numpy as np
import pytest
from comparison import SIGNALS, assert_measures, each_embedding, each_signal

import clrecur


def run(accrqa, x, dim, delay, threshold, metric, shortest):
    distance = accrqa.accrqaDistance({"maximum": "maximal"}.get(metric, metric))
    arguments = (x, delay, dim, shortest, threshold, distance, True, accrqa.accrqaCompPlatform("cpu"), False)
    diagonal = zip(("DET", "L", "Lmax", "ENTR", "RR"), accrqa.DET(*arguments).ravel(), strict=True)
    vertical = zip(("LAM", "TT", "Vmax", "Ventr", "RR"), accrqa.LAM(*arguments).ravel(), strict=True)
    return dict(diagonal) | dict(vertical)


@each_signal
@each_embedding
@pytest.mark.parametrize("metric", ["euclidean", "maximum"])
@pytest.mark.parametrize("shortest", [2, 3])
def test_measures(accrqa, name, dim, delay, metric, shortest):
    x, threshold = SIGNALS[name]
    options = {"dim": dim, "delay": delay, "threshold": threshold, "metric": metric}
    ours = clrecur.rqa(x, convention="accrqa", **options, lmin=shortest, vmin=shortest, device="host")
    assert_measures(ours, run(accrqa, x, **options, shortest=shortest), rel=1e-12)


@each_signal
@each_embedding
@pytest.mark.parametrize("metric", ["euclidean", "maximum"])
def test_float32_input_needs_rounding(accrqa, name, dim, delay, metric):
    x, threshold = SIGNALS[name]
    if metric == "euclidean" and "decimals" in name:
        threshold += 0.001  # it rounds the root as well, which decides distances that are on the threshold
    options = {"dim": dim, "delay": delay, "threshold": threshold, "metric": metric}
    ours = clrecur.rqa(x, convention="accrqa", rounding="all", **options, device="host")
    assert_measures(ours, run(accrqa, x.astype(np.float32), **options, shortest=2), rel=1e-5)


@each_signal
def test_on_the_device(accrqa, name):
    x, threshold = SIGNALS[name]
    options = {"dim": 3, "delay": 6, "threshold": threshold, "metric": "euclidean"}
    assert_measures(
        clrecur.rqa(x, convention="accrqa", **options), run(accrqa, x, **options, shortest=2), 1e-12
    )
