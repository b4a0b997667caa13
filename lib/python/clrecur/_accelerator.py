"""Makes NumPy's heavy functions run on the host's threads or on a device, for the rest of the process."""

from __future__ import annotations

import ast
import collections
import contextlib
import importlib
import inspect
import linecache
import time
import types
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from . import _core
from ._array_base import Unsupported, upload
from ._context import Context
from ._numpy_calls import HeavyFunction, heavy_functions
from ._numpy_threads import Crew

_COSTLY_UFUNCS = """
    sin cos tan arcsin arccos arctan arctan2 sinh cosh tanh arcsinh arccosh arctanh exp exp2 expm1 log log2
    log10 log1p logaddexp cbrt power hypot fmod remainder
"""


@dataclass
class Race:
    """The times of one kind of call, which tell whether the device is to get the next.

    Its first call builds kernels, so it is tried only when the host has taken as long as that may, and is
    judged by its later calls.
    """

    host_total: float = 0
    host_best: float = np.inf
    device_best: float = np.inf
    device_calls: int = 0

    def favours_device(self) -> bool:
        return self.host_total > 2 and (self.device_calls < 2 or self.device_best < 0.8 * self.host_best)

    def add(self, on_device: bool, seconds: float) -> None:
        if on_device:
            self.device_calls += 1
            self.device_best = min(self.device_best, seconds)
        else:
            self.host_total += seconds
            self.host_best = min(self.host_best, seconds)


def _source_of(function: Any) -> str:
    """After enough empty lines to keep its place. inspect.getsource would slow every start."""
    code = function.__code__
    lines = linecache.getlines(code.co_filename, function.__globals__)
    end = max(line or 0 for *_, line in code.co_lines())
    while end < len(lines) and lines[end].startswith(" "):
        end += 1
    own = "".join(lines[code.co_firstlineno - 1 : end])
    return own and "\n" * (code.co_firstlineno - 1) + own


def _divert_large_calls(function: Any, least_size: int, run: Callable[..., Any]) -> None:
    """Calls `run(plain, **arguments)` in place of the function where its first argument is a large ndarray.

    Only its body is replaced, so it stays the object that other array types look up, and still dispatches to
    them. The new body is the old one's source with that test before it, so small calls take no further frame.
    A function without source is left as it is.
    """
    body = inspect.unwrap(function)
    if not (source := _source_of(body)):
        return
    plain = types.FunctionType(body.__code__, body.__globals__, body.__name__, body.__defaults__)
    plain.__kwdefaults__ = body.__kwdefaults__
    signature = inspect.signature(plain)
    parameters = list(signature.parameters.values())
    first, name = parameters[0].name, f"_clrecur_{body.__name__}"
    in_order = ", ".join(f"{p.name}={p.name}" if p.kind is p.KEYWORD_ONLY else p.name for p in parameters)

    def large(*args: Any, **kwargs: Any) -> Any:
        given = signature.bind(*args, **kwargs).arguments.items()
        return run(
            plain, **{key: value for key, value in given if value is not signature.parameters[key].default}
        )

    body.__globals__.update({name: large, "_clrecur_ndarray": np.ndarray})
    test = f"if type({first}) is _clrecur_ndarray and {first}.size >= {least_size}: return {name}({in_order})"
    module = ast.parse(source)
    definition = module.body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.body[:0] = ast.parse("\n" * (definition.lineno - 1) + test).body
    constants = compile(module, body.__code__.co_filename, "exec", dont_inherit=True).co_consts
    body.__code__ = next(each for each in constants if isinstance(each, types.CodeType))


class Accelerator:
    def __init__(self, context: Context, least_size: int) -> None:
        self.context = context
        self.least_size = least_size
        self.threads = _core.default_threads()
        self.crew = Crew(self.threads, least_size * 3 // 2)
        self.races: dict[Any, Race] = collections.defaultdict(Race)
        self.calls: collections.Counter[tuple[str, str]] = collections.Counter()
        self.loops: list[str] = []

    def install(self) -> None:
        for heavy in heavy_functions():
            _divert_large_calls(heavy.function, self.least_size, partial(self._run, heavy))
        if self.threads > 1:
            self._share_loops()

    def report(self) -> list[str]:
        calls = self.calls.copy()
        for place, name in enumerate(self.loops):
            calls[name, "on threads"] += _core.shared_calls(place)
        lines = [f"{name} ran {where} ({count} times)" for (name, where), count in (+calls).most_common()]
        return lines or ["no call was large enough"]

    def _share_loops(self) -> None:
        core = "_core" if np.lib.NumpyVersion(np.__version__) >= "2.0.0" else "core"
        api = importlib.import_module(f"numpy.{core}._multiarray_umath")._UFUNC_API
        loops = [(name, code, code) for name in _COSTLY_UFUNCS.split() for code in "fdFD"]
        for name, *codes in [*loops, ("absolute", "F", "f"), ("absolute", "D", "d")]:
            given, found = map(np.dtype, codes)
            if _core.share_loop(api, getattr(np, name), given, found, self.least_size, self.threads):
                self.loops.append(name)

    def _run(self, heavy: HeavyFunction, plain: Any, /, **arguments: Any) -> Any:
        try:
            given = heavy.read(**arguments)
        except (TypeError, ValueError):
            given = None
        if given is None:
            self.calls[plain.__name__, "in NumPy"] += 1
            return plain(**arguments)
        shapes = [
            (each.dtype, each.ndim, each.size.bit_length()) for each in given if type(each) is np.ndarray
        ]
        race = self.races[(plain.__name__, *shapes)]
        is_automatic = self.context._native.is_automatic()
        tries_device = (not is_automatic or race.favours_device()) and self._device is not None
        start = time.perf_counter()
        result, where = None, "on the device" if tries_device else "on threads"
        # Whatever goes wrong here, NumPy's own call has the answer, warning or error that is expected.
        with contextlib.suppress(Exception), np.errstate(all="raise"):
            found = (
                self._on_device(heavy, *given) if tries_device else heavy.on_threads(plain, self.crew, *given)
            )
            result = found if heavy.is_sound(given[0], found) else None
        if result is None:
            result, where = plain(**arguments), "in NumPy"
        race.add(tries_device, time.perf_counter() - start)
        self.calls[plain.__name__, where] += 1
        return result

    @cached_property
    def _device(self) -> Context | None:
        """Under "auto", a CPU device has nothing that the threads lack."""
        device = self.context.device
        if not self.context._native.is_automatic():
            return None if device.kind == "host" else self.context
        return None if device.kind in ("host", "cpu") else Context(device)

    def _on_device(self, heavy: HeavyFunction, a: Any, *others: Any) -> Any:
        from ._array import Array  # slow to load, and most scripts never get here
        from ._array_functions import FUNCTIONS

        assert self._device is not None
        array = Array(upload(a, self._device), self._device)
        found = FUNCTIONS[heavy.function](array, array, *others)
        results = [np.array(each) for each in (found if isinstance(found, tuple) else [found])]
        # Infinities and NaNs spread as the algorithm has it, and bring NumPy's warnings.
        if not np.isfinite(results[0]).all():
            raise Unsupported
        return tuple(results) if isinstance(found, tuple) else results[0]
