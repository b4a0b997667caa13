import gc
import types
import weakref

import numpy as np
import pytest
from array_support import assert_same, sample

import clrecur


def mixed(a, b, *, gain=2):
    wave = np.where(a > 0, np.sqrt(abs(a)), b) * gain
    return {"wave": wave, "parts": (wave[1:] - wave[:-1], wave.max(), b)}


@pytest.mark.parametrize(("view", "on_host"), [("x", False), ("x", True), ("x.T", True), ("x[::-2]", True)])
def test_arrays_in_and_out(view, on_host, device):
    device = "host" if on_host else device
    a, b = (eval(view, {"x": sample(seed, (6, 6), "f4")}) for seed in (1, 2))
    before = b.copy()
    found, expected = clrecur.fuse(device=device)(mixed)(a, b, gain=3), mixed(a, b, gain=3)
    assert_same([found["wave"], *found["parts"]], [expected["wave"], *expected["parts"]], 4, 4)
    for result in (found["wave"], found["parts"][2]):
        assert type(result) is np.ndarray
        result[...] = 7
    assert_same(b, before)


def test_large_arrays_on_several_threads():
    a, b = sample(3, (700, 1001), "f8"), sample(4, 1001, "i4")
    work = clrecur.fuse(device=clrecur.Context("host", threads=3))(lambda a, b: (a * b + 1) / (a * a + 2))
    assert_same(work(a, b), (a * b + 1) / (a * a + 2))


def test_results_for_arrays_are_arrays_that_later_writes_leave_alone():
    a, b = clrecur.asarray([1.0, 2.0]), np.array([10.0, 20.0])
    results = *clrecur.fuse(lambda a, b: (a + b, b, a))(a, b), clrecur.fuse(lambda a: a)(a)
    a[0] = b[0] = 0
    assert all(type(result) is clrecur.Array for result in results)
    assert [result.tolist() for result in results] == [[11, 22], [10, 20], [1, 2], [1, 2]]


def test_a_write_to_a_copy_of_an_argument_stays_there():
    @clrecur.fuse(device="host")
    def zeroed(a):
        own = a.copy()
        own[1:] = 0
        own += 1
        return own

    a = np.array([5.0, 6.0])
    assert (zeroed(a).tolist(), a.tolist()) == ([6, 1], [5, 6])
    held = weakref.ref(a)
    del a
    gc.collect()
    assert held() is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a += 1", "writes to an argument"),
        ("a[0] = 1", "writes to an argument"),
        ("a.T[a > 1] = 1", "writes to an argument"),
        ("np.sin(a, out=a)", "writes to an argument"),
        ("np.sin(a, out=np.empty(3))", "writes to a NumPy array"),
        ("np.median(a)", "median has no kernel"),
        ("a[a > 1]", "getitem has no kernel"),
        ("np.asarray(a)", "needs the values"),
    ],
)
def test_a_refusal_names_the_line(line, cause, tmp_path):
    file = tmp_path / "user.py"
    file.write_text(f"def work(a):\n    a + 1\n    {line}\n")
    names = {"np": np}
    exec(compile(file.read_text(), str(file), "exec"), names)
    a = np.arange(3.0)
    with pytest.raises(clrecur.FuseError, match=f"work cannot be fused, at line 3 of .*user.py.*{cause}"):
        clrecur.fuse(device="host")(names["work"])(a)
    assert a.tolist() == [0, 1, 2]
    assert np.median(clrecur.asarray(a, device="host")) == 1


@pytest.mark.parametrize("given", [np.zeros(3, np.int8), np.ma.zeros(3)])
def test_what_an_array_cannot_hold_is_refused(given):
    with pytest.raises(clrecur.FuseError, match="cannot take"):
        clrecur.fuse(np.negative)(given)


@pytest.mark.parametrize("wave", [np.sin, np.cos])
def test_the_hosts_float32_waves_are_rounded_well(wave):
    random = np.random.default_rng(5)
    sizes = 10 ** random.uniform(-40, 9, 50_001) * random.choice([-1, 1], 50_001)
    x = np.concatenate([sizes, np.arange(50_000) * np.pi / 2, [0, -0.0, np.inf, np.nan]]).astype("f4")
    found = clrecur.fuse(device="host")(wave)(x)
    with np.errstate(invalid="ignore"):
        exact = wave(x.astype("f8"))
    assert np.nanmax(abs(found - exact) / np.spacing(abs(exact).astype("f4"))) < 0.6
    assert np.array_equal(np.isnan(found), np.isnan(exact))
    assert np.array_equal(np.signbit(found[:-2]), np.signbit(exact[:-2]))


def test_nested_calls_orders_and_objects_that_would_hide_an_array():
    a = np.arange(6.0).reshape(2, 3)
    inner = clrecur.fuse(np.add)
    assert_same(clrecur.fuse(device="host")(lambda b: inner(b, a) * 2)(a), 4 * a)
    with pytest.raises(ValueError, match="no order 'K'"):
        clrecur.fuse(lambda b: b.ravel("K"))(a.T)
    with pytest.raises(clrecur.FuseError, match="returns a SimpleNamespace"):
        clrecur.fuse(lambda b: types.SimpleNamespace(twice=b * 2))(a)


def test_what_a_function_keeps_does_not_follow_the_argument():
    kept = []

    @clrecur.fuse(device="host")
    def remember(a):
        kept.append(a * 2)

    a = np.ones(3)
    remember(a)
    a[:] = 0
    assert kept[0].tolist() == [2, 2, 2]
    with pytest.raises(clrecur.FuseError, match="changes a list or a dict"):
        clrecur.fuse(lambda state: state.update(x=state["x"] * 2))({"x": a})
