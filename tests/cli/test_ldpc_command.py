import os
import pty
import re
import select
import subprocess
from pathlib import Path

import pytest
from program import ROOT, run, run_csv, run_json
from test_long_runs import interrupt, started, wait_until

CODE = ["ldpc", "--regular", "96,48"]
SWEEP = [*CODE, "--ebn0", "1:2:0.5", "--frame-errors", 12]


def counts(points):
    return [[int(point[name]) for name in ("frames", "frame_errors", "bit_errors")] for point in points]


def test_all_formats_and_devices_give_the_same_counts(device):
    report = run_json(*SWEEP, "--device", device, "--batch", 7)
    assert [point["ebn0_db"] for point in report["points"]] == [1, 1.5, 2]
    assert report["parameters"]["counted"] == "information"
    for point in report["points"]:
        assert point["fer_low"] < point["fer"] == 12 / point["frames"] < point["fer_high"]
        assert (
            point["ber_low"]
            < point["ber"]
            == point["bit_errors"] / (48 * point["frames"])
            < point["ber_high"]
        )
    expected = counts(report["points"])
    assert counts(run_csv(*SWEEP)) == expected
    text = run(*SWEEP).stdout
    assert "among the 48 information bits" in text
    rows = [line.split() for line in text.splitlines() if re.match(r" \d\.\d\d ", line)]
    assert [[int(row[column]) for column in (1, 2, 6)] for row in rows] == expected


@pytest.mark.parametrize(
    "words",
    [
        "--seed 1",
        "--code-seed 1",
        "--column-weight 2",
        "--all-zero",
        "--counted code",
        "--noise host",
        "--noise mwc-div --div 4",
        "--schedule layered",
        "--iterations 3",
        "--decoder min-sum",
        "--decoder normalized-min-sum --factor 0.5",
        "--decoder offset-min-sum --offset 1",
        "--max-frames 5",
        "--puncture 3,90:95",
        "--shorten 0:7",
        "--channel rayleigh --device host",
        "--modulation 16-qam --device host",
    ],
)
def test_each_option_changes_the_counts(words):
    assert counts(run_csv(*SWEEP, *words.split())) != counts(run_csv(*SWEEP))


def test_a_saved_code_gives_the_same_counts():
    saved = run_csv(*SWEEP, "--save-code", "=a,b.alist")
    read = run_csv("ldpc", "--code", "=a,b.alist", *SWEEP[3:])
    assert counts(read) == counts(saved)
    assert read[0]["code"].endswith("=a,b.alist")
    assert counts(run_csv("ldpc", "--code", "-", *SWEEP[3:], stdin=Path("=a,b.alist").read_text())) == counts(
        saved
    )
    assert "would be overwritten" in run("ldpc", "--code", "=a,b.alist", "-o", "=a,b.alist", status=2).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "--code FILE or --regular N,K"),
        ("a.alist", "follows --code"),
        ("--regular 96", "N,K"),
        ("--regular 96,90", "4-cycles"),
        ("--regular 96,48 --code a.alist", "--code"),
        ("--regular 96,48 --frame-errors 0", "--frame-errors must be"),
        ("--regular 96,48 --ebn0 1,1", "--ebn0 holds 1 twice"),
        ("--regular 96,48 --factor 0.8", "--decoder normalized-min-sum"),
        ("--regular 96,48 --div 4", "--noise mwc-div"),
        ("--experiment --noise host", "--noise"),
    ],
)
def test_bad_usage(words, message):
    assert message in run("ldpc", *words.split(), status=2).stderr


def test_a_faulty_file_names_its_line_and_spares_the_output():
    Path("bad.qc").write_text("2 1 3\n\n0 -7\n")
    Path("out.csv").write_text("earlier")
    assert "bad.qc: line 3: a shift" in run("ldpc", "--code", "bad.qc", "-o", "out.csv", status=1).stderr
    assert Path("out.csv").read_text() == "earlier"


