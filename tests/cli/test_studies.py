"""The commands for whole studies. tests/python holds their numbers against the definitions."""

import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from program import ROOT, run, run_csv, run_json, save, shared_file

RNG = np.random.default_rng(0)
X, Y = np.cumsum(RNG.normal(size=(2, 400)), 1) % 6


@pytest.fixture
def study():
    subprocess.run([sys.executable, ROOT / "examples" / "study_data.py"], check=True)


def test_the_worked_studies_find_what_their_page_says(study):
    coupling = run_json("couple", "sleep.csv", "--dim", 3, "--delay", "60ms", "--window", "30s")
    first, *_, last = (np.array(each["matrix"], float) for each in coupling["results"])
    assert first[0, 1] == pytest.approx(0.0025, abs=0.001) and last[0, 1] > 5 * last[0, 3]
    assert run_json("compare", "rest.csv", "stress.csv", "--dim", 3)["differences"]["DET"]["low"] > 0
    climate = [
        "--column",
        "sea",
        "--cross-column",
        "land",
        "--deseason",
        "--detrend",
        "--normalize",
        "--max-lag",
        24,
    ]
    windows = run_csv("rqa", "climate.csv", *climate, "--dim", 2, "--delay", 12, "--window", "25y", "--peak")
    assert {row["peak_lag"] for row in windows} == {"5"}
    dyads = run_json(
        "rqa", "--pairs", "dyads/pairs.csv", "--categorical", "--max-lag", 25, "--peak", "--strangers"
    )
    assert {each["measures"]["peak_lag"] for each in dyads["results"]} == {4}
    assert dyads["baseline"]["RRpeak"]["p"] < 0.001 and dyads["baseline"]["RRpeak"]["strangers"] == 132


@pytest.mark.parametrize("pairing", ["cross", "joint"])
@pytest.mark.parametrize("more", [[], ["--window", 200], ["--detrend", "--dim", 2]])
def test_pairs_are_their_rows_alone(pairing, more):
    Path("in").mkdir()
    save("in/a.txt", X), save("in/b, c.txt", Y)
    Path("in/list.csv").write_text('id,second,first,dim\n007,a.txt,"b, c.txt",=1\n8,"b, c.txt",a.txt,\n')
    found = run_json("rqa", "--pairs", "in/list.csv", "--pairing", pairing, *more)["results"]
    wanted = [
        run_json("rqa", f"in/{a}.txt", f"--{pairing}", f"in/{b}.txt", *more)
        for a, b in [("b, c", "a"), ("a", "b, c")]
    ]
    assert [each["measures"] for each in found] == [
        own["measures"] for each in wanted for own in each.get("results", [each])
    ]
    assert (found[0]["id"], found[0]["pair_dim"], found[0]["file"]) == ("007", "=1", "in/b, c.txt")
    assert run_csv("rqa", "--pairs", "in/list.csv")[0]["pair_dim"] == "'=1"


@pytest.mark.parametrize(
    "table",
    [
        "\ufeffFirst;Second;note\r\né.txt;b.txt;1,5\r\n;;\r\n".encode(),
        "first\tsecond\né.txt\tb.txt".encode("utf-16"),
        "sep=,\nfirst, second,\n\n é.txt , b.txt,\n".encode("latin-1"),
        '"","first","second"\n"1","é.txt","b.txt"\n'.encode(),
    ],
)
def test_a_list_of_pairs_as_people_save_it(table):
    wanted = run_json("rqa", save("é.txt", X), "--cross", save("b.txt", Y))["measures"]
    Path("list.csv").write_bytes(table)
    assert [each["measures"] for each in run_json("rqa", "--pairs", "list.csv")["results"]] == [wanted]


def test_labels_have_one_code_in_all_pairs():
    for name, words in {"a": "x y y z", "b": "z z y x", "c": "y w x x", "d": "w w z y"}.items():
        Path(name).write_text("\n".join(words.split() * 5))
    Path("list.csv").write_text("first,second\na,b\nc,d\n")
    found = run_json("rqa", "--pairs", "list.csv", "--categorical", "--header", "no", "--strangers")
    assert [each["measures"]["RR"] for each in found["results"]] == [5 / 16, 3 / 16]
    assert found["baseline"]["RR"]["mean"] == (3 + 3) / 32


