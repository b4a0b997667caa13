import inspect
import itertools
import json
import os
from pathlib import Path

import dense
import numpy as np
import pandas as pd
import pytest

import clrecur

EMBEDDED = {"dim": 3, "delay": 6}


def test_the_main_job_on_a_device(x, device):
    result = clrecur.rqa(x, **EMBEDDED, threshold=1.2, device=device)
    matrix = dense.distances(x, **EMBEDDED) < 1.2
    lines = dense.histograms(matrix)
    assert result.histograms == lines
    assert result.measures["RR"] == pytest.approx(matrix.mean())
    assert result.measures["DET"] == pytest.approx(
        1 - lines["diagonal"].get(1, 0) / (matrix.sum() - len(matrix))
    )
    assert result.device["kind"] != "host"


def test_cross(x, y):
    result = clrecur.rqa(x, cross=y[:200], dim=2, threshold=1.5)
    assert (result.vectors, result.column_vectors) == (299, 199)
    assert result.histograms == dense.histograms(dense.distances(x, y[:200], dim=2) < 1.5, theiler=0)


def test_joint(x, y):
    first, second = dense.distances(x) < 2, dense.distances(y)
    labels = np.where(y > 0, "up", "down")
    assert clrecur.rqa(x, joint=y, threshold=2).histograms == dense.histograms(first & (second < 2))

    joint = [clrecur.Joint(y, threshold=3), clrecur.Joint(labels, match="category")]
    result = clrecur.rqa(x, joint=joint, threshold=2)
    assert result.histograms == dense.histograms(first & (second < 3) & (labels[:, None] == labels))
    assert result.joint_thresholds == [3, None]


def test_a_joint_series_own_neighbourhood_replaces_the_first(x, y):
    results = clrecur.rqa(x, joint=clrecur.Joint(y, rate=0.5), threshold=[1, 2], threshold_unit="std")
    assert [result.joint_thresholds for result in results] == [[clrecur.rqa(y, rate=0.5).threshold]] * 2
    with pytest.raises(ValueError, match="threshold is a list"):
        clrecur.rqa(x, joint=clrecur.Joint(y, dim=2), threshold=[1, 2])


def test_options_override_the_convention(x):
    parameters = clrecur.rqa(x, threshold=1, convention="pyunicorn", theiler=4, metric=None).parameters
    assert [parameters[name] for name in ("convention", "metric", "theiler")] == ["pyunicorn", "maximum", 4]


def test_windows_equal_their_samples_alone(x):
    windows = clrecur.rqa(x, threshold=1.2, window=np.int32(100), step=75)
    assert [window.start for window in windows] == [0, 75, 150]
    for window in windows:
        assert window.histograms == dense.histograms(dense.distances(x[window.start :][:100]) < 1.2)


def test_lists_give_every_combination(x):
    results = clrecur.rqa(x, dim=range(1, 3), threshold=np.array([0.5, 1.0]), lmin=(2, 9))
    combinations = list(itertools.product([1, 2], [0.5, 1.0], [2, 9]))
    assert list(results.to_frame()[["dim", "threshold", "lmin"]].itertuples(index=False)) == combinations
    for result, (dim, threshold, lmin) in zip(results, combinations, strict=True):
        assert result.measures == clrecur.rqa(x, dim=dim, threshold=threshold, lmin=lmin).measures
    assert isinstance(clrecur.rqa(x, threshold=[1]), clrecur.RqaResults)
    assert isinstance(clrecur.rqa(x, threshold=np.float32(1), dim=np.array(2)), clrecur.RqaResult)


def test_batches(x, y):
    named = {"long": x, "short": y[:40].tolist()}
    results = clrecur.rqa_batch(named, threshold=1)
    assert [result.series for result in results] == list(named)
    assert [r.histograms for r in results] == [
        dense.histograms(dense.distances(s) < 1) for s in named.values()
    ]
    assert [r.series for r in clrecur.rqa_batch(np.stack([x, y]), threshold=1)] == [0, 1]
    assert len(clrecur.rqa_batch([], threshold=1)) == 0

    table = clrecur.rqa_batch(pd.DataFrame({"x": x, "y": y}), threshold=iter([1, 2]), window=150).to_frame()
    rows = table[["series", "threshold", "start"]].itertuples(index=False)
    assert list(rows) == list(itertools.product("xy", [1, 2], [0, 150]))


@pytest.mark.parametrize("threshold", [1, [1, 2]])
def test_a_batch_names_its_bad_series(x, threshold):
    with pytest.raises(ValueError, match="series 1"):
        clrecur.rqa_batch([x, [1, 2]], dim=5, threshold=threshold)


def test_a_batch_names_the_place_of_an_infinity(x):
    bad = np.where(np.arange(len(x)) == 7, np.inf, x)
    with pytest.raises(ValueError, match="series 'b' is infinite at index 7 "):
        clrecur.rqa_batch({"a": x, "b": bad}, threshold=1)


def test_an_array_in_a_joint_chooses_the_context(x, y):
    context = clrecur.Context("host")
    array = clrecur.asarray(y, device=context)
    for joint in (array, clrecur.Joint(array, dim=2), [y, clrecur.Joint(array)]):
        assert clrecur._inputs.Inputs(x, {"joint": joint, "threshold": 1}).context is context


def test_recurrence_rates(x):
    thresholds = np.array([2.0, 0.1, 1.2])
    expected = [(dense.distances(x, **EMBEDDED) < threshold).mean() for threshold in thresholds]
    assert clrecur.recurrence_rates(x, thresholds, **EMBEDDED) == pytest.approx(expected)


