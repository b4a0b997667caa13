"""Times ten scripts with and without clrecur.accelerate, and clrecur.fuse against NumPy."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np
from arrays import CASES

import clrecur

START = "import numpy as np\nrandom = np.random.default_rng(1)\n"
SCRIPTS = {
    "Filter, transform and sort long signals": """
x = random.normal(size=(8, 2**21))
for _ in range(2):
    y = np.array([np.convolve(row, np.hanning(257), "same") for row in x])
    print(np.sort(np.abs(np.fft.rfft(y)))[:, -9:].sum())""",
    "A chirp and its envelope": """
t = np.linspace(0, 90, 10**7)
for k in range(6):
    print((np.sin(t * t + k) * np.exp(-t / 40)).std())""",
    "Monte Carlo prices": """
for _ in range(8):
    paths = np.exp(np.cumsum(random.normal(0, 0.01, (10**5, 100)), axis=1))
    print(np.maximum(paths[:, -1] - 1, 0).mean())""",
    "Histograms and quantiles": """
x = random.gamma(2, size=10**7)
for bins in range(50, 60):
    print(np.histogram(x, bins)[0].max(), np.sort(x)[bins * 10**5])""",
    "Heat on a grid": """
u = random.random((1000, 1000))
for _ in range(400):
    u[1:-1, 1:-1] = (u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2]) / 4
print(u.std())""",
    "Filtering images": """
image = random.random((1024, 1024))
for _ in range(50):
    image = np.fft.irfft2(np.fft.rfft2(image) * np.hanning(513))
print(image.std())""",
    "Logistic regression": """
x, w = random.normal(size=(200_000, 20)), np.zeros(20)
y = x[:, 0] > 0
for _ in range(400):
    w -= x.T @ (1 / (1 + np.exp(-x @ w)) - y) / len(y)
print(w[0])""",
    "A loop over small arrays": """
x = random.random(16)
for _ in range(300_000):
    x = np.sort(np.sin(x + np.convolve(x, [0.2, 0.3], "same")))
print(x.sum())""",
    "Groups in pandas": """
import pandas as pd
frame = pd.DataFrame({"group": random.integers(0, 999, 4 * 10**6), "x": random.random(4 * 10**6)})
for k in range(10):
    print(frame.assign(y=np.log1p(frame.x + k)).groupby("group").y.median().sum())""",
    "Spectra in SciPy": """
from scipy import signal
x = random.normal(size=2 * 10**6)
for k in range(1, 5):
    print(signal.welch(signal.sosfiltfilt(signal.butter(4, k / 10, output="sos"), x))[1].sum())""",
}


def run(*words: str) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *words], capture_output=True, text=True, check=True)
    return time.perf_counter() - start, done.stdout


def time_scripts(device: str, repeats: int, words: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "script.py")
        for name, text in SCRIPTS.items():
            if words not in name:
                continue
            path.write_text(START + text)
            ways = [[], ["-m", "clrecur.accelerate", "--device", device]]
            runs = [[run(*way, str(path)) for way in ways] for _ in range(repeats)]
            (plain, expected), (faster, found) = map(min, zip(*runs, strict=True))
            remark = "" if found == expected else " the output differs"
            print(f"| {name} | {plain:.2f} | {faster:.2f} | {plain / faster:.2f} |{remark}", flush=True)


def time_fusion(device: str) -> None:
    for dtype in ("float32", "float64"):
        inputs = np.random.default_rng(1).uniform(1, 2, (3, 2**24)).astype(dtype)
        for name, case in (("ten", CASES["ten"]), ("sin", lambda a, b, c: np.sin(a))):
            calls = [partial(each, *inputs) for each in (case, clrecur.fuse(device=device)(case))]
            plain, fused = (statistics.median(timeit.repeat(call, number=1, repeat=9)) for call in calls)
            print(f"| `{name}`, {dtype} | {plain * 1e3:.0f} | {fused * 1e3:.0f} | {plain / fused:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["scripts", "fuse"])
    parser.add_argument("--device", default="auto")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", default="", metavar="WORDS", help="the scripts whose names hold these")
    options = parser.parse_args()
    if options.what == "scripts":
        time_scripts(options.device, options.repeats, options.only)
    else:
        time_fusion(options.device)


if __name__ == "__main__":
    main()
