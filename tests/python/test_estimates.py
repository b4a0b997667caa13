"""Estimates from random cells, against the exact analysis."""

import csv
import io
import json
import pickle
import random

import numpy as np
import pytest
from c_interface import Library

import clrecur

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")

NAMES = ["RR", "DET", "L", "ENTR", "LAM", "TT", "Ventr"]
BENCHMARK = {"dim": 3, "delay": 6, "threshold": 1.2}


def red_noise(shape, seed=0):
    steps = np.random.default_rng(seed).normal(size=shape)
    for k in range(1, len(steps)):
        steps[k] += 0.9 * steps[k - 1]
    return steps


def kinds_of(result):
    return [caution["kind"] for caution in result.cautions]


def far_from(exact, found):
    """The measures that are twice as far from the exact value as their intervals allow."""
    far = []
    for name in NAMES:
        value, (low, high) = found.measures[name], found.intervals[name]
        slack = 1e-12 * value
        if (
            not np.isnan(value)
            and not 2 * low - value - slack <= exact.measures[name] <= 2 * high - value + slack
        ):
            far.append((name, exact.measures[name], value, low, high))
    return far


def random_plot(seed):
    """Short series, where the borders, the gaps and the Theiler window weigh much."""
    draw = random.Random(seed)
    channels = draw.choice([1, 1, 2])
    x, y = (red_noise((draw.randrange(40, 160), channels), 2 * seed + k) for k in range(2))
    choices = {
        "metric": ["maximum", "manhattan", "cosine"],
        "theiler": [0, 3, 12],
        "theiler_scope": ["all", "lines"],
        "threshold_cells": ["all"],
        "lmin": [1, 3],
        "vmin": [1, 3],
        "normalize": ["zscore", "minmax"],
        "cross": [y],
    }
    options = {name: draw.choice(values) for name, values in choices.items() if draw.random() < 0.4}
    options |= draw.choice([{"dim": 2}, {"dim": 3, "delay": 2}, {"lags": [0, 1, 5]}])
    if draw.random() < 0.4:
        for series in (x, y):
            series[draw.sample(range(len(series)), 3), -1] = np.nan
    if draw.random() < 0.3:
        x[:], y[:] = np.round(x), np.round(y)
    wide = clrecur.rqa(x, **options, rate=0.35, ties="include").threshold
    others = [{"rate": 0.2}, {"rate": 0.3, "ties": "include", "strict_rate": True}, {"threshold": wide}]
    others += [{"threshold": wide, "inclusive": True, "min_threshold": wide / 4}]
    if options.get("metric") != "cosine":
        others += [{"threshold": 1.5, "threshold_unit": "std"}]
    if options.get("dim") == 2 and channels == 1:
        others += [{"match": "order-pattern"}] * 3
    return x, options | draw.choice(others)


@pytest.mark.parametrize("seed", [*range(40), 443])
def test_random_plots_agree_with_the_exact_analysis(seed):
    x, options = random_plot(seed)
    exact, found = clrecur.rqa(x, **options), clrecur.rqa(x, **options, estimate=0.02, seed=seed)
    assert far_from(exact, found) == []
    assert not np.isnan(list(found.measures.values())).any()
    for size in ("samples", "vectors", "column_vectors", "invalid_vectors"):
        assert getattr(found, size) == getattr(exact, size)


@pytest.mark.parametrize(
    ("series", "options"),
    [
        (lambda: clrecur.roessler(5000), BENCHMARK),
        (lambda: np.random.default_rng(0).normal(size=5000), {"rate": 0.1}),
        (lambda: np.where(np.arange(5000) % 97 == 0, np.nan, red_noise(5000)), {"dim": 2, "theiler": 9}),
        (lambda: red_noise(5000), {"dim": 2, "threshold": 1.0, "cross": red_noise(3000, 1)}),
    ],
    ids=["roessler", "noise", "gaps", "cross"],
)
def test_intervals_hold_the_exact_value_and_have_the_tolerance(series, options):
    """tools/bench/estimates.py does this at length."""
    x = series()
    exact = np.array([clrecur.rqa(x, **options).measures[name] for name in NAMES])
    found = [clrecur.rqa(x, **options, estimate=0.08, seed=seed) for seed in range(60)]
    values = np.array([list(result.measures.values()) for result in found])
    low, high = np.array([list(result.intervals.values()) for result in found]).transpose(2, 0, 1)
    assert np.mean((low <= exact) & (exact <= high)) >= 0.92
    assert np.all(np.abs(values.mean(0) - exact) <= 4 * values.std(0) / np.sqrt(len(found)))
    scales = np.where([name in ("ENTR", "Ventr") for name in NAMES], np.maximum(values, 1), values)
    widest = (np.maximum(values - low, high - values) / scales).max(1)
    assert np.median(widest) > 0.04 and widest.max() <= 0.08


