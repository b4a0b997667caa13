"""Runs the command under test."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("CLRECUR_PROGRAM", ROOT / "build" / "bin" / "clrecur")).absolute()
DEVICE = os.environ.get("CLRECUR_DEVICE") or "cpu"
DEVICES = list(dict.fromkeys(["host", DEVICE]))


def environment(**changes):
    """Commands run on the host, which builds no kernels, unless a test names a device."""
    return {**os.environ, "CLRECUR_DEVICE": "host", "POCL_SIGFPE_HANDLER": "0", **changes}


def command(*words):
    return [str(PROGRAM), *map(str, words)]


def run(*words, status=0, stdin="", env=None):
    done = subprocess.run(
        command(*words),
        input=stdin.encode(),
        capture_output=True,
        env=environment(**(env or {})),
        timeout=300,
    )
    done.bytes = done.stdout
    done.stdout = done.stdout.decode(errors="surrogateescape")
    done.stderr = done.stderr.decode(errors="surrogateescape")
    assert done.returncode == status, done.stderr
    return done


def run_json(*words, **options):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(run(*words, "--json", **options).bytes.decode(), parse_constant=refuse)


def run_csv(*words, **options):
    return list(csv.DictReader(io.StringIO(run(*words, "--csv", **options).stdout, newline="")))


def flags(**options):
    """The command's words for options that have their JSON names."""
    words = []
    for key, value in options.items():
        name = key.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{name}" if value else f"--no-{name}")
        elif value is not None:
            words += [f"--{name}", str(value)]
    return words


def save(name, samples):
    """Writes a sample or a row of channels on each line, with every digit."""
    rows = np.array(samples, dtype=float).reshape(len(samples), -1)
    Path(name).write_text("".join(",".join(map(repr, row)) + "\n" for row in rows.tolist()))
    return name


def near(value, tolerance):
    """Compares equal to a number close to `value`; to None if that is None or NaN."""
    return None if value is None or np.isnan(value) else pytest.approx(value, rel=tolerance, abs=tolerance)


def shared_file(relative):
    folder = os.environ.get("CLRECUR_TEST_DATA")
    if not folder:
        pytest.skip("CLRECUR_TEST_DATA is not set")
    return Path(folder) / relative
