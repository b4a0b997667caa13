"""Options, errors and exit statuses."""

import os
import re
from pathlib import Path

import pytest
from program import DEVICE, run, run_json, save

COMMANDS = ["rqa", "plot", "info", "embed", "generate", "devices"]


def test_version_and_help():
    assert re.fullmatch(r"clrecur \d+\.\d+\.\d+\n", run("--version").stdout)
    overview = run("--help").stdout
    assert run(status=2).stderr == overview
    for name in COMMANDS:
        assert f"  {name} " in overview
        assert run(name, "--help").stdout.startswith(f"Usage: clrecur {name}")
        assert run("help", name).stdout == run(name, "-h").stdout


def test_every_parameter_is_an_option(probe):
    options = set(re.findall(r"--(?:\[no-\])?([a-z0-9-]+)", run("rqa", "--help").stdout))
    parameters = {name.replace("_", "-") for name in run_json("rqa", probe)["parameters"]}
    assert parameters - options == {"threshold-share", "min-threshold-share"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--dim -1", "--dim expects a whole number"),
        ("--dim 2.5", "--dim expects a whole number"),
        ("--dim 3x", "--dim expects a whole number"),
        ("--dim 99999999999999999999999", "--dim expects a smaller number"),
        ("--dim 0", "--dim must"),
        ("--min-threshold 1", "--min-threshold needs"),
        ("--joint y --joint-dim 0", "--joint-dim must be at least 1"),
        ("--dim 2,0", "--dim must"),
        ("--dim 2 --dim 3", "--dim is given more than once"),
        ("--dim", "--dim needs a value"),
        ("--dim --json", "--dim needs a value"),
        ("--dim=", "--dim"),
        ("--lmin 2,,3", "--lmin expects"),
        ("--threshold nan", "--threshold expects a finite number"),
        ("--threshold inf", "--threshold expects a finite number"),
        ("--threshold 1e999", "--threshold expects a finite number"),
        ("--threshold -1", "--threshold must"),
        ("--threshold 2:1", "--threshold expects a rising range"),
        ("--threshold 1:2:0", "--threshold expects a rising range"),
        ("--threshold 0.1:0.5", "from:to:step"),
        ("--threshold 0:1:1e-9", "at most 10000 values"),
        ("--threshold 1:2:1e-300", "at most 10000 values"),
        ("--threshold 1:1000 --lmin 1:1000", "the limit is 100000"),
        ("--threshold 1 --rate 0.1", "--threshold and --rate exclude each other"),
        ("--seed 0", "--seed needs --estimate"),
        ("--estimate 0", "--estimate must be from 0.0001 to 0.5"),
        ("--estimate 0.01 --neighbours 3", "--neighbours and --estimate exclude each other"),
        ("--estimate 0.01 --histograms", "--histograms and --estimate exclude each other"),
        ("--estimate 0.01 --checkpoint c", "--checkpoint and --estimate exclude each other"),
        ("--estimate 0.01 --plot x.png", "--plot needs --window or a list with --estimate"),
        ("--rate 1.5", "--rate must"),
        ("--metric chebyshev", "euclidean, maximum, manhattan"),
        ("--thresh 1", "unknown option '--thresh'; did you mean '--threshold'?"),
        ("--neighbors 3", "did you mean '--neighbours'?"),
        ("--inclusive --no-inclusive", "more than once"),
        ("--inclusive=yes", "--inclusive"),
        ("--step 2", "--step needs --window"),
        ("--window 0", "--window"),
        ("--json --csv", "exclude each other"),
        ("--csv --histograms --profile", "CSV holds one table"),
        ("--samples 5:2", "samples"),
        ("--joint-dim 2", "--joint-dim needs --joint"),
        ("--joint y --cross y", "exclude each other"),
        ("--joint y --joint-dim 2 --threshold 1,2", "--joint-threshold"),
        ("--rr-only", "--rr-only needs --threshold"),
        ("--rr-only --threshold 1,2 --dim 1,2", "--rr-only needs one value"),
        ("--dim auto --delay 1,2", "--dim auto needs one --delay"),
        ("--max-dim 5", "--max-dim needs --dim auto"),
        ("--plot figure.jpg", ".png"),
        ("--plot f.png other.txt", "--plot needs --window or a list, for several series"),
        ("--plot f.png --window 5 --plot-measures RR,W", "--plot-measures expects"),
        ("--zoom 1:5", "--zoom needs --plot"),
        ("-o figure.png", "--plot"),
        ("--device host,", "entry 2 of the list of devices"),
    ],
)
def test_bad_usage_is_found_before_the_file_is_read(words, message):
    done = run("rqa", "absent.txt", *words.split(), status=2)
    assert message in done.stderr
    assert done.stdout == ""
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("rqq", "did you mean 'rqa'?"),
        ("--json rqa", "a command must come before"),
        ("rqa", "no FILE"),
        ("plot x.txt", "-o"),
        ("plot x.txt -o x.gif", ".svg"),
        ("plot x.txt -o x.png --dim 1,2", "--dim needs one value"),
        ("plot x.txt -o x.png --zoom 0:5", "--zoom"),
        ("plot x.txt -o x.csv --distances", "--distances"),
        ("embed x.txt y.txt", "one FILE"),
        ("generate lorenz96", "roessler"),
        ("generate roessler --length 0", "--length"),
        ("generate roessler --length -5", "--length"),
        ("devices extra", "'extra'"),
    ],
)
def test_bad_usage_of_other_commands(words, message):
    assert message in run(*words.split(), status=2).stderr


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        ("", "", "x.txt"),
        ("1\n5\ninf\n2\n", "", "infinit"),
        ("1\n5\n2\n", "--dim 3 --delay 2", "samples"),
        ("1\n5\n2\n", "--window 9", "window"),
        ("left,right\n1,7\n5,3\n2,8\n", "", "right"),
        ("left,right\n1,7\n5,3\n2,8\n", "--column middle", "middle"),
    ],
)
def test_bad_input_names_the_file(text, words, message):
    Path("x.txt").write_text(text)
    done = run("rqa", "x.txt", "--threshold", 1, *words.split(), status=1)
    assert "x.txt" in done.stderr
    assert message in done.stderr
    assert done.stdout == ""


