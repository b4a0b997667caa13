"""Products whose answer depends on the order of their factors."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from . import _core
from ._array_base import DTYPES, Unsupported, download, op


def _overall(name: str, native: _core.Array) -> Any:
    return download(native.reduce(name, list(range(len(native.shape()))), False, 0))[()]


def _is_ordinary(native: _core.Array) -> _core.Array:
    return op("logical_and", op("isfinite", native), op("not_equal", native, 0))


def check_product(factors: _core.Array, products: _core.Array) -> None:
    """Raises Unsupported if a partial product may have left the range where NumPy's running one does not.

    The library multiplies in groups. A group that overflows or underflows makes the result 0, infinite or
    NaN, so the factors are looked at only then.
    """
    dtype = DTYPES[products.dtype()]
    if dtype.kind not in "fc" or factors.size() == 0:
        return
    if products.size() == 1:  # which needs no further kernel
        product = download(products).item()
        if product != 0 and np.isfinite(product):
            return
    else:
        products.evaluate()
        if _overall("all", _is_ordinary(products)):
            return
    sizes = op("where", _is_ordinary(factors), op("absolute", factors), 1)
    low, high = float(_overall("min", sizes)), float(_overall("max", sizes))
    count, limits = factors.size() // products.size(), np.finfo(dtype)
    stays_in_range = count * math.log2(high) < limits.maxexp and count * math.log2(low) > limits.minexp
    # Factors that all shrink the product, or all let it grow, leave the range in any order.
    if not stays_in_range and (low < 1 < high or _overall("any", op("isnan", products))):
        raise Unsupported


def check_running_product(factors: _core.Array, running: _core.Array, axis: int) -> None:
    """What has left the range stays so to the end of its row."""
    if running.size() > 0:
        shape, strides = list(running.shape()), running.strides()
        last, shape[axis] = shape[axis] - 1, 1
        check_product(factors, running.as_strided(shape, strides, last * strides[axis]))
