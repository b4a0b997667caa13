"""Times a significance test of the benchmark's signal, and the same job with IAAFT in other tools.

There, pyunicorn makes the surrogates with as many rounds, and each peer of peer_tools.py analyses them.
The peers get fewer surrogates, and their time is scaled to the full count.
"""

import argparse
import functools
import statistics
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np

import clrecur

PLOT: dict[str, Any] = {"dim": 3, "delay": 6, "threshold": 1.2}


def median_time(call: Callable[[], object], repeats: int) -> float:
    return statistics.median(timeit.repeat(call, number=1, repeat=repeats))


def peer_seconds_each(args: argparse.Namespace) -> float:
    import peer_tools
    from pyunicorn.timeseries import Surrogates

    maker = Surrogates(np.tile(clrecur.roessler(args.samples), (args.peer_count, 1)), silence_level=2)
    make = functools.partial(maker.refined_AAFT_surrogates, args.iterations)
    made = make()
    making = median_time(make, args.repeats) / args.peer_count
    print(f"pyunicorn, timed on {args.peer_count} surrogates: {making:.4f} s to make each")

    times = []
    for peer in args.peers:
        analyse = functools.partial(peer_tools.PEERS[peer], plot=peer_tools.Plot())
        ours = peer_tools.with_clrecur(made[0], peer_tools.Plot(), convention=peer, device=args.device)
        peer_tools.check(peer, ours, analyse(made[0]))
        times.append(statistics.median(median_time(functools.partial(analyse, row), 1) for row in made))
        print(f"{peer}: {times[-1]:.4f} s to analyse each")
    return float(making + min(times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu", help="clrecur's; the peers stay on the CPU")
    parser.add_argument("--samples", type=int, default=10_000)
    parser.add_argument("--count", type=int, default=99, help="of surrogates")
    parser.add_argument("--method", default="iaaft", choices=["auto", "iaaft"])
    parser.add_argument("--rate", type=float, help="in place of the threshold")
    parser.add_argument("--iterations", type=int, default=100, help="of IAAFT")
    parser.add_argument(
        "--peer-count", type=int, default=5, help="surrogates for the peers; 0 leaves them out"
    )
    parser.add_argument("--peers", nargs="+", default=["accrqa"], choices=["accrqa", "pyrqa", "pyunicorn"])
    parser.add_argument("--repeats", type=int, default=3, help="each time is the median of so many")
    args = parser.parse_args()

    print("device:", clrecur.Context(args.device).device.name)
    x = clrecur.roessler(args.samples)
    options = PLOT | ({"threshold": None, "rate": args.rate} if args.rate else {})
    options |= {"method": "iaaft", "iterations": args.iterations} if args.method == "iaaft" else {}
    test = functools.partial(clrecur.significance, x, count=args.count, device=args.device, **options)
    print("DET:", test().measures["DET"])
    ours = median_time(test, args.repeats)
    print(f"clrecur: {ours:.3f} s for {args.count} surrogates of {args.samples:,} samples")
    if args.peer_count:
        theirs = args.count * peer_seconds_each(args)
        print(f"pyunicorn and the fastest peer, scaled: {theirs:.1f} s, {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    main()
