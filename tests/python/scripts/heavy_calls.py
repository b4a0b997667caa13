"""heavy_calls.py SIZE FILE: stores the arrays, layouts, warnings and errors that each call gives."""

import pickle
import sys
import warnings
from pathlib import Path

import numpy as np

size = int(sys.argv[1])
random = np.random.default_rng(1)
x = random.normal(size=size)
names = {
    "np": np,
    "size": size,
    "x": x,
    "rows": x.reshape(12, -1),
    "odd": np.where(np.arange(size) == size - 9, np.nan, x),
    "huge": np.where(np.arange(size) == size - 9, 1e308, x),
    "tied": x.round(),
    "taps": random.normal(size=40),
    "strict": np.errstate(all="raise"),
}
CALLS = [
    *(
        f"np.{name}(x, taps[:{count}], '{mode}')"
        for name in ("convolve", "correlate")
        for count in (39, 40)
        for mode in ("valid", "same", "full")
    ),
    "np.convolve(x, list(taps))",
    "np.convolve(odd, taps)",
    "np.convolve(x, taps, 'wide')",
    "np.correlate(x + 1j, taps * 1j, 'same')",
    "np.sort(x)",
    "np.sort(odd)",
    "np.sort(tied)",
    "np.sort(rows, axis=0)",
    "np.sort(rows.T)",
    "np.sort(rows, None)",
    "np.sort(rows, 2)",
    "np.argsort(tied)",
    "np.argsort(tied.reshape(12, -1), kind='stable')",
    "np.histogram(x, 50)",
    "np.histogram(tied, 4, (-2, 2))",
    "np.histogram(x, bins=7, weights=x)",
    "np.histogram(odd)",
    "np.fft.rfft(rows)",
    "np.fft.irfft(rows + 0j, rows.shape[1], norm='ortho')",
    "np.fft.fft2(rows)",
    "np.fft.fft(rows.T)",
    "np.fft.rfft(rows * 1e307)",
    "np.sin(x[::-1] * 1e3)",
    "np.sin(x.astype('f4'))",
    "np.sin(y := x.copy(), out=y)",
    "np.cos((y := x.copy())[1:], out=y[:-1])",
    "np.exp(x * 1j)",
    "np.abs(x + 1j * x[::-1])",
    "np.abs(y := x + 1j, out=y.real)",
    "np.abs(y := x + 1j, out=y.view(float)[size:])",
    "np.power(abs(x), x)",
    "np.power(huge**0 + abs(huge), 2.5)",
    "strict(np.exp)(huge)",
    "np.log(x)",
    "np.arctan2(x, 2)",
    "np.hypot.reduce(x)",
    "np.logaddexp.accumulate(x)",
    "np.logaddexp.reduce(rows)",
]


def outcome(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result, error = eval(call, names), None
        except (ValueError, FloatingPointError) as raised:
            result, error = (), repr(raised)
    arrays = [np.asanyarray(each) for each in (result if isinstance(result, tuple) else [result])]
    layouts = [(type(each), each.dtype, each.shape, each.strides, each.flags.writeable) for each in arrays]
    return arrays, layouts, error, [str(each.message) for each in caught]


Path(sys.argv[2]).write_bytes(pickle.dumps({call: outcome(call) for call in CALLS}))
