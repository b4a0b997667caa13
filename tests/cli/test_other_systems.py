"""The command as built for another system, against this one's. The stages windows and arm64 run these."""

import contextlib
import json
import os
import pty
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from program import environment, run, run_json

EMULATED = shlex.split(os.environ.get("CLRECUR_EMULATED", ""))
pytestmark = pytest.mark.skipif(not EMULATED, reason="CLRECUR_EMULATED is not set")
on_windows = pytest.mark.skipif("wine" not in EMULATED, reason="the system is not Windows")
VARYING = {"seconds", "device", "placement", "bits_per_second", "threads"}
SIGNAL = ["x.npy", "--dim", 3, "--delay", 6]


def there(*words, status=0, stdin=subprocess.DEVNULL, **variables):
    done = subprocess.run(
        [*EMULATED, *map(str, words)],
        stdin=stdin,
        capture_output=True,
        env=environment(**variables),
        timeout=300,
    )
    assert done.returncode == status, done.stderr
    return done


def check_same(found, expected, where="report"):
    """Integers and words are equal. Other numbers may differ as logarithms do between C libraries."""
    if isinstance(expected, dict):
        assert found.keys() == expected.keys(), where
        for key in expected.keys() - VARYING:
            check_same(found[key], expected[key], f"{where}.{key}")
    elif isinstance(expected, list):
        for index, pair in enumerate(zip(found, expected, strict=True)):
            check_same(*pair, f"{where}[{index}]")
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=1e-9, abs=1e-12), where
    else:
        assert found == expected, where


def check_job(*job, **variables):
    check_same(json.loads(there(*job, "--json", **variables).stdout), run_json(*job))


@pytest.fixture(autouse=True)
def signals(scratch_folder):
    run("generate", "roessler", "--length", 3000, "-o", "x.npy")
    run("generate", "ar", "--coefficients", "0.8", "--length", 1500, "-o", "noise.txt")


@pytest.mark.parametrize(
    "job",
    [
        ["rqa", *SIGNAL, "--threshold", 1.2, "--histograms", "--recurrence-times", "--profile"],
        ["rqa", *SIGNAL, "--rate", 0.05, "--metric", "maximum", "--histograms"],
        ["rqa", *SIGNAL, "--neighbours", 20, "--metric", "manhattan", "--histograms"],
        ["rqa", *SIGNAL, "--threshold", 1.2, "--precision", "single", "--network"],
        ["rqa", *SIGNAL, "--threshold", 0.2, "--threshold-unit", "mean", "--window", 500, "--step", 250],
        ["rqa", "noise.txt", "--dim", "1,7,20", "--rate", 0.03, "--histograms"],
        ["rqa", "noise.txt", "--cross", "x.npy", "--threshold", 1, "--histograms"],
        ["rqa", "x.npy", "--dim", "auto", "--delay", "auto", "--theiler", "auto"],
        ["significance", "noise.txt", "--count", 19],
        ["hmm", "fit", "noise.txt", "--states", 2, "--restarts", 1, "--iterations", 5],
        ["ldpc", "--regular", "96,48", "--ebn0", "1,3", "--frame-errors", 25],
    ],
    ids=lambda job: " ".join(map(str, job)),
)
def test_the_host_gives_the_same_counts(job):
    check_job(*job)


@pytest.mark.parametrize("kind", ["lorenz", "white", "pink"])
def test_generated_signals_are_the_same_bytes(kind):
    job = ["generate", kind, "--length", 500]
    assert there(*job).stdout == run(*job).bytes


def test_stored_files_pass_between_the_systems():
    job = ["rqa", *SIGNAL, "--threshold", 1.2]
    Path("1.shard").write_bytes(there(*job, "--shard", "1/2").stdout)
    there(*job, "--shard", "2/2", "-o", "2.shard")
    check_same(run_json("merge", "1.shard", "2.shard"), run_json(*job))
    for _ in range(2):
        check_job(*job, "--checkpoint", "saved")


def test_text_in_another_encoding():
    Path("wide.csv").write_text("größe\n" + Path("noise.txt").read_text(), encoding="utf-16")
    check_job("rqa", "wide.csv", "--column", "größe")


def test_names_in_any_script():
    Path("Müller 心電図").mkdir()
    Path("noise.txt").rename("Müller 心電図/пульс.txt")
    for _ in range(2):
        there("rqa", "Müller 心電図/пульс.txt", "-o", "Müller 心電図/καρδιά.json")
    report = json.loads(Path("Müller 心電図/καρδιά.json").read_text())
    check_same(report, run_json("rqa", "Müller 心電図/пульс.txt"))
    assert len(list(Path("Müller 心電図").iterdir())) == 2


def test_standard_input():
    with open("x.npy", "rb") as samples:
        assert json.loads(there("rqa", "-", "--json", stdin=samples).stdout)["measures"]["RR"] > 0
    Path("code.alist").write_text("3 1\n1 3\n1 1 1\n3\n1\n1\n1\n1 2 3\n")
    with open("code.alist", "rb") as code:
        there("ldpc", "--code", "-", "--ebn0", 1, stdin=code)


@on_windows
def test_the_file_behind_standard_input_is_not_overwritten():
    words = [
        "wine",
        "cmd",
        "/c",
        "Z:" + EMULATED[-1].replace("/", "\\"),
        "rqa",
        "-",
        "-o",
        "noise.txt",
        "<noise.txt",
    ]
    assert b"is an input" in subprocess.run(words, capture_output=True, env=environment()).stderr


@on_windows
def test_opencl_gives_the_same_counts():
    check_job("rqa", *SIGNAL, "--rate", 0.05, "--histograms", CLRECUR_DEVICE="cpu")


@on_windows
def test_no_opencl_is_needed():
    without = {"WINEDLLOVERRIDES": "opencl=d"}
    check_job("rqa", *SIGNAL, CLRECUR_DEVICE="auto", **without)
    assert b"there is none" in there("rqa", *SIGNAL, "--device", "cpu", status=1, **without).stderr


@on_windows
def test_wildcards_are_expanded():
    for name in ["a.txt", "心.txt"]:
        Path(name).write_text(Path("noise.txt").read_text())
    found = json.loads(there("rqa", "*.txt", "--json").stdout)
    check_same(found, run_json("rqa", "a.txt", "noise.txt", "心.txt"))
    Path("night").mkdir()
    Path("a.txt").rename("night/a.txt")
    assert json.loads(there("rqa", "n?gh*/*", "--json").stdout)["file"] == "night\\a.txt"
    assert b"*.edf" in there("rqa", "*.edf", status=1).stderr


@on_windows
def test_a_console_shows_any_script():
    Path("x.npy").rename("пульс.npy")
    screen, console = pty.openpty()
    words = [*EMULATED, "rqa", "пульс.npy", "нет.npy"]
    with subprocess.Popen(words, stdin=console, stdout=console, stderr=console, env=environment()):
        os.close(console)
        shown = b""
        with contextlib.suppress(OSError):
            while piece := os.read(screen, 4096):
                shown += piece
    assert "нет.npy" in re.sub(r"\x1b\[[?0-9;]*[a-zA-Z]", "", shown.decode())
