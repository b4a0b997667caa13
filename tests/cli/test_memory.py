"""Rows are streamed, and what cannot be is refused if it does not fit."""

import csv
import re
import resource
import subprocess

import numpy as np
import pytest
from program import PROGRAM, command, environment, run, run_csv, save

# One more than the library analyses together.
WINDOWS = 2**14 + 1

# A sanitizer reserves terabytes.
with_limit = pytest.mark.skipif(b"san_init" in PROGRAM.read_bytes(), reason="needs a limit on memory")


def run_within(megabytes, words):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 10**6,) * 2)

    env = environment(CLRECUR_THREADS="1")
    return subprocess.run(command(*words.split()), capture_output=True, text=True, env=env, preexec_fn=limit)


@pytest.mark.parametrize("more", [[], ["--checkpoint", "state"]])
def test_streamed_rows_are_in_order_and_right(more):
    x = np.random.default_rng(0).normal(size=WINDOWS + 3)
    np.save("x.npy", x)
    rows = run_csv("rqa", "x.npy", "--threshold", 1, "--window", 4, "--step", 1, "--vmin", "1,4", *more)
    windows = np.lib.stride_tricks.sliding_window_view(x, 4)
    columns = (np.abs(windows[:, :, None] - windows[:, None, :]) < 1).sum(axis=2)
    points = columns.sum(axis=1)
    table = np.array([[row[name] for name in ("start", "vmin", "RR", "LAM")] for row in rows], float)
    assert table[:, 0].tolist() == 2 * list(range(WINDOWS))
    assert table[:, 1].tolist() == [1] * WINDOWS + [4] * WINDOWS
    assert table[:, 2].tolist() == 2 * list(points / 16)
    assert table[:, 3].tolist() == [1] * WINDOWS + list(4 * (columns == 4).sum(axis=1) / points)


def test_text_table_gains_a_column_that_varies_late():
    save("x.txt", [1, 2, 1, 2, 1, 2, 1, 2, 1, np.nan, 1, 2])
    lines = run("rqa", "x.txt", "--threshold", "0.5,1234.5", "--window", 4).stdout.splitlines()
    first = next(k for k, line in enumerate(lines) if line.startswith("start"))
    assert [line[:39] for line in lines[first : first + 5]] == [
        "start  time  invalid_vectors  threshold",
        "    0     0                0        0.5",
        "    4     4                0        0.5",
        "    8     8                1        0.5",
        "    0     0                0     1234.5",
    ]


@with_limit
def test_rows_take_no_memory():
    np.save("x.npy", np.random.default_rng(0).normal(size=100_000))
    done = run_within(150, "rqa x.npy --threshold 1 --window 4 --step 1 -o out.csv")
    assert done.returncode == 0, done.stderr
    with open("out.csv") as table:
        assert sum(1 for _ in csv.reader(table)) == 1 + 99_997


@with_limit
@pytest.mark.parametrize(
    ("words", "option"),
    [
        ("rqa x.npy --window 20 --step 1 --plot x.png", "--step.*--plot"),
        ("rqa x.npy --window 9000 --step 9 --network --checkpoint state", "--step.*--network"),
        ("significance x.npy --window 20 --step 10", "--step"),
        ("surrogate x.npy --count 500", "--count"),
        ("generate white --length 100000000", "--length"),
    ],
)
def test_job_too_large_is_refused_with_size_and_cure(words, option):
    np.save("x.npy", np.random.default_rng(0).normal(size=1_000_000))
    done = run_within(500, words)
    assert (done.returncode, done.stdout) == (1, "")
    assert re.search(
        rf"would take about [\d.]+ GB of memory, but only \d+ MB is free: .*{option}", done.stderr
    )
