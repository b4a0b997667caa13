"""Times the whole LDPC chain on the long codes of DVB-S2 and 5G, with 10 full iterations of layered
normalised min-sum. docs/ldpc.md says where to get the two tables.
"""

import argparse
import statistics

import clrecur
from clrecur import ldpc


def measure(name: str, code: ldpc.Code, ebn0: float, target: float, args: argparse.Namespace) -> None:
    """Each repeat is a point of one sweep. A further one comes first, and pays for the allocations."""
    sweep = ldpc.simulate(
        code,
        [ebn0 + 0.001 * repeat for repeat in range(args.repeats + 1)],
        decoder="normalized-min-sum",
        schedule="layered",
        iterations=10,
        early_stop=False,
        frame_errors=10**12,
        max_frames=max(round(args.bits / len(code.sent)), 1),
        device=args.device,
    )
    first, *speeds = [point["bits_per_second"] / 1e9 for point in sweep.points]
    print(
        f"{name}: {statistics.median(speeds):.3g} Gbit/s, from {min(speeds):.3g} to {max(speeds):.3g} and "
        f"{first:.3g} at first, at a FER of {sweep.points[0]['fer']:.2g}. An H100 should reach {target:g}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dvb_table", help="the addresses of DVB-S2's (64800,32400) code")
    parser.add_argument("nr_graph", help="base graph 1 of 5G")
    parser.add_argument("--device", default="gpu")
    parser.add_argument("--bits", type=float, default=1e10, help="the code bits of each repeat")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()

    print("device:", clrecur.Context(args.device).device.name)
    measure("DVB-S2 (64800,32400)", ldpc.Code.read(args.dvb_table), 2.0, 10, args)
    lifted = ldpc.Code.read(args.nr_graph, dimension=8448, length=25344)
    measure("5G graph 1, Z = 384, rate 1/3", lifted, 1.2, 20, args)


if __name__ == "__main__":
    main()
