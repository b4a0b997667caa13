"""The conventions against what their tools gave, each run from its source."""

import math
from pathlib import Path

import numpy as np
import pytest
from dense_reference import Plot, Spec
from program import run, run_json, save

FOLDER = Path(__file__).parent
WAVE = [FOLDER / "wave60.txt", "--dim", 2, "--delay", 3]
TWO_CHANNELS = [FOLDER / "two_channels.txt", "--column", "1,2"]


@pytest.mark.parametrize(
    ("convention", "series", "options", "expected"),
    [
        ("recurrenceanalysis.jl", WAVE, "--rate 0.05", {"RR": 0.033208, "DET": 0.320755}),
        ("crp-toolbox", WAVE, "--rate 0.05", {"RR": 0.0319549, "DET": 0.235294}),
        (
            "recurrenceanalysis.jl",
            WAVE,
            "--threshold 0.3 --threshold-unit mean --theiler 8",
            {"RR": 0.0946939, "DET": 0.655172},
        ),
        ("crp-toolbox", WAVE, "--neighbours 5", {"DET": 0.642105}),
        ("crqa", WAVE, "--normalize zscore --threshold 0.5 --theiler 1", {"RR": 0.07694675, "DET": 0.576}),
        (
            "crqa",
            TWO_CHANNELS,
            "--normalize minmax --threshold 0.1 --theiler 1",
            {"RR": 0.07, "DET": 0.321429},
        ),
    ],
)
def test_a_convention_gives_its_tools_numbers(convention, series, options, expected):
    measures = run_json("rqa", *series, "--convention", convention, *options.split())["measures"]
    assert {name: measures[name] for name in expected} == pytest.approx(expected, abs=5e-7)


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ([], {"dim": 10, "threshold": math.sqrt(10), "threshold_unit": "std"}),
        (["--dim", 4], {"dim": 4, "threshold": 2, "threshold_unit": "std"}),
        (["--threshold", 150], {"dim": 10, "threshold": 150}),
        (["--rate", 0.2], {"dim": 10, "rate": 0.2}),
    ],
)
def test_kubios_has_a_neighbourhood_that_any_other_overrides(words, options):
    x = np.random.default_rng(0).normal(800, 50, 120).round()
    done = run_json("rqa", save("x.txt", x), "--convention", "kubios", *words)
    assert done["measures"] == pytest.approx(Plot(x, Spec(theiler_scope="lines", **options)).measures())


def test_the_sample_deviation_is_a_unit_too():
    words = ["--threshold", 1, "--threshold-unit", "std", "--sample-deviation"]
    threshold = run_json("rqa", *WAVE, *words)["parameters"]["threshold"]
    assert threshold == pytest.approx(np.loadtxt(WAVE[0]).std(ddof=1))


def test_a_checkpoint_of_version_0_1_is_resumed_with_the_values_that_the_error_names():
    Path("state").write_bytes((FOLDER / "crp_toolbox_format_1.checkpoint").read_bytes())
    words = ["rqa", *WAVE, "--convention", "crp-toolbox", "--rate", 0.05]
    named = "--threshold-cells counted, --strict-rate turned off, --sample-deviation turned off"
    assert named in run(*words, "--checkpoint", "state", status=1).stderr
    words += ["--threshold-cells", "counted", "--no-strict-rate", "--no-sample-deviation"]
    assert run_json(*words, "--checkpoint", "state")["measures"] == run_json(*words)["measures"]
