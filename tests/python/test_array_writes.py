"""A write to an Array arrives as in NumPy, or is refused as in NumPy."""

import contextlib
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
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


def outcome(line, wrap):
    m = wrap(sample(2, (4, 6), "float64"))
    names = {"np": np, "m": m, "windows": np.lib.stride_tricks.sliding_window_view, "seen": 0}
    exec(line, names)
    return m, names["seen"]


@pytest.mark.parametrize(
    "line",
    [
        "m.flat[::7] = 0; m.flat[-2] = 5; m.T.flat[[1, 2]] = m[3, :2]; m.flat[3] += 1; seen = m.flat[2:9]",
        "m[1:].flat = [1, 2]; seen = [list(m.T.flat), m.flat == 2, np.array(m.flat), len(m.flat)]",
        "it = m.flat; seen = [(value, it.index, it.coords) for value in it]",
        "m.setflags(write=False); seen = [m.flags.writeable, m[0].flags['W']]; m.flags.writeable = 1; m += 1",
        "seen = [(v.flags.c_contiguous, v.flags.f_contiguous, v.flags.writeable) for v in (m, m.T, m[::2])]",
        "windows(m[0], 2, writeable=True)[0] = 3; np.einsum('ii->i', m[:, :4])[1:] = 7",
        "seen = windows(m[0], 3).reshape(-1); seen[0] = 1; np.diagonal(m).copy()[0] = 1",
        "seen = np.diag(m[0]); seen[0] = 1",
    ],
)
def test_writes_arrive(line):
    assert_same(outcome(line, clrecur.asarray), outcome(line, np.array))


@pytest.mark.parametrize(
    "view",
    [
        "windows(m[0], 3)[1]",
        "windows(m, (2, 2))[0, 0]",
        "np.broadcast_to(m, (1, 4, 6))",
        "m.diagonal()",
        "np.diag(m)",
        "m; v.setflags(write=False)",
        "m; v.flags.writeable = False; v = v.T[1:]",
        "m; v.flags['WRITEABLE'] = False; v = np.split(v, 2)[0]",
    ],
)
def test_read_only_arrays_refuse_writes(view):
    writes = [
        "v[0] = 1",
        "v += 1",
        "v[v > 0] = 1",
        "v[[0]] = 1",
        "v.sort()",
        "np.copyto(v, 1)",
        "v.flat[0] = 1",
    ]
    for write in writes:
        for wrap in (np.array, clrecur.asarray):
            with pytest.raises(ValueError, match="read-only"):
                outcome(f"v = {view}; {write}", wrap)


@pytest.mark.parametrize("fails", [False, True])
def test_a_callback_runs_once_for_each_row(fails):
    def calls(m):
        seen = []

        def visit(row):
            seen.append(row[0])
            if len(seen) == 3:
                row[1] = 0
            if len(seen) == 3 and fails:
                raise ValueError("the third row")

        with pytest.raises(ValueError, match="third") if fails else contextlib.nullcontext():
            np.apply_along_axis(visit, 1, m)
        return m, seen

    values = sample(3, (4, 6), "float64")
    assert_same(calls(clrecur.asarray(values)), calls(values))


@pytest.mark.parametrize(
    "line",
    [
        "np.dot(m[:, :4].copy(), m + 0, m)",
        "np.putmask(m, m > 0, 1); np.place(m, m < -1, [2]); m.byteswap(True); m.byteswap(True)",
        "np.put_along_axis(m, np.zeros((4, 1), int), 5, 1); np.take(m[1], [0] * 6, None, m[2])",
        "np.choose([0, 1] * 3, m[:2], m[3]); np.round(m[0], 1, m[0]); np.compress([1] * 6, m[0], 0, m[1])",
    ],
)
def test_numpys_writes_are_carried_back(line):
    assert_same(outcome(line, clrecur.asarray), outcome(line, np.array))


def test_ufunc_at_leaves_a_read_only_array_alone():
    a = clrecur.asarray(np.zeros(3))
    pending = a + 1
    a.setflags(write=False)
    with pytest.raises(ValueError, match="read-only"):
        np.add.at(a, [0], 5)
    assert_same([a, pending], [np.zeros(3), np.ones(3)])
