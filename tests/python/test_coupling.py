"""Pairs, strangers and the matrices of couple()."""

import itertools
import pickle

import dense
import numpy as np
import pandas as pd
import pytest

import clrecur

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")


@pytest.fixture
def channels(x, y):
    noise = np.random.default_rng(2).normal(size=(2, 300))
    return np.column_stack([x, np.roll(x, 4) + noise[0], y, 3 * noise[1]])


@pytest.mark.parametrize("options", [{}, {"window": 100}, {"delay": "auto"}, {"normalize": "zscore"}])
@pytest.mark.parametrize("pairing", ["cross", "joint"])
def test_a_batch_of_pairs_is_each_pair_alone(x, y, pairing, options):
    pairs = {"a": (x, y), "b": (y[:200], x[: 200 if pairing == "joint" else 250])}
    found = clrecur.rqa_batch(pairs, pairing=pairing, dim=2, **options).to_frame()
    for label, (first, second) in pairs.items():
        wanted = clrecur.rqa(first, dim=2, **{pairing: second}, **options).to_frame()
        np.testing.assert_equal(found[found["series"] == label][wanted.columns].to_numpy(), wanted.to_numpy())


def dyads(count, following, seed=0, length=200):
    """The second has its labels in another order of first appearance, and follows by 3 steps."""
    rng = np.random.default_rng(seed)
    firsts, others = np.array(list("abcd"))[rng.integers(0, 4, (2, count, length))]
    return list(
        zip(
            firsts, np.where(rng.random(firsts.shape) < following, np.roll(firsts, 3, 1), others), strict=True
        )
    )


def test_strangers_are_the_members_of_other_pairs():
    pairs, options = dyads(6, 0.5), {"match": "category", "peak": True, "max_lag": 10}
    table = np.array(
        [[clrecur.rqa(a, cross=b, **options).measures["RRpeak"] for _, b in pairs] for a, _ in pairs]
    )
    found = clrecur.rqa_batch(pairs, strangers=True, **options)
    others = table[~np.eye(6, dtype=bool)]
    wanted = {
        "value": np.diag(table).mean(),
        "mean": others.mean(),
        "deviation": others.std(ddof=1),
        "strangers": 30,
    }
    assert found.baseline["RRpeak"] == pytest.approx(wanted | {"p": pytest.approx(2 / 720, abs=0.002)})
    assert found[2].strangers["RRpeak"]["mean"] == pytest.approx(
        np.delete([table[2], table[:, 2]], 2, 1).mean()
    )
    assert set(found.measures["peak_lag"]) == {3}
    assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()
    assert found.to_frame()["RRpeak_strangers"][2] == found[2].strangers["RRpeak"]["mean"]


def test_a_member_of_two_pairs_is_no_stranger_to_either():
    (a, b), (_, c), (d, e) = dyads(3, 0)
    found = clrecur.rqa_batch([(a, b), (a, c), (d, e)], match="category", strangers=True)
    assert found.baseline["RR"]["strangers"] == 4


@pytest.mark.parametrize("pairing", ["cross", "joint"])
def test_pairs_of_unequal_lengths_are_cut_for_the_baseline(pairing):
    rng = np.random.default_rng(0)
    pairs = [tuple(rng.normal(size=(2, length))) for length in range(150, 600, 50)]
    found, wanted = (
        clrecur.rqa_batch(each, pairing=pairing, strangers=True, line_counts=True)
        for each in (pairs, [(a[:150], b[:150]) for a, b in pairs])
    )
    np.testing.assert_equal(found.baseline, wanted.baseline)
    assert found[-1].samples == 550 and found.baseline["NRLINE"]["p"] > 0.05
    assert np.isnan(found.baseline["RR"]["p"]) == (pairing == "cross")
    assert "unlike-lengths" in [caution["kind"] for caution in found[0].cautions]


def test_strangers_on_other_scales_give_a_caution():
    pairs = [tuple(10 * level + np.random.default_rng(level).normal(size=(2, 200))) for level in range(3)]
    for normalize, count in ("none", 1), ("zscore", 0):
        found = clrecur.rqa_batch(pairs, strangers=True, normalize=normalize)
        assert [caution["kind"] for caution in found[0].cautions].count("unlike-scales") == count


def test_a_peak_among_all_lags_is_not_that_of_a_few_cells(x):
    noise = np.random.default_rng(0).normal(size=300)
    found = clrecur.rqa(
        noise, cross=np.append(np.roll(noise, 5)[:-1] + 0.1 * x[1:] / x.std(), noise[0]), peak=True
    )
    assert found.measures["peak_lag"] == 5


@pytest.mark.parametrize("measure", ["RR", "DET", "MCR", "CPR"])
def test_a_flat_channel_is_coupled_with_none(channels, measure):
    channels[:, 2] = 7
    found = clrecur.couple(channels, measure=measure, dim=2)
    assert np.isnan([found.matrix[2], found.matrix[:, 2]]).all() and found.matrix[0, 1] > 0
    assert "undefined-pairs" in [caution["kind"] for caution in found.cautions]


def test_the_baseline_holds_its_level():
    options = {"match": "category", "strangers": True, "peak": True, "profile_only": True, "max_lag": 5}
    p = [clrecur.rqa_batch(dyads(7, 0, seed, 60), **options).baseline["RRpeak"]["p"] for seed in range(100)]
    assert 3 <= np.sum(np.array(p) <= 0.1) <= 18


