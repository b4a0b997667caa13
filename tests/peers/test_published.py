"""The tools that need Julia, MATLAB or R are not run. These answers follow from their sources."""

import pytest

import clrecur

PROBE = [0, 0, 0, 1, 2, 0, 0, 1, 3, 0]


def probe(convention, **options):
    return clrecur.rqa(PROBE, convention=convention, **{"threshold": 0.5, **options}, device="host")


@pytest.mark.parametrize(
    ("convention", "expected"),
    [
        ("pyrqa", {"DET": 0.4375, "L": 2.333, "LAM": 0.7143, "Lmax": 3, "RR": 0.42}),
        ("pyunicorn", {"DET": 0.4375, "L": 2.333, "LAM": 0.7143, "Lmax": 3, "RR": 0.42}),
        ("accrqa", {"DET": 0.5714, "L": 3.429, "LAM": 0.7143, "Lmax": 3, "RR": 0.42}),
        ("recurrenceanalysis.jl", {"DET": 0.4375, "L": 2.333, "LAM": 0.6563, "Lmax": 3, "RR": 32 / 90}),
        ("crp-toolbox", {"DET": 0.4375, "L": 2.333, "LAM": 0.6563, "Lmax": 3, "RR": 32 / 90}),
        ("crqa", {"DET": 0.5714, "L": 3.429, "LAM": 0.7143, "Lmax": 10, "RR": 0.42}),
    ],
)
def test_the_probe(convention, expected):
    measures = probe(convention).measures
    assert {name: measures[name] for name in expected} == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize(
    ("convention", "cells"), [("recurrenceanalysis.jl", 62), ("crqa", 72), ("crp-toolbox", 32)]
)
def test_a_distance_on_the_threshold(convention, cells):
    # Off the main diagonal 32 distances are 0, and 30 are 1.
    assert probe(convention, threshold=1, normalize="none").recurrent_cells == cells


def test_the_main_diagonal_is_a_line_once_the_theiler_window_is_0():
    for convention in ("recurrenceanalysis.jl", "crp-toolbox"):
        assert probe(convention, theiler=0).measures["Lmax"] == 10


def test_rr_divides_by_every_cell_in_crqa_and_in_cross_plots_of_recurrenceanalysis_jl():
    assert probe("crqa", theiler=1).measures["RR"] == pytest.approx(0.32)
    assert probe("recurrenceanalysis.jl", cross=PROBE).measures["RR"] == pytest.approx(0.42)
    assert probe("recurrenceanalysis.jl", cross=PROBE, theiler=1).measures["RR"] == pytest.approx(0.32)


@pytest.mark.parametrize(
    ("convention", "time"), [("crqa", 2), ("crp-toolbox", 3), ("recurrenceanalysis.jl", 5)]
)
def test_recurrence_times(convention, time):
    # One vertical: a gap at the border, 3 recurrent cells, a gap of 2, 4 recurrent cells.
    options = {
        "threshold": 0.5,
        "normalize": "none",
        "theiler": 0,
        "recurrence_times": True,
        "device": "host",
    }
    result = clrecur.rqa([0, 7], cross=[1, 0, 0, 0, 1, 1, 0, 0, 0, 0], convention=convention, **options)
    assert result.histograms["recurrence_times"] == {time: 1}
