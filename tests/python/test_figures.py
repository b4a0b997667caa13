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


def texts_in(figure):
    figure.canvas.draw()
    return [text.get_text() for text in figure.findobj(plt.Text) if text.get_visible()]


@pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")
def test_figures_of_studies_tell_what_they_show(x, y):
    frame = pd.DataFrame({"left": x, "right": y})
    assert {"left", "right", "threshold"} <= set(texts_in(clrecur.rqa_batch(frame, window=100).plot()))
    assert "RR" in texts_in(clrecur.rqa(x, window=100, threshold=1).plot())
    assert (
        texts_in(clrecur.rqa(np.where(y > 0, "above", "below"), match="category").plot()).count("below") == 2
    )
    assert "missing" in texts_in(clrecur.rqa(np.where(y > 4, np.nan, y)).plot())
    assert any("% recur" in text for text in texts_in(clrecur.RecurrencePlot(y, rate=0.02).plot(pixels=30)))
    for window in 100, 300:
        assert "left, right" in texts_in(clrecur.couple(frame, window=window).plot())
    assert "right" in texts_in(clrecur.couple(frame).plot())
    assert "SampEn" in texts_in(clrecur.entropy(x, window=100).plot())
    windows = clrecur.rqa(x, cross=np.roll(x, 4), window=100, max_lag=9, profile_only=True, threshold=0.01)
    rates = windows.plot("profile").axes[0].collections[0].get_array()
    assert list(rates.argmax(0) - 9) == [4, 4, 4]


@pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")
def test_results_are_tables_in_a_notebook(x):
    batch = clrecur.rqa_batch({"<script>": x, "b": x[:50]})
    assert "<td>&lt;script&gt;</td>" in batch._repr_html_() and "Caution: with fewer" in batch._repr_html_()
    tests = clrecur.significance(x, count=9, window=150)
    for result in batch[0], tests, tests[0], clrecur.entropy(x), clrecur.embed(x, max_dim=2):
        assert result._repr_html_().count("<tr>") > 1 and "<script>" not in result._repr_html_()