@pytest.mark.parametrize(
    ("measure", "pairing", "options"),
    [
        ("RR", "joint", {}),
        ("RR", "joint", {"neighbours": 9}),
        ("RR", "joint", {"theiler": 4, "theiler_scope": "all", "normalize": "zscore", "threshold": 0.5}),
        ("LAM", "joint", {"rate": 0.3}),
        ("DET", "cross", {"normalize": "zscore"}),
        ("DET", "cross", {"neighbours": 9}),
        ("TT", "cross", {"metric": "cosine"}),
        ("peak_lag", "cross", {"peak": True, "max_lag": 9}),
        ("RRpeak", "cross", {"peak": True, "max_lag": 9, "profile_only": True}),
    ],
)
@pytest.mark.parametrize("damage", ["none", "gap", "ties"])
def test_each_entry_is_the_measure_of_its_pair(channels, measure, pairing, options, damage):
    channels[120, 2] = np.nan if damage == "gap" else 0
    channels = np.round(channels) if damage == "ties" and pairing == "joint" else channels
    shared = {"dim": 2, "window": 100, "step": 90} | options
    shared |= {} if options.keys() & {"rate", "threshold", "neighbours"} else {"rate": 0.05}
    found = clrecur.couple(channels, measure=measure, pairing=pairing, **shared).matrix
    assert np.isnan(np.diagonal(found, 0, 1, 2)).all()
    for a, b in (itertools.combinations if pairing == "joint" else itertools.permutations)(range(4), 2):
        wanted = clrecur.rqa(channels[:, a], **{pairing: channels[:, b]}, **shared).measures[measure]
        np.testing.assert_allclose(found[:, a, b], wanted, rtol=1e-12)
        if pairing == "joint":
            np.testing.assert_equal(found[:, b, a], found[:, a, b])


def test_cpr_and_mcr_follow_their_definitions(channels, device):
    plots = [dense.distances(each, dim=2, delay=3) < 3 for each in channels.T]
    profiles = [dense.profile(plot, range(1, 297 // 2 + 1)) for plot in plots]
    for own in "host", device:
        cpr, mcr = (
            clrecur.couple(channels, measure=m, dim=2, delay=3, threshold=3, device=own).matrix
            for m in ("CPR", "MCR")
        )
        for a, b in itertools.permutations(range(4), 2):
            start = max(np.argmax(profiles[k] < 1 / np.e) for k in (a, b))
            assert cpr[a, b] == pytest.approx(np.corrcoef(profiles[a][start:], profiles[b][start:])[0, 1])
            assert mcr[a, b] == pytest.approx(np.mean((plots[a] & plots[b]).sum(1) / plots[a].sum(1)))
        assert cpr[0, 1] > 0.8 > cpr[0, 2]


def test_mcr_takes_the_vectors_that_both_channels_have(channels):
    channels[[10, 200], 1] = np.nan
    kept = channels[~np.isnan(channels[:, 1])]
    found, wanted = (clrecur.couple(each, measure="MCR", threshold=2).matrix for each in (channels, kept))
    np.testing.assert_allclose([found[0, 1], found[1, 0]], [wanted[0, 1], wanted[1, 0]])


@pytest.mark.parametrize("options", [{"lags": [0, 1, 5]}, {"lags": [0, 1, 5], "metric": "cosine"}])
def test_a_device_gives_the_hosts_mcr(channels, device, options):
    """In the second window, one channel has ties to spread."""
    channels[100:200, 1] = np.random.default_rng(3).integers(1, 7, 100)
    shared = {"window": 100, "rate": 0.02} | options
    assert clrecur.rqa(channels[100:200, 1], **shared)[0].parameters["ties"] == "spread"
    found, wanted = (
        clrecur.couple(channels, measure="MCR", **shared, device=own).matrix for own in (device, "host")
    )
    np.testing.assert_equal(found, wanted)
    assert np.isfinite(wanted[:, 0, 1:]).all()


def test_a_device_gives_the_hosts_cross_plots(channels, device):
    options = {"measure": "DET", "pairing": "cross", "dim": 2, "window": 150}
    np.testing.assert_equal(
        *(clrecur.couple(channels, **options, device=own).matrix for own in ("host", device))
    )


def test_the_result_has_names_and_dates(channels):
    frame = pd.DataFrame(channels, pd.date_range("2020", periods=300), ["a", "b", "c", "<i>"])
    found = clrecur.couple(frame, window="100d", dim=2)
    row = found.to_frame().iloc[13]
    assert (row["first"], row["second"], row["date"], row["RR"]) == (
        "a",
        "c",
        frame.index[100],
        found.matrix[1, 0, 2],
    )
    assert pickle.loads(pickle.dumps(found)).to_dict() == found.to_dict()
    assert "&lt;i&gt;" in found._repr_html_() and "<i>" not in found._repr_html_()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"measure": "det"}, "DET.*CPR"),
        ({"pairing": "cross"}, "fixed"),
        ({"measure": "peak_lag"}, "cross plot"),
        ({"lags": [[0, 1]] * 4}, "one list"),
        ({"measure": "MCR", "pairing": "cross"}, "own plots"),
    ],
)
def test_couple_refuses_what_has_no_answer(channels, options, words):
    with pytest.raises(ValueError, match=words):
        clrecur.couple(channels, **options)
