"""Frame error rates against the curves of IT++ and AFF3CT.

By default, a few points at which errors are frequent. With CLRECUR_TEST_THOROUGH=1, which needs a GPU, every
point of every curve whose decoder clrecur has; `pytest -s` then shows how they compare.
"""

import csv
import math
import os
import re
from typing import NamedTuple

import pytest
from program import DEVICE, run_json, shared_file

THOROUGH = os.environ.get("CLRECUR_TEST_THOROUGH") == "1"
SHORT, LONG = "MACKAY_504_1008.alist", "MACKAY_4000_8000.alist"
WIMAX, WIFI = "WIMAX_288_576.alist", "WIFI_540_648.alist"
LAYERED = "--schedule layered"


class Curve(NamedTuple):
    code: str
    options: str
    max_frames: int
    quick_ebn0: float | None = None


ITPP = {
    "1008": Curve(SHORT, "--counted code", 10**6, 2.0),
    "8000": Curve(LONG, "--counted code", 10**6),
}
AFF3CT = {
    "N8000_K4000_flooding_SPA_i20_MacKay": Curve(LONG, "--iterations 20", 10**6),
    "N8000_K4000_hlayered_SPA_i20_MacKay": Curve(LONG, f"--iterations 20 {LAYERED}", 4 * 10**6),
    "N576_K288_flooding_SPA_i100_WiMAX": Curve(WIMAX, "--iterations 100", 4 * 10**7),
    "N576_K288_flooding_AMS_min_i100_WiMAX": Curve(WIMAX, "--iterations 100 --decoder min-sum", 4 * 10**7),
    "N576_K288_hlayered_SPA_i100_WiMAX": Curve(WIMAX, f"--iterations 100 {LAYERED}", 4 * 10**7),
    "N576_K288_hlayered_NMS_i100_WiMAX": Curve(
        WIMAX,
        f"--iterations 100 {LAYERED} --decoder normalized-min-sum --factor 0.825 --no-early-stop",
        2 * 10**6,
        1.25,
    ),
    "N648_K540_hlayered_NMS_i10_Wi-Fi": Curve(WIFI, f"{LAYERED} --decoder min-sum", 10**7, 3.4),
    "N648_K540_hlayered_SPA_i05_Wi-Fi": Curve(WIFI, f"--iterations 5 {LAYERED}", 10**7, 3.25),
    "N648_K540_hlayered_SPA_i10_Wi-Fi": Curve(WIFI, LAYERED, 4 * 10**7),
    "N648_K540_hlayered_SPA_i20_Wi-Fi": Curve(WIFI, f"--iterations 20 {LAYERED}", 4 * 10**7),
    "N648_K540_hlayered_SPA_i40_Wi-Fi": Curve(WIFI, f"--iterations 40 {LAYERED}", 4 * 10**7),
    "N128_K64_hlayered_SPA_i50_CCSDS": Curve(
        "CCSDS_64_128.alist", f"--iterations 50 {LAYERED}", 4 * 10**7, 2.5
    ),
}
# The points at which we make fewer errors.
FEWER_ERRORS = {
    # AFF3CT's messages end at 16.6, where a float32 tanh reaches 1.
    "N648_K540_hlayered_SPA_i40_Wi-Fi": [5.0],
    "LDPC_N16200_K12600_hlayered_SPA_i50_DVB-S2.txt": [3.1],
    # AFF3CT takes the checks one by one along the staircase, which gains less in so few iterations.
    "LDPC_N16200_K11880_hlayered_NMS_i05_DVB-S2.txt": [3.1],
}


def reference_counts(file, column, value):
    with shared_file(f"data/ldpc/{file}").open() as lines:
        rows = [row for row in csv.DictReader(lines) if row[column] == value]
    return {float(row["ebn0_db"]): (int(row["frame_errors"]), float(row["frames"])) for row in rows}


def wilson(errors, frames, z):
    half_width = z * math.sqrt(errors * (1 - errors / frames) + z * z / 4)
    return [(errors + z * z / 2 + side * half_width) / (frames + z * z) for side in (-1, 1)]


def overlap(ours, theirs, z):
    (low, high), (their_low, their_high) = wilson(*ours, z), wilson(*theirs, z)
    return low <= their_high and their_low <= high


