"""Arrays as a user of NumPy meets them: the same code runs on both, and must give the same."""

import copy
import operator
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.signal
import scipy.special
from array_support import assert_same, fallbacks, natively, quietly, sample

import clrecur

# Each line sees a matrix a, a vector v and integers k.
NATIVE = """
(a + v) * 2 - 1 / (abs(a) + 1) ** 2
divmod(k, 4), divmod(17, k * k + 1), ~k ^ 3, 1 << abs(k), -k, +k
(a > 0) & (v < 1) | (a == a[0])
np.ones(6) + a, [1, 2, 3, 4, 5, 6] * v
np.float32(2) * v.astype("float32"), np.float64(2) * v.astype("float32")
a.sum(), a.mean(0), a.std(axis=1, ddof=1), a.max(1, keepdims=True), a.argmin(), (a > 0).all(), k.prod()
np.sum(k, dtype="int32"), np.mean(a, dtype="float32"), np.nanmean(np.where(a > 0, a, np.nan), axis=1)
np.add.reduce(a), np.maximum.accumulate(a, axis=1), np.logaddexp.reduce(v), np.logaddexp.accumulate(v)
np.subtract.outer(v, a), np.outer(v, k), a @ v, v @ v
v.dot(a.T), np.vdot(v * 1j, v), np.linalg.norm(a, axis=0)
a.reshape(3, -1), a.T.reshape(-1), a.flatten(), a.T.ravel()
a[None].squeeze(), a.swapaxes(0, 1), a.transpose(1, 0)
np.moveaxis(a.reshape(2, 3, 4), 0, -1), np.expand_dims(a, -1), np.flip(a, 1), np.broadcast_to(v, (2, 6))
np.concatenate([a, v[None], np.ones((1, 6))]), np.stack([v, k], 1), np.roll(a, 2, 1), np.roll(a, -7)
np.lib.stride_tricks.sliding_window_view(v, 3).mean(-1), np.diff(a, 2), np.diff(a > 0, axis=0)
np.zeros_like(a), np.full_like(k, 2.7), np.ones((2, 3), "int32", like=a), np.arange(5, like=a)
a.clip(-1, 1), np.clip(a, None, v), a.round(), np.isclose(a, a + 1e-7), np.allclose(a, -a), 3 in k
(v + 1j).real, (v * 1j).imag, np.angle(v + 1j, deg=True), (v + 2j).conj(), np.radians(v)
np.histogram(a, 4), np.histogram(k, [-3, 0, 5])
np.histogram(a, 3, (-1, 2), density=True), np.histogram(v[:0], 2)
np.fft.fft2(a), np.fft.irfft2(np.fft.rfft2(a)), np.fft.ifftn(a, (3, 7), (0, 1), "ortho"), np.sort(a, None)
a.cumsum(), k.cumprod(), v.argsort(), np.correlate(v, v), np.convolve(v, [1, 2])
a.shape, a.ndim, a.size, a.nbytes, a.strides, len(a)
float(v[0]), int(k[1]), np.result_type(k, v).num, list(v)
np.shares_memory(a, a.T[0]), np.may_share_memory(a, a + 1)
a += v; a[1:] *= a[:-1]; np.sin(a, out=a); k //= 2; k <<= 1
a[a < 0] = 0; a[:, 1] = [1, 2, 3, 4]; a[0] = v[None]; k[:] = v; v.sort()
b = a.reshape(-1); b[3] = 5; c = a.copy(); c.fill(0); d = a.T.ravel(); d[:] = 1; b.shape = (2, 12)
o = np.empty(6); np.add(v, 1, out=o); o += v; v[...] = o
for i in range(60): a[i % 4, i % 5] += a[(i + 1) % 4, 5]; v[:] = a[0] if i % 25 == 0 else 1
w = v[::-1]; [v.__setitem__(i % 6, i) for i in range(40)]; k[:] = w
""".strip().splitlines()

