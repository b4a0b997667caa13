import os
import subprocess
import sys
import textwrap

import numpy as np
import pandas as pd
import pytest
from array_support import assert_same

import clrecur
from clrecur._numpy_stand_in import Accelerator

SCRIPT = """
    import pickle, sys
    import numpy as np
    from numpy.random import default_rng
    from helper import tone

    rng = default_rng(3)
    np.random.seed(4)
    t = np.arange(3000) / 100
    x = tone(3000) + rng.normal(size=3000) + np.random.rand(3000) * t
    assert isinstance(x, np.ndarray) and isinstance(rng, np.random.Generator)

    same = np.asarray(x)
    same -= x.mean()
    smooth = np.zeros(3000)
    for i in range(1, 3000):
        smooth[i] = 0.9 * smooth[i - 1] + 0.1 * x[i]
    rows = np.array(x).reshape(300, 10)
    rng.shuffle(rows)
    counts, _ = np.histogram(x, 5)
    assert type(counts) is np.ndarray and type(x.std()) is np.float64
    assert pickle.loads(pickle.dumps(np.zeros))(2).tolist() == [0, 0]

    print(sys.argv[1:], __name__, counts, np.abs(np.fft.rfft(x)).argmax(), x[:3].round(6))
    print(f"{np.median(smooth):.8f} {np.correlate(x, smooth)[0]:.6f} {rows[0].sum():.8f} {x[x > 9].size}")
    import pandas
    print(pandas.DataFrame({'t': t, 'x': x})[x > 9].mean().round(6).tolist())
    print(type(x).__name__, type(tone(3000)).__name__, type(tone(10)).__name__, file=sys.stderr)
    sys.exit(3)
"""


def python(*words):
    return subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True, timeout=120)


def test_a_script_prints_what_it_prints_without(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(textwrap.dedent(SCRIPT))
    (tmp_path / "helper.py").write_text("from numpy import *\ndef tone(n): return sin(linspace(0, 90, n))\n")
    plain = python(script, "--", "--report")
    assert (plain.returncode, plain.stderr.split()) == (3, ["ndarray"] * 3)

    faster = python("-m", "clrecur.accelerate", "--min-size", 1000, "--report", script, "--", "--report")
    assert (faster.returncode, faster.stdout) == (3, plain.stdout), faster.stderr
    assert faster.stderr.split()[:3] == ["Array", "Array", "ndarray"]
    assert "median runs in NumPy" in faster.stderr and "rfft" not in faster.stderr


def test_libraries_keep_the_real_numpy(tmp_path):
    library = tmp_path / "env" / "site-packages"
    library.mkdir(parents=True)
    (library / "library.py").write_text(
        "import numpy\ndef draw(rng): return numpy.ones(50), rng.random(50)\n"
    )
    (tmp_path / "script.py").write_text(
        f"import sys, numpy\nsys.path.append({os.fspath(library)!r})\nimport library\n"
        "for made in (numpy.ones(50), *library.draw(numpy.random.default_rng())): "
        "print(type(made).__name__)\n"
    )
    done = python("-m", "clrecur.accelerate", "--min-size", 10, tmp_path / "script.py")
    assert done.stdout.split() == ["Array", "ndarray", "ndarray"], done.stderr


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["absent.py"], 2, "no file 'absent.py'"),
        (["--device", "no such", __file__], 1, "no OpenCL device matches"),
    ],
)
def test_bad_usage(words, status, message):
    done = python("-m", "clrecur.accelerate", *words)
    assert done.returncode == status and message in done.stderr and "Traceback" not in done.stderr


@pytest.fixture
def stand_in():
    """The `numpy` that this file would import as an accelerated script."""
    context = clrecur.Context("host")
    context._least_array_size = 10
    return Accelerator(context, os.path.dirname(os.path.realpath(__file__)))._modules["numpy"]


def test_masks_stay_with_numpy_beside_pandas(stand_in):
    x = stand_in.arange(20.0)
    assert type(x) is clrecur.Array
    masks = [
        stand_in.zeros(20, dtype=bool),
        stand_in.full(20, True),
        stand_in.ones_like(x, dtype=bool),
        stand_in.array(x, bool),
        x.astype(bool),
    ]
    for keep in masks:
        assert type(keep) is np.ndarray
        keep[3] = not keep[3]
        assert pd.Series(range(20)).iloc[keep].tolist() == np.flatnonzero(keep).tolist()


@pytest.mark.parametrize(
    "call",
    [
        "np.asarray(m, order='C')",
        "np.asarray(m, float, 'K')",
        "np.asarray(m.T, order='C')",
        "np.asarray(m.T, order='F')",
        "np.asarray(m, 'float32')",
        "np.array(m[0], copy=False, ndmin=2)",
        "np.array(m[:, ::2], copy=None, subok=True)",
        "np.array(m, ndmin=3)",
        "np.asarray(a=m)",
        "np.ascontiguousarray(m[:, ::2])",
        "np.asfortranarray(m)",
        "np.asfortranarray(m[1])",
        "np.require(m, float, ['C', 'W'])",
    ],
)
def test_conversions_share_memory_where_numpys_do(stand_in, call):
    def changed(module):
        m = module.arange(60.0).reshape(4, 15)
        converted = eval(call, {"np": module, "m": m, "__file__": __file__})
        converted += 1
        return m, converted

    assert_same(changed(stand_in), changed(np))


def test_nditer_refuses_to_write_to_a_copy(stand_in):
    x = stand_in.arange(20.0)
    with pytest.raises(TypeError, match="operand 0.*--min-size"):
        stand_in.nditer(x, op_flags=["readwrite"])
    doubled = np.zeros(20)
    for value, result in stand_in.nditer([x, doubled], [], [["readonly"], ["writeonly"]]):
        result[...] = 2 * value
    assert_same(doubled, x * 2)
