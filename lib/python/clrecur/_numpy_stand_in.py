"""The `numpy` that an accelerated script imports. Its functions that make large arrays return Arrays.

Only the script and the modules in its folder see it. Libraries keep the real NumPy, and get copies of Arrays.
"""

from __future__ import annotations

import builtins
import contextlib
import math
import os
import sys
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

import numpy as np

from ._array import Array, asarray
from ._array_attributes import miniature
from ._array_base import TYPE_CODES
from ._array_fallback import fall_back
from ._array_functions import FUNCTIONS
from ._context import Context

_FILLED = ("empty", "zeros", "ones", "full")
_CONVERTERS = ("asarray", "asanyarray", "ascontiguousarray")
_MAKERS = (
    *_FILLED,
    *(f"{name}_like" for name in _FILLED),
    *_CONVERTERS,
    *("array", "copy", "arange", "linspace", "logspace", "geomspace", "eye", "identity", "meshgrid", "outer"),
    *("tile", "repeat", "concatenate", "stack", "hstack", "vstack", "column_stack"),
    *("load", "loadtxt", "genfromtxt", "fromfile", "fromiter"),
    *("bartlett", "blackman", "hamming", "hanning", "kaiser"),
)
_NOT_DRAWS = ("seed", "spawn", "get_state", "set_state")
_PACKAGE = os.path.dirname(os.path.realpath(__file__)) + os.sep
_AN_NDARRAY = np.empty(0)


def _isinstance(value: object, kinds: Any, /) -> bool:
    return isinstance(value, kinds) or (type(value) is Array and isinstance(_AN_NDARRAY, kinds))


def _size_of(shape: object) -> int:
    lengths = shape if isinstance(shape, (tuple, list)) else [shape]
    return math.prod(length if isinstance(length, int) else 0 for length in lengths)