LEFT_TO_NUMPY = """
np.median(a, axis=0), np.unique(k, return_counts=True), np.linalg.svd(a, compute_uv=False), a @ a.T
a[a > 0], a[[0, 2], 1:], v[abs(k) % 6], np.arange(10)[abs(k)], np.nonzero(a > 0), np.where(k)
scipy.special.erf(a), scipy.signal.detrend(v), np.einsum("ij,j", a, v), np.pad(v, 2), np.gradient(v)
np.sin(k > 0), a.astype("float16"), k.astype("uint8") + v, np.int8(3) * k, k < 2**70, k.astype("uint32") > -1
np.sum(a, where=a > 0), np.max(v[:0], initial=3), np.add(k, 1, dtype="float32"), np.modf(a), a.round(2)
a.tolist(), v.tobytes(), a.trace(), v.repeat(2), a.item(3)
list(a.flat), a.view("int64"), a.reshape(-1, order="F")
v + np.ma.masked_less(np.arange(6), 2), np.ma.masked_less(np.arange(6), 2) * v, v == "word", v != None
a[[0, 0], [1, 2]] = 9; a[a > 1] += 1; np.add.at(v, [0, 0], 1); np.fill_diagonal(a, -1); np.copyto(k, 3)
np.cumsum(v, out=a[0]); np.negative(v, out=v, where=v > 0); a.sum(0, None, v); k.put(1, 8); k.partition(2)
x, y = np.split(a.T, 2); x[0] = 4; y += 1; np.rot90(a)[0] = 2; np.atleast_2d(v)[0, 1] = 0
np.nan_to_num(np.log(v, out=v), copy=False); z = k * 1j; z.real = v; v[:] = abs(z)
""".strip().splitlines()


def run(line, wrap):
    given = {"a": sample(1, (4, 6), "float64"), "v": sample(2, 6, "float64"), "k": sample(3, 6, "int64")}
    names = {name: wrap(values) for name, values in given.items()}
    try:
        code = compile(line, "line", "eval")
    except SyntaxError:
        code = compile(line, "line", "exec")
    with quietly():
        value = eval(code, {"np": np, "scipy": scipy, **names})
    return [*names.values(), 0 if value is None else value]


@pytest.mark.parametrize("line", NATIVE)
def test_runs_natively(line):
    with natively():
        found = run(line, clrecur.asarray)
    assert_same(found, run(line, np.array), 16, 10)


@pytest.mark.parametrize("line", LEFT_TO_NUMPY)
def test_falls_back_with_the_right_answer(line):
    with fallbacks() as lines:
        found = run(line, clrecur.asarray)
    assert lines
    assert_same(found, run(line, np.array), 16, 10)


@pytest.mark.parametrize(
    ("line", "error", "words"),
    [
        ("a + v[:4]", ValueError, r"\(4, 6\).*\(4,\)"),
        ("v.__iadd__(a)", ValueError, r"\(4, 6\)"),
        ("a.__setitem__(0, v[:2])", ValueError, r"\(2,\)"),
        ("a.reshape(5, -1)", ValueError, "24"),
        ("a.sum(axis=2)", IndexError, "axis 2 is out of bounds"),
        ("np.sort(a, -3)", ValueError, "axis -3 is out of bounds"),
        ("a.sum(axis=(0, -2))", ValueError, "twice"),
        ("a.sum(axis=1.5)", TypeError, "integer"),
        ("a.transpose(0)", ValueError, "do not match"),
        ("a.squeeze(0)", ValueError, "length 1"),
        ("v[:0].max()", ValueError, "length 0"),
        ("np.concatenate([a, a.T])", ValueError, r"\(6, 4\)"),
        ("a @ v[:5]", ValueError, r"\(5,\)"),
        ("a[4]", IndexError, "index 4 is out of bounds for axis 0"),
        ("a[0, 0, 0]", IndexError, "too many"),
        ("a[1.5]", IndexError, "only integers"),
        ("v[::0]", ValueError, "zero"),
        ("bool(a)", ValueError, "ambiguous"),
        ("k.__iadd__(0.5)", TypeError, "cast"),
        ("v & 1", TypeError, "bitwise_and"),
        ("k.astype('int32') + 2**40", OverflowError, "out of bounds"),
        ("np.asarray(a, copy=False)", ValueError, "copy"),
    ],
)
def test_errors_name_the_cause(line, error, words):
    with pytest.raises(error, match=words):
        run(line, clrecur.asarray)


