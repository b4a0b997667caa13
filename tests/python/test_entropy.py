import pickle

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import clrecur

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")


def by_definition(x, y, dim, delay, radius):
    """SampEn, ApEn, B and A. Samples may have channels, and `y` may be None."""

    def matches(length):
        v, w = (
            sliding_window_view(each.reshape(len(each), -1), (length - 1) * delay + 1, 0)[..., ::delay]
            for each in (x, x if y is None else y)
        )
        distances = abs(v[:, None] - w).max((2, 3))
        return distances <= radius, ~np.isnan(distances)

    (shorter, valid_shorter), (longer, valid) = matches(dim), matches(dim + 1)
    own = np.trace(valid) if y is None else 0
    b, a = (shorter[: len(valid), : valid.shape[1]] & valid).sum() - own, longer.sum() - own
    with np.errstate(all="ignore"):
        logs = [
            np.log(m.sum(1)[v.any(1)] / v.any(0).sum()).mean()
            for m, v in [(shorter, valid_shorter), (longer, valid)]
        ]
        approximate = logs[0] - logs[1]
    return np.log(b / a) if a else np.nan, approximate if np.isfinite(approximate) else np.nan, b, a


def check(seed, device="host", length=200):
    rng = np.random.default_rng(seed)
    x, y = (np.round(rng.normal(size=(size, 1 + (seed % 5 == 4))), 1) for size in (length, 170))
    x[rng.integers(0, length, 3 * (seed % 3 == 0))] = np.nan
    y = y if seed % 2 else None
    dim, delay, radius = int(rng.integers(1, 4)), int(rng.integers(1, 3)), rng.choice([0.5, 1, 3])
    options = {"dim": dim, "delay": delay, "threshold": radius, "threshold_unit": "absolute"}
    found = clrecur.entropy(x, cross=y, scales=3, **options, device=device)
    for scale, *values in zip(*found.by_scale.values(), strict=True):

        def means(each, scale=scale):
            return sum(each[k : len(each) // scale * scale : scale] for k in range(scale)) / scale

        wanted = by_definition(means(x), None if y is None else means(y), dim, delay, radius)
        assert values == pytest.approx(wanted, rel=1e-11, abs=1e-12, nan_ok=True)
    assert found.measures["CI"] == pytest.approx(sum(found.by_scale["SampEn"]), nan_ok=True)


@pytest.mark.parametrize("seed", range(30))
def test_entropies_follow_their_definitions(seed):
    check(seed)


def test_sorted_vectors_give_the_same():
    check(0, length=2300)


def test_a_device_gives_the_same(device):
    for seed in 0, 1:
        check(seed, device)


def test_white_noise_has_its_known_entropy():
    """Two normal numbers are within 0.2 of each other with the chance erf(0.1)."""
    found = clrecur.entropy(np.random.default_rng(0).normal(5, 30, 30_000))
    assert found.measures["SampEn"] == pytest.approx(-np.log(0.1124629), abs=0.01)


def test_a_window_stands_alone(y):
    y[100:200] = np.nan
    windows = clrecur.entropy(y, window=100, threshold=0.4, sampling_rate=10)
    assert windows[2].measures == clrecur.entropy(y[200:], threshold=0.4).measures
    assert np.isnan(windows[1].measures["SampEn"]) and windows[1].cautions[0]["kind"] == "no-deviation"
    assert list(windows.to_frame()["time"]) == [0, 10, 20]
    assert pickle.loads(pickle.dumps(windows)).to_dict() == windows.to_dict()


def test_a_constant_has_no_entropy_and_a_short_series_an_error():
    assert np.isnan(list(clrecur.entropy(np.ones(50)).measures.values())).all()
    assert clrecur.entropy(np.ones(50), threshold_unit="absolute").measures == {"SampEn": 0, "ApEn": 0}
    assert clrecur.entropy(np.arange(20.0) ** 2 % 7.3).cautions[-1]["kind"] == "few-matches"
    with pytest.raises(ValueError, match="too few samples"):
        clrecur.entropy([1, 2, 3])
    with pytest.raises(ValueError, match="scales"):
        clrecur.entropy(range(50), scales=0)


def test_the_means_of_channels_do_not_widen_the_threshold():
    both = np.random.default_rng(0).normal(size=(500, 2)) * [1, 5]
    found = clrecur.entropy(both + [70, 900])
    assert found.parameters["threshold"] == pytest.approx(0.2 * np.sqrt(both.var(0).mean()))
    assert "unlike-scales" in [caution["kind"] for caution in found.cautions]


def test_a_flat_window_has_no_entropy_and_coarse_values_a_caution():
    noise = np.random.default_rng(0).normal(size=900)
    flat, other = clrecur.entropy(np.append(np.zeros(900), noise), window=900)
    assert np.isnan(list(flat.measures.values())).all() and other.cautions == []
    assert [caution["kind"] for caution in clrecur.entropy(np.round(noise)).cautions] == ["coarse-values"]
