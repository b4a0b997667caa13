"""Inputs whose answers are known."""

import json
from pathlib import Path

import numpy as np
import pytest
from program import near, run, run_json, save, shared_file

OWN_CASES = json.loads((Path(__file__).parent / "cases.json").read_text())


def check_case(case, words, device):
    report = run_json("rqa", *words, *case["options"], "--histograms", "--device", device)
    assert report["histograms"] == case["histograms"], case["name"]
    for name, value in case["measures"].items():
        assert report["measures"][name] == near(value, 1e-12), (case["name"], name)
    return report


@pytest.mark.parametrize("case", OWN_CASES, ids=lambda case: case["name"])
def test_case_with_its_own_samples(case, device):
    cross = ["--cross", save("y.txt", case["cross"])] if "cross" in case else []
    check_case(case, [save("x.txt", case["signal"]), *cross], device)


def test_cases_of_real_recordings(device):
    cases = [case for case in json.loads(shared_file("cases/recurrence.json").read_text()) if "file" in case]
    assert cases
    for case in cases:
        assert check_case(case, [shared_file(case["file"])], device)["samples"] == case["samples"]


@pytest.mark.parametrize(
    ("name", "options", "samples"),
    [
        ("SC4001E0-PSG.wav", ["--column", 1, "--samples", "1:500"], 500),
        ("test.edf", ["--column", 1, "--samples", "1:500"], 500),
        ("regional_averages_tm_year.txt", ["--column", 18], 137),
    ],
)
def test_other_real_recordings_open(name, options, samples):
    report = run_json("rqa", shared_file("data/signals/" + name), *options)
    assert report["samples"] == samples
    assert report["measures"]["RR"] >= 0.05


def test_time_column_is_not_taken_for_the_signal():
    report = run_json("rqa", shared_file("data/signals/br1.dat"), "--samples", "1:200")
    assert report["column"] == run_json("rqa", report["file"], "--samples", "1:200", "--column", 2)["column"]


def test_trend(device):
    words = ["--threshold", 0.5, "--trend", "--max-lag", 5, "--device", device]
    assert run_json("rqa", save("x.txt", [0, 0, 0, 1, 2, 3]), *words)["measures"]["TREND"] == pytest.approx(
        -105
    )


def test_windows_start_at_0_2_and_4(device):
    words = ["--threshold", 0.5, "--window", 4, "--step", 2, "--device", device]
    results = run_json("rqa", save("x.txt", [0, 1, 0, 1, 2, 3, 4, 5]), *words)["results"]
    assert [(window["start"], window["measures"]["RR"]) for window in results] == [
        (0, 0.5),
        (2, 0.25),
        (4, 0.25),
    ]


@pytest.mark.parametrize(
    ("convention", "expected"),
    [
        ("pyrqa", [0.4375, 2.333, 0.7143]),
        ("pyunicorn", [0.4375, 2.333, 0.7143]),
        ("accrqa", [0.5714, 3.429, 0.7143]),
        ("RecurrenceAnalysis.jl", [0.4375, 2.333, 0.6563]),
        ("crp-toolbox", [0.4375, 2.333, 0.6563]),
        ("crqa", [0.5714, 3.429, 0.7143]),
    ],
)
def test_conventions_on_the_probe(probe, convention, expected):
    measures = run_json("rqa", probe, "--threshold", 0.5, "--convention", convention)["measures"]
    assert [measures[name] for name in ("DET", "L", "LAM")] == pytest.approx(expected, rel=2e-4)


def test_profile_shows_who_leads():
    x = np.random.default_rng(1).normal(size=207)
    words = ["--cross", save("late.txt", x[:-7]), "--threshold", 0.01, "--profile", "--max-lag", 20]
    profile = run_json("rqa", save("early.txt", x[7:]), *words)["profile"]
    assert profile["lag"][np.argmax(profile["RR"])] == 7


def test_benchmark_signal_has_its_published_measures():
    signal = run("generate", "roessler", "--length", 3000).stdout
    measures = run_json("rqa", "-", "--dim", 3, "--delay", 6, "--threshold", 1.2, stdin=signal)["measures"]
    assert measures["RR"] == pytest.approx(0.034, abs=0.004)
    assert measures["DET"] == pytest.approx(0.9991, abs=0.0005)