def test_asarray_copies_and_refuses_what_it_cannot_hold():
    values = np.arange(6.0)
    a = clrecur.asarray(values)
    values[0] = np.array(a)[1] = a.to_numpy()[2] = 99
    assert a.tolist() == [0, 1, 2, 3, 4, 5]
    assert clrecur.asarray(a) is a and clrecur.asarray(a, "float32").dtype == np.float32
    assert_same(clrecur.asarray(np.arange(3, dtype=">i4")[::-1]), np.array([2, 1, 0], "int32"))
    assert repr(a[:2]) == "Array([0., 1.])" and f"{clrecur.asarray(0.25):.1e}" == "2.5e-01"
    for other in (copy.copy(a), copy.deepcopy(a), pickle.loads(pickle.dumps(a))):
        other[0] = 7
        assert other[1] == 1 and a[0] == 0
    for unfit in (np.zeros(2, "int16"), ["word"], np.ma.masked_all(2), np.zeros((1,) * 17)):
        with pytest.raises(TypeError, match="a device array"):
            clrecur.asarray(unfit)
    with pytest.raises(ValueError, match="context"):
        a + clrecur.asarray(values, device=clrecur.Context("host"))


def test_float_float_keeps_about_44_bits():
    values = sample(4, 1000, "float64")
    a = clrecur.asarray(values, clrecur.float_float)
    with natively():
        found, total = np.sqrt(a * a + 0.1) / 3, a.dot(a)
    assert found.dtype == total.dtype == clrecur.float_float
    np.testing.assert_allclose(np.asarray(found), np.sqrt(values * values + 0.1) / 3, rtol=2.0**-43)
    assert float(total) == pytest.approx(values @ values, rel=2.0**-42)


def test_the_primitives_that_numpy_lacks():
    a, v = sample(5, (3, 40), "float64"), sample(6, 7, "float64")
    assert_same(clrecur.logsumexp(a * 500, 1), scipy.special.logsumexp(a * 500, 1), 16)
    assert_same(clrecur.scan(a, "log-add", axis=0), np.logaddexp.accumulate(a), 16, 1)
    assert_same(clrecur.scan([3, 1, 4], exclusive=True), np.array([0, 3, 4]))
    counts, edges = clrecur.histogram(a, 5, axis=1)
    assert_same(counts, np.array([np.histogram(row, edges)[0] for row in a]))
    for method in ("direct", "fft"):
        lags = clrecur.correlate(a[0], a[1], max_lag=4, method=method)
        assert_same(lags, np.correlate(a[0], a[1], "full")[35:44], 64, 50)
        columns = clrecur.convolve(a.T, v, "same", axis=0, method=method)
        assert_same(columns, np.array([np.convolve(row, v, "same") for row in a]).T, 64, 50)
    weights = v[:6].reshape(2, 3)
    assert_same(
        clrecur.convolve2d(a, weights, "same", "wrap"),
        scipy.signal.convolve2d(a, weights, "same", "wrap"),
        16,
        50,
    )
    with pytest.raises(ValueError, match="log-add"):
        clrecur.scan(a, "mean")
    with pytest.raises(ValueError, match="max_lag"):
        clrecur.correlate(v, v, "full", max_lag=2)


def test_threads_share_arrays():
    a = clrecur.asarray(np.arange(5000.0)) * 2
    with ThreadPoolExecutor(4) as pool:
        totals = list(pool.map(lambda offset: operator.add(a, offset).sum(), range(40)))
    assert totals == [5000 * (4999 + offset) for offset in range(40)]


def test_an_expression_is_one_kernel_whatever_its_numbers(device, tmp_path):
    values = sample(7, 1000, "float32")
    a = clrecur.asarray(values, device=clrecur.Context(device, dump_kernels=tmp_path))
    for offset in (1, 2.5, -3):
        b = np.sin(a) * a + offset
        assert not b.is_on_device and b.evaluate().is_on_device
        assert_same(b, np.sin(values) * values + offset, 8, 8)
    assert len(list(tmp_path.iterdir())) == 1


def test_an_array_is_analysed_where_it_is(device, x):
    a = clrecur.asarray(x, device=device) * 2
    options = {"dim": 3, "delay": 6, "threshold": 2.4}
    expected = clrecur.rqa(x * 2, **options)
    result = clrecur.rqa(a, **options)
    assert result.device["kind"] != "host" and result.histograms == expected.histograms
    assert clrecur.rqa(a, device="host", **options).histograms == expected.histograms
    a[:] = 0
    assert result.recurrence_plot().matrix().sum() == expected.recurrent_cells