def _convert(real: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Any:
    """numpy.asarray and its kin, which give the Array itself or a view where NumPy would make no copy."""
    if not args or not isinstance(args[0], Array) or kwargs.get("like") is not None:
        return real(*args, **kwargs)
    array, small = args[0], miniature(args[0])
    dtype = args[1] if len(args) > 1 else kwargs.get("dtype")
    keeps_type = dtype is None or np.dtype(dtype) == array.dtype
    options = {name: value for name, value in kwargs.items() if name != "dtype"}
    made = real(small, None if keeps_type else dtype, *args[2:], **options)
    target = array.dtype if keeps_type else made.dtype
    if target not in TYPE_CODES or (small.flags.c_contiguous and not made.flags.c_contiguous):
        return real(*args, **kwargs)
    is_shared = keeps_type and np.may_share_memory(made, small)
    converted = array if is_shared else array.astype(target)
    return converted[(None,) * (made.ndim - array.ndim)] if made.ndim > array.ndim else converted


def _iterate(real: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Any:
    """numpy.nditer, which would write to a copy of an Array."""
    iterator = real(*args, **kwargs)
    operands = args[0] if args else kwargs["op"]
    operands = operands if isinstance(operands, (list, tuple)) else [operands]
    flags = (args[2] if len(args) > 2 else kwargs.get("op_flags")) or ["readonly"]
    each_flags = [flags] * len(operands) if isinstance(flags[0], str) else flags
    for place, (operand, words) in enumerate(zip(operands, each_flags, strict=False)):
        if isinstance(operand, Array) and {"readwrite", "writeonly"} & set(words):
            raise TypeError(
                f"nditer cannot write to operand {place}, a device array of {operand.size} values: "
                "index it, or raise --min-size above that"
            )
    return iterator


class _Module(ModuleType):
    """A module with some of its names replaced."""

    def __init__(self, real: ModuleType, replaced: Mapping[str, Any]) -> None:
        super().__init__(real.__name__)
        vars(self).update(vars(real), **replaced)


class _Function:
    """Stands for a function of NumPy's, and is that function for anyone but the script."""

    def __init__(self, real: Callable[..., Any], ours: Callable[..., Any], owner: Accelerator) -> None:
        self.__wrapped__, self._ours, self._owner = real, ours, owner
        self.__doc__ = real.__doc__

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._owner.is_script(sys._getframe(1).f_globals):
            return self._ours(self.__wrapped__, args, kwargs)
        return self.__wrapped__(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __reduce__(self) -> Any:
        return next, (iter([self.__wrapped__]),)


def _draws(kind: type) -> list[str]:
    names = [name for name in dir(kind) if not name.startswith("_") and name not in _NOT_DRAWS]
    return [name for name in names if callable(getattr(kind, name))]


class _PassesForItsBase(type):
    def __instancecheck__(cls, instance: object) -> bool:
        if "_is_stand_in" in vars(cls):
            return isinstance(instance, cls.__bases__)
        return super().__instancecheck__(instance)


class Accelerator:
    def __init__(self, context: Context, folder: str) -> None:
        self.moved = 0
        self._like = asarray([], device=context)
        self._folder = os.path.join(folder, "")
        self._is_script: dict[str, bool] = {}

        generator, legacy = self._generator(np.random.Generator), self._generator(np.random.RandomState)
        draws = {
            name: self._stand_in(np.random, name, self._draw)
            for name in _draws(np.random.RandomState)
            if hasattr(np.random, name)
        }

        def default_rng(real: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Any:
            made = real(*args, **kwargs)
            return (
                made
                if any(made is seed for seed in (*args, *kwargs.values()))
                else generator(made.bit_generator)
            )

        seeded = self._stand_in(np.random, "default_rng", default_rng)
        random = _Module(
            np.random, {**draws, "Generator": generator, "RandomState": legacy, "default_rng": seeded}
        )
        fft = _Module(
            np.fft, {name: self._stand_in(np.fft, name, self._make) for name in ("fftfreq", "rfftfreq")}
        )
        makers = {name: self._stand_in(np, name, self._make) for name in _MAKERS}
        makers.update({name: self._stand_in(np, name, _convert) for name in ("asfortranarray", "require")})
        makers["nditer"] = self._stand_in(np, "nditer", _iterate)
        numpy = _Module(np, {**makers, "random": random, "fft": fft})
        self._modules = {"numpy": numpy, "numpy.random": random, "numpy.fft": fft}

    def install(self) -> None:
        real_import = builtins.__import__

        def hook(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> ModuleType:
            module = real_import(name, globals, locals, fromlist, level)
            if level != 0 or not name.startswith("numpy") or not globals or not self.is_script(globals):
                return module
            globals.setdefault("isinstance", _isinstance)
            return self._modules.get(module.__name__, module)

        builtins.__import__ = hook

    def is_script(self, globals: Mapping[str, Any]) -> bool:
        file = globals.get("__file__")
        if not isinstance(file, str):
            return False
        if file not in self._is_script:
            path = os.path.realpath(file)
            # An environment may lie within the script's folder.
            is_library = "-packages" in path[len(self._folder) :] or path.startswith(_PACKAGE)
            self._is_script[file] = path.startswith(self._folder) and not is_library
        return self._is_script[file]

    def _stand_in(self, holder: object, name: str, ours: Callable[..., Any]) -> _Function:
        return _Function(getattr(holder, name), ours, self)

    def _generator(self, base: type) -> type:
        def drawing(name: str) -> property:
            return property(lambda drawer: _Function(getattr(base, name).__get__(drawer), self._draw, self))

        members = {name: drawing(name) for name in _draws(base)}
        return _PassesForItsBase(base.__name__, (base,), {**members, "_is_stand_in": True})

    def _draw(self, real: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Any:
        """NumPy draws the numbers, so that a seed gives what it always gave."""
        if any(isinstance(each, Array) for each in (*args, *kwargs.values())):
            return fall_back(self._like, real, args, kwargs)
        return self._moved(real(*args, **kwargs), (*args, *kwargs.values()))

    def _make(self, real: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> Any:
        if not args and (keys := kwargs.keys() & {"a", "object"}):  # the values, given by name
            key = keys.pop()
            args, kwargs = (kwargs[key],), {name: value for name, value in kwargs.items() if name != key}
        name, first = real.__name__, args[0] if args else None
        may_alias = name in _CONVERTERS or (name == "array" and not kwargs.get("copy", True))
        if isinstance(first, Array) and (may_alias or name == "array"):
            return _convert(real, args, kwargs)
        if may_alias and not isinstance(first, (list, tuple, range)):
            return real(*args, **kwargs)
        if name in _FILLED and _size_of(first) >= self._like._context._least_array_size:
            with contextlib.suppress(TypeError):  # this one takes no memory yet
                filled = FUNCTIONS[real](self._like, *args, **kwargs)
                self.moved += isinstance(filled, Array)
                return filled
        return self._moved(real(*args, **kwargs), (*args, *kwargs.values()))

    def _moved(self, made: Any, given: tuple[Any, ...]) -> Any:
        """As an Array, if it is large and nothing else refers to its memory."""
        if type(made) in (list, tuple):
            return type(made)(self._moved(each, given) for each in made)
        if type(made) is not np.ndarray or made.size < self._like._context._least_array_size:
            return made
        is_shared = any(isinstance(each, np.ndarray) and np.may_share_memory(made, each) for each in given)
        if is_shared or not (made.flags.c_contiguous and made.flags.writeable):
            return made
        array = self._like._adopt(made)
        self.moved += array is not made
        return array
