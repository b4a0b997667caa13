import pickle

import dense
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import clrecur

pytestmark = pytest.mark.filterwarnings("error", "ignore::clrecur.CautionWarning")


@pytest.fixture(autouse=True)
def draw_every_figure():
    yield
    try:
        for number in plt.get_fignums():
            plt.figure(number).canvas.draw()
    finally:
        plt.close("all")


def test_the_first_series_runs_rightward_in_its_own_time(x, y):
    first = pd.Series(x, pd.Index(np.arange(300) / 10, name="seconds"), name=r"$\price$")
    axes = clrecur.rqa(first, cross=y[:150], threshold=1).plot().axes[0]
    image = axes.images[0]
    assert np.array_equal(image.get_array().T, dense.distances(x, y[:150]) < 1) and image.origin == "lower"
    assert image.get_extent() == pytest.approx([-0.05, 29.95, -0.5, 149.5])
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("seconds", "sample")
    top, right = axes.child_axes
    assert np.array_equal(top.lines[0].get_ydata(), x) and np.array_equal(right.lines[0].get_xdata(), y[:150])


def test_a_window_is_drawn_at_its_place(x):
    axes = clrecur.rqa(x, threshold=1, window=100)[2].plot().axes[0]
    assert axes.get_xlim() == (199.5, 299.5)


def test_distances_on_the_users_axes(x):
    figure, axes = plt.subplots()
    assert clrecur.RecurrencePlot(x).plot(slice(100, 200), distances=True, ax=axes) is figure
    assert np.allclose(axes.images[0].get_array().T, dense.distances(x)[100:200])


def test_windows_have_a_line_for_each_option_under_the_signal(x):
    results = clrecur.rqa(pd.Series(x, pd.date_range("2020", periods=300)), threshold=[1, 2], window=100)
    signal, panel = results.plot("DET").axes
    assert np.array_equal(signal.lines[0].get_ydata(), x)
    assert [line.get_label() for line in panel.lines] == ["threshold 1", "threshold 2"]
    assert np.array_equal(panel.lines[1].get_ydata(), results.measures["DET"][3:])
    assert len(pickle.loads(pickle.dumps(results)).plot("DET").axes) == 1
    with pytest.raises(ValueError, match="RR, DET"):
        results.plot("TREND")


def test_lists_and_batches_run_along_what_varies(x, y):
    assert clrecur.rqa(x, dim=[1, 2], threshold=[1, 2, 3]).plot("RR").axes[0].get_xlabel() == "threshold"
    assert clrecur.rqa_batch({"x": x, "y": y}).plot("RR").axes[0].get_xlabel() == "series"


def test_histograms_and_profile(x):
    result = clrecur.rqa(x, threshold=1, profile=True)
    line = pickle.loads(pickle.dumps(result)).plot().axes[0].lines[0]
    assert dict(line.get_xydata().tolist()) == result.histograms["diagonal"]
    rates = result.plot("profile").axes[0].lines[0].get_ydata()
    assert np.array_equal(rates[~np.isnan(rates)], result.profile["RR"])
    with pytest.raises(ValueError, match="profile=True"):
        clrecur.rqa(x).plot("profile")


def test_embedding_curves(x):
    found = clrecur.embed(x, max_dim=3)
    assert list(found.plot().axes[0].lines[0].get_ydata()) == found.mutual_information
