"""Durations, dates and alignment. pandas gives the right dates, and counts the right results."""

import datetime as dt
import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import clrecur

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")

X, Y = np.random.default_rng(3).normal(size=(2, 300))
MONTHS = pd.date_range("1950-01-01", periods=300, freq="MS")
TICKS = pd.date_range("2024-03-31 00:59:59", periods=300, freq="10ms")


def parameters(results):
    return [result.parameters for result in results]


@pytest.mark.parametrize(
    ("series", "timing"),
    [
        (X, {"sampling_rate": 100}),
        (pd.Series(X, TICKS), {}),
        (pd.Series(X, TICKS - TICKS[0]), {}),
        (pd.Series(X, pd.Index(np.arange(300) * 10, name="time_ms")), {}),
        (pd.Series(X, np.arange(300) / 100), {"time_unit": "s"}),
        (pd.DataFrame({"time (s)": np.arange(300) / 100, "x": X}), {}),
    ],
)
def test_a_duration_is_its_count(series, timing):
    delays = (each for each in ["20ms", np.timedelta64(50, "ms"), 7])
    timed = {"window": dt.timedelta(seconds=1), "step": pd.Timedelta("500ms"), "theiler": "0.1s"}
    found = clrecur.rqa(series, dim=2, delay=delays, **timed, **timing)
    assert parameters(found) == parameters(
        clrecur.rqa(X, dim=2, delay=[2, 5, 7], window=100, step=50, theiler=10)
    )


def test_every_analysis_takes_durations():
    series = pd.Series(X, MONTHS)
    blocks = {"method": "block-shuffle", "count": 3}
    assert (
        clrecur.surrogates(series, block="2y", **blocks) == clrecur.surrogates(X, block=24, **blocks)
    ).all()
    assert clrecur.significance(series, block=np.timedelta64(1, "Y"), **blocks).parameters["block"] == 12
    assert clrecur.embed(series, max_delay="18mo", max_dim=2).parameters["max_delay"] == 18
    joint = clrecur.Joint(pd.Series(Y, MONTHS), dim=2, delay="1y")
    assert clrecur.rqa(series, joint=joint).to_dict()["joint"][0]["delay"] == 12
    plot = clrecur.RecurrencePlot(series)
    part = plot.matrix(slice("1951-01", dt.date(1951, 12, 31)), slice("20y", None))
    assert np.array_equal(part, plot.matrix()[12:24, 240:])
    batch = {"months": series, "days": pd.Series(X, pd.date_range("2020-01-01", periods=300))}
    assert [each["theiler"] for each in parameters(clrecur.rqa_batch(batch, theiler="61d"))] == [2, 61]


def test_errors_name_the_cure():
    with pytest.raises(ValueError, match="sampling_rate") as caught:
        clrecur.rqa(X, window="30s")
    assert caught.value.option == "window"
    with pytest.raises(ValueError, match='time_unit="s"'):
        clrecur.rqa(pd.Series(X, np.arange(300) / 4), window="30s")
    with pytest.raises(ValueError, match=r"series 1: .*sampling_rate"):
        clrecur.rqa_batch([pd.Series(X, TICKS), X], theiler="1s")
    with pytest.raises(ValueError, match="a duration such as"):
        clrecur.rqa(X, sampling_rate=1, theiler=dt.timedelta(seconds=-1))


@pytest.mark.parametrize(
    ("index", "dates"),
    [
        (MONTHS, MONTHS),
        (MONTHS.to_period(), MONTHS),
        (MONTHS.date, MONTHS),
        (range(1700, 2000), pd.date_range("1700", periods=300, freq="YS")),
        (TICKS, TICKS),
        (TICKS.tz_localize("UTC").tz_convert("Europe/Berlin"), TICKS.tz_localize("UTC")),
        (pd.date_range("2024", periods=300, tz="Europe/Berlin"), pd.date_range("2024", periods=300)),
    ],
)
def test_results_carry_dates(index, dates):
    series = pd.Series(X, index)
    frame = pickle.loads(pickle.dumps(clrecur.rqa(series, window=50, step=31))).to_frame()
    assert frame["date"].tolist() == list(dates[:-49:31])
    assert frame["end_date"].tolist() == list(dates[49::31])
    assert clrecur.significance(series, count=2, window=150).to_frame()["date"].iloc[-1] == dates[150]


@pytest.mark.parametrize(
    "times",
    [{"date": MONTHS}, {"year": MONTHS.year, "month": MONTHS.month}, {"time": TICKS}, {"time": TICKS.time}],
)
def test_files_and_frames_have_the_dates_of_the_command(times, tmp_path):
    frame = pd.DataFrame({**times, "x": X})
    frame.to_csv(tmp_path / "x.csv", index=False)
    words = [sys.executable, "-m", "clrecur", "rqa", tmp_path / "x.csv", "--window", "99", "--json"]
    printed = [each["date"] for each in json.loads(subprocess.check_output(words))["results"]]
    for series in frame, clrecur.read(tmp_path / "x.csv"):
        assert [each["date"] for each in clrecur.rqa(series, window=99).to_dict()["results"]] == printed


def test_series_meet_on_their_common_dates(tmp_path):
    first, second = pd.Series(X, MONTHS)[:250], pd.Series(Y, MONTHS)[70:]
    second.to_csv(tmp_path / "y.csv")
    recording = clrecur.read(tmp_path / "y.csv")
    assert (recording.dates == MONTHS[70:]).all()
    for other in second, recording:
        for partner in "cross", "joint":
            found, cut = (
                clrecur.rqa(first, **{partner: other}),
                clrecur.rqa(X[70:250], **{partner: Y[70:250]}),
            )
            assert (found.histograms, found.date) == (cut.histograms, "1955-11-01")
    by_position = clrecur.rqa(first, cross=second, align="position")
    assert by_position.histograms == clrecur.rqa(X[:250], cross=Y[70:]).histograms
    assert by_position.recurrence_plot().shape == (250, 230)


def test_what_cannot_be_aligned_is_refused():
    with pytest.raises(ValueError, match=r'no dates in common.*align="position"'):
        clrecur.rqa(pd.Series(X, MONTHS)[:100], cross=pd.Series(Y, MONTHS)[100:])
    with pytest.raises(ValueError, match="100 Hz, and the cross series has 50 Hz"):
        clrecur.rqa(pd.Series(X, TICKS), cross=pd.Series(Y, TICKS)[::2])
    with pytest.raises(ValueError, match="the cross series run backward"):
        clrecur.rqa(pd.Series(X, MONTHS), cross=pd.DataFrame({"date": MONTHS[::-1], "y": Y}))
    assert clrecur.rqa(pd.Series(X)[50:], cross=pd.Series(Y)[::2]).column_vectors == 150


def test_figures_show_dates(tmp_path):
    pd.Series(X, MONTHS).to_csv(tmp_path / "x.csv")
    for series in pd.Series(X, MONTHS), clrecur.read(tmp_path / "x.csv"):
        for figure, panel in (clrecur.rqa(series).plot(), 0), (clrecur.rqa(series, window="5y").plot(), -1):
            assert "1960" in [label.get_text() for label in figure.axes[panel].get_xticklabels()]
