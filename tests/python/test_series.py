"""What is taken as a series, and what is refused."""

import array
import tracemalloc
from decimal import Decimal
from fractions import Fraction

import dense
import numpy as np
import pandas as pd
import pytest

import clrecur

WHOLE = np.random.default_rng(2).integers(0, 6, 60)
GAPS = np.arange(60) % 17 == 5
WITH_GAPS = np.where(GAPS, np.nan, WHOLE)
LISTED_GAPS = [None if gap else int(value) for gap, value in zip(GAPS, WHOLE, strict=True)]
WORDS = [None if code is None else ["rest", "walk", "run", "nan", "é", ""][code] for code in LISTED_GAPS]


def assert_read_as(series, values):
    expected = dense.histograms(dense.distances(values, dim=2) < 1.2)
    assert clrecur.rqa(series, dim=2, threshold=1.2).histograms == expected


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("kind", "bBhHiIqQefdg")
def test_every_real_type_and_byte_order(kind, order):
    assert_read_as(WHOLE.astype(np.dtype(kind).newbyteorder(order)), WHOLE)


def unaligned(values):
    return np.frombuffer(b"\0" + values.astype(float).tobytes(), offset=1)


@pytest.mark.parametrize(
    "series",
    [
        WHOLE.astype(float)[::-1].copy()[::-1],
        np.repeat(WHOLE.astype(float), 3)[::3],
        unaligned(WHOLE),
        WHOLE[:, None],
        WHOLE.tolist(),
        tuple(WHOLE),
        array.array("h", WHOLE),
        [Fraction(int(v)) if v % 2 else Decimal(int(v)) for v in WHOLE],
        pd.Series(WHOLE, index=np.arange(60)[::-1]),
        pd.Index(WHOLE),
        pd.DataFrame({"a": WHOLE}),
    ],
)
def test_containers_and_strides(series):
    assert_read_as(series, WHOLE)


def test_booleans():
    assert_read_as(WHOLE > 2, WHOLE > 2)


@pytest.mark.parametrize(
    "series",
    [
        WITH_GAPS,
        LISTED_GAPS,
        [pd.NA if value is None else value for value in LISTED_GAPS],
        np.ma.array(WHOLE, mask=GAPS),
        np.ma.masked_invalid(np.where(GAPS, np.inf, WHOLE)),
        pd.Series(LISTED_GAPS, dtype="Int64"),
        pd.Series(LISTED_GAPS, dtype="Float32"),
        pd.Series(LISTED_GAPS, dtype="category"),
        pd.array(LISTED_GAPS, dtype="UInt8"),
    ],
)
def test_missing_samples(series):
    assert_read_as(series, WITH_GAPS)


def test_a_mask_leaves_the_data_as_they_were():
    masked = np.ma.array(WHOLE.astype(float), mask=GAPS)
    clrecur.rqa(masked)
    assert np.array_equal(masked.data, WHOLE)


def test_two_dimensions_are_samples_by_channels():
    both = np.column_stack([WITH_GAPS, WHOLE[::-1] / 2])
    frame = pd.DataFrame({"a": pd.array(LISTED_GAPS, dtype="Int16"), "b": both[:, 1]})
    for series in (both, np.asfortranarray(both), both.tolist(), frame):
        assert_read_as(series, both)


def test_channels_in_rows_get_a_warning():
    with pytest.warns(RuntimeWarning, match="3 samples of 20 channels") as caught:
        clrecur.rqa(WHOLE.reshape(3, 20), threshold=1)
    assert caught[0].filename == __file__


def test_contiguous_float64_is_not_copied():
    series = np.random.default_rng(0).random(1_000_000)
    series.flags.writeable = False
    tracemalloc.start()
    clrecur.rqa(series, threshold=0.1, window=10, step=500_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < series.nbytes / 10


@pytest.mark.parametrize(
    "series",
    [
        WORDS,
        [np.nan if word is None else word for word in WORDS],
        np.ma.array([word or "" for word in WORDS], mask=GAPS),
        pd.Series(WORDS, dtype="string"),
        pd.Series(WORDS, dtype="category"),
        [None if code is None else 2**60 + code for code in LISTED_GAPS],
        WITH_GAPS,
    ],
)
def test_words_and_labels(series):
    expected = dense.histograms(WITH_GAPS[:, None] == WITH_GAPS)
    assert clrecur.rqa(series, match="category").histograms == expected


def test_a_word_has_one_code_in_both_series_of_a_cross_plot():
    plot = clrecur.RecurrencePlot(["a", "b", "c"], cross=pd.Categorical(["c", "d", "a"]), match="category")
    assert np.argwhere(plot.matrix()).tolist() == [[0, 2], [2, 0]]


@pytest.mark.parametrize(
    ("series", "error", "words"),
    [
        (WHOLE * 1j, TypeError, "complex"),
        ([1, None, np.complex64(2)], TypeError, "sample 2"),
        (["1", "2", "3"], TypeError, 'match="category"'),
        (WHOLE.astype("M8[s]"), TypeError, "datetime"),
        (pd.DataFrame({"t": pd.date_range("2020", periods=60)}), TypeError, "datetime"),
        (np.zeros(5, "f8,f8"), TypeError, "real numbers"),
        ("signal.txt", TypeError, "clrecur.read"),
        (None, TypeError, "NoneType"),
        (3.0, TypeError, "float"),
        ({1, 2, 3}, TypeError, "set"),
        (np.array(3.0), ValueError, "shape"),
        (np.zeros((4, 3, 2)), ValueError, "shape"),
        ([[1, 2], [3]], ValueError, "unequal"),
        ([], ValueError, "empty"),
        (np.zeros((5, 0)), ValueError, "empty"),
        ([1, np.inf, 2], ValueError, "infinit"),
    ],
)
def test_bad_series(series, error, words):
    with pytest.raises(error, match=words):
        clrecur.rqa(series, threshold=1)
