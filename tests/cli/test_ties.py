"""A rate is met whatever the ties, or is refused with the reason."""

import math
from pathlib import Path

import numpy as np
import pytest
from dense_reference import Plot, Spec
from program import flags, run, run_csv, run_json, save, shared_file
from test_against_reference import check_result

RELEASED = Path(__file__).parent


def noise(length, stream):
    """Uniform around 0, from Philox4x32-10 under the key "ties"."""
    words = []
    for block in range(math.ceil(length / 4)):
        a, b, c, d = block, 0, stream, 0
        for turn in range(10):
            (p, q), (r, s) = divmod(a * 0xD2511F53, 2**32), divmod(c * 0xCD9E8D57, 2**32)
            a, b = r ^ b ^ (0x74696573 + turn * 0x9E3779B9) % 2**32, s
            c, d = p ^ d ^ (turn * 0xBB67AE85) % 2**32, q
        words += [a, b, c, d]
    return (np.array(words[:length]) + 0.5) / 2**32 - 0.5


def autoregression(seed, length, deviation, memory=0.8):
    x = np.random.default_rng(seed).normal(size=length)
    for i in range(1, length):
        x[i] += memory * x[i - 1]
    return x * deviation / x.std()


def rain(length=300, seed=0):
    """Dry and wet spells, in tenths of a millimetre."""
    return np.round(np.maximum(autoregression(seed, length, 8, 0.5) - 3.7, 0), 1)


def kinds(report):
    return [caution["kind"] for caution in report["cautions"]]


@pytest.mark.parametrize("layout", ["auto", "cross", "joint"])
def test_spreading_is_noise_over_the_step(layout):
    x, y = (np.round(autoregression(seed, 120, 4)) for seed in (1, 2))
    x[50], y = math.nan, y / 4
    spec, spread = Spec(rate=0.1, network=layout != "cross"), x + noise(120, 0)
    plot = {
        "auto": lambda: Plot(spread, spec),
        "cross": lambda: Plot(spread, spec, cross=4 * y + noise(120, 1)),
        "joint": lambda: Plot(spread, spec, joint=[(y + noise(120, 2) / 4, spec)]),
    }[layout]()
    words = [save("x.txt", x), "--missing=nan", "--rate", 0.1]
    words += [] if layout == "auto" else [f"--{layout}", save("y.txt", 4 * y if layout == "cross" else y)]
    report = run_json("rqa", *words, "--histograms", *flags(network=spec.network))
    assert report["parameters"]["ties"] == "spread"
    check_result(report, plot)
    run("plot", *words, "-o", "bits.npy")
    assert np.array_equal(np.unpackbits(np.load("bits.npy"), axis=1, count=120), plot.matrix)


def test_ties_that_do_not_matter_are_left_alone():
    x = np.round(autoregression(3, 150, 200))
    report = run_json("rqa", save("x.txt", x), "--histograms")
    assert report["parameters"]["ties"] == "include"
    assert report["measures"]["RR"] > 0.0501
    check_result(report, Plot(x, Spec()))