def test_the_experiment_has_the_published_codes_points_and_generators():
    results = run_json("ldpc", "--experiment", "--max-frames", 1, "--iterations", 1)["results"]
    generators = [("host", 2), *(("mwc-div", div) for div in (1, 2, 4, 8)), ("philox", 2)]
    assert [(each["parameters"]["noise"], each["parameters"]["div"]) for each in results] == 2 * generators
    for result, length, quarters in (results[0], 1008, range(4, 13)), (results[-1], 8000, range(11)):
        assert (result["code"]["length"], result["code"]["dimension"]) == (length, length // 2)
        assert [4 * point["ebn0_db"] for point in result["points"]] == list(quarters)
    assert results[0]["comparison"]["time_saved"] == pytest.approx(0)
    assert results[1]["comparison"]["ebn0_db"] is None


def test_the_figure_names_each_generator():
    text = run(*SWEEP, "--experiment", "--plot", "rates.svg").stdout
    assert "shift_db" in text
    figure = Path("rates.svg").read_text()
    assert all(words in figure for words in ("Frame error rate", "mwc-div 8", "(96,48), information bits"))


def test_counts_show_live_and_survive_ctrl_c():
    terminal, follower = pty.openpty()
    shown = bytearray()

    def shows_counts():
        while select.select([terminal], [], [], 0)[0]:
            shown.extend(os.read(terminal, 4096))
        # After a slow build, the first count may be of one frame, which leaves no smaller limit.
        return re.search(rb"3 dB: \d+ of \d\d+ frames wrong", shown)

    words = [*CODE, "--ebn0", 3, "--frame-errors", 10**6, "--checkpoint", "counts"]
    with started(*words, stdout=subprocess.DEVNULL, stderr=follower) as process:
        wait_until(shows_counts, process)
        assert interrupt(process) == 130
    os.close(follower)
    os.close(terminal)
    seen = int(re.findall(rb"of (\d+) frames wrong", shown)[-1])
    # The file holds those frames, so it cannot end the point before them.
    run(*words, "--max-frames", seen - 1, status=1)
    limit = ["--max-frames", 2 * seen + 1000]
    assert counts(run_csv(*words, *limit)) == counts(run_csv(*words[:-2], *limit))


def test_a_checkpoint_knows_its_link():
    sweep = ["ldpc", "--regular", "96,48", "--frame-errors", 9, "--device", "host", "--checkpoint", "counts"]
    qam = [*sweep, "--esn0", 6, "--modulation", "16-qam", "--decoder", "min-sum"]
    first = run_csv(*qam)
    assert (first[0]["esn0_db"], first[0]["axis"]) == ("6.0", "esn0_db")
    assert counts(run_csv(*qam)) == counts(first)
    for other in (
        "--interleave",
        "--demapper max-log",
        "--channel rayleigh",
        "--message-bits 6",
        "--puncture 0",
    ):
        assert "other data or parameters" in run(*qam, *other.split(), status=1).stderr


def test_a_binary_channel_is_swept_by_its_probability():
    words = ["ldpc", "--regular", "96,48", "--channel", "bec", "--device", "host", "--frame-errors", 9]
    points = run_json(*words, "--probability", "0.5,0.3", "--plot", "rates.svg")["points"]
    assert [(point["probability"], point["ebn0_db"]) for point in points] == [(0.5, None), (0.3, None)]
    assert points[0]["fer"] > points[1]["fer"]
    assert "--probability needs at least one value" in run(*words, status=2).stderr


def test_a_checkpoint_of_format_1_is_resumed():
    Path("counts").write_bytes((Path(__file__).parent / "ldpc_format_1.checkpoint").read_bytes())
    # It holds 12 errors for each point.
    run(*SWEEP[:-1], 5, "--checkpoint", "counts", status=1)
    assert counts(run_csv(*SWEEP[:-1], 20, "--checkpoint", "counts")) == counts(run_csv(*SWEEP[:-1], 20))


def test_a_checkpoint_of_dvb_s2_in_first_fit_layers_is_resumed_by_that_name():
    lines = [[(line * 1237 + place * 4001) % 12960 for place in range(12)] for line in range(9)]
    Path("table").write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
    Path("counts").write_bytes((Path(__file__).parent / "ldpc_first_fit.checkpoint").read_bytes())
    sweep = ["ldpc", "--code", "table", "--ebn0", 0, "--decoder", "min-sum", "--iterations", 3]
    refusal = run(*sweep, "--schedule", "layered", "--checkpoint", "counts", status=1).stderr
    assert "--schedule first-fit" in refusal
    # It holds 2 frames.
    sweep += ["--max-frames", 3, "--schedule"]
    resumed = counts(run_csv(*sweep, "first-fit", "--checkpoint", "counts"))
    assert resumed == counts(run_csv(*sweep, "first-fit")) != counts(run_csv(*sweep, "layered"))


def test_a_checkpoint_tells_first_fit_from_the_layers_of_the_matrix():
    run(*SWEEP, "--schedule", "layered", "--checkpoint", "counts")
    refusal = run(*SWEEP, "--schedule", "first-fit", "--checkpoint", "counts", status=1).stderr
    assert "other data or parameters" in refusal


def test_the_page_names_every_option():
    pages = "".join(
        (ROOT / "docs" / name).read_text() for name in ("ldpc.md", "command-line.md", "figures.md")
    )
    options = re.findall(
        r"^  (?:-. \[ )?--(?:\[no-\])?([a-z0-9-]+)", run("ldpc", "--help").stdout, re.MULTILINE
    )
    assert "ebn0" in options
    assert [option for option in options if not re.search(f"--(no-)?{option}(?![a-z-])", pages)] == []