def test_a_bad_pair_does_not_end_the_study():
    save("a.txt", X), save("short.txt", [1, 2])
    Path("list.csv").write_text("first,second\na.txt,absent.txt\na.txt,a.txt\na.txt,short.txt\n")
    found = run_json("rqa", "--pairs", "list.csv", "--dim", 3, status=1)
    assert (
        len(found["results"]) == 1
        and "absent.txt" in found["errors"][0]["error"]
        and len(found["errors"]) == 2
    )
    assert "input" in run("rqa", "--pairs", "list.csv", "-o", "short.txt", status=2).stderr


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("a,b\nx,y\n", "first and second"),
        ("first,second\nx\n", "line 2"),
        ("first,second\nx,\n", "line 2"),
        ("first,second\n", "no pairs"),
    ],
)
def test_a_bad_list_is_refused(table, words):
    Path("list.csv").write_text(table)
    assert words in run("rqa", "--pairs", "list.csv", status=1).stderr


def test_the_shards_of_a_study_add_up():
    for k in range(4):
        save(f"{k}.txt", np.roll(X if k % 2 else Y, 37 * k))
    Path("list.csv").write_text("first,second\n0.txt,1.txt\n2.txt,3.txt\n")
    words = [
        "rqa",
        "--pairs",
        "list.csv",
        "--threshold",
        1,
        "--strangers",
        "--triangles",
        "--confidence",
        0.9,
        "--csv",
    ]
    for part in 1, 2:
        run(*words, "--shard", f"{part}/2", "-o", f"{part}.shard")
    assert run("merge", "1.shard", "2.shard").stdout == run(*words).stdout


@pytest.mark.parametrize("kind", ["npy", "plain", "pandas", "r", "named"])
def test_a_matrix_as_people_save_it(kind):
    """Its first column rises evenly, as an index would."""
    x = np.arange(30.0) if kind == "plain" else X[:30]
    distances = abs(x[:, None] - x)
    names = [f"V{k + 1}" for k in range(30)]
    text = {
        "plain": lambda: pd.DataFrame(distances).to_csv(header=False, index=False),
        "pandas": lambda: pd.DataFrame(distances).to_csv(),
        "r": lambda: pd.DataFrame(distances, [str(k + 1) for k in range(30)], names).to_csv(quoting=2),
        "named": lambda: pd.DataFrame(distances, columns=names).to_csv(index=False),
    }
    np.save("m.npy", distances) if kind == "npy" else Path("m.csv").write_text(text[kind]())
    found = run_json(
        "rqa",
        "m.npy" if kind == "npy" else "m.csv",
        "--metric",
        "precomputed",
        "--threshold",
        2,
        "--plot",
        "m.png",
    )
    assert found["measures"] == run_json("rqa", save("x.txt", x), "--threshold", 2)["measures"]


def test_a_year_comes_from_the_dates_of_a_real_table():
    words = [shared_file("data/signals/nina34.data"), "--flatten", "--dim", 3]
    found = run_json("rqa", "--deseason", *words)
    assert found["parameters"]["deseason"] == 12
    assert (
        found["measures"]
        == run_json("rqa", "--deseason", 12, *words)["measures"]
        != run_json("rqa", *words)["measures"]
    )


def test_entropy_has_a_row_for_each_series_window_and_scale():
    save("xy.csv", np.column_stack([X, Y]))
    rows = run_csv("entropy", "xy.csv", "--each-column", "--window", 200, "--scales", "1:2")
    alone = run_json("entropy", save("y.txt", Y[200:]), "--scales", 2)
    assert len(rows) == 8 and (rows[7]["column"], rows[7]["start"], rows[7]["scale"]) == (
        "column 2",
        "200",
        "2",
    )
    assert float(rows[7]["SampEn"]) == alone["by_scale"]["SampEn"][1]
    assert len(run_json("entropy", "y.txt", save("short.txt", [1, 2]), status=1)["errors"]) == 1


def test_couple_writes_one_matrix_in_each_format():
    Path("x.csv").write_text(pd.DataFrame({"=a": X, "<b>": Y, "c": np.roll(X, 1)}).to_csv(index=False))
    found = run_json("couple", "x.csv", "--measure", "MCR", "--plot", "c.svg")
    table = pd.read_csv(io.StringIO(run("couple", "x.csv", "--measure", "MCR", "--csv").stdout))
    assert found["channels"] == ["=a", "<b>", "c"] and found["matrix"][1][1] is None
    assert list(table.iloc[3][["first", "second", "MCR"]]) == [
        "<b>",
        "c",
        pytest.approx(found["matrix"][1][2]),
    ]
    assert table["first"][0] == "'=a" and "&lt;b&gt;" in Path("c.svg").read_text()
    assert "2 to" in run("couple", save("one.txt", X), status=1).stderr