def test_a_seed_gives_one_result_on_every_device_and_number_of_threads(device):
    x = red_noise(3000)

    def estimated(series=x, seed=5, **where):
        found = clrecur.rqa(series, dim=2, estimate=0.02, seed=seed, **where)
        assert found.device["kind"] == "host"
        return found.measures, found.intervals, found.threshold, found.counted_cells

    expected = estimated(device=clrecur.Context("host", threads=1))
    assert estimated(device=clrecur.Context("host", threads=5)) == expected
    assert estimated(device=device) == estimated(clrecur.asarray(x, device=device)) == expected
    assert estimated(seed=6) != expected


def test_the_cells_drawn_do_not_grow_with_the_series():
    x = clrecur.roessler(20_000)
    short, long = (clrecur.rqa(own, **BENCHMARK, estimate=0.03) for own in (x, np.tile(x, 100)))
    assert long.counted_cells < 2 * short.counted_cells < 20_000**2 / 100
    assert long.measures["RR"] == pytest.approx(short.measures["RR"], rel=0.08)


def test_a_few_valid_vectors_among_many_are_found():
    x = np.full(1_000_000, np.nan)
    x[700_000:700_200] = short = red_noise(200)
    found = clrecur.rqa(x, dim=2, threshold=2, estimate=0.02)
    assert found.vectors - found.invalid_vectors == 199
    assert far_from(clrecur.rqa(short, dim=2, threshold=2), found) == []
    with pytest.raises(ValueError, match="every vector of the series holds a missing sample"):
        clrecur.rqa(x, dim=2, delay=200, estimate=0.02)


def test_rare_recurrences_end_with_a_caution_and_honest_intervals():
    x = np.random.default_rng(0).normal(size=600)
    found = clrecur.rqa(x, cross=x + 100, threshold=1, estimate=0.001)
    assert "tolerance-missed" in kinds_of(found)
    assert found.measures["RR"] == found.intervals["RR"][0] == 0 < found.intervals["RR"][1] < 1e-5
    assert found.undefined.keys() == set(NAMES[1:])


def test_lines_that_are_too_long_to_follow_have_a_mean_but_no_entropy():
    x = np.arange(30_000) % 4.0
    found = clrecur.rqa(x, match="category", lmin=2000, vmin=1, estimate=0.05)
    low, high = found.intervals["L"]
    lengths = np.arange(2000, 30_000, 4)
    assert low <= lengths.mean() <= high
    assert "longer than an estimate follows" in found.undefined["ENTR"]
    assert kinds_of(found) == []


def test_ties_are_treated_as_in_the_exact_analysis():
    x = np.round(red_noise(3000))
    for ties in ("spread", "include"):
        exact, found = (clrecur.rqa(x, dim=2, ties=ties, **own) for own in ({}, {"estimate": 0.02}))
        assert found.parameters["ties"] == ties
        assert far_from(exact, found) == []
    assert "equal-values" in kinds_of(clrecur.rqa(x > 0, estimate=0.05))
    with pytest.raises(ValueError, match="ties leave no plot"):
        clrecur.rqa(x > 0, rate=0.05, estimate=0.05)


def test_a_rate_is_found_among_distances_that_differ_only_by_rounding():
    x = 1000 + np.round(red_noise(2000)) / 10
    for seed in range(5):
        options = {"dim": 2, "rate": 0.04 + seed / 50, "ties": "include"}
        assert far_from(clrecur.rqa(x, **options), clrecur.rqa(x, **options, estimate=0.02, seed=seed)) == []