def compare(name, curve, reference, thorough_errors=1000):
    if THOROUGH:
        words = ["--device", DEVICE, "--frame-errors", thorough_errors]
        words += ["--ebn0", ",".join(map(str, reference))]
    else:
        words = ["--frame-errors", 60, "--ebn0", curve.quick_ebn0]
    code = shared_file(f"data/ldpc/{curve.code}")
    report = run_json(
        "ldpc", "--code", code, "--max-frames", curve.max_frames, *curve.options.split(), *words
    )
    ours = {point["ebn0_db"]: (point["frame_errors"], point["frames"]) for point in report["points"]}

    apart = [ebn0 for ebn0 in ours if not overlap(ours[ebn0], reference[ebn0], 1.96)]
    ratios = [f"{e / n / (reference[ebn0][0] / reference[ebn0][1]):.2f}" for ebn0, (e, n) in ours.items()]
    print(f"\n{name}: of {len(ours)} points, the 95% intervals are apart at {apart}")
    print("  our FER over theirs:", *ratios)
    # Among two hundred points, some 95% intervals are apart by chance.
    wrong = [ebn0 for ebn0 in ours if not overlap(ours[ebn0], reference[ebn0], 2.58)]
    if wrong == FEWER_ERRORS.get(name):
        assert wilson(*ours[wrong[0]], 2.58)[1] < wilson(*reference[wrong[0]], 2.58)[0]
    else:
        assert wrong == []


def chosen(curves):
    return [name for name, curve in curves.items() if THOROUGH or curve.quick_ebn0]


@pytest.mark.parametrize("length", chosen(ITPP))
def test_agrees_with_itpp(length):
    compare(f"IT++ {length}", ITPP[length], reference_counts("itpp_bp10.csv", "n", length))


@pytest.mark.parametrize("name", chosen(AFF3CT))
def test_agrees_with_aff3ct(name):
    compare(name, AFF3CT[name], reference_counts("aff3ct_curves.csv", "file", f"LDPC_{name}.txt"))


DVB = {
    11880: (
        "C7",
        ["flooding_SPA_i10", "hlayered_SPA_i50", *(f"hlayered_NMS_i{n:02}" for n in (5, 10, 20, 30))],
    ),
    12600: (
        "C8",
        ["flooding_SPA_i10", "hlayered_SPA_i50", *(f"hlayered_NMS_i{n:02}" for n in (5, 10, 20, 30))],
    ),
    13320: ("C9", ["flooding_SPA_i10", "hlayered_NMS_i10", "hlayered_NMS_i40"]),
    14400: (
        "C10",
        ["flooding_SPA_i10", "hlayered_SPA_i50", *(f"hlayered_NMS_i{n:02}" for n in (5, 10, 20, 30))],
    ),
}


@pytest.mark.parametrize(
    ("dimension", "decoder"),
    [(size, each) for size, (_, decoders) in DVB.items() for each in decoders]
    if THOROUGH
    else [(14400, "hlayered_NMS_i10")],
)
def test_dvb_s2_agrees_with_aff3ct(dimension, decoder):
    name = f"LDPC_N16200_K{dimension}_{decoder}_DVB-S2.txt"
    lines = shared_file(f"data/ldpc/standards/curves/{name}").read_text().splitlines()
    rows = [[float(cell) for cell in line.split("|")[:5]] for line in lines if re.match(r" *-?\d.*\|", line)]
    reference = {ebn0: (errors, frames) for _, ebn0, frames, _, errors in rows if errors / frames >= 1e-4}
    options = f"--iterations {int(decoder[-2:])}"
    options += f" {LAYERED}" * ("layered" in decoder) + " --decoder normalized-min-sum" * ("NMS" in decoder)
    compare(
        name,
        Curve(f"standards/dvb-s2/{DVB[dimension][0]}_N16200_K{dimension}.txt", options, 10**6, 3.7),
        reference,
        thorough_errors=300,  # three times as many as theirs
    )


@pytest.mark.skipif(not THOROUGH, reason="only a GPU decodes by circulants")
@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("5g-nr/5G_bg1.csv", "--dimension 8448 --length 25344 --ebn0 1 --no-early-stop"),
        ("5g-nr/5G_bg1.csv", "--dimension 5000 --length 7001 --ebn0 2.5 --counted code"),
        ("5g-nr/5G_bg2.csv", "--dimension 1000 --length 6000 --ebn0 2 --modulation 16-qam"),
        ("dvb-s2/B4_N64800_K32400.txt", "--ebn0 1.3 --iterations 50"),
        ("dvb-s2/B11_N64800_K58320.txt", "--ebn0 3.8 --counted code"),
        ("dvb-s2/C4_N16200_K7200.txt", "--ebn0 1.5"),
        ("wifi/1944_56.txt", "--lifting 81 --ebn0 3.2"),
    ],
)
def test_the_standards_count_on_the_device_as_on_the_host(table, options):
    words = [
        "ldpc",
        "--code",
        shared_file(f"data/ldpc/standards/{table}"),
        *options.split(),
        *LAYERED.split(),
    ]
    words += ["--decoder", "normalized-min-sum", "--max-frames", 24, "--device"]
    ours, twin = (run_json(*words, device)["points"][0] for device in (DEVICE, "host"))
    assert twin["frame_errors"] > 0
    for count in ("frame_errors", "bit_errors", "undetected_errors", "mean_iterations"):
        assert ours[count] == twin[count]
