"""The published tables, which are not part of the project."""

import os
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from clrecur import ldpc


@pytest.fixture
def tables():
    if not os.environ.get("CLRECUR_TEST_DATA"):
        pytest.skip("CLRECUR_TEST_DATA is not set")
    return Path(os.environ["CLRECUR_TEST_DATA"], "data", "ldpc", "standards")


@pytest.mark.parametrize(("dimension", "length"), [(64, 128), (200, 220), (256, 480), (364, 547)])
def test_the_generator_matrices_of_5g(tables, dimension, length):
    code = ldpc.Code.read(tables / "5g-nr" / "5G_bg2.csv", length=length, dimension=dimension)
    ones = np.load(tables / "5g-nr" / f"k{dimension}_n{length}_G.npy").astype(int) - 1
    expected = np.zeros((dimension, length), np.uint8)
    expected[tuple(ones)] = 1
    assert_array_equal(code.encode(np.eye(dimension, dtype=int))[:, code.sent], expected)


@pytest.mark.parametrize(
    ("graph", "dimension", "length"),
    [
        (1, 8448, 25344),
        (1, 500, 560),
        (1, 23, 900),
        (2, 3840, 7000),
        (2, 561, 4000),
        (2, 3, 60),
        (2, 40, 364),
    ],
)
def test_5g_at_any_size_decodes_what_it_sends(tables, graph, dimension, length):
    code = ldpc.Code.read(tables / "5g-nr" / f"5G_bg{graph}.csv", length=length, dimension=dimension)
    assert (code.dimension, len(code.sent), code.rate) == (dimension, length, dimension / length)
    assert code.sent[0] > 0
    random = np.random.default_rng(0)
    information = random.integers(0, 2, dimension)
    received = 1.0 - 2 * code.encode(information)[code.sent] + random.normal(0, 0.35, length)
    decoded = ldpc.decode(pickle.loads(pickle.dumps(code)), 16 * received, iterations=30, device="host")
    assert decoded.converged
    assert_array_equal(decoded.bits[:dimension], information)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(";", ","),
        lambda text: text.replace(";", "\t"),
        lambda text: "\ufeff" + re.sub(r"[^;\n]+", r'"\g<0>"', text).replace("\n", ";;\r\n"),
        lambda text: text.split("\n", 2)[2],
    ],
)
def test_a_base_graph_however_it_is_saved(tables, tmp_path, saved):
    clean = tables / "5g-nr" / "5G_bg2.csv"
    (tmp_path / "saved").write_text(saved(clean.read_text()), "utf-8")
    found, expected = (
        ldpc.Code.read(path, length=300, dimension=100).to_sparse() for path in (tmp_path / "saved", clean)
    )
    assert (found != expected).nnz == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0;0;9;174;", "0;0;9;;", "line 3: expected 10 numbers"),
        (";1;117;97;", ";1;117;", "line 4: expected 10 numbers"),
        (";2;204;", ";1;204;", "line 5: row 0 and column 1 do not come after"),
        (";2;204;", ";2;904;", "line 5: a shift must be from 0 to 383"),
        (";3;26;66;0;181;35;3;165;21\n", "", "these 196 entries are neither"),
    ],
)
def test_a_damaged_base_graph_is_refused(tables, tmp_path, old, new, message):
    (tmp_path / "damaged").write_text((tables / "5g-nr" / "5G_bg2.csv").read_text().replace(old, new, 1))
    with pytest.raises(ValueError, match=message):
        ldpc.Code.read(tmp_path / "damaged", length=300, dimension=100)


def test_a_base_graph_needs_sizes_that_it_can_have(tables):
    with pytest.raises(ValueError, match="base graph 1 of 5G needs dimension and length"):
        ldpc.Code.read(tables / "5g-nr" / "5G_bg1.csv")
    with pytest.raises(ValueError, match="a dimension from 1 to 3840, not 3841"):
        ldpc.Code.read(tables / "5g-nr" / "5G_bg2.csv", length=9000, dimension=3841)


def test_each_table_of_dvb_s2_tells_its_sizes(tables):
    paths = list((tables / "dvb-s2").iterdir())
    assert len(paths) == 21
    for path in paths:
        code = ldpc.Code.read(path)
        assert path.stem.endswith(f"_N{code.length}_K{code.dimension}")
        assert code.information_bits[-1] == code.dimension - 1


def test_the_tables_of_wifi(tables):
    paths = list((tables / "wifi").iterdir())
    assert len(paths) == 12
    for path in paths:
        length, rate = path.stem.split("_")
        assert ldpc.Code.read(path, length=int(length)).rate == pytest.approx(int(rate[0]) / int(rate[1]))
    lifted = ldpc.Code.read(tables / "wifi" / "648_56.txt", lifting=27).to_sparse()
    assert (lifted != ldpc.Code.read(tables.parent / "WIFI_540_648.alist").to_sparse()).nnz == 0
