"""A DataFrame's time column, and the reader's cautions in results."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clrecur

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")

X = np.random.default_rng(1).normal(size=200).round(3)
KEPT = np.setdiff1d(np.arange(200), [20, 21, 90])
HOLED = np.where(np.isin(np.arange(200), KEPT), X, np.nan)
OPTIONS = {"threshold": 0.5005, "dim": 2}
TIMES = {
    "seconds": np.arange(200) / 4,
    "durations": pd.to_timedelta(np.arange(200), unit="s"),
    "weekdays": pd.bdate_range("2024-01-01", periods=200),
    "months": pd.date_range("1975-01-01", periods=200, freq="MS"),
    "zoned": pd.date_range("2024-03-28", periods=200, freq="h", tz="UTC"),
    "text": pd.date_range("2024-01-01", periods=200).strftime("%d/%m/%Y"),
}


def kinds(result):
    return [caution["kind"] for caution in result.cautions]


@pytest.mark.parametrize("times", TIMES.values(), ids=TIMES)
def test_a_time_column_is_no_channel_and_shows_absent_rows(times):
    frame = pd.DataFrame({"time": times, "x": X})
    whole, plain = clrecur.rqa(frame, **OPTIONS), clrecur.rqa(X, **OPTIONS)
    assert (whole.measures, whole.cautions) == (plain.measures, plain.cautions)
    holed = clrecur.rqa(frame.iloc[KEPT], **OPTIONS)
    assert holed.measures == clrecur.rqa(HOLED, **OPTIONS).measures
    assert "absent-rows" in kinds(holed)
    assert list(frame) == ["time", "x"]
    assert not frame.attrs


@pytest.mark.parametrize("times", TIMES.values(), ids=TIMES)
def test_an_index_shows_absent_rows_too(times):
    table = pd.DataFrame({"count": np.arange(200), "x": X}, index=times).iloc[KEPT]
    expected = clrecur.rqa(HOLED, **OPTIONS).measures
    for holed in (table, table[["x"]], table["x"]):
        result = clrecur.rqa(holed, **OPTIONS)
        assert (result.measures, "absent-rows" in kinds(result)) == (expected, True)


def test_a_series_with_absent_rows_keeps_its_dates():
    series = pd.Series(X, index=TIMES["months"]).iloc[KEPT]
    for holed in (series, series.to_period("M"), series > 0):
        match = {"match": "category"} if holed.dtype == bool else OPTIONS
        windows = clrecur.rqa(holed, window=20, step=20, **match)
        assert [window.time for window in windows] == list(TIMES["months"][::20])


@pytest.mark.parametrize("name", ["seconds", "weekdays", "months", "zoned"])
def test_windows_get_their_times_from_the_column(name):
    frame = pd.DataFrame({"time": TIMES[name], "x": X}).iloc[KEPT]
    windows = clrecur.rqa(frame, window=20, step=20, **OPTIONS)
    assert [window.time for window in windows] == list(TIMES[name][::20])
    assert [result.series for result in clrecur.rqa_batch(frame, **OPTIONS)] == ["x"]


def test_a_frame_has_the_channels_of_its_file(tmp_path):
    frame = pd.DataFrame({"ramp": np.arange(200) * 3, "index": X, "day": X[::-1]})
    frame.to_csv(tmp_path / "x.csv", index=False)
    result = clrecur.rqa(frame, **OPTIONS)
    assert result.measures == clrecur.rqa(clrecur.read(tmp_path / "x.csv", column="all"), **OPTIONS).measures
    assert result.measures == clrecur.rqa(np.c_[X, X[::-1]], **OPTIONS).measures
    assert "column-left-out" in kinds(result)


def test_long_labels_stay_apart_around_an_absent_row():
    frame = pd.DataFrame({"time": [0, 1, 2, 4], "who": 2**60 + np.array([0, 1, 2, 1])})
    matrix = clrecur.RecurrencePlot(frame, match="category").matrix()
    assert np.argwhere(np.triu(matrix, 1)).tolist() == [[1, 4]]


def test_cautions_of_the_reader_are_warned_of_and_reach_results():
    with pytest.warns(clrecur.CautionWarning, match='gaps="close"'):
        recording = clrecur.read(Path(__file__).parents[1] / "cli" / "files" / "dropped_rows.csv")
    analyses = [
        clrecur.rqa,
        clrecur.embed,
        clrecur.RecurrencePlot,
        lambda series: clrecur.rqa(X, cross=series),
        lambda series: clrecur.rqa_batch([X, series])[1],
        lambda series: clrecur.significance(series, count=3),
    ]
    for analyse in analyses:
        with pytest.warns(clrecur.CautionWarning) as caught:
            assert kinds(analyse(recording))[0] == "absent-rows"
        assert any("129 rows are absent" in str(warning.message) for warning in caught)
    del recording.cautions
    assert pickle.loads(pickle.dumps(recording)).cautions == []
