import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import special, stats

import clrecur

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")
coverage = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "bench" / "intervals.py"))["coverage"]


@pytest.mark.parametrize("kind", ["red noise, threshold", "noisy Hénon, rate", "categories"])
def test_intervals_hold_their_level(kind):
    """300 signals tell a share to about 1.3%, so this takes the mean over the measures."""
    of_measures, of_differences = np.mean(list(coverage(kind, 300, 1000).values()), 0)
    assert 0.92 <= of_measures <= 0.98 and 0.92 <= of_differences <= 0.98


def test_the_level_sets_the_width_by_students_t():
    x = np.random.default_rng(0).normal(size=1000)
    wide, narrow = (
        np.ptp(special.logit(clrecur.rqa(x, confidence=level).intervals["DET"])) for level in (0.99, 0.8)
    )
    assert wide / narrow == pytest.approx(stats.t.ppf(0.995, 15) / stats.t.ppf(0.9, 15))


def test_a_window_a_batch_and_a_device_give_the_same_intervals(device):
    x = np.random.default_rng(0).normal(size=1200)
    options = {"dim": 2, "threshold": 0.8, "confidence": 0.95}
    alone = clrecur.rqa(x[600:], lmin=3, **options).intervals
    assert clrecur.rqa(x, window=600, lmin=[2, 3], **options)[3].intervals == alone
    assert clrecur.rqa_batch([x, x[600:]], lmin=3, **options, device=device)[1].intervals == alone


def test_a_difference_joins_the_two_intervals():
    x, y = np.random.default_rng(0).normal(size=(2, 900))
    found = clrecur.compare(x, np.convolve(y, [1, 1]), dim=2)
    (a, b), det = (each.intervals["DET"] for each in (found.first, found.second)), found.differences["DET"]
    assert det["difference"] - det["low"] == pytest.approx(
        np.hypot(a[1] - det["first"], det["second"] - b[0])
    )
    assert det["low"] > 0 and "<td>DET</td>" in found._repr_html_()


def test_a_series_that_is_too_short_has_a_caution_and_no_interval(x):
    found = clrecur.rqa(x[:100], confidence=0.95)
    assert np.isnan(list(found.intervals.values())).all()
    assert "no-intervals" in [caution["kind"] for caution in found.cautions]


def test_a_half_that_is_missing_gives_a_caution():
    x = np.append(np.random.default_rng(0).normal(size=800), [np.nan] * 800)
    assert "no-intervals" in [caution["kind"] for caution in clrecur.rqa(x, confidence=0.95).cautions]


def test_the_neighbours_of_each_joint_series_are_halved():
    x, y = np.random.default_rng(0).normal(size=(2, 600))
    one, other = (
        clrecur.rqa(a, neighbours=own, joint=clrecur.Joint(b, neighbours=theirs), confidence=0.95).intervals[
            "RR"
        ]
        for a, b, own, theirs in [(x, y, 60, 400), (y, x, 400, 60)]
    )
    assert one == pytest.approx(other)


def test_windows_are_drawn_with_their_intervals():
    found = clrecur.rqa(np.random.default_rng(0).normal(size=1800), window=600, confidence=0.95)
    (band,) = found.plot(["DET"]).axes[-1].collections
    assert band.get_paths()[0].vertices[:, 1].max() == max(each.intervals["DET"][1] for each in found)
