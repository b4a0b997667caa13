"""The measures that options add, against their definitions on a stored matrix."""

import pickle
from collections import Counter

import dense
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

import clrecur

pytestmark = pytest.mark.filterwarnings("ignore::clrecur.CautionWarning")
ALL = {"line_counts": True, "horizontal": True, "triangles": True, "peak": True}


def random_plot(seed):
    """A series, its options, its matrix and its valid cells. Sides lie around multiples of 32."""
    rng = np.random.default_rng(seed)

    def signal():
        x = np.cumsum(rng.normal(size=rng.choice([5, 33, 64, 65, 66, 129, 150]))) % 5
        x[rng.random(len(x)) < (0.03 if seed % 3 == 0 and len(x) > 5 else 0)] = np.nan
        return x

    x, y = signal(), signal() if seed % 2 else None
    options = {"cross": y, "dim": 2, "threshold": rng.uniform(1, 4), "theiler": int(rng.integers(0, 4))}
    options |= {"theiler_scope": rng.choice(["diagonals", "all"]), "microstates": int(rng.integers(2, 5))}
    distances = dense.distances(x, y, dim=2)
    i, j = np.indices(distances.shape)
    is_open = (abs(i - j) >= options["theiler"]) | (options["theiler_scope"] == "diagonals")
    return x, options, (distances < options["threshold"]) & is_open, ~np.isnan(distances), is_open


def expected_measures(matrix, valid, is_open, theiler, side):
    i, j = np.indices(matrix.shape)
    diagonal = dense.histograms(matrix, theiler)["diagonal"]
    long = [count for length, count in diagonal.items() if length >= 2]
    wanted = {
        "NRLINE": sum(long),
        "rENTR": dense.entropy_of(long) / np.log(len(long)) if len(long) > 1 else np.nan,
    }
    horizontal = dense.line_measures(dense.histograms(matrix.T)["vertical"])
    wanted |= dict(zip(["LAMh", "TTh", "Hentr", "Hmax"], horizontal, strict=True))
    for name, half in ("upper", j > i), ("lower", j < i):
        lines = dense.histograms(matrix & half, theiler)
        counted = (half & valid & is_open).sum()
        values = (
            (matrix & half).sum() / counted if counted else np.nan,
            *dense.line_measures(lines["diagonal"]),
        )
        values += dense.line_measures(lines["vertical"])[:2]
        names = [f"{measure}_{name}" for measure in ("RR", "DET", "L", "ENTR", "Lmax", "LAM", "TT")]
        wanted |= dict(zip(names, values, strict=True))
    lags = (j - i)[matrix & (j > i)]
    wanted["CORM"] = 100 * lags.mean() / (matrix.shape[1] - 1) if len(lags) else np.nan
    blocks = sliding_window_view(matrix, (side, side))[sliding_window_view(valid, (side, side)).all((2, 3))]
    wanted["Mentr"] = dense.entropy_of(Counter(block.tobytes() for block in blocks).values())
    rates = {
        lag: np.diagonal(matrix, lag).sum() / np.diagonal(valid, lag).sum()
        for lag in range(1 - matrix.shape[0], matrix.shape[1])
        if abs(lag) >= theiler and np.diagonal(valid, lag).any()
    }
    cells = {lag: np.diagonal(valid, lag).sum() for lag in rates}
    fullest = max(cells.values())
    lag = min(
        (lag for lag in rates if 2 * cells[lag] >= fullest), key=lambda lag: (-rates[lag], abs(lag), lag)
    )
    return wanted | {"RRpeak": rates[lag], "peak_lag": lag if rates[lag] else np.nan}


def check_plot(seed, **more):
    x, options, *plot = random_plot(seed)
    found = clrecur.rqa(x, **options, **ALL, **more).measures
    wanted = expected_measures(*plot, options["theiler"], options["microstates"])
    assert {name: found[name] for name in wanted} == pytest.approx(wanted, rel=1e-12, abs=1e-12, nan_ok=True)


@pytest.mark.parametrize("seed", range(60))
def test_measures_follow_their_definitions(seed):
    check_plot(seed)


def test_a_device_gives_them_too(device):
    for seed in 5, 7:
        check_plot(seed, device=device)


@pytest.mark.parametrize("treatment", ["discard", "keep", "extend"])
def test_a_symmetric_plot_has_equal_triangles(x, treatment):
    found = clrecur.rqa(
        x, dim=2, threshold=3, triangles=True, horizontal=True, border_lines=treatment
    ).measures
    for name in "DET", "L", "Lmax", "ENTR":
        assert found[f"{name}_upper"] == found[f"{name}_lower"] == pytest.approx(found[name], rel=1e-12)
    assert (found["LAMh"], found["Hmax"]) == (found["LAM"], found["Vmax"])


