import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from program import ROOT, run, run_csv, run_json, save, shared_file

DATA = ROOT / "tests" / "hmm" / "data"
COIN = {"startprob": [1, 0], "transmat": [[0.5, 0.5], [0, 1]], "emissionprob": [[1, 0], [0, 1]]}


def model_file(model):
    Path("model.json").write_text(json.dumps(model))
    return "model.json"


@pytest.mark.parametrize("name", ["cat_leftright", "gauss_leftright", "gauss_multi"])
def test_the_stored_answers_of_hmmlearn(name):
    path = DATA / f"{name}.json"
    case = json.loads((path if path.exists() else shared_file(f"data/hmm/{path.name}")).read_text())
    lengths = ",".join(map(str, case["lengths"]))
    words = ["--model", model_file(case["model"]), "--lengths", lengths, save("x.csv", case["observations"])]

    score = run_json("hmm", "score", *words)
    assert score["log_likelihood"] == pytest.approx(case["log_likelihood"], rel=1e-10)
    assert_allclose(score["per_sequence"], case["log_likelihood_per_sequence"], 1e-10)
    decoded = run_json("hmm", "decode", *words)
    assert decoded["path"] == case["viterbi_path"]
    assert decoded["log_prob"] == pytest.approx(case["viterbi_log_prob"], rel=1e-10)
    assert [int(row["state"]) for row in run_csv("hmm", "decode", *words)] == case["viterbi_path"]
    posteriors = np.array(run_json("hmm", "posterior", *words)["posteriors"])
    assert_allclose(posteriors[case["posterior_positions"]], case["posteriors"], 0, 1e-8)
    assert [float(row["state_1"]) for row in run_csv("hmm", "posterior", *words)] == list(posteriors[:, 1])

    run("hmm", "fit", *words, "--iterations", 5, "--tolerance", "-inf", "-o", "fit.json")
    fit = json.loads(Path("fit.json").read_text())
    for field in fit["model"].keys() - {"format_version", "covariance_type"}:
        assert_allclose(fit["model"][field], case["baum_welch"]["model"][field], 0, 1e-8)
    assert (
        run_json("hmm", "score", "--model", "fit.json", *words[2:])["log_likelihood"] == fit["log_likelihood"]
    )


@pytest.mark.parametrize(("neighbourhood", "first"), [("--threshold", "RR"), ("--rate", "DET")])
def test_the_table_of_rqa_windows_feeds_fit_as_it_is(neighbourhood, first):
    signal = [0.3]
    for parameter in np.repeat([3.99, 3.65, 3.99], 800):
        signal.append(parameter * signal[-1] * (1 - signal[-1]))
    files = [save("a.txt", signal), save("b.txt", signal[:1601])]
    table = run("rqa", *files, neighbourhood, 0.05, "--window", 200, "--csv").stdout
    run("hmm", "fit", "-", "--states", 2, "-o", "model.json", stdin=table)
    decoded = run_json("hmm", "decode", "-", "--model", "model.json", stdin=table)
    assert (decoded["lengths"], decoded["columns"][0], decoded["cautions"]) == ([12, 8], first, [])
    assert [state == decoded["path"][0] for state in decoded["path"]] == list(np.repeat([1, 0, 1, 1, 0], 4))
    assert run_csv("hmm", "decode", "-", "--model", "model.json", stdin=table)[13]["start"] == "200"
    saved_again = table.replace(",", ";")
    assert (
        run_json("hmm", "decode", "-", "--model", "model.json", stdin=saved_again)["path"] == decoded["path"]
    )


