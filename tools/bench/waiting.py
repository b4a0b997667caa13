"""Times whole commands as a user meets them: in a new process, and at first with empty caches."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from peer_tools import Floats, Plot, empty_caches, with_accrqa

import clrecur

EMBEDDINGS = "--dim 2:5 --delay 2:12:2 --threshold 1.2"
BENCHMARK = "x.npy --dim 3 --delay 6"
KINDS = {
    "The benchmark": f"{BENCHMARK} --threshold 1.2",
    "with a rate": f"{BENCHMARK} --rate 0.05",
    "with recurrence times": f"{BENCHMARK} --threshold 1.2 --recurrence-times",
    "with a thirtieth of the samples as neighbours": f"{BENCHMARK} --neighbours {{thirtieth}}",
    "with a share of the mean distance": f"{BENCHMARK} --threshold 0.2 --threshold-unit mean",
    "with 20 thresholds": f"{BENCHMARK} --threshold 0.5:2.4:0.1",
    "White noise, dim 3": "noise.npy --dim 3 --threshold 0.84",
    "EEG, dim 5": "eeg.npy --dim 5 --delay 8 --threshold 1.3",
    "EEG, dim 20": "eeg.npy --dim 20 --delay 8 --threshold 4.4",
    "EEG, 8 channels, dim 3": "eeg8.npy --column all --dim 3 --delay 8 --threshold 5.2",
    "EEG, joint plot of two, dim 5": "eeg.npy --joint other.npy --dim 5 --delay 8 --threshold 2",
}


def eeg(samples: int, seed: int) -> Floats:
    """Gaussian 1/f noise from 0.5 to 35 Hz, sampled at 256 Hz."""
    hertz = np.fft.rfftfreq(samples, 1 / 256)
    gain = ((hertz >= 0.5) & (hertz <= 35)) / np.sqrt(hertz.clip(0.5))
    x = np.fft.irfft(gain * np.fft.rfft(np.random.default_rng(seed).normal(size=samples)), samples)
    return np.asarray(x / x.std(), dtype=float)


def write_signals(samples: int) -> None:
    np.save("x.npy", clrecur.roessler(samples))
    np.save("noise.npy", np.random.default_rng(1).normal(size=samples))
    np.save("eeg.npy", eeg(samples, 1))
    np.save("other.npy", eeg(samples, 2))
    np.save("eeg8.npy", np.column_stack([eeg(samples, seed) for seed in range(8)]))


def in_turn(args: argparse.Namespace, commands: Sequence[str]) -> list[tuple[float, float, int]]:
    """For each command, the seconds of the process and of its computing, and the programs that it built."""
    found = []
    with empty_caches() as environment:
        for command in commands:
            kernels = Path(environment["CLRECUR_CACHE_DIR"])
            before = set(kernels.rglob("*.clrecur-kernel"))
            start = time.perf_counter()
            done = subprocess.run(
                [args.command, *command.split(), "--json", "-q"],
                env=environment,
                stdout=subprocess.PIPE,
                check=True,
            )
            seconds = time.perf_counter() - start
            report = json.loads(done.stdout)
            computing = report.get("results", [report])[0]["seconds"]["compute"]
            found.append((seconds, computing, len(set(kernels.rglob("*.clrecur-kernel")) - before)))
    return found


def first_runs(args: argparse.Namespace) -> None:
    """The first commands on a series of 20,000 samples, and AccRQA's computing for the 24 embeddings."""
    write_signals(args.samples or 20_000)
    commands = [
        f"rqa x.npy {EMBEDDINGS}",
        f"rqa {BENCHMARK} --rate 0.05",
        "rqa x.npy --dim auto --delay auto --plot x.png",
        "rqa eeg.npy --dim auto --delay auto --plot x.png",
        *([f"significance {args.heartbeats}"] if args.heartbeats else []),
    ]
    for command in commands:
        seconds = statistics.median(in_turn(args, [command])[0][0] for _ in range(args.repeats))
        print(f"| `{command}` | {seconds:.3g} s |", flush=True)
    forced = [
        f"rqa x.npy {options} --device {args.device}"
        for options in (EMBEDDINGS, EMBEDDINGS.replace("2:12", "3:13"))
    ]
    for command, (seconds, _, built) in zip(forced, in_turn(args, forced), strict=True):
        print(f"| `{command}` | {seconds:.3g} s, {built} programs built |", flush=True)

    x, gpu = np.load("x.npy"), args.device == "gpu"
    with_accrqa(x[:1000], Plot(gpu=gpu))
    start = time.perf_counter()
    for dim in range(2, 6):
        for delay in range(2, 13, 2):
            with_accrqa(x, Plot(dim, delay, gpu=gpu))
    print(f"| AccRQA, the 24 embeddings | {time.perf_counter() - start:.3g} s |")


def kinds(args: argparse.Namespace) -> None:
    """The computing for each kind of plot on one side, the best of some runs that share their caches."""
    samples = args.samples or 50_000
    write_signals(samples)
    commands = [
        f"rqa {kind.format(thirtieth=samples // 30)} --device {args.device}" for kind in KINDS.values()
    ]
    runs = in_turn(args, [command for command in commands for _ in range(args.repeats)])
    for name, seconds in zip(KINDS, np.reshape(runs, (len(KINDS), -1, 3))[:, :, 1].min(axis=1), strict=True):
        print(f"| {name} | {seconds:.3g} s |")


def cores(args: argparse.Namespace) -> None:
    """The benchmark on the host, with one thread and with all."""
    write_signals(args.samples or 474_275)
    command = f"rqa {KINDS['The benchmark']} --device host"
    (one, _, _), (every, _, _) = in_turn(args, [f"{command} --threads 1", command])
    print(f"one core {one:.3g} s; all {every:.3g} s, {one / every:.1f} times faster")


def main() -> None:
    studies = {"first-runs": first_runs, "kinds": kinds, "cores": cores}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "study", choices=studies, help=" ".join(f"{n}: {s.__doc__}" for n, s in studies.items())
    )
    parser.add_argument("--command", default="clrecur", help="its name or absolute path")
    parser.add_argument("--device", default="cpu", help="for the rows that force one")
    parser.add_argument("--samples", type=int)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--heartbeats", type=os.path.abspath, help="for first-runs: a file to test")
    args = parser.parse_args()

    print("device:", clrecur.Context(args.device).device.name)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        studies[args.study](args)


if __name__ == "__main__":
    main()
