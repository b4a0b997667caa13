"""A script gives the same answers under clrecur.accelerate."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from array_support import assert_same

from clrecur._accelerator import Race

SCRIPTS = Path(__file__).with_name("scripts")
HEAVY = ("convolve", "correlate", "sort", "argsort", "histogram", "rfft", "irfft", "fft")


def python(*words, **variables):
    return subprocess.run(
        [sys.executable, *map(str, words)],
        capture_output=True,
        text=True,
        timeout=300,
        env={**os.environ, "CLRECUR_THREADS": "3", **variables},
    )


def accelerated(device, *words):
    return python("-m", "clrecur.accelerate", "--device", device, "--min-size", 1, "--report", *words)


def test_libraries_that_work_in_place_print_the_same():
    pytest.importorskip("sklearn")
    script = SCRIPTS / "libraries.py", "--", "--report"
    plain, faster = python(*script), accelerated("auto", *script)
    assert plain.returncode == 3, plain.stderr
    assert (faster.returncode, faster.stdout) == (3, plain.stdout), faster.stderr
    assert "sort ran on threads" in faster.stderr


def outcomes(tmp_path, device, size):
    """Of each heavy call, without and with acceleration; and the report."""
    script, files = SCRIPTS / "heavy_calls.py", [tmp_path / "plain", tmp_path / "faster"]
    runs = python(script, size, files[0]), accelerated(device, script, size, files[1])
    assert [run.returncode for run in runs] == [0, 0], runs[1].stderr
    return *(pickle.loads(file.read_bytes()) for file in files), runs[1].stderr


def test_threads_change_no_bit_and_no_warning(tmp_path):
    plain, faster, report = outcomes(tmp_path, "host", 24_000)
    for name in (*HEAVY, "sin", "power", "arctan2", "absolute"):
        assert f"clrecur: {name} ran on threads" in report
    for call, (arrays, *effects) in plain.items():
        assert faster[call][1:] == tuple(effects), call
        assert [each.tobytes() for each in faster[call][0]] == [each.tobytes() for each in arrays], call


def test_a_device_changes_only_the_rounding(tmp_path, device):
    plain, faster, report = outcomes(tmp_path, device, 1200)
    for name in HEAVY:
        assert f"clrecur: {name} ran on the device" in report
    for call, (arrays, *effects) in plain.items():
        assert faster[call][1:] == tuple(effects), call
        is_rounded = any(name in call for name in ("fft", "convolve", "correlate"))
        assert_same(faster[call][0], arrays, ulps=50 * is_rounded, scale=40)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_memory_of_large_arrays_is_given_back(tmp_path):
    (script := tmp_path / "script.py").write_text(
        """import numpy as np
resident = []
for _ in range(8):
    a = np.zeros(6_000_000)
    a += 1
    del a
    resident.append(int(open("/proc/self/statm").read().split()[1]))
assert resident[-1] < 1.2 * resident[0], resident"""
    )
    done = accelerated("host", script)
    assert done.returncode == 0, done.stderr


def test_the_device_is_tried_once_the_host_has_taken_long_and_kept_if_it_is_faster():
    def sides(host_seconds, device_seconds):
        race, taken = Race(), ""
        for _ in range(7):
            on_device = race.favours_device()
            builds = 5 * ("d" not in taken)
            race.add(on_device, device_seconds + builds if on_device else host_seconds)
            taken += "d" if on_device else "h"
        return taken

    assert sides(0.01, 0.001) == "hhhhhhh"
    assert sides(0.9, 0.1) == "hhhdddd"
    assert sides(0.9, 0.9) == "hhhddhh"


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["absent.py"], 2, "no file 'absent.py'"),
        (["--device", "no such", __file__], 1, "no OpenCL device matches"),
    ],
)
def test_bad_usage(words, status, message):
    done = python("-m", "clrecur.accelerate", *words)
    assert done.returncode == status and message in done.stderr and "Traceback" not in done.stderr