def save_again(table, encoding, delimiter):
    """Writes a CSV table as a spreadsheet might, with decimal commas where it has semicolons."""
    with open("saved.csv", "w", encoding=encoding, newline="") as file:
        for row in csv.reader(table.splitlines()):
            cells = [cell.replace(".", ",") for cell in row] if delimiter == ";" else row
            csv.writer(file, delimiter=delimiter).writerow(cells)
    return "saved.csv"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_the_commands_own_tables_are_known_however_they_are_saved(encoding):
    signal = np.random.default_rng(0).normal(size=400)
    files = [save("Zürich; a|b.txt", signal), save("Genève; c|d.txt", signal[:300])]
    windows = run("rqa", *files, "--threshold", 0.5, "--window", 100, "--csv").stdout
    drawn = run("hmm", "sample", "--model", DATA / "model_format_1.json", "--lengths", "9,5", "--csv").stdout
    fit = ["hmm", "fit", "--states", 2, "--iterations", 1]
    for table, lengths in [(drawn, [9, 5]), (windows, [4, 3])]:
        clean = run_json(*fit, "-", stdin=table)
        for delimiter in ",;\t|":
            found = run_json(*fit, save_again(table, encoding, delimiter))
            assert (found["columns"], found["model"]) == (clean["columns"], clean["model"])
            assert found["lengths"] == lengths
    assert clean["columns"] == ["RR", "DET", "L", "ENTR", "LAM", "TT"]


def test_windows_of_several_sets_of_options_are_refused():
    signal = np.random.default_rng(0).normal(size=(200, 2))
    rqa = ["rqa", save("x.csv", signal), "--each-column", "--window", 50, "--csv"]
    fit = ["hmm", "fit", "-", "--states", 2, "--iterations", 1]
    assert run_json(*fit, stdin=run(*rqa, "--threshold", 1).stdout)["lengths"] == [4, 4]
    table = run(*rqa, "--threshold", "1,2").stdout
    assert "row 5: run rqa with one set of options" in run(*fit, stdin=table, status=1).stderr
    assert run_json(*fit, "--samples", "5:8", stdin=table)["lengths"] == [4]


@pytest.mark.parametrize(
    ("emissions", "columns"),
    [
        ({"emissionprob": [[0.9, 0.1], [0.2, 0.8]]}, ["symbol"]),
        ({"means": [[0, 1], [4, 5]], "covars": [[1, 1], [1, 2]]}, ["x0", "x1"]),
    ],
)
def test_the_table_of_a_sample_is_read_as_its_observations(emissions, columns):
    model = model_file({"startprob": [1, 0], "transmat": [[0.8, 0.2], [0.3, 0.7]], **emissions})
    for name in ("x.csv", "x.txt"):
        run("hmm", "sample", "--model", model, "--lengths", "30,1,20", "-o", name)
    fit = run_json("hmm", "fit", "x.csv", "--states", 2)
    assert (fit["columns"], fit["lengths"]) == (columns, [30, 1, 20])
    assert fit["model"] == run_json("hmm", "fit", "x.txt", "--states", 2, "--lengths", "30,1,20")["model"]


def test_a_sample_can_be_read_again():
    model = ["--model", DATA / "model_format_1.json"]
    drawn = run_json("hmm", "sample", *model, "--lengths", "30,20", "--seed", 1)
    Path("x.txt").write_text(run("hmm", "sample", *model, "--lengths", "30,20", "--seed", 1).stdout)
    assert np.loadtxt("x.txt").tolist() == drawn["observations"]
    decoded = run_json("hmm", "decode", "x.txt", *model, "--length", 30)
    assert decoded["lengths"] == [30, 20]
    assert np.mean(np.equal(decoded["path"], drawn["states"])) > 0.9


@pytest.mark.parametrize("header", ["x0,state,step,sequence", "x0,sequence,step,state"])
def test_a_rearranged_table_of_a_sample_needs_its_columns_named(header):
    Path("x.csv").write_text(f"{header}\n0.5,0,0,0\n0.1,0,1,0\n0.9,0,2,0\n")
    fit = ["hmm", "fit", "x.csv", "--states", 1]
    assert "choose the observations with --column" in run(*fit, status=1).stderr
    assert run_json(*fit, "--column", "x0")["columns"] == ["x0"]