@pytest.mark.parametrize("seed", range(6))
def test_cath_is_the_entropy_of_the_areas_of_blocks(seed):
    rng = np.random.default_rng(seed)
    x, y = (np.repeat(rng.integers(0, 4, 40), rng.integers(1, 5, 40)) for _ in range(2))
    y = y if seed % 2 else x
    areas = np.bincount(ndimage.label(x[:, None] == y)[0].ravel())[1:]
    found = clrecur.rqa(x, cross=y if seed % 2 else None, match="category", rectangles=True)
    assert found.measures["catH"] == pytest.approx(dense.entropy_of(Counter(areas[areas > 1]).values()))


def test_k2_is_the_slope_of_its_curve(x):
    found = clrecur.rqa(x, dim=2, threshold=4, k2=True)
    matrix = dense.distances(x, dim=2) < 4
    np.fill_diagonal(matrix, False)
    for count in found.k2_curve:
        assert count == matrix.sum()
        matrix = matrix[1:, 1:] & matrix[:-1, :-1]
    lengths = np.arange(found.measures["K2from"], found.measures["K2to"] + 1)
    assert found.measures["K2"] == pytest.approx(
        -np.polyfit(lengths, np.log(found.k2_curve[lengths - 1]), 1)[0]
    )


@pytest.mark.parametrize(("kind", "published"), [("logistic", np.log(2)), ("henon", 0.325)])
def test_k2_has_its_published_values(kind, published):
    """The logistic map at 4 has ln 2. Grassberger and Procaccia (1983) give 0.325 for Hénon's."""
    x = np.asarray(clrecur.generate(kind, 10_000, **({"parameters": [4]} if kind == "logistic" else {})))
    found = clrecur.rqa(x, threshold=0.05, threshold_unit="std", k2=True)
    assert found.measures["K2"] == pytest.approx(published, rel=0.1)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("neighbourhood", [{"threshold": 2.0}, {"rate": 0.2}])
def test_a_band_has_the_cells_of_the_whole_profile(seed, neighbourhood):
    x, options, *_ = random_plot(seed)
    shared = {"cross": options["cross"], "dim": 2, "theiler": options["theiler"], "max_lag": 7, "peak": True}
    band = clrecur.rqa(x, profile_only=True, ties="include", **shared, **neighbourhood)
    whole = clrecur.rqa(
        x, profile=True, threshold=band.threshold, inclusive="rate" in neighbourhood, **shared
    )
    np.testing.assert_equal(band.profile, whole.profile)
    assert list(band.measures) == ["RR", "RRpeak", "peak_lag"]
    assert band.recurrent_cells == whole.profile["recurrent_cells"].sum()
    if "rate" in neighbourhood:
        distances = dense.distances(x, options["cross"], dim=2)
        lags = abs(np.subtract(*np.indices(distances.shape)))
        near = np.sort(distances[(lags <= 7) & (lags >= options["theiler"]) & ~np.isnan(distances)])
        assert band.threshold == near[int(np.ceil(0.2 * len(near))) - 1]


def test_a_band_of_a_long_series_is_found_on_a_device_too(device):
    """The whole plot would have 10^11 cells."""
    x = np.random.default_rng(0).normal(size=300_000)
    options = {"cross": np.roll(x, 3), "max_lag": 5, "profile_only": True, "peak": True, "rate": 0.2}
    host, other = (clrecur.rqa(x, **options, device=own) for own in ("host", device))
    assert host.measures == other.measures == {"RR": pytest.approx(0.2, 1e-5), "RRpeak": 1, "peak_lag": 3}


@pytest.mark.parametrize("options", [{"window": 100}, {}, {"window": 100, "profile_only": True}])
def test_checkpoints_and_pickles_keep_them(x, y, tmp_path, options):
    options = options | {"cross": y, "threshold": 2, "max_lag": 20}
    options |= {"peak": True} if "profile_only" in options else ALL | {"microstates": 3, "confidence": 0.9}
    plain = clrecur.rqa(x, **options)
    for _ in "computed", "resumed":
        stored = clrecur.rqa(
            x, **options, device=clrecur.Context("host,host").with_checkpoint(tmp_path / "saved")
        )
        assert pickle.loads(pickle.dumps(stored)).to_frame().equals(plain.to_frame())


def test_a_test_of_significance_takes_them(x, y):
    found = clrecur.significance(x, dim=2, count=19, k2=True, microstates=2, peak=True).measures
    assert found["Mentr"]["p"] <= 1 and np.isnan(found["K2from"]["p"]) and np.isnan(found["peak_lag"]["p"])
    assert list(clrecur.significance(x, cross=y, count=19, peak=True).measures).count("RRpeak") == 1
