"""clrecur surrogate and clrecur significance."""

import io
import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from program import ROOT, command, environment, near, run, run_csv, run_json, save

PLOT = ["--dim", 2, "--threshold", 0.3]


@pytest.fixture
def henon():
    x = [0.1, 0.1]
    while len(x) < 300:
        x.append(1 - 1.4 * x[-1] ** 2 + 0.3 * x[-2])
    save("henon.txt", x[99:])
    return np.array(x[99:])


def surrogates(*words, **options):
    return np.loadtxt(io.StringIO(run("surrogate", *words, **options).stdout), ndmin=2)


def svg_texts(path):
    return [text.text for text in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("method", ["shuffle", "block-shuffle", "aaft", "iaaft"])
def test_each_column_holds_the_very_values(henon, method):
    table = surrogates("henon.txt", "--method", method, "--count", 3)
    assert (np.sort(table.T) == np.sort(henon)).all()
    assert len({tuple(column) for column in [henon, *table.T]}) == 4


def test_channels_stand_side_by_side_and_keep_their_cross_spectrum(henon):
    both = np.stack([henon[1:], henon[:-1] ** 2], axis=1)
    table = surrogates(save("both.csv", both), "--column", "all", "--method", "fourier", "--count", 2)
    own, made = np.fft.rfft(both, axis=0), np.fft.rfft(table, axis=0)
    for first in (0, 2):
        assert made[:, first] * made[:, first + 1].conj() == pytest.approx(own[:, 0] * own[:, 1].conj())


def test_a_surrogate_depends_on_seed_and_number_alone(henon):
    table = surrogates("henon.txt", "--count", 4, "--seed", 2**64 - 1)
    done = run(
        "surrogate",
        "-",
        "--first",
        3,
        "--seed",
        2**64 - 1,
        "-o",
        "s.npy",
        stdin=Path("henon.txt").read_text(),
    )
    assert f"seed {2**64 - 1}" in done.stderr
    assert (np.load("s.npy") == table[:, 3]).all()
    assert (surrogates("henon.txt")[:, 0] != table[:, 0]).any()


def test_categories_are_shuffled_as_codes():
    Path("words.txt").write_text("a\nb\nb\nc\n" * 5)
    done = run("surrogate", "words.txt", "--categorical", "--method", "shuffle")
    assert sorted(done.stdout.split()) == ["0"] * 5 + ["1"] * 10 + ["2"] * 5
    assert "0 for a, 1 for b, 2 for c" in done.stderr
    assert (
        "suit categories"
        in run("significance", "words.txt", "--categorical", "--method", "iaaft", "--count", 3).stderr
    )
    run("significance", "words.txt", "--categorical", "--method", "fourier", status=2)
    assert "suit categories" in run("surrogate", "words.txt", "--categorical", "--method", "iaaft").stderr
    assert "method markov" in run("surrogate", "words.txt", "--categorical").stderr
    run("surrogate", "words.txt", "--categorical", "--method", "fourier", status=2)


@pytest.mark.parametrize("method", ["auto", "iaaft", "twin"])
def test_the_test_is_that_of_the_written_surrogates(henon, method):
    making = ["--method", method, "--count", 19, "--seed", 4]
    run("surrogate", "henon.txt", *making, *(PLOT if method == "twin" else []), "-o", "s.csv")
    each = run_json("rqa", "s.csv", "--each-column", *PLOT)["results"]
    report = run_json(
        "significance", "henon.txt", *making, *PLOT, "--null-values", "--alternative", "greater"
    )
    assert report["seed"] == report["parameters"]["seed"] == 4
    assert report["parameters"]["alternative"] == "greater"
    for name, value in run_json("rqa", "henon.txt", *PLOT)["measures"].items():
        test, null = report["measures"][name], np.array([result["measures"][name] for result in each])
        assert (test["value"], test["null_values"]) == (value, null.tolist())
        assert test["p"] == (1 + (null >= value).sum()) / 20
        assert test["z"] == near((value - null.mean()) / null.std(ddof=1), 1e-9)
        assert (test["low"], test["high"]) == (None, null.max())


def test_reports_tell_seed_and_sidedness(henon):
    words = ["significance", "henon.txt", *PLOT, "--count", 39, "--seed", 7]
    text = run(*words).stdout
    assert "seed 7" in text
    assert "two-sided" in text
    assert next(line for line in text.splitlines() if line.startswith("DET")).split()[2] == "0.05"
    rows = run_csv(*words, "--window", 100, "--step", 50)
    windows = run_json(*words, "--window", 100, "--step", 50)["results"]
    assert [(row["start"], float(row["p"]), row["seed"]) for row in rows if row["measure"] == "LAM"] == [
        (str(window["start"]), window["measures"]["LAM"]["p"], "7") for window in windows
    ]
    assert len(windows) == 3
    assert len(run_csv(*words, "--null-values")) == 390
    assert "nothing can be significant" in run("significance", "henon.txt", "--count", 19).stderr


def test_filtered_noise_is_not_called_deterministic():
    run("generate", "ar", "--coefficients", "1.9,-0.92", "--length", 512, "--seed", 2, "-o", "ar.txt")
    words = ["significance", "ar.txt", "--dim", 3, "--delay", 5, "--count", 39]
    default, named = run_json(*words), run_json(*words, "--method", "iaaft")
    assert default["parameters"]["method"] == "ar"
    assert default["measures"].pop("RR")["p"] is None
    assert min(test["p_corrected"] for test in default["measures"].values()) > 0.05
    assert named["measures"]["DET"]["p"] == 0.05
    for report, is_rough in [(default, False), (named, True)]:
        assert ("rough-surrogates" in [caution["kind"] for caution in report["cautions"]]) == is_rough


def test_cross_plot(henon):
    words = ["significance", "henon.txt", "--cross", save("y.txt", henon[50:]), *PLOT]
    coupling = run_json(*words, "--max-lag", 50, "--plot", "lags.svg")
    peak = coupling["measures"]["RRpeak"]
    assert (coupling["parameters"]["method"], peak["value"], peak["lag"]) == ("shift", 1, -50)
    assert peak["p_corrected"] < 0.01
    assert coupling["profile"]["lag"] == list(range(-50, 51))
    assert "95% band of shifts" in svg_texts("lags.svg")
    assert [row["lag"] for row in run_csv(*words, "--max-lag", 50)][-2:] == ["", "-50"]
    assert "--max-lag 51 leaves too few shifts" in run(*words, "--max-lag", 51, status=1).stderr
    assert "by p_corrected: RRpeak\n" in run(*words, "--max-lag", 50).stdout
    run(*words, "--window", 100, "--count", 39, "--plot", "windows.svg")
    assert {"RRpeak", "DET"} <= set(svg_texts("windows.svg"))
    report = run_json(*words, "--method", "iaaft", "--count", 39)
    assert report["cross"]["vectors"] == 150
    assert report["measures"]["Lmax"]["value"] == 150
    assert report["measures"]["Lmax"]["p"] == 0.05


def test_devices_shards_and_checkpoints_change_nothing(henon):
    def measures(*words, count=30):
        return [each["measures"] for each in run_json(*job, "--count", count, *words)["results"]]

    job = ["significance", "henon.txt", *PLOT, "--window", 100, "--null-values"]
    expected = measures()
    assert measures("--device", "host,host") == expected
    measures("--checkpoint", "state", count=11)
    assert measures("--checkpoint", "state") == expected
    run(*job, "--seed", 1, "--checkpoint", "state", status=1)
    for shard in (1, 2, 3):
        run(*job, "--count", 30, "--shard", f"{shard}/3", "-o", f"part{shard}")
    assert [each["measures"] for each in run_json("merge", "part1", "part2", "part3")["results"]] == expected


def test_a_checkpoint_of_format_1_is_resumed(henon):
    job = ["significance", "henon.txt", *PLOT]
    Path("state").write_bytes((Path(__file__).parent / "significance_format_1.checkpoint").read_bytes())
    assert "--method iaaft" in run(*job, "--checkpoint", "state", status=1).stderr
    job += ["--method", "iaaft"]
    # It holds 11 surrogates.
    run(*job, "--count", 5, "--checkpoint", "state", status=1)
    resumed = run_json(*job, "--count", 20, "--checkpoint", "state")
    assert resumed["measures"] == run_json(*job, "--count", 20)["measures"]


def test_shards_of_format_1_keep_their_method(henon):
    shards = sorted(Path(__file__).parent.glob("significance_format_1_*.shard"))
    expected = run_json("significance", "henon.txt", *PLOT, "--count", 5, "--method", "iaaft")
    assert run_json("merge", *shards)["measures"] == expected["measures"]


def test_figures(henon):
    words = ["significance", "henon.txt", *PLOT, "--count", 39, "--plot-measures", "det,Lmax"]
    test = run_json(*words, "--plot", "null.svg")["measures"]["DET"]
    heading = f"(a) p = 0.05 ({test['p_corrected']:.3g} corrected), z = {test['z']:.2f}"
    assert {"DET", "Lmax", heading} <= set(svg_texts("null.svg"))
    run(*words, "--window", 50, "--plot", "band.svg")
    assert "95% simultaneous band" in svg_texts("band.svg")


def test_memory_does_not_grow_with_the_count(probe):
    def peak_kilobytes(count):
        words = command(
            "significance", probe, "--threshold", 0.5, "--method", "shuffle", "--count", count, "-q"
        )
        with subprocess.Popen(words, env=environment(), stdout=subprocess.DEVNULL) as child:
            _, status, usage = os.wait4(child.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    # The further surrogates' measures alone would take 10 MB.
    assert peak_kilobytes(170_000) < peak_kilobytes(39_000) + 5000


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["surrogate", "--count", 0], "--count"),
        (["surrogate", "--method", "phase"], "choose one of shuffle"),
        (["surrogate", "--block", 5], "--block needs --method block-shuffle"),
        (["surrogate", "--dim", 3], "--dim needs --method twin"),
        (["surrogate", "--method", "twin", "--dim", "2,3"], "not a list"),
        (["significance", "--method", "aaft", "--iterations", 5], "--iterations needs --method iaaft"),
        (["significance", "--method", "shift"], "--method shift needs --cross or --joint"),
        (["significance", "--alpha", 5], "--alpha must be above 0 and below 1"),
        (["significance", "--count", 10**15], "--count must be at most"),
        (["significance", "--threshold", "1,2"], "not a list"),
        (["significance", "--plot", "x.svg", "--plot-measures", "W"], "--plot-measures"),
    ],
)
def test_bad_usage(probe, words, message):
    assert message in run(*words, probe, status=2).stderr


@pytest.mark.parametrize("name", ["surrogate", "significance"])
def test_a_missing_sample_is_named_and_the_old_output_stays(henon, name):
    henon[33] = np.nan
    Path("out.csv").write_text("old")
    done = run(name, save("gap.txt", henon), "--method", "iaaft", "-o", "out.csv", status=1)
    assert "gap.txt" in done.stderr
    assert "missing sample at index 33" in done.stderr
    assert Path("out.csv").read_text() == "old"
    run(name, "gap.txt", "--method", "shuffle", "--count", 3)


@pytest.mark.parametrize("name", ["surrogate", "significance"])
def test_every_option_is_documented(name):
    pages = "".join(
        (ROOT / "docs" / f"{page}.md").read_text() for page in ("surrogates", "command-line", "clusters")
    )
    options = re.findall(
        r"^  (?:-. \[ )?--(?:\[no-\])?([a-z0-9-]+)", run(name, "--help").stdout, re.MULTILINE
    )
    assert "method" in options
    assert [option for option in options if not re.search(f"--{option}(?![a-z-])", pages)] == []