def test_samples_and_posteriors_as_npy():
    model = ["--model", DATA / "model_format_1.json"]
    for words, key in [
        (["sample", "--length", 9], "observations"),
        (["posterior", "sample.npy"], "posteriors"),
    ]:
        run("hmm", *words, *model, "-o", f"{words[0]}.npy")
        assert np.load(f"{words[0]}.npy").tolist() == run_json("hmm", *words, *model)[key]


def test_files_are_sequences_and_an_impossible_one_is_named():
    words = ["hmm", "score", save("a.txt", [0, 0, 1]), save("b.txt", [1, 0]), "--model", model_file(COIN)]
    score = run_json(*words)
    assert (score["log_likelihood"], score["impossible"]) == (None, [1])
    assert score["per_sequence"] == [pytest.approx(np.log(0.25)), None]
    assert re.search(r"log_likelihood +-inf", run(*words).stdout)
    assert run_csv(*words)[1]["log_likelihood"] == "-inf"


def test_files_with_different_headers_are_pooled_only_by_choice():
    rows = "0.5,7\n0.1,9\n0.9,4\n0.3,8\n"
    for name, header in [("bare", ""), ("ab", "a,b\n"), ("ba", "b,a\n")]:
        Path(name).write_text(header + rows)
    fit = ["hmm", "fit", "--states", 1, "bare", "ab"]
    assert run_json(*fit)["lengths"] == [4, 4]
    assert "ba has the columns b,a, but ab has a,b" in run(*fit, "ba", status=1).stderr
    assert "has the columns" not in run(*fit, "ba", "--column", "1,2", "--header", "no").stderr
    assert "has the columns" in run(*fit, "ba", "--column", "1,2").stderr
    assert run("hmm", "fit", "--states", 1, "ab", "ba", "--column", "a,b").stderr == ""
    run("hmm", "fit", "--states", 1, "ab", "-o", "model.json")
    score = ["hmm", "score", "--model", "model.json"]
    assert "ba has the columns b,a, but the model was trained on a,b" in run(*score, "ba", status=1).stderr
    assert (
        run_json(*score, "ba", "--column", "1,2")["per_sequence"] == run_json(*score, "bare")["per_sequence"]
    )


def test_what_the_observations_are_taken_for():
    fit = ["hmm", "fit", "--states", 2, save("x.txt", [0, 2, 2, 1, 0, 2])]
    assert "as symbols" in run(*fit).stderr
    assert np.shape(run_json(*fit, "--symbols", 5)["model"]["emissionprob"]) == (2, 5)
    assert np.shape(run_json(*fit, "--covariance", "full")["model"]["covars"]) == (2, 1, 1)
    words = ["hmm", "decode", "-", "--model", model_file(COIN), "--labels", "heads,tails"]
    assert run_json(*words, stdin="heads\nheads\ntails\n")["path"] == [0, 0, 1]
    assert "'edge'" in run(*words, stdin="heads\nheads\nedge\n", status=1).stderr


@pytest.mark.parametrize(
    ("emissions", "words", "heading"),
    [
        (
            {"weights": [[0.5, 0.5]] * 2, "means": [[-9, -4], [4, 9]], "covars": [[1, 1]] * 2},
            "--components 2",
            "state 1, component 1",
        ),
        ({"lambdas": [[1, 9], [9, 1]]}, "--emission poisson", "lambdas"),
        ({"n_trials": 8, "emissionprob": [[0.1, 0.9], [0.9, 0.1]]}, "--emission multinomial", "emissionprob"),
        (
            {"intercepts": [0, 0], "coefficients": [0.9, -0.9], "covars": [1, 1]},
            "--order 1",
            "state 1, lag 1",
        ),
    ],
)
def test_each_emission_is_drawn_trained_and_decoded(emissions, words, heading):
    model = model_file({"startprob": [1, 0], "transmat": [[0.98, 0.02], [0.02, 0.98]], **emissions})
    run("hmm", "sample", "--model", model, "--lengths", "300,200", "-o", "x.csv")
    fit = ["hmm", "fit", "x.csv", "--states", 2, *words.split(), "--device", "host"]
    assert heading in run(*fit).stdout
    run(*fit, "-o", "fit.json")
    path = run_json("hmm", "decode", "x.csv", "--model", "fit.json", "--device", "host")["path"]
    drawn = np.loadtxt("x.csv", delimiter=",", skiprows=1, usecols=2)
    assert abs(np.mean(path == drawn) - 0.5) > 0.45
    assert json.loads(Path("fit.json").read_text())["model"].keys() >= emissions.keys()


