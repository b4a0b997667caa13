"""Jobs that do not fit into the memory that the process may use."""

import re
import resource
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import clrecur

X = np.random.default_rng(0).normal(size=1_000_000)


@contextmanager
def room_for(megabytes):
    used = int(re.search(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (used + megabytes * 10**6, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def plot():
    return clrecur.RecurrencePlot(X[:30_000], threshold=1, device="host")


@pytest.mark.parametrize(
    ("job", "option"),
    [
        (lambda: clrecur.rqa(X, threshold=1, window=20, step=1, device="host"), "step"),
        (lambda: clrecur.rqa(X, threshold=1, window=5000, step=50, network=True, device="host"), "network"),
        (lambda: clrecur.rqa(X, threshold=1, dim=range(1, 50), profile=True, device="host"), "max_lag"),
        (lambda: clrecur.rqa(np.zeros(30_000_000), threshold=1, device="host"), "samples"),
        (lambda: clrecur.surrogates(X, count=500, device="host"), "count"),
        (lambda: plot().matrix(), "sparse"),
        (lambda: plot().sparse(), "picture"),
        (lambda: plot().picture(pixels=8000), "pixels"),
    ],
)
def test_job_too_large_is_refused_with_size_and_cure(job, option):
    with room_for(500), pytest.raises(MemoryError, match=rf"\d [MG]B of memory.*: .*{option}"):
        job()


def test_error_has_no_control_characters(tmp_path):
    with pytest.raises(OSError, match=r"a\?\[2J"):
        plot().save(tmp_path / "a\x1b[2J" / "out.pbm")
