"""A write to an Array arrives as in NumPy, or is refused as in NumPy."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from array_support import assert_same, sample

import clrecur


@pytest.mark.parametrize(
    "line",
    [
        "m[row] += 1",
        "for column in range(30): m[row, column] += 1",
        "m[[row]] += 1",
        "m[row] += 1; m[row, 0] += 1; m[m == -row - 1] = 0; [m[row, column] for column in range(12)]",
    ],
)
def test_threads_write_their_own_rows(line):
    code, start = compile(line, "line", "exec"), threading.Barrier(4)

    def filled(m):
        def work(row):
            start.wait()
            for _ in range(15):
                exec(code, {"m": m, "row": row})

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))
        return m

    values, interval = sample(1, (4, 5000), "float64"), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        assert_same(filled(clrecur.asarray(values)), filled(values))
    finally:
        sys.setswitchinterval(interval)