def test_heartbeat_windows_meet_the_rate(device):
    words = ["rqa", shared_file("data/signals/SampleNNISeriesLong.npy"), "--device", device]
    for rate, width in [(0.05, 300), (0.02, 100), (0.1, 60)]:
        rows = run_csv(*words, "--rate", rate, "--window", width)
        assert [float(row["RR"]) for row in rows] == [pytest.approx(rate, rel=0.1)] * (4684 // width)
    included = run_csv(*words, "--rate", 0.05, "--window", 300, "--ties", "include")
    assert max(float(row["RR"]) for row in included) > 0.1


def with_outliers(x):
    x = np.round(x)
    x[[10, 90, 170]] = 0.37, 1e9, -2.001
    return x


@pytest.mark.parametrize(
    "rounded",
    [
        lambda x: np.round(x / 10, 1) + 36,
        lambda x: np.round(x) * 0.0048828125 - 3,
        lambda x: np.round(np.round(x + 100) * 1000 / 128),
        lambda x: np.diff(np.cumsum(np.round(x + 100) / 100), prepend=0),
        with_outliers,
    ],
    ids=["decimals", "scaled", "milliseconds", "differences", "outliers"],
)
def test_spreading_recovers_the_unrounded_determinism(rounded):
    signals = [autoregression(seed, 250, 6, 0.9) for seed in range(6)]

    def measure(name, columns, *words):
        words = [save("x.txt", np.transpose(columns)), "--each-column", "--rate", 0.05, *words]
        return np.array([float(row[name]) for row in run_csv("rqa", *words)])

    coarse, truth = [rounded(x) for x in signals], measure("DET", signals)
    assert measure("RR", coarse) == pytest.approx(0.05, rel=0.1)
    assert np.abs(measure("DET", coarse) - truth).mean() < 0.03


def test_a_staircase_keeps_the_cells_that_do_not_tie():
    x = np.arange(120) // 3
    run("plot", save("x.txt", x), "--rate", 0.1, "-o", "bits.npy")
    matrix, gaps = np.unpackbits(np.load("bits.npy"), axis=1, count=120), np.abs(x[:, None] - x)
    assert matrix.mean() == pytest.approx(0.1, rel=0.01)
    assert matrix[gaps < 2].all() and not matrix[gaps > 2].any()


NO_PLOT = {
    "rain": (rain(), 1),
    "embedded rain": (rain(), 3),
    "constant": (np.full(50, 7), 1),
    "binary": (np.random.default_rng(0).integers(2, size=200), 3),
    "three levels": (np.random.default_rng(0).integers(3, size=200), 1),
    "periodic": (np.tile(np.sin(np.arange(12)), 15), 2),
}


@pytest.mark.parametrize("name", NO_PLOT)
def test_where_no_plot_has_the_rate(name):
    x, dim = NO_PLOT[name]
    words = ["rqa", save("x.txt", x), "--dim", dim]
    assert "--ties include" in run(*words, "--rate", 0.05, status=1).stderr
    report = run_json(*words, "--histograms")
    check_result(report, Plot(x, Spec(dim=dim, threshold=0, inclusive=True)))
    assert "equal-values" in kinds(report)
    assert run_json(*words, "--rate", 0.05, "--ties", "include")["measures"] == report["measures"]


def test_two_different_constants_have_no_plot():
    words = ["rqa", save("x.txt", [1] * 30), "--cross", save("y.txt", [2] * 30)]
    assert "no plot" in run(*words, "--rate", 0.05, status=1).stderr
    assert run_json(*words)["measures"]["RR"] == 0


@pytest.mark.parametrize("many", [["--window", 300], ["--each-column"], ["--rate", "0.7,0.05"]])
def test_one_of_many_plots_is_undefined_with_the_reason(many):
    pair = np.array([autoregression(0, 300, 1), rain()])
    x = {"--window": pair.ravel(), "--each-column": pair.T, "--rate": pair[1]}[many[0]]
    words = [
        "rqa",
        save("x.txt", x),
        "--trend",
        "--network",
        *many,
        *["--rate", 0.05] * (many[0] != "--rate"),
    ]
    sound, undefined = run_json(*words)["results"]
    assert None not in sound["measures"].values()
    assert set(undefined["measures"].values()) == {None}
    assert undefined["parameters"]["threshold"] is None
    assert kinds(undefined) == ["no-plot-with-rate"]
    assert "Lmax is NaN: ties leave no plot with this rate" in run(*words).stdout


@pytest.mark.parametrize("words", [[], ["--theiler-scope", "all"], ["--metric", "maximum", "--dim", 4]])
@pytest.mark.parametrize("rate", [1e-6, 0.05, 0.12])
def test_a_plot_that_is_too_small_for_the_rate_is_no_error(words, rate):
    words = ["rqa", save("x.txt", autoregression(5, 14, 1)), "--rate", rate, *words]
    assert run_json(*words)["parameters"]["ties"] == "include"


def test_surrogates_are_spread_as_the_signal_is():
    x = save("x.txt", np.round(autoregression(6, 150, 4)))
    run("surrogate", x, "--method", "shuffle", "--count", 5, "-o", "null.csv")
    alone = [float(row["DET"]) for row in run_csv("rqa", "null.csv", "--each-column")]
    report = run_json("significance", x, "--method", "shuffle", "--count", 5)
    assert report["parameters"]["ties"] == "spread"
    assert report["measures"]["DET"]["mean"] == pytest.approx(np.mean(alone), rel=1e-12)


def test_the_column_of_ties_follows_the_older_ones(probe):
    columns = list(run_csv("rqa", probe, "--cross", probe, "--threshold", 1)[0])
    assert columns[columns.index("ties") - 1] == "cross_vectors"


def test_shards_of_version_0_1_are_merged_with_all_their_ties():
    words = ["rqa", save("x.txt", np.arange(120) ** 2 % 37), "--window", 60]
    merged = run_json("merge", *(RELEASED / f"ties_format_1_{number}.shard" for number in (1, 2)))
    for number in (1, 2):
        run(*words, "--shard", f"{number}/2", "-o", f"part{number}")
    found = [
        merged,
        run_json("merge", "part1", "part2"),
        run_json(*words, "--ties", "include"),
        run_json(*words),
    ]
    old, new, included, spread = ([each["measures"] for each in report["results"]] for report in found)
    assert old == included != spread == new