def test_trend_profile_and_network(x):
    assert clrecur.rqa([0, 0, 0, 1, 2, 3], threshold=0.5, trend=True).measures["TREND"] == pytest.approx(-105)
    result = clrecur.rqa(x, threshold=1, profile=True, max_lag=20, network=True)
    matrix = dense.distances(x) < 1
    assert result.profile["lag"].max() == 20
    assert result.profile["RR"] == pytest.approx(
        [np.diagonal(matrix, k).mean() for k in result.profile["lag"]]
    )
    links = matrix - np.eye(len(x))
    degree = links.sum(axis=1)
    assert np.array_equal(result.per_vector["degree"], degree)
    assert result.per_vector["clustering"] == pytest.approx(
        np.diag(links @ links @ links) / (degree**2 - degree)
    )


def test_auto_is_what_embed_chooses():
    series = clrecur.roessler(2000)
    search = {"dim_method": "false-neighbours", "max_dim": 5}
    found = clrecur.embed(series, **search)
    parameters = clrecur.rqa(series, dim="auto", delay="auto", threshold=1, **search).parameters
    assert (parameters["dim"], parameters["delay"]) == (found.dim, found.delay)
    assert clrecur.rqa(series, dim=[2], delay="auto", threshold=1)[0].parameters["delay"] == found.delay


def test_embed_knows_a_sine_and_noise():
    noise = np.random.default_rng(3).normal(size=1500)
    found = clrecur.embed(np.sin(np.arange(1500) * 2 * np.pi / 40.3) + 0.2 * noise, max_dim=4)
    assert 8 <= found.delay <= 12
    assert found.to_frame()["dim"].tolist() == [1, 2, 3, 4]
    assert clrecur.embed(noise, max_dim=4).dim is None
    with pytest.warns(clrecur.CautionWarning, match="nothing saturates"):
        assert clrecur.rqa(noise, dim="auto", max_dim=4).parameters["dim"] == 1


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"treshold": 1}, TypeError, "Did you mean 'threshold'"),
        ({"dim": 2.5}, TypeError, "dim must be an integer"),
        ({"dim": True}, TypeError, "dim must be an integer"),
        ({"dim": [1, "2"]}, TypeError, "dim must be an integer"),
        ({"threshold": "1"}, TypeError, "threshold must be a real number"),
        ({"threshold": np.complex128(1)}, TypeError, "threshold must be a real number"),
        ({"inclusive": "no"}, TypeError, "inclusive"),
        ({"metric": 2}, TypeError, "metric must be a string"),
        ({"progress": 1}, TypeError, "progress"),
        ({"device": 1.5}, TypeError, "device"),
        ({"dim": -1}, ValueError, "dim is negative"),
        ({"delay": 2**70}, ValueError, "delay is too large"),
        ({"dim": 0}, ValueError, "dim"),
        ({"dim": []}, ValueError, "empty"),
        ({"threshold": np.nan}, ValueError, "threshold"),
        ({"threshold": 1, "rate": 0.1}, ValueError, "rate"),
        ({"metric": "chebyshev"}, ValueError, "choose one of euclidean"),
        ({"step": 5}, ValueError, "step needs window"),
        ({"window": 0}, ValueError, "window"),
        ({"dim": 30, "delay": 30}, ValueError, "samples"),
        ({"dim": "auto", "delay": [1, 2]}, ValueError, "one delay"),
        ({"device": "no such chip"}, RuntimeError, "no such chip"),
    ],
)
def test_bad_options(x, options, error, words):
    with pytest.raises(error, match=words):
        clrecur.rqa(x, **options)


def test_the_signature_names_every_option_of_the_library(x):
    spec = set(clrecur.rqa(x).parameters) - {"threshold_share", "min_threshold_share"}
    assert spec <= set(inspect.signature(clrecur.rqa).parameters)
    assert all(name in clrecur.rqa.__doc__ for name in inspect.signature(clrecur.rqa).parameters)


def shared_cases():
    if not os.environ.get("CLRECUR_TEST_DATA"):
        return [pytest.param(None, marks=pytest.mark.skip(reason="CLRECUR_TEST_DATA is unset"))]
    cases = json.loads(Path(os.environ["CLRECUR_TEST_DATA"], "cases", "recurrence.json").read_text())
    return [pytest.param(case, id=case["name"]) for case in cases]


def as_keywords(words):
    options = {}
    for word in "=".join(words).split("="):
        if word.startswith("--"):
            name = word[2:].replace("-", "_")
            options[name] = "zscore" if name == "normalize" else True
        else:
            options[name] = json.loads(word) if word.lstrip("-").replace(".", "").isdigit() else word
    return options


@pytest.mark.parametrize("case", shared_cases())
def test_shared_cases(case):
    options = as_keywords(case["options"])
    reading = {
        name: options.pop(name) for name in ("column", "samples", "flatten", "missing") if name in options
    }
    if "file" in case:
        series = clrecur.read(Path(os.environ["CLRECUR_TEST_DATA"], case["file"]), **reading)
    else:
        series = case["signal"]
    found = clrecur.rqa(series, cross=case.get("cross"), **options).to_dict(histograms=True)
    assert {name: found["measures"][name] for name in case["measures"]} == pytest.approx(case["measures"])
    for kind, lines in case.get("histograms", {}).items():
        assert found["histograms"][kind] == lines