def test_windows_lists_and_batches_are_estimated_one_by_one():
    x = red_noise(3000)
    x[1000:2000] = np.nan
    options = {"dim": 2, "estimate": 0.1, "seed": 3}
    found = clrecur.rqa(x, window=1000, threshold=[1, 2], lmin=[2, 3], **options)
    exact = clrecur.rqa(x, window=1000, threshold=[1, 2], lmin=[2, 3], dim=2)
    assert found.to_frame()[["start", "threshold", "lmin"]].equals(
        exact.to_frame()[["start", "threshold", "lmin"]]
    )
    (_, alone) = clrecur.rqa_batch([x, x[2000:]], threshold=2, lmin=3, **options)
    assert found[-1].measures == alone.measures
    assert found[1].undefined.keys() == found[1].intervals.keys() == set(NAMES)
    assert "estimated" in repr(found)
    assert "estimated" in " ".join(axes.get_title() for axes in found.plot().axes)
    assert set(found.to_frame()["estimate"]) == {0.1}


def test_every_output_says_that_it_is_an_estimate(command, tmp_path):
    x = clrecur.roessler(2000)
    np.save(tmp_path / "x.npy", x)
    options = BENCHMARK | {"estimate": 0.05, "seed": 7}
    words = ["rqa", tmp_path / "x.npy", *(f"--{name}={value}" for name, value in options.items())]
    found, printed = clrecur.rqa(x, **options), json.loads(command(*words, "--json"))
    assert list(found.measures) == list(found.intervals) == NAMES
    restored = pickle.loads(pickle.dumps(found))
    for key in ("parameters", "estimate", "measures", "intervals"):
        assert printed[key] == found.to_dict()[key] == restored.to_dict()[key]
    assert printed["estimate"] == {"cells": found.counted_cells, "level": 0.95}
    assert Library().rqa(x, options)[0][0] == found.measures
    (row,) = csv.DictReader(io.StringIO(command(*words, "--csv")))
    assert (row["estimate"], row["seed"], float(row["L_low"])) == ("0.05", "7", found.intervals["L"][0])
    assert "These are estimates" in command(*words)
    assert "estimated with a tolerance of 5%" in repr(restored)
    exact = clrecur.rqa(x, **BENCHMARK)
    assert "estimate" not in exact.to_dict().keys() | exact.parameters.keys()


@pytest.mark.parametrize(
    "options",
    [
        {"neighbours": 5},
        {"threshold": 0.1, "threshold_unit": "max"},
        {"border_lines": "discard"},
        {"rounding": "all"},
        {"precision": "single"},
        {"recurrence_times": True},
        {"network": True},
        {"k2": True},
        {"confidence": 0.9},
        {"lmin": 5000},
        {"joint": np.arange(300.0)},
    ],
    ids=lambda options: list(options)[-1],
)
def test_what_cannot_be_estimated_is_refused(x, options):
    with pytest.raises(ValueError, match=f"{list(options)[-1]}.* estimate"):
        clrecur.rqa(x, **options, estimate=0.05)


def test_an_estimate_has_nothing_that_needs_all_cells(x, tmp_path):
    found = clrecur.rqa(x, estimate=0.1)
    for asking in (lambda: found.histograms, found.recurrence_plot, found.plot):
        with pytest.raises(ValueError, match="an estimate has no"):
            asking()
    with pytest.raises(ValueError, match="no checkpoints"):
        clrecur.rqa(x, estimate=0.1, device=clrecur.Context("host").with_checkpoint(tmp_path / "counts"))
    with pytest.raises(TypeError, match="estimate"):
        clrecur.significance(x, estimate=0.1)


def test_a_plot_with_fewer_cells_than_were_drawn_gets_a_caution():
    x = np.random.default_rng(5).normal(size=50_000)
    assert "needless-estimate" in kinds_of(clrecur.rqa(x[:300], threshold=0.2, estimate=0.01))
    assert "needless-estimate" not in kinds_of(clrecur.rqa(x, threshold=0.2, estimate=0.05))


def test_auto_searches_one_stretch_of_a_long_series_and_avoids_its_gaps():
    x = np.array(clrecur.roessler(11_000_000))  # more than a search for the dimension takes whole
    x[4_000_000:7_000_000] = np.nan
    found = clrecur.rqa(x, dim="auto", delay="auto", estimate=0.1).parameters
    assert found["dim"] == 3 and 18 <= found["delay"] <= 30
