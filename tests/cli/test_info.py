"""clrecur info, and the commands on recordings of several rates or files."""

import gzip
import os
import threading
from pathlib import Path

import numpy as np
import pytest
from program import run, run_csv, run_json, save

FAST, SLOW = np.random.default_rng(0).integers(-99, 99, (2, 10, 4))


def columns(info, *keys):
    return [tuple(channel[key] for key in keys) for channel in info["channels"]]


@pytest.fixture
def edf():
    """Ten records of a second, with a pause of five after the sixth."""
    names = [("ECG", "mV", 4), ("Resp", "", 2), ("EEG", "uV", 4), ("EDF Annotations", "", 4)]
    text = f"{'0':168}01.02.2412.00.00{1280:<8}{'EDF+D':44}{10:<8}{1:<8}{4:<4}"
    text += (
        "".join(f"{name:16}" for name, _, _ in names)
        + " " * 320
        + "".join(f"{unit:8}" for _, unit, _ in names)
    )
    text += "".join(f"{limit:<8}" * 4 for limit in (-100, 100, -100, 100)) + " " * 320
    text += "".join(f"{count:<8}" for _, _, count in names) + " " * 128
    records = np.hstack([FAST, SLOW[:, :2], -FAST]).astype("<i2")
    onsets = [f"+{k + 5 * (k > 5)}\x14\x14".encode().ljust(8, b"\0") for k in range(10)]
    Path("x.edf").write_bytes(text.encode() + b"".join(map(bytes.__add__, map(bytes, records), onsets)))
    return "x.edf"


@pytest.fixture
def record():
    samples = FAST.reshape(-1, 2).astype("<i2")
    samples[[3, 4, 19], 1] = -32768
    samples.tofile("r.dat")
    Path("r.hea").write_text("r 2 10\nr.dat 16 1/K 16 0 0 0 0 a\x1b[2J\nr.dat 16 1\n")
    return "r.dat"


def test_edf(edf):
    info = run_json("info", edf)
    assert info["format"] == "edf"
    assert columns(info, "column", "name", "unit", "sampling_rate", "samples", "missing", "span_seconds") == [
        (1, "ECG", "mV", 4, 60, 20, 14.75),
        (2, "Resp", None, 2, 30, 10, 14.5),
        (3, "EEG", "uV", 4, 60, 20, 14.75),
    ]
    assert info["channels"][1]["gaps"] == [
        {"start": 12, "samples": 10, "time": 6, "date": "2024-02-01T12:00:06.000"}
    ]
    assert run_json("info", edf, "--column", "Resp")["channels"] == info["channels"][1:2]
    assert [row["name"] for row in run_csv("info", edf)] == ["ECG", "Resp", "EEG"]
    text = run("info", edf).stdout
    for part in ["2024-02-01T12:00:14.750, 14.75 s", " 2 Hz ", "samples 13:22, from 2024-02-01T12:00:06"]:
        assert part in text


def test_each_column_of_mixed_rates(edf):
    expected = []
    for samples in (FAST, SLOW[:, :2], -FAST):
        path = save("x.txt", np.insert(samples * 1.0, [6] * 5, np.nan, axis=0).ravel())
        expected.append(run_csv("rqa", path, "--threshold", 20.5, "--missing", "none")[0]["RR"])
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_bytes, args=[Path(edf).read_bytes()], daemon=True).start()
    for name in [edf, "pipe"]:
        rows = run_csv("rqa", name, "--each-column", "--threshold", 20.5)
        assert [(row["column"], row["RR"]) for row in rows] == list(
            zip(["ECG", "Resp", "EEG"], expected, strict=True)
        )
    assert "one rate with --column" in run("rqa", edf, "--column", "all", status=1).stderr


def test_wfdb(record):
    info = run_json("info", record)
    assert columns(info, "unit", "missing", "gap_count", "date") == [("K", 0, 0, None), ("mV", 3, 2, None)]
    assert [(gap["start"], gap["samples"]) for gap in info["channels"][1]["gaps"]] == [(3, 2), (19, 1)]
    assert "\x1b" not in run("info", record).stdout
    run("hmm", "fit", record, "--column", 1, "--states", 2, "-o", "model.json")


def test_table():
    rows = [f"2020-01-{day:02},x{day},{'' if day in (4, 5) else day * 7 % 5}\n" for day in range(1, 11)]
    Path("x.csv.gz").write_bytes(gzip.compress("".join(["date,site,rain\n", *rows]).encode()))
    info = run_json("info", "x.csv.gz")
    assert columns(info, "name", "kind", "samples") == [
        ("date", "time", None),
        ("site", "text", None),
        ("rain", "signal", 10),
    ]
    assert columns(info, "step_seconds", "date", "end_date")[2] == (86400, "2020-01-01", "2020-01-10")
    assert [(gap["date"], gap["samples"]) for gap in info["channels"][2]["gaps"]] == [("2020-01-04", 2)]
    assert "every 1 d" in run("info", "x.csv.gz").stdout
    assert "--categorical" in run("info", "-", stdin="a\nb\na\n", status=1).stderr
    assert columns(run_json("info", "-", "--categorical", stdin="a\nb\na\n"), "samples") == [(3,)]


def test_every_array_and_many_gaps():
    np.savez("x.npz", x=np.tile([1, np.nan, 3], 1200), y=FAST[:, :2], cube=np.ones((2, 2, 2)), fs=8)
    info = run_json("info", "x.npz")
    assert columns(info, "variable", "column", "sampling_rate", "gap_count") == [
        ("x", 1, 8, 1200),
        ("y", 1, 8, 0),
        ("y", 2, 8, 0),
    ]
    assert len(info["channels"][0]["gaps"]) == 1000
    assert any("'cube' is left out" in note for note in info["notes"])
    assert "and 1190 more" in run("info", "x.npz").stdout
