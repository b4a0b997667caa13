"""Times clrecur against AccRQA, PyRQA and pyunicorn on the same data, and checks that their answers agree.

All run in this process after a warm-up, but for the cold times. On a GPU, AccRQA and PyRQA use it too.
"""

import argparse
import warnings
from dataclasses import replace
from functools import partial

import numpy as np
from peer_tools import PEERS, Floats, Plot, best_time, check, first_call_time, with_accrqa, with_clrecur

import clrecur

WIDTH = 1000
TITLES = {"clrecur": "clrecur", "accrqa": "AccRQA", "pyrqa": "PyRQA", "pyunicorn": "pyunicorn"}
MOST_SAMPLES_FOR_PYUNICORN = 20_000  # it stores the distances
MOST_SAMPLES_FOR_COLD_PEER = 100_000  # beyond, a first call takes as long as any

Curves = dict[str, dict[int, float]]


def signals(args: argparse.Namespace, plot: Plot) -> None:
    """Three kinds of signal against AccRQA, the fastest peer."""
    samples = args.samples or (474_275 if plot.gpu else 50_238)
    cases: list[tuple[str, Floats, Plot]] = [
        ("the benchmark", clrecur.roessler(samples), plot),
        (
            "white noise",
            np.random.default_rng(1).normal(size=samples),
            replace(plot, delay=1, threshold=0.839),
        ),
    ]
    for delay in (1, 6) if args.ecg else ():
        ecg = np.resize(clrecur.read(args.ecg, column=1).values, samples)
        threshold = clrecur.rqa(
            ecg, dim=10, delay=delay, metric="maximum", rate=0.05, device=args.device
        ).threshold
        cases.append((f"ECG, delay {delay}", ecg, Plot(10, delay, threshold or 0, "maximum", plot.gpu)))
    for name, x, own in cases:
        times = {"single": np.inf, "exact": np.inf}
        # They take turns, so that a change in the machine's load reaches both.
        for precision in [*times] * (args.repeats + 1):
            call = partial(with_clrecur, x, own, convention="accrqa", precision=precision, device=args.device)
            seconds, answer = best_time(call, 1)
            times[precision] = min(times[precision], seconds)
        with_accrqa(x[:WIDTH], own)
        theirs, expected = best_time(partial(with_accrqa, x, own), args.repeats)
        check("accrqa", answer, expected)
        print(
            f"{name}, {samples:,} samples, RR {answer[0]:.3f}: exact {times['exact']:.4f} s, "
            f"{times['exact'] / times['single']:.2f} times single; "
            f"AccRQA {theirs:.2f} s, {theirs / times['exact']:.0f} times as long"
        )


def windows(args: argparse.Namespace, plot: Plot) -> None:
    """Windows of 1,000 samples, 100 apart, against a loop over each peer."""
    count = ((args.samples or 100_900) - WIDTH) // 100 + 1
    x = clrecur.roessler(WIDTH + 100 * (count - 1))
    call = partial(with_clrecur, x, plot, window=WIDTH, step=100, device=args.device)
    call()
    ours, _ = best_time(call, args.repeats)
    print(f"{count:,} windows: clrecur {ours:.4f} s")

    def loop(peer: str) -> list[list[float]]:
        return [PEERS[peer](x[100 * k : 100 * k + WIDTH], plot) for k in range(count)]

    for peer in args.peers:
        PEERS[peer](x[:WIDTH], plot)
        theirs, expected = best_time(partial(loop, peer), args.repeats)
        check(peer, call(convention=peer), expected)
        print(f"  a loop over {TITLES[peer]}: {theirs:.4f} s, {theirs / ours:.1f} times as long")


def lengths(args: argparse.Namespace, plot: Plot) -> None:
    """Time against length. A peer drops out once its next length would take longer than --patience."""
    most = args.samples or 1_000_000
    sizes = [
        size for power in range(2, 8) for digit in (1, 2, 5) if 200 <= (size := digit * 10**power) <= most
    ]
    signal = clrecur.roessler(most)
    curves: Curves = {}
    cold: Curves = {}
    for tool in ["clrecur", *args.peers]:
        times = curves[tool] = {}
        for size in sizes:
            last = max(times, default=size)
            if tool != "clrecur" and times.get(last, 0) * (size / last) ** 2 > args.patience:
                break
            if tool == "pyunicorn" and size > MOST_SAMPLES_FOR_PYUNICORN:
                break
            ours = partial(with_clrecur, signal[:size], plot, device=args.device)
            call = ours if tool == "clrecur" else partial(PEERS[tool], signal[:size], plot)
            if tool == "clrecur" or not times:
                call()
            times[size], answer = best_time(call, args.repeats if times.get(last, 0) < 0.1 else 1)
            if tool != "clrecur":
                check(tool, ours(convention=tool), answer)
        show(TITLES[tool], times)
        if tool in ("clrecur", "accrqa"):
            most_cold = max(times) if tool == "clrecur" else MOST_SAMPLES_FOR_COLD_PEER
            first = partial(first_call_time, tool, gpu=plot.gpu, device=args.device)
            cold[tool] = {size: first(size) for size in times if size <= most_cold}
            show(f"{TITLES[tool]}, cold", cold[tool])
    if args.plot:
        draw(curves, cold, clrecur.Context(args.device).device.name, args.plot)


def show(title: str, times: dict[int, float]) -> None:
    print(title, *(f"{size:,}: {1000 * seconds:.3g} ms" for size, seconds in times.items()), sep="; ")


def draw(curves: Curves, cold: Curves, device: str, path: str) -> None:
    from matplotlib import figure, rc_context

    page = figure.Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = page.add_subplot(xscale="log", yscale="log", xlabel="samples", ylabel="seconds")
    axes.set_title(f"One recurrence analysis on a machine with {device}", fontsize="medium")
    for tool, times in curves.items():
        label = TITLES[tool] + (" (one CPU core)" if tool == "pyunicorn" else "")
        (line,) = axes.plot(list(times), list(times.values()), marker="o", markersize=3, label=label)
        if first := cold.get(tool):
            axes.plot(list(first), list(first.values()), "--", color=line.get_color(), label=f"{label}, cold")
    axes.grid(alpha=0.3)
    axes.legend()
    with rc_context({"svg.fonttype": "none"}):
        page.savefig(path, metadata={"Date": None})


def main() -> None:
    studies = {study.__name__: study for study in (lengths, signals, windows)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "study", choices=studies, help=" ".join(f"{n}: {s.__doc__}" for n, s in studies.items())
    )
    parser.add_argument("--device", default="cpu", help="as for clrecur")
    parser.add_argument("--samples", type=int, help="of the signal; the most for lengths")
    parser.add_argument(
        "--peers", nargs="+", choices=PEERS, default=list(PEERS), help="for lengths and windows"
    )
    parser.add_argument("--repeats", type=int, default=3, help="each time is the best of so many")
    parser.add_argument("--ecg", help="for signals: a file of whole numbers, repeated as needed")
    parser.add_argument("--patience", type=float, default=10, help="for lengths, in seconds")
    parser.add_argument("--plot", help="for lengths: the figure's file")
    args = parser.parse_args()

    warnings.simplefilter("ignore", clrecur.CautionWarning)
    device = clrecur.Context(args.device).device
    print("device:", device.name)
    studies[args.study](args, Plot(gpu=device.kind == "gpu"))
    print("all answers agree")


if __name__ == "__main__":
    main()
