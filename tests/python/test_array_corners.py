"""Calls for which a shortcut on the device would give another answer than NumPy's, and no error."""

import numpy as np
import pytest
from array_support import assert_same, natively, quietly, sample

import clrecur


@pytest.mark.parametrize("view", ["m[:, 1]", "m[::2]", "m[::-1, 2:]", "m.T", "m[1]"])
def test_strides_suit_as_strided(view):
    def windows(m):
        x = eval(view)
        return np.lib.stride_tricks.as_strided(x, (len(x) - 2, 3, *x.shape[1:]), (x.strides[0], *x.strides))

    values = sample(1, (8, 5), "float64")
    assert_same(windows(clrecur.asarray(values)), windows(values))


@pytest.mark.parametrize(
    "call",
    [
        "np.astype(a, kind)",
        "a.astype(kind, order='C')",
        "a.astype(kind, 'C', 'same_kind')",
        "np.full_like(a, a[0], kind)",
        "np.full_like(a, 1.5, kind, order='C')",
        "np.ones_like(a, kind, shape=(2, 2))",
        "np.ones_like(a.astype(kind), shape=5)",
    ],
)
def test_float_float_is_made_with_any_options(call):
    values = sample(2, (3, 4), "float64")
    found = eval(call, {"np": np, "a": clrecur.asarray(values), "kind": clrecur.float_float})
    assert found.dtype == clrecur.float_float
    assert_same(found, eval(call, {"np": np, "a": values, "kind": np.float64}), 512)


def test_numpys_records_are_not_taken_for_float_float():
    values = sample(3, 4, "float64")
    a = clrecur.asarray(values, clrecur.float_float)
    assert type(np.concatenate([a, a], dtype=a.dtype, casting="unsafe")) is np.ndarray
    with pytest.raises(TypeError):
        a + np.ones(4, a.dtype)
    pairs = np.asarray(a, a.dtype)
    assert_same(pairs["high"].astype(float) + pairs["low"], values, 512)


def test_astype_takes_numpys_arguments():
    values = sample(4, 5, "float64")
    a = clrecur.asarray(values)
    assert_same(a.astype("f4", "C"), values.astype("f4", "C"))
    assert a.astype("f8", "K", "no", True, False) is a
    with pytest.raises(TypeError, match="safe"):
        a.astype("f4", casting="safe")


@pytest.mark.parametrize("dtype", ["int64", "uint64"])
def test_histograms_of_nanosecond_timestamps(dtype):
    start = 1_700_000_000_000_000_001
    times = start + np.random.default_rng(5).integers(0, 100_000, (2, 500), dtype)
    a = clrecur.asarray(times)
    whole_edges = start + np.arange(0, 100_001, 12_500, dtype)
    for options in ([7], [7, (start + 300, start + 90_001)], [whole_edges], [whole_edges.astype(float)]):
        expected = np.histogram(times, *options)
        assert_same(np.histogram(a, *options), expected)
        assert_same(clrecur.histogram(a, *options), expected)
        assert_same(np.sum(clrecur.histogram(a, *options, axis=1)[0], 0), expected[0])


@pytest.mark.parametrize("slide", [np.convolve, np.correlate])
def test_a_moving_rms_is_zero_in_silence(slide):
    x, window = sample(6, 6000, "float64"), np.ones(1500) / 1500
    x[1000:4000] = 0
    assert_same(np.sqrt(slide(clrecur.asarray(x) ** 2, window)), np.sqrt(slide(x**2, window)), 256)


@pytest.mark.parametrize("product", [np.prod, np.multiply.reduce, np.cumprod, np.multiply.accumulate])
def test_products_leave_the_range_only_where_numpys_do(product):
    after_zero = np.concatenate([[0], np.random.default_rng(7).uniform(50, 100, 4999)])
    for factors in (after_zero, np.tile([2.0**40, 2.0**-40], 2500)):
        for values in (factors, factors.astype("float32"), np.stack([factors, np.ones(5000)])):
            with quietly():
                assert_same(product(clrecur.asarray(values), -1), product(values, -1))


def test_products_that_no_order_changes_stay_on_the_device():
    shares = np.random.default_rng(8).uniform(0.01, 0.4, 5000)
    for values in (shares, 1 / shares, 1 + shares / 1000, np.array([3, 0, 0.5]), np.array([3, np.nan, 0.5])):
        with natively(), quietly():
            assert_same(np.prod(clrecur.asarray(values)), np.prod(values), 5000)

    assert not isinstance(clrecur.asarray(values) > 0, np.ndarray)


def test_an_option_that_numpy_marks_as_absent_is_absent():
    values = sample(10, (3, 4), "float64")
    for function in (np.sum, np.max, np.std, np.argmin):
        with natively():
            found = function(clrecur.asarray(values), axis=0, keepdims=np._NoValue)
        assert_same(found, function(values, axis=0), 16, 1)


def test_bytes_are_those_in_memory():
    values = np.arange(6).reshape(2, 3)
    assert bytes(clrecur.asarray(values)[0]) == bytes(values[0])
    assert bytes(clrecur.asarray(values).T) == bytes(values.T)


def test_refusals_say_why():
    m = clrecur.asarray(np.ones((2, 3)))
    with pytest.raises(ValueError, match=r"\(1, 3\).*\(3,\)"):
        m[1] += m[:1]
    with pytest.raises(TypeError, match="logsumexp must be an integer or a tuple"):
        clrecur.logsumexp(m, [0])
    with pytest.raises(TypeError, match="without axes"):
        clrecur.logsumexp(1.0, 0)
    with pytest.raises(ValueError, match=r"clrecur\.asarray\(a, device="):
        m + clrecur.asarray(1.0, device=clrecur.Context("host"))
