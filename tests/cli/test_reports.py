"""What is written, and where."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from program import command, environment, run, run_csv, run_json, save

MEASURES = ["RR", "DET", "L", "Lmax", "DIV", "ENTR", "LAM", "TT", "Vmax", "Ventr"]


def test_json_has_the_promised_keys(probe):
    report = run_json("rqa", probe, "--threshold", 0.5, "--dim", 2)
    assert (report["samples"], report["vectors"], report["format_version"]) == (10, 9, 1)
    assert list(report["measures"]) == MEASURES
    assert [name for name in MEASURES if isinstance(report["measures"][name], int)] == ["Lmax", "Vmax"]
    assert set(report["seconds"]) == {"compile", "compute", "transfer", "kernel"}
    assert report["device"]["kind"] == "host"
    assert run("--version").stdout.split() == ["clrecur", report["version"]]
    assert "histograms" not in report


def test_parameters_are_those_in_effect():
    x = save("x.txt", [0, 1, 2, 3])
    by_rate = run_json("rqa", x, "--rate", 0.5, "--ties", "include")["parameters"]
    assert [by_rate[name] for name in ("threshold", "rate", "inclusive", "theiler")] == [1, 0.5, True, 1]
    by_share = run_json("rqa", x, "--threshold", 0.5, "--threshold-unit", "max")["parameters"]
    assert (by_share["threshold"], by_share["threshold_share"]) == (1.5, 0.5)


def test_undefined_measure_has_its_reason():
    words = ["rqa", save("x.txt", [0, 1, 2, 3]), "--threshold"]
    assert run_json(*words, 0.5)["measures"]["DET"] is None
    assert run_csv(*words, 0.5)[0]["DET"] == "NaN"
    (line,) = [line for line in run(*words, 0.5).stdout.splitlines() if line.startswith("DET")]
    assert f"DET is NaN: {line.split('undefined: ')[1]}" in run(*words, "0.5,0.6").stdout


def test_a_list_of_one_value_is_still_a_table(probe):
    assert len(run_json("rqa", probe, "--dim", "2:2")["results"]) == 1


def test_csv_holds_the_numbers_of_json(probe):
    words = ["rqa", probe, "--rate", "0.3,0.6", "--window", 8, "--step", 2, "--sampling-rate", 4]
    words += ["--ties", "include"]
    rows, results = run_csv(*words), run_json(*words)["results"]
    assert [row["time"] for row in rows] == ["0.0", "0.5", "0.0", "0.5"]
    for row, result in zip(rows, results, strict=True):
        assert float(row["threshold"]) == result["parameters"]["threshold"]
        assert [float(row[name]) for name in MEASURES] == [result["measures"][name] for name in MEASURES]


def test_csv_of_details(probe):
    words = ["rqa", probe, "--threshold", 0.5]
    lines = [(row["histogram"], row["length"], row["count"]) for row in run_csv(*words, "--histograms")]
    assert lines[:3] == [("diagonal", "1", "18"), ("diagonal", "2", "4"), ("diagonal", "3", "2")]
    assert [row["lag"] for row in run_csv(*words, "--profile", "--max-lag", 2)] == ["-2", "-1", "1", "2"]
    assert "".join(row["degree"] for row in run_csv(*words, "--per-vector")) == "5551055105"


def test_text_table_shows_what_varies(probe):
    lines = run("rqa", probe, "--threshold", "0.5,1.5").stdout.splitlines()
    header = [line.split() for line in lines].index(["threshold", *MEASURES])
    assert lines[header + 1].split()[:3] == ["0.5", "0.42", "0.4375"]


def test_windows_can_be_analysed_in_turn():
    run("generate", "roessler", "--length", 1000, "-o", "x.txt")
    run("rqa", "x.txt", "--threshold", 1, "--window", 100, "--step", 10, "-o", "windows.csv")
    assert run_json("rqa", "windows.csv", "--column", "DET")["samples"] == 91


def test_one_bad_file_does_not_stop_the_others(probe):
    files = [probe, "absent.txt", save("short.txt", [1]), save("last.txt", [4, 1, 4, 1])]
    done = run("rqa", *files, "--dim", 2, "--threshold", 0.5, "--json", status=1)
    report = json.loads(done.stdout)
    assert [result["file"] for result in report["results"]] == [probe, "last.txt"]
    assert [error["file"] for error in report["errors"]] == ["absent.txt", "short.txt"]
    assert all(error["error"] in done.stderr for error in report["errors"])
    assert len(run_csv("rqa", *files, "--dim", "2,3", status=1)) == 4


@pytest.mark.parametrize("name", ['a,"b".txt', "line\nbreak.txt", "back\\slash\x1b[31m.txt", "Größe.txt"])
def test_awkward_file_name_stays_text(name):
    save(name, [1, 5, 2])
    assert run_json("rqa", name)["file"] == name
    assert run_csv("rqa", name)[0]["file"] == name
    assert "\x1b" not in run("rqa", name).stdout + run("rqa", name, "--dim", 9, status=1).stderr


def test_file_name_that_is_not_utf8():
    assert run_json("rqa", save(os.fsdecode(b"caf\xe9.txt"), [1, 5, 2]))["file"] == "caf\ufffd.txt"


def test_formula_is_not_handed_to_a_spreadsheet():
    Path("@x.csv").write_text('"=SUM(1,2)",+b\n1,7\n5,3\n2,8\n')
    rows = run_csv("rqa", "@x.csv", "--each-column")
    assert [(row["file"], row["column"]) for row in rows] == [("'@x.csv", "'=SUM(1,2)"), ("'@x.csv", "'+b")]
    assert run_json("rqa", "@x.csv", "--column", 1)["column"] == "=SUM(1,2)"


def test_extension_chooses_the_format(probe):
    assert run("rqa", probe, "-o", "out.json").stdout == ""
    assert json.loads(Path("out.json").read_text())["samples"] == 10
    run("rqa", probe, "-o", "out.json", "--csv")
    assert Path("out.json").read_text().startswith("file,column,")


def test_an_input_is_never_overwritten(probe):
    before = Path(probe).read_text()
    os.symlink(probe, "link.png")
    for words in (["-o", f"./{probe}"], ["--plot", "link.png"]):
        assert "is an input" in run("rqa", probe, *words, status=2).stderr
    assert "is an input" in run("rqa", "-", "--cross", probe, "-o", probe, status=2).stderr
    assert (
        "two outputs" in run("rqa", probe, "--plot", "a.png", "--histogram-plot", "./a.png", status=2).stderr
    )
    assert Path(probe).read_text() == before


def test_bad_output_is_found_before_the_input_is_read():
    assert "nowhere/out.csv" in run("rqa", "absent.txt", "-o", "nowhere/out.csv", status=1).stderr


@pytest.mark.parametrize("files", [["absent.txt"], ["absent.txt", "gone.txt"]])
def test_failed_run_keeps_the_earlier_output(files):
    Path("out.csv").write_text("earlier")
    run("rqa", *files, "-o", "out.csv", status=1)
    assert Path("out.csv").read_text() == "earlier"
    assert os.listdir() == ["out.csv"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("words", ["rqa probe.txt", "generate roessler", "--version"])
def test_full_disk_is_an_error(probe, words):
    with open("/dev/full", "w") as full:
        done = subprocess.run(command(*words.split()), stdout=full, stderr=subprocess.PIPE, env=environment())
    assert done.returncode == 1
    assert b"cannot write to standard output" in done.stderr


def test_closed_pipe_is_quiet():
    words = command("generate", "roessler", "--length", 100_000)
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


def test_generate_is_repeatable_in_every_format():
    words = ["generate", "roessler", "--length", 50]
    samples = [float(line) for line in run(*words).stdout.splitlines()]
    run(*words, "-o", "x.npy")
    assert len(samples) == 50
    assert np.load("x.npy").tolist() == samples
    assert run(*words, "--seed", 1).stdout == run(*words, "--seed", 1).stdout != run(*words).stdout
