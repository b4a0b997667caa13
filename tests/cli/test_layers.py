"""The check of the layers finds each kind of fault."""

import subprocess
import sys
from pathlib import Path

import pytest
from program import ROOT


@pytest.mark.parametrize(
    ("file", "line", "fault"),
    [
        ("lib/src/array/a.cpp", '#include "runtime/b.hpp"', None),
        ("tools/clrecur/rqa/a.cpp", '#include "clrecur/rqa.hpp"', None),
        ("lib/src/base/a.cpp", '#include "runtime/b.hpp"', "later layer"),
        ("lib/src/base/a.hpp", '#include "../runtime/b.hpp"', "later layer"),
        ("lib/src/array/a.cpp", "#include <CL/opencl.hpp>", "only runtime"),
        ("lib/src/new/a.cpp", "#include <vector>", "not among the layers"),
        ("tools/clrecur/rqa/a.cpp", '#include "runtime/b.hpp"', "no public header"),
        ("lib/python/src/a.cpp", '#include "../../src/runtime/b.hpp"', "no public header"),
    ],
)
def test_an_include_against_the_layers_fails(file, line, fault):
    for name, text in [("lib/src/runtime/b.hpp", ""), (file, line)]:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    done = subprocess.run([sys.executable, ROOT / "ci" / "layers.py", "."], capture_output=True, text=True)
    assert done.returncode == (1 if fault else 0)
    assert (fault or "") in done.stderr