def test_compare_takes_two_parts_of_a_file():
    x = np.concatenate([RNG.normal(size=1500), np.convolve(RNG.normal(size=1502), np.ones(3), "valid")])
    found = run_json("compare", save("x.txt", x), "--samples", ":1500", "--second-samples", "1501:")
    second = run_json("rqa", save("second.txt", x[1500:]), "--confidence", 0.95)
    assert found["second"]["intervals"] == second["intervals"] and second["intervals"]["RR"] == [None, None]
    det = found["differences"]["DET"]
    assert 0 < det["low"] < det["difference"] == det["second"] - det["first"] < det["high"]
    assert "overlap" in run("compare", "x.txt", "--second-samples", "1501:", status=1).stderr


def test_images_are_one_array():
    done = run(
        "images",
        save("x.txt", X[:20]),
        save("y.txt", Y[:1]),
        "--dim",
        2,
        "--metric",
        "maximum",
        "--distances",
        "-o",
        "i.npy",
    )
    images, gaps = np.load("i.npy"), abs(X[:20, None] - X[:20])
    np.testing.assert_equal(images[0], np.maximum(gaps[1:, 1:], gaps[:-1, :-1]))
    assert np.isnan(images[1]).all() and "y.txt" in done.stderr


def texts_of(*words, option="--plot"):
    run(*words, option, "figure.svg")
    return re.findall(r">([^<>]+)</text>", Path("figure.svg").read_text(encoding="utf-8"))


def test_figures_tell_what_they_show(study):
    texts = texts_of("rqa", "sleep.csv", "--each-column", "--samples", ":3000", "--window", 500)
    assert texts.count("Fp2") == 2 and "threshold" in texts and "RR" not in texts
    assert "RR" in texts_of("rqa", "rest.csv", "--window", 500, "--threshold", 20)
    assert texts_of("rqa", "dyads/dyad1_child.csv", "--categorical").count("picture book") == 2
    label = "temperature anomaly of the sea (K)"
    assert {"missing", label} <= set(
        texts_of("rqa", "climate.csv", "--column", "sea", "--signal-label", label)
    )
    overview = ["plot", "sleep.csv", "--column", "Oz", "--samples", ":9000", "--pixels", 200]
    assert any("% recur" in text for text in texts_of(*overview, option="-o"))
    assert not any("% recur" in text for text in texts_of(*overview, "--scale-max", 1, option="-o"))
    profiles = ["rqa", "rest.csv", "--cross", "stress.csv", "--window", 400, "--max-lag", 9, "--normalize"]
    assert "Lag j − i (samples)" in texts_of(*profiles, option="--profile-plot")


@pytest.mark.parametrize("samples", ["101:300", "2::3"])
def test_samples_cut_both_sides_of_a_matrix(samples):
    np.save("d.npy", abs(X[:, None] - X))
    found = run_json("rqa", "d.npy", "--metric", "precomputed", "--samples", samples)
    assert found["measures"] == run_json("rqa", save("x.txt", X), "--samples", samples)["measures"]


def test_one_file_under_two_names_overlaps_itself():
    assert "overlap" in run("compare", save("x.txt", X), "./x.txt", status=1).stderr


def test_twins_are_those_of_the_detrended_series():
    ramp = np.arange(400)
    done = run("surrogate", save("x.txt", X + ramp), "--method", "twin", "--detrend", "--count", 1)
    left = X - np.polyval(np.polyfit(ramp, X, 1), ramp)
    assert abs(np.loadtxt(io.StringIO(done.stdout))[:, None] - left).min(1).max() < 1e-9


def test_windows_are_drawn_with_their_intervals():
    run("rqa", save("x.txt", RNG.normal(size=1800)), "--window", 600, "--confidence", 0.9, "--plot", "w.svg")
    assert "90% intervals" in Path("w.svg").read_text()


def test_a_figure_of_estimates_says_so():
    path = save("x.txt", RNG.normal(size=1800))
    run("rqa", path, "--window", 600, "--estimate", 0.1, "--plot", "w.svg")
    assert "estimates, with a tolerance of 10%" in Path("w.svg").read_text()


def test_the_table_of_intervals_names_the_window_of_each_row():
    text = run("rqa", save("x.txt", RNG.normal(size=1200)), "--window", 600, "--confidence", 0.9).stdout
    table = next(part for part in text.split("\n\n") if " low " in part)
    header, *rows = (line.split() for line in table.splitlines())
    assert header[-3:] == ["measure", "low", "high"] and len(header) > 3
    assert {len(row) for row in rows} == {len(header)} and len({row[0] for row in rows}) == 2
