"""The progress bar and Ctrl-C. Each run would take minutes, and is stopped once it is under way."""

import os
import pty
import re
import select
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from program import DEVICE, command, environment

# Far more than stopping takes, so that a busy machine passes, and far less than any of the runs would.
PATIENCE = 30


@pytest.fixture
def long_signal():
    np.save("x.npy", np.random.default_rng(0).normal(size=8_000_000))
    return "x.npy"


@contextmanager
def started(*words, env=None, **streams):
    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    process = subprocess.Popen(
        command(*words), env=environment(**(env or {})), preexec_fn=heed_ctrl_c, **streams
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, process):
    deadline = time.monotonic() + 4 * PATIENCE
    while not condition():
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.01)


def interrupt(process, number=signal.SIGINT):
    process.send_signal(number)
    return process.wait(PATIENCE)


def test_terminal_shows_time_left_and_ctrl_c_stops_the_run(long_signal, device):
    terminal, follower = pty.openpty()
    shown = bytearray()

    def shows_time_left():
        while select.select([terminal], [], [], 0)[0]:
            shown.extend(os.read(terminal, 4096))
        return re.search(rb"\[[# ]+\] \d+%, [\d.]+ (s|min|h) left", shown)

    words = ["rqa", long_signal, "--threshold", 0.1, "--device", device, "-o", "out.json"]
    with started(*words, stderr=follower) as process:
        wait_until(shows_time_left, process)
        assert interrupt(process) == 130
    shows_time_left()
    os.close(terminal)
    os.close(follower)
    assert shown.endswith(b"\r\x1b[K")
    assert os.listdir() == [long_signal]


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_half_written_file_is_removed_and_a_pipe_gets_no_bar(long_signal, number, status):
    Path("cells.csv").write_text("earlier")
    words = ["plot", long_signal, "--samples", "1:500000", "--threshold", 1e-3, "-o", "cells.csv"]

    def is_writing():
        return any(name.endswith(".tmp") for name in os.listdir())

    with started(*words, stderr=subprocess.PIPE) as process:
        wait_until(is_writing, process)
        # A terminal would show the bar by now.
        time.sleep(0.7)
        wait_until(is_writing, process)
        assert interrupt(process, number) == status
        assert process.stderr.read() == b""
    assert sorted(os.listdir()) == ["cells.csv", long_signal]
    assert Path("cells.csv").read_text() == "earlier"


def test_ctrl_c_while_reading_standard_input(device):
    with started("rqa", "-", "--device", device, stdin=subprocess.PIPE) as process:
        # This is more than a pipe holds, so the command is reading when it returns.
        process.stdin.write(b"1\n" * 500_000)
        process.stdin.flush()
        assert interrupt(process) == 130


@pytest.mark.skipif(DEVICE == "host", reason="the host builds no kernels")
def test_ctrl_c_while_kernels_are_built(long_signal, tmp_path):
    cold = {"CLRECUR_CACHE_DIR": str(tmp_path / "cache"), "POCL_CACHE_DIR": str(tmp_path / "pocl")}
    words = ["rqa", long_signal, "--threshold", 0.1, "--device", DEVICE, "--dump-kernels", "kernels"]
    with started(*words, env=cold) as process:
        wait_until(lambda: any(Path().glob("kernels/*.cl")), process)
        assert interrupt(process) == 130
