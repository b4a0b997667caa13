"""Calls for which a shortcut on the device would give another answer than NumPy's, and no error."""

import numpy as np
import pytest
from array_support import assert_same, sample

import clrecur


@pytest.mark.parametrize("view", ["m[:, 1]", "m[::2]", "m[::-1, 2:]", "m.T", "m[1]"])
def test_strides_suit_as_strided(view):
    def windows(m):
        x = eval(view)
        return np.lib.stride_tricks.as_strided(x, (len(x) - 2, 3, *x.shape[1:]), (x.strides[0], *x.strides))

    values = sample(1, (8, 5), "float64")
    assert_same(windows(clrecur.asarray(values)), windows(values))