def test_absent_file_or_device_is_an_error(probe):
    assert "absent.txt" in run("rqa", "absent.txt", status=1).stderr
    assert "abacus" in run("rqa", probe, "--device", "abacus", status=1).stderr
    assert "abacus" in run("rqa", probe, env={"CLRECUR_DEVICE": "abacus"}, status=1).stderr


def test_default_rate_is_announced(probe):
    assert "--rate 0.05" in run("rqa", probe).stderr
    assert run_json("rqa", probe)["parameters"]["rate"] == 0.05
    assert run("rqa", probe, "--quiet").stderr == ""
    lines = run("rqa", probe, "--threshold", 1).stderr.splitlines()
    assert all(line.startswith("clrecur: caution: ") for line in lines)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("--normalize probe.txt", "zscore"),
        ("probe.txt --normalize", "zscore"),
        ("--normalize minmax probe.txt", "minmax"),
        ("--normalize=minmax probe.txt", "minmax"),
        ("probe.txt --convention crp-toolbox", "zscore"),
        ("probe.txt --normalize none --convention crp-toolbox", "none"),
    ],
)
def test_normalize_takes_a_word_but_no_file_name(probe, words, expected):
    assert run_json("rqa", *words.split())["parameters"]["normalize"] == expected


def test_options_override_a_convention_in_any_order(probe):
    def parameters(*words):
        return run_json("rqa", probe, "--threshold", 1, *words)["parameters"]

    assert parameters("--convention", "accrqa")["inclusive"] is True
    assert parameters("--convention", "accrqa", "--no-inclusive")["inclusive"] is False
    assert parameters("--theiler", 3, "--convention", "accrqa")["theiler"] == 3


@pytest.mark.parametrize("words", [["--missing=-99.99"], ["--missing", "-99.99"]])
def test_negative_sentinel(words):
    assert run_json("rqa", save("x.txt", [5, -99.99, 5, 5]), *words)["invalid_vectors"] == 1


def test_file_name_like_an_option():
    assert "samples 3" in run("rqa", "--", save("--help", [1, 5, 2])).stdout


def test_decimal_steps_do_not_drift(probe):
    results = run_json("rqa", probe, "--threshold", "0.1:9.9:0.1")["results"]
    assert [result["parameters"]["threshold"] for result in results] == [k / 10 for k in range(1, 100)]


def test_standard_input_serves_both_series():
    table = "a,b\n0,9\n1,0\n7,1\n3,7\n"
    report = run_json("rqa", "-", "--column", "a", "--cross-column", "b", "--threshold", 0.5, stdin=table)
    assert (report["cross"]["column"], report["measures"]["Lmax"]) == ("b", 3)


def test_skipped_lines_are_reported():
    done = run(
        "rqa", "-", "--threshold", 1, stdin="A title of some words\n\n3\n1\n4\n1\n5\nEnd of the record\n"
    )
    assert "samples 5" in done.stdout
    assert re.search(r"standard input: .*line", done.stderr)


def test_kernels_are_dumped(probe):
    if DEVICE == "host":
        pytest.skip("the host has no kernels")
    run("rqa", probe, "--threshold", 1, "--device", DEVICE, "--dump-kernels", "kernels")
    assert any("kernel void" in file.read_text() for file in Path("kernels").iterdir())


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("rqa absent.txt -o out.npy", ".json, .csv or .txt"),
        ("embed absent.txt -o out.MAT", ".json, .csv or .txt"),
        ("hmm fit absent.txt --states 2 -o out.npy", ".json, .csv or .txt"),
        ("hmm sample --model absent.json --csv -o out.npy", "does not end in .npy"),
        ("generate white -o out.wav", ".npy, .csv or .txt"),
        ("generate white -o out.f64", ".npy, .csv or .txt"),
        ("generate bits --length 5 -o out.npy", ".bin"),
        ("surrogate absent.txt -o out.json", ".npy, .csv or .txt"),
    ],
)
def test_an_extension_of_another_format_is_refused_before_the_work(words, advice, tmp_path):
    assert advice in run(*words.split(), status=2).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "words", [["--cross-column", 3], ["--joint-column", 3], ["--cross-samples", "1:99", "--cross-column", 1]]
)
def test_an_error_about_the_second_series_names_its_option(probe, words):
    assert words[0] in run("rqa", probe, *words, status=1).stderr
