"""Every kind of plot and measure on seeded random input, against the dense NumPy reference."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from dense_reference import Plot, Spec
from program import DEVICE, flags, near, run, run_json, save

NEIGHBOURHOODS = ["threshold", "corridor", "share", "rate", "neighbours", "category", "order-pattern"]
LAYOUTS = ["auto", "cross", "joint"]


def random_series(rng, length, channels, quantised):
    """A walk that is pulled back to 0, which gives lines; whole numbers put many cells on the threshold."""
    x = np.zeros((length, channels))
    for i in range(1, length):
        x[i] = [0.8 * value + rng.gauss(0, 1) for value in x[i - 1]]
    if rng.random() < 0.4:
        x[rng.sample(range(1, length), 2), rng.randrange(channels)] = math.nan
    return np.round(x) + 0.0 if quantised else x


def random_neighbourhood(rng, kind):
    inclusive = rng.random() < 0.5
    return {
        "threshold": {"threshold": rng.choice([1, 2, 3]), "inclusive": inclusive},
        "corridor": {"threshold": rng.choice([3, 4]), "min_threshold": 1, "inclusive": inclusive},
        "share": {"threshold": rng.uniform(0.2, 0.7), "threshold_unit": rng.choice(["std", "mean", "max"])},
        "rate": {"rate": rng.uniform(0.15, 0.5)},
        "neighbours": {"neighbours": rng.randint(1, 9)},
        "category": {"match": "category"},
        "order-pattern": {"match": "order-pattern"},
    }[kind]


def random_options(rng, kind, layout, quantised):
    options = {
        "dim": rng.randint(2 if kind == "order-pattern" else 1, 3),
        "delay": rng.randint(1, 3),
        "metric": rng.choice(["euclidean", "maximum", "manhattan"]),
        "theiler": rng.choice([None, 0, 1, 2, 5]),
        "theiler_scope": rng.choice(["diagonals", "all", "lines"]),
        "lmin": rng.randint(1, 4),
        "vmin": rng.randint(1, 4),
        "border_lines": rng.choice(["keep", "keep", "discard", "keep-longest", "extend"]),
        "main_diagonal_in_lmax": rng.random() < 0.5,
        "recurrence_times": True,
        "recurrence_time": rng.choice(["gap", "gap-plus-one", "centre"]),
        "wmin": rng.randint(1, 3),
        "border_gaps": rng.random() < 0.5,
        "trend": True,
        "profile": True,
        "max_lag": rng.choice([None, 7, 20, 1000]),
        "network": layout != "cross" and kind != "neighbours",
        **random_neighbourhood(rng, kind),
    }
    # Rescaled whole numbers would tie or not by the last bit of their mean.
    if not quantised and kind not in ("category", "corridor"):
        options["normalize"] = rng.choice(["none", "none", "zscore", "minmax"])
        options["rounding"] = rng.choice(["none", "none", "input"])
    return options


def check_result(report, plot):
    histograms = plot.histograms()
    assert report["histograms"] == {
        name: {str(length): count for length, count in lines.items()} for name, lines in histograms.items()
    }
    assert report["measures"] == {name: near(value, 1e-9) for name, value in plot.measures().items()}
    thresholds = [series["threshold"] for series in [report["parameters"], *report.get("joint", [])]]
    assert thresholds == [near(threshold, 1e-12) for threshold in plot.thresholds]
    if plot.spec.profile:
        assert {name: report["profile"][name] for name in plot.profile()} == plot.profile()
    if "per_vector" in report:
        degree, clustering, _ = plot.network()
        assert report["per_vector"]["degree"] == degree.tolist()
        assert report["per_vector"]["clustering"] == pytest.approx(clustering.tolist())


def check_random_plot(seed, kind, layout, device):
    rng = random.Random(f"{seed} {kind} {layout}")
    quantised = kind == "category" or rng.random() < 0.5
    length = rng.choice([31, 32, 33, 63, 64, 65, 100, 129])
    channels = 1 if kind in ("category", "order-pattern") else rng.choice([1, 1, 2])
    options = random_options(rng, kind, layout, quantised)
    spec = Spec(**options)
    x = random_series(rng, length, channels, quantised)
    y = random_series(rng, length + (rng.randint(-9, 40) if layout == "cross" else 0), channels, quantised)

    words = [
        save("x.txt", x),
        "--column",
        f"1:{channels}",
        "--missing=nan",
        "--device",
        device,
        *flags(**options, ties="include"),
    ]
    if layout == "auto":
        plot = Plot(x, spec)
    elif layout == "cross":
        plot = Plot(x, spec, cross=y)
        words += ["--cross", save("y.txt", y)]
    else:
        own = rng.choice([{}, {"dim": 2, "delay": 4}])
        plot = Plot(x, spec, joint=[(y, replace(spec, **own))])
        words += ["--joint", save("y.txt", y), *flags(**{f"joint_{name}": own[name] for name in own})]
    check_result(run_json("rqa", *words, "--histograms", *["--per-vector"] * spec.network), plot)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", NEIGHBOURHOODS)
def test_random_plot_on_the_host(kind, layout, seed):
    check_random_plot(seed, kind, layout, "host")


@pytest.mark.parametrize(("kind", "layout"), [("rate", "auto"), ("corridor", "joint")])
def test_random_plot_on_the_device(kind, layout):
    check_random_plot(0, kind, layout, DEVICE)


@pytest.mark.parametrize(
    "options", [{"threshold": 1.5}, {"rate": 0.2, "normalize": "zscore"}], ids=["threshold", "rate"]
)
def test_each_window_equals_its_samples_alone(options, device):
    x = random_series(random.Random(1), 150, 1, quantised=False)
    words = [*flags(**options), "--window", 40, "--step", 17, "--histograms", "--device", device]
    results = run_json("rqa", save("x.txt", x), *words)["results"]
    assert [window["start"] for window in results] == list(range(0, 111, 17))
    for window in results:
        check_result(window, Plot(x[window["start"] :][:40], Spec(**options)))


def test_lists_give_every_combination():
    x = random_series(random.Random(2), 70, 1, quantised=True)
    lists = flags(dim="1:3", delay="1,4", threshold="1:2:0.5", lmin="2,3", vmin="1,3")
    results = run_json("rqa", save("x.txt", x), *lists, "--histograms")["results"]
    specs = [
        Spec(**{name: result["parameters"][name] for name in ("dim", "delay", "threshold", "lmin", "vmin")})
        for result in results
    ]
    assert len(set(specs)) == len(results) == 3 * 2 * 3 * 2 * 2
    for result, spec in zip(results, specs, strict=True):
        check_result(result, Plot(x, spec))


def test_rates_alone_equal_those_of_full_analyses(device):
    x = random_series(random.Random(3), 90, 1, quantised=True)
    words = [save("x.txt", x), "--threshold", "3,0:2:0.5", "--rr-only", "--device", device]
    results = run_json("rqa", *words)["results"]
    assert [result["parameters"]["threshold"] for result in results] == [3, 0, 0.5, 1, 1.5, 2]
    for result in results:
        rate = Plot(x, Spec(threshold=result["parameters"]["threshold"])).measures()["RR"]
        assert result["measures"] == {"RR": pytest.approx(rate)}


def test_columns_of_unequal_length_are_series_of_their_own(device):
    rng = random.Random(4)
    columns = [[rng.gauss(0, 1) for _ in range(length)] for length in (40, 65, 9)]
    with open("table.csv", "w") as table:
        table.write("a,b,c\n")
        for i in range(65):
            table.write(",".join(repr(column[i]) if i < len(column) else "" for column in columns) + "\n")
    words = ["--each-column", "--threshold", 0.7, "--histograms", "--device", device]
    results = run_json("rqa", "table.csv", *words)["results"]
    assert [(result["column"], result["samples"]) for result in results] == [("a", 40), ("b", 65), ("c", 9)]
    for result, column in zip(results, columns, strict=True):
        check_result(result, Plot(column, Spec(threshold=0.7)))


def test_three_joint_series_with_options_of_their_own():
    rng = random.Random(5)
    x, y, z = (random_series(rng, 60, 1, quantised=False) for _ in range(3))
    words = ["--column", 1, "--threshold", 2, "--joint-column", 2, "--joint-column", 3, "--joint-rate", 0.6]
    words += ["--joint-dim", 2, "--joint-dim", 3, "--histograms"]
    plot = Plot(x, Spec(threshold=2), joint=[(y, Spec(dim=2, rate=0.6)), (z, Spec(dim=3, rate=0.6))])
    check_result(run_json("rqa", save("xyz.txt", np.hstack([x, y, z])), *words), plot)


def test_words_of_a_cross_plot_share_their_codes():
    first, second = ["the", "cat", "saw", "the", "dog"], ["a", "dog", "saw", "the", "cat"]
    with open("second.txt", "w") as file:
        file.write("\n".join(second))
    words = ["--match", "category", "--cross", "second.txt", "--header", "no", "--histograms"]
    report = run_json("rqa", "-", *words, stdin="\n".join(first))
    codes = sorted({*first, *second}).index
    check_result(report, Plot([*map(codes, first)], Spec(match="category"), cross=[*map(codes, second)]))


def test_exported_matrices_equal_the_reference(device):
    rng = random.Random(6)
    x, y = random_series(rng, 45, 1, quantised=True), random_series(rng, 70, 1, quantised=True)
    words = ["plot", save("x.txt", x), "--cross", save("y.txt", y), "--threshold", 2, "--device", device]
    plot = Plot(x, Spec(threshold=2), cross=y)

    run(*words, "-o", "bits.npy")
    assert np.array_equal(np.unpackbits(np.load("bits.npy"), axis=1, count=70), plot.matrix)
    run(*words, "-o", "zoom.npy", "--zoom", "3:20,11:")
    assert np.array_equal(np.unpackbits(np.load("zoom.npy"), axis=1, count=60), plot.matrix[2:20, 10:])
    run(*words, "-o", "distances.npy", "--distances")
    assert np.array_equal(np.load("distances.npy"), plot.distances, equal_nan=True)
    cells = run(*words, "-o", "-", "--matrix", "csv").stdout.splitlines()[1:]
    assert cells == [f"{i},{j}" for i, j in np.argwhere(plot.matrix)]
