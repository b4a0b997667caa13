"""Text that Python's codecs have encoded gives the same samples and names as UTF-8."""

import codecs
from pathlib import Path

import pytest
from program import run, run_json

ROWS = "".join(f"{i};{i * i % 7},5\r\n" for i in range(20))
RQA = ["rqa", "x.csv", "--threshold", 1.5]


def read(data, *options):
    Path("x.csv").write_bytes(data)
    result = run_json(*RQA, *options)
    return result["column"], result["samples"], result["measures"]["RR"]


def expected(name):
    values = [i * i % 7 for i in range(20)]
    return name, 20, sum(abs(a - b) < 1.5 for a in values for b in values) / 400


@pytest.mark.parametrize("name", ["x", "µV", "Zürich", "tętno", "温度 𝜏"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_with_a_byte_order_mark(name, encoding):
    assert read(f"\ufefft;{name}\r\n{ROWS}".encode(encoding)) == expected(name)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("µV", "utf-8"),
        ("Zürich", "utf-8"),
        ("tętno", "utf-8"),
        ("Température (°C)", "cp1252"),
        ("Preis €", "cp1252"),
        ("EEG (µV)", "cp1252"),
        ("año", "latin1"),
    ],
)
def test_detection_without_a_mark(name, encoding):
    assert read(f"t;{name}\r\n{ROWS}".encode(encoding)) == expected(name)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("частота пульса", "cp1251"), ("tętno", "cp1250"), ("温度", "shift_jis"), ("Länge", "cp850")],
)
def test_a_guess_is_told_and_leaves_the_samples_right(name, encoding):
    data = f"t;{name}\r\n{ROWS}".encode(encoding)
    assert read(data)[1:] == expected(name)[1:]
    assert "give the option encoding" in run(*RQA).stderr
    assert "give the option --encoding" in run(*RQA, "--column", "absent", status=1).stderr
    assert read(data, "--encoding", encoding, "--column", name) == expected(name)
    assert "encoding" not in run(*RQA, "--encoding", encoding).stderr


@pytest.mark.parametrize("words", [["été", "hiver", "où", "là", "déjà"], ["grün", "weiß", "süß", "Öl"]])
def test_equal_bytes_in_two_files_are_equal_labels(words):
    for name, own in [("a.txt", words), ("b.txt", words[2:4])]:
        Path(name).write_text("\n".join(["word", *own * 5]), encoding="latin1")
    found = run_json("rqa", "a.txt", "--cross", "b.txt", "--categorical", "--header", "yes")
    assert found["measures"]["RR"] == 1 / len(words)


def test_a_stray_byte_in_a_comment_does_no_harm():
    assert read(b"\xef\xbb\xbf# T in \xb0C\n" + f"t;x\n{ROWS}".encode()) == expected("x")


def test_a_named_encoding_needs_no_mark():
    assert read(f"t;温度\r\n{ROWS}".encode("utf-16-be"), "--encoding", "utf-16be") == expected("温度")


def test_the_encoding_is_judged_where_the_text_first_shows_it():
    text = "# padding\n" * 20_000 + f"t;Température (°C)\n{ROWS}"
    assert read(text.encode("cp1252")) == expected("Température (°C)")


@pytest.mark.parametrize(
    ("data", "options", "status", "message"),
    [
        (b"1\n2\n", ["--encoding", "klingon"], 2, "unknown --encoding 'klingon'"),
        ("1\n2\n".encode("utf-16-le"), [], 1, "if it is text, its --encoding"),
        (b"1\n2\n3\xe94\n", ["--encoding", "utf-8"], 1, "line 3 is not utf-8 text"),
        ("1\n2\n".encode("utf-16")[:-1], [], 1, "ends in the middle of a character"),
        (codecs.BOM_UTF16_LE + b"1\0\n\0\0\xdc2\0", [], 1, "line 2 is not UTF-16 text"),
    ],
)
def test_errors(data, options, status, message):
    Path("x.csv").write_bytes(data)
    assert message in run(*RQA, *options, status=status).stderr
