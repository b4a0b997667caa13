"""Times clrecur against AccRQA, PyRQA and pyunicorn on the CPU, and checks that their answers agree.

All run in this process, one after the other and after a warm-up, so they get the same cores.
"""

import argparse
import functools
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

import accrqa
import numpy as np
from numpy.typing import NDArray
from pyrqa import computation, neighbourhood, opencl, settings, time_series
from pyunicorn.timeseries import RecurrencePlot

import clrecur

Floats = NDArray[np.float64]
Answer = TypeVar("Answer")

DIM, DELAY, THRESHOLD, WIDTH = 3, 6, 1.2, 1000
MEASURES = ("RR", "DET", "L", "ENTR", "LAM", "TT", "Ventr")
OPTIONS: dict[str, Any] = {"dim": DIM, "delay": DELAY, "threshold": THRESHOLD, "metric": "euclidean"}


def with_accrqa(x: Floats) -> list[float]:
    where = accrqa.accrqaCompPlatform("cpu")
    arguments = (x, DELAY, DIM, 2, THRESHOLD, accrqa.accrqaDistance("euclidean"), True, where, False)
    det, length, _, entropy, rate = accrqa.DET(*arguments).ravel()
    lam, trapping, _, vertical_entropy, _ = accrqa.LAM(*arguments).ravel()
    return [rate, det, length, entropy, lam, trapping, vertical_entropy]


@functools.cache
def pyrqa_environment() -> Any:
    """The first CPU device, opened once."""
    import pyopencl

    for platform_id, platform in enumerate(pyopencl.get_platforms()):
        for device_id, device in enumerate(platform.get_devices()):
            if device.type & pyopencl.device_type.CPU:
                return opencl.OpenCL(platform_id=platform_id, device_ids=(device_id,))
    sys.exit("PyRQA finds no OpenCL CPU device")


def with_pyrqa(x: Floats) -> list[float]:
    series = time_series.TimeSeries(x, embedding_dimension=DIM, time_delay=DELAY)
    chosen = settings.Settings(series, neighbourhood=neighbourhood.FixedRadius(THRESHOLD))
    found = computation.RQAComputation.create(chosen, opencl=pyrqa_environment()).run()
    diagonal = [found.determinism, found.average_diagonal_line, found.entropy_diagonal_lines]
    return [
        found.recurrence_rate,
        *diagonal,
        found.laminarity,
        found.trapping_time,
        found.entropy_vertical_lines,
    ]


def with_pyunicorn(x: Floats) -> list[float]:
    plot = RecurrencePlot(x, "euclidean", dim=DIM, tau=DELAY, threshold=THRESHOLD, silence_level=2)
    diagonal = [plot.determinism(), plot.average_diaglength(), plot.diag_entropy()]
    return [plot.recurrence_rate(), *diagonal, plot.laminarity(), plot.trapping_time(), plot.vert_entropy()]


PEERS = {"accrqa": with_accrqa, "pyrqa": with_pyrqa, "pyunicorn": with_pyunicorn}


def with_clrecur(x: Floats, **options: Any) -> Floats:
    measures = clrecur.rqa(x, **OPTIONS, **options).measures
    return np.transpose([measures[name] for name in MEASURES])


def best_time(call: Callable[[], Answer], repeats: int) -> tuple[float, Answer]:
    times = []
    time.sleep(0.2)  # lets the threads of the tool before stop spinning
    for _ in range(repeats):
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return min(times), answer


def check(peer: str, ours: Floats, theirs: Any) -> None:
    tolerance = 1e-5 if peer == "pyrqa" else 1e-7  # PyRQA reports float32
    if not np.allclose(ours, theirs, rtol=tolerance, atol=0):
        sys.exit(f"{peer} disagrees by up to {np.abs(ours / theirs - 1).max():.1e}")


def one_plot(samples: int, device: str, repeats: int) -> None:
    x = clrecur.roessler(samples)
    call = functools.partial(with_clrecur, x, convention="accrqa", precision="exact", device=device)
    call()
    with_accrqa(x[:WIDTH])
    ours, answer = best_time(call, repeats)
    theirs, expected = best_time(lambda: with_accrqa(x), repeats)
    check("accrqa", answer, expected)
    print(
        f"{samples:,} samples: clrecur {ours:.4f} s, accrqa {theirs:.4f} s, {theirs / ours:.1f} times as long"
    )


def windows(count: int, step: int, peers: list[str], device: str, repeats: int) -> None:
    x = clrecur.roessler(WIDTH + step * (count - 1))
    call = functools.partial(with_clrecur, x, window=WIDTH, step=step, device=device)
    call()
    ours, _ = best_time(call, repeats)
    print(f"{count:,} windows of {WIDTH:,} samples, {step} apart: clrecur {ours:.4f} s")

    def loop(peer: str) -> list[list[float]]:
        return [PEERS[peer](x[k * step : k * step + WIDTH]) for k in range(count)]

    times = {}
    for peer in peers:
        PEERS[peer](x[:WIDTH])
        times[peer], expected = best_time(functools.partial(loop, peer), repeats)
        check(peer, call(convention=peer), expected)
        print(f"  a loop over {peer}: {times[peer]:.4f} s, {times[peer] / ours:.1f} times as long")
    fastest = min(times, key=times.__getitem__)
    print(f"  the fastest peer is {fastest}, and clrecur is {times[fastest] / ours:.1f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu", help="clrecur's; the peers stay on the CPU")
    parser.add_argument("--samples", type=int, default=50_238, help="of the one plot; 0 leaves it out")
    parser.add_argument("--windows", type=int, default=200, help="their number; 0 leaves them out")
    parser.add_argument("--step", type=int, default=100, help="between windows")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS), help="for the windows")
    parser.add_argument("--repeats", type=int, default=3, help="each time is the best of so many")
    args = parser.parse_args()

    print("device:", clrecur.Context(args.device).device.name)
    if args.samples:
        one_plot(args.samples, args.device, args.repeats)
    if args.windows:
        windows(args.windows, args.step, args.peers, args.device, args.repeats)
    print("all answers agree")


if __name__ == "__main__":
    main()
