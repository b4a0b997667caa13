import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clrecur

PROBE = [0, 0, 0, 1, 2, 0, 0, 1, 3, 0]
EXTRAS = {"recurrence_times": True, "profile": True, "network": True, "trend": True}


def test_a_result_prints_its_measures_and_why_one_is_undefined():
    text = repr(clrecur.rqa(PROBE, threshold=0.5))
    assert "threshold 0.5" in text and "DET    0.4375" in text
    empty = clrecur.rqa([1, 2, 3], threshold=0.5)
    assert np.isnan(empty.measures["DET"]) and empty.undefined["DET"] in repr(empty)
    assert json.loads(json.dumps(empty.to_dict(), allow_nan=False))["measures"]["DET"] is None


def test_many_results_print_as_a_short_table(x):
    lines = repr(clrecur.rqa(x, threshold=1, window=50, step=5)).splitlines()
    assert lines[0].startswith("RqaResults of 51 analyses: dim 1")
    assert [line.split()[0] for line in lines[1:]] == [
        "start",
        "0",
        "5",
        "10",
        "15",
        "20",
        "...",
        "230",
        "235",
        "240",
        "245",
        "250",
    ]


def test_a_frame_has_a_row_for_each_result(x):
    results = clrecur.rqa(x, rate=[0.05, 0.1], window=100)
    frame = results.to_frame()
    assert frame["DET"].tolist() == results.measures["DET"].tolist() == [r.measures["DET"] for r in results]
    assert frame["threshold"].tolist() == [result.threshold for result in results]
    assert frame["rate"].tolist() == [0.05] * 3 + [0.1] * 3
    assert frame["Lmax"].dtype.kind == "i"
    pd.testing.assert_frame_equal(results[0].to_frame(), results[:1].to_frame())


@pytest.mark.parametrize("index", [pd.date_range("2020", periods=300, tz="UTC"), np.arange(300) / 8])
def test_windows_take_their_time_from_the_index(x, index):
    results = clrecur.rqa(pd.Series(x, index), threshold=1, window=100)
    assert results.to_frame()["time"].tolist() == list(index[::100])
    assert json.dumps(results.to_dict())


def without(record, *names):
    """Of each caution only the kind stays, since each front end spells options its own way."""
    kept = {name: value for name, value in record.items() if name not in names}
    return kept | {"cautions": [caution["kind"] for caution in record["cautions"]]}


def test_to_dict_is_the_commands_json(x, command, tmp_path):
    file = tmp_path / "x.npy"
    np.save(file, x)
    words = [
        "--recurrence-times",
        "--profile",
        "--network",
        "--per-vector",
        "--trend",
        "--histograms",
        "--json",
    ]
    printed = json.loads(command("rqa", file, "--threshold", 0.5, "--threshold-unit", "std", *words))
    result = clrecur.rqa(clrecur.read(file), threshold=0.5, threshold_unit="std", **EXTRAS)
    assert without(result.to_dict(histograms=True), "seconds") == without(
        printed, "seconds", "file", "column"
    )

    printed = json.loads(command("rqa", file, "--window", 100, "--convention", "crqa", "--json"))["results"]
    windows = clrecur.rqa(x, window=100, convention="crqa").to_dict()["results"]
    assert [without(each, "seconds") for each in windows] == [
        without(each, "seconds", "file", "column", "time") for each in printed
    ]

    printed = json.loads(command("embed", file, "--max-dim", 3, "--json"))
    assert without(clrecur.embed(x, max_dim=3).to_dict(), "seconds") == without(
        printed, "seconds", "file", "column"
    )


@pytest.mark.parametrize("duplicate", [lambda value: pickle.loads(pickle.dumps(value)), copy.deepcopy])
def test_results_survive_pickling(x, y, duplicate):
    for result in (clrecur.rqa(x, joint=y, **EXTRAS), clrecur.rqa_batch({"a": x}, window=100)):
        assert duplicate(result).to_dict(histograms=True) == result.to_dict(histograms=True)
        assert repr(duplicate(result)) == repr(result)
    found = clrecur.embed(x, max_dim=3)
    assert duplicate(found).to_dict() == found.to_dict()


def test_the_state_is_plain_and_holds_no_samples(x):
    result = clrecur.rqa(x, threshold=np.float32(1), window=np.int64(300), **EXTRAS)[0]
    assert json.loads(json.dumps(result.__getstate__()))["format_version"] == 1
    with pytest.raises(ValueError, match="no samples"):
        copy.copy(result).recurrence_plot()


def test_format_1_still_loads():
    results, found = pickle.loads(Path(__file__).with_name("format_1.pickle").read_bytes())
    assert results[0].measures["DET"] == 0.4375
    assert results[0].histograms["vertical"] == {1: 12, 2: 6, 3: 6}
    assert results[0].per_vector["degree"].tolist() == [5, 5, 5, 1, 0, 5, 5, 1, 0, 5]
    assert results.to_dict()["results"][0]["parameters"]["window"] == 10
    assert results[0].parameters["ties"] == "include"
    assert found.to_frame()["dim"].tolist() == [1] and "delay" in repr(found)


def test_results_keep_what_became_of_their_ties():
    coarse = np.random.default_rng(0).integers(12, size=100)
    with pytest.warns(clrecur.CautionWarning, match='ties="include"'):
        spread, undefined = clrecur.rqa(np.append(coarse, np.zeros(100)), rate=0.05, window=100)
    assert spread.recurrence_plot().matrix().sum() == spread.recurrent_cells == 500
    spread, undefined = pickle.loads(pickle.dumps((spread, undefined)))
    assert spread.parameters["ties"] == "spread"
    assert undefined.undefined["Lmax"] == "ties leave no plot with this rate"
    assert set(undefined.to_dict()["measures"].values()) == {None}
    with pytest.raises(ValueError, match="no plot with this rate"):
        clrecur.rqa(np.zeros(100), rate=0.05)


def test_a_later_format_is_refused():
    with pytest.raises(ValueError, match="format 2"):
        clrecur.RqaResult().__setstate__({"format_version": 2})
