"""Where an Array cannot do as an ndarray does, it raises."""

import random

import numpy as np
import pandas as pd
import pytest
from array_support import assert_same, sample
from matplotlib import cbook
from scipy import ndimage

import clrecur


def on_host(values):
    return clrecur.asarray(values, device="host")


@pytest.mark.parametrize(
    "write",
    [
        "z.real[:] = 7",
        "z.imag[0] = 7",
        "np.real(z)[0] += 1",
        "z.view(np.float64)[:] = 0",
        "np.asarray(z)[0] = 7",
        "np.asfortranarray(z.reshape(2, 2).T)[0] = 7",
        "np.asarray(z.flat)[0] = 7",
        "np.from_dlpack(z)[0] = 7",
        "np.lib.stride_tricks.as_strided(z)[0] = 7",
        "ndimage.gaussian_filter(np.ones(4), 1, output=x)",
        "(z.reshape(2, 2).T + 1).ravel()[0] = 7",
    ],
)
def test_a_write_that_would_be_lost_is_refused(write):
    with pytest.raises((ValueError, RuntimeError), match="read-only|not acceptable"):
        exec(
            write, {"np": np, "ndimage": ndimage, "z": on_host(np.ones(4, complex)), "x": on_host(np.ones(4))}
        )


STEPS = [
    "a.T",
    "a[::-1]",
    "a[..., ::2]",
    "a + 1",
    "a.swapaxes(0, -1)",
    "a.astype('f8')",
    "a.astype('f8', order='{}')",
    "a.copy('{}')",
    "a.ravel('{}')",
    "a.flatten('{}')",
    "np.copy(a)",
    "np.ones_like(a, order='{}')",
    "np.sort(a)",
    "np.concatenate([a, a])",
    "a.reshape(-1, order='{}')",
    "a.reshape((2, -1), order='{}')",
]


def test_orders_and_views_agree_with_numpy_or_raise():
    agreed = 0
    for seed in range(1500):
        draw = random.Random(seed)
        steps = [draw.choice(STEPS).format(draw.choice("CFAK")) for _ in range(3)]
        outcomes = []
        for make in (np.array, on_host):
            chain = [make(np.arange(48.0).reshape(2, 4, 6))]
            try:
                for step in steps:
                    chain.append(eval(step, {"np": np, "a": chain[-1]}))
                chain[-1][(0,) * chain[-1].ndim] = -1
            except ValueError:
                break
            outcomes.append([each.tolist() for each in chain])
        if len(outcomes) == 2:
            assert outcomes[0] == outcomes[1], steps
            agreed += 1
    assert agreed > 1100


@pytest.mark.filterwarnings("ignore:Treating an array-like object")
@pytest.mark.parametrize(
    "use",
    [
        "frame.x.iloc[keep]",
        "frame.iloc[keep]",
        "frame.iloc[keep, 1]",
        "frame[keep]",
        "frame.x[keep]",
        "frame.loc[keep]",
        "frame.loc[keep, 'x']",
        "frame.index[keep]",
        "frame.x.where(keep)",
        "frame.loc.__setitem__((keep, 'x'), 0) or frame",
        "frame.iloc.__setitem__((keep, 0), 0) or frame",
        "frame.iloc.__setitem__(keep, 0) or frame",
        "frame.__setitem__(keep, 0) or frame",
        "(s := frame.x).__setitem__(keep, 0) or s",
    ],
)
def test_as_a_mask_in_pandas_it_works_or_raises(use):
    values = sample(9, 12, "float64")
    mask = on_host(values) > 0
    assert mask.__class__ is clrecur.Array

    def used(keep):
        return eval(use, {"frame": pd.DataFrame({"x": values, "y": -values}), "keep": keep})

    assert_same(used(mask.to_numpy()), used(values > 0))
    try:
        found = used(mask)
    except (TypeError, KeyError, ValueError, IndexError):
        return
    assert_same(found, used(values > 0))


def test_matplotlib_takes_columns_for_boxes():
    assert len(cbook.boxplot_stats(on_host(np.zeros((10, 3))))) == 3


def test_dlpack_goes_both_ways():
    values = sample(1, (3, 4), "f4").T
    array = clrecur.from_dlpack(values)
    assert type(array) is clrecur.Array
    assert_same(np.from_dlpack(array + 0), values)
    np.from_dlpack(array, copy=True)[0] = 7
    with pytest.raises(BufferError):
        np.from_dlpack(array, copy=False)


def test_the_namespace_has_the_names_of_the_standard():
    strict = pytest.importorskip("array_api_strict")
    xp = on_host([1]).__array_namespace__()

    def missing(ours, theirs):
        return {name for name in theirs.__all__ if "strict" not in name.lower() and not hasattr(ours, name)}

    assert missing(xp, strict) - {"Device", "__version__"} == {"int8", "int16", "uint8", "uint16"}
    assert missing(xp.fft, strict.fft) == missing(xp.linalg, strict.linalg) == set()


@pytest.mark.parametrize(
    "call",
    [
        "xp.sum(x)",
        "xp.std(x, axis=0, correction=1)",
        "xp.argsort(xp.round(x), descending=True)",
        "xp.sort(x, axis=0, descending=True)",
        "xp.concat([x, xp.ones((1, 4), device=x.device)]).mT",
        "xp.astype(xp.atan2(x, xp.pow(x, 2)), xp.float32)",
        "xp.unique_counts(xp.round(x) + 9).counts",
        "xp.cumulative_sum(x, axis=1, include_initial=True)",
        "xp.linalg.vector_norm(xp.fft.rfft(x), axis=0)",
        "xp.zeros_like(x, dtype=xp.result_type(x, xp.complex64))",
        "xp.asarray(xp.any(xp.linspace(0, 1, 4, device=x.device) > x), copy=True)",
    ],
)
def test_the_namespace_computes_as_the_reference_does(call):
    strict = pytest.importorskip("array_api_strict")
    values = sample(2, (3, 4), "f8")
    found, expected = (
        eval(call, {"x": x, "xp": x.__array_namespace__()}) for x in (on_host(values), strict.asarray(values))
    )
    assert type(found) is clrecur.Array
    assert_same(found, np.from_dlpack(expected), 8, 4)


def test_a_list_is_permuted_and_a_tuple_is_a_shape():
    def drawn(given):
        return np.asarray(clrecur.Random(4, device="host").permutation(given))

    for items in ([3, 1, 2], ["a", "b", "c"], np.arange(6.0).reshape(3, 2), on_host([5, 6, 7])):
        assert_same(drawn(items), np.asarray(items)[drawn(3)])
    assert drawn((3, 2)).shape == (3, 2)
