"""Files in the layouts of real exports, and what the reader's doubts become in a result."""

import json
from pathlib import Path

import pytest
from program import near, run, run_json

FOLDER = Path(__file__).parent / "files"
CASES = json.loads((FOLDER / "cases.json").read_text())
DROPPED = FOLDER / "dropped_rows.csv"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_file_gives_its_answer_or_is_refused_by_name(case):
    words = ["rqa", FOLDER / case["file"], *case["options"]]
    if case["answer"] is None:
        assert case["refusal_names"] in run(*words, status=1).stderr.replace(str(words[1]), "")
        return
    report = run_json(*words)
    found = {"samples": report["samples"], **report["measures"]}
    assert {name: found[name] for name in case["answer"]} == {
        name: near(value, 1e-12) for name, value in case["answer"].items()
    }


def kinds(result):
    return [caution["kind"] for caution in result["cautions"]]


@pytest.mark.parametrize(
    "words",
    [
        ["rqa", DROPPED],
        ["rqa", DROPPED, "--rr-only", "--threshold", 1],
        ["rqa", DROPPED, "--window", 300],
        ["rqa", DROPPED, DROPPED],
        ["rqa", DROPPED, "--each-column"],
        ["rqa", FOLDER / "hashmid.txt", "--cross", DROPPED],
        ["embed", DROPPED],
        ["significance", DROPPED, "--count", 3],
    ],
    ids=lambda words: " ".join(getattr(word, "name", str(word)) for word in words),
)
def test_cautions_of_the_reader_reach_each_result_and_are_told_once(words):
    done = run(*words, "--json")
    report = json.loads(done.stdout)
    for result in report.get("results", [report]):
        assert kinds(result).count("absent-rows") == 1
        assert "dropped_rows.csv: 129 rows are absent" in result["cautions"][0]["message"]
    assert done.stderr.count("--gaps close") == 1


def test_options_give_the_rows_as_they_stand():
    closed = run_json("rqa", DROPPED, "--gaps", "close")
    assert closed["samples"] == 470
    assert "absent-rows" not in kinds(closed)
    words = ["rqa", FOLDER / "sunspots_minus_one.csv", "--column", 5]
    assert run_json(*words)["invalid_vectors"] == 12
    assert run_json(*words, "--missing", "none")["invalid_vectors"] == 0