def test_a_list_of_states_and_a_fit_that_has_not_converged():
    signal = save("x.txt", np.random.default_rng(0).normal(np.repeat([0, 5, 10, 0], 80)))
    fit = ["hmm", "fit", signal, "--device", "host", "--states"]
    found = run_json(*fit, "2:4")
    bics = [candidate["bic"] for candidate in found["candidates"]]
    assert (len(found["model"]["startprob"]), found["bic"], found["cautions"]) == (3, min(bics), [])
    assert [float(row["bic"]) for row in run_csv(*fit, "2,3,4")] == bics
    assert re.search(r"states +log_likelihood +converged", run(*fit, "2:4").stdout)
    assert "raise --iterations" in run(*fit, 3, "--iterations", 2, "-o", "fit.json").stderr
    assert json.loads(Path("fit.json").read_text())["cautions"][0]["kind"] == "not-converged"


def test_a_sample_has_its_labels():
    model = ["--model", model_file(COIN)]
    sample = ["hmm", "sample", *model, "--length", 20, "--labels", "heads,tails"]
    drawn = run_json(*sample)
    assert run(*sample).stdout.split() == [drawn["labels"][symbol] for symbol in drawn["observations"]]
    for name in ("x.txt", "x.csv"):
        run(*sample, "-o", name)
        assert run_json("hmm", "decode", name, *model, *sample[-2:])["path"] == drawn["states"]
        assert run("hmm", "decode", name, *model, status=1).stderr.endswith("pass --labels\n")


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("", 2, "needs an action"),
        ("train x.txt", 2, "unknown action 'train'"),
        ("score x.txt", 2, "needs --model"),
        ("fit x.txt", 2, "needs --states or --model"),
        ("fit x.txt --model model.json --components 2", 2, "but the model's are categorical"),
        ("fit x.txt --states 2 --emission poisson --covariance full", 2, "have no --covariance"),
        ("fit x.txt --states 2 --order 0", 2, "--order must be at least 1"),
        ("fit x.txt --states 2 --order 1 --emission poisson", 2, "poisson emissions have no --order"),
        ("score x.txt --model model.json --restarts 2", 2, "--restarts needs the action fit"),
        ("fit x.txt --model model.json -o model.json", 2, "would be overwritten"),
        ("score x.txt --model model.json --labels a,b,a", 2, "names 'a' twice"),
        ("score x.txt --model model.json --labels a,,b", 2, "one comma between"),
        ("sample --model model.json --labels a", 2, "it has 1, and model.json has 2 symbols"),
        ("score x.txt --model x.txt", 1, "x.txt: the model is not valid JSON"),
        ("score x.txt --model none.json", 1, "cannot read none.json"),
        ("score x.txt --model model.json --lengths 1,1", 1, "add up to 2, but there are 3"),
        ("score x.txt --model model.json", 1, "observation 2, counted from 0, is 7"),
    ],
)
def test_errors(words, status, message):
    model_file(COIN)
    save("x.txt", [0, 1, 7])
    assert message in run("hmm", *words.split(), status=status).stderr


def test_the_manual_names_every_option():
    manual = "".join((ROOT / "docs" / page).read_text() for page in ("hmm.md", "command-line.md"))
    options = re.findall(r"^  (?:-. \[ )?--([a-z-]+)", run("hmm", "--help").stdout, re.MULTILINE)
    assert "restarts" in options
    assert [option for option in options if not re.search(f"--{option}(?![a-z-])", manual)] == []
