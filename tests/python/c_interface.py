"""The C interface through ctypes, with the structs that its headers declare."""

import ctypes
import os
import re
from pathlib import Path

import numpy as np
import pytest

HEADERS = Path(__file__).resolve().parents[2] / "lib" / "include" / "clrecur" / "c"
TEXT = re.sub(r"/\*.*?\*/", "", "".join(path.read_text() for path in HEADERS.glob("*.h")), flags=re.DOTALL)
TYPES = {
    "size_t": ctypes.c_size_t,
    "double": ctypes.c_double,
    "int32_t": ctypes.c_int32,
    "uint64_t": ctypes.c_uint64,
}
AUTO = (2**64 - 1) // 3


class Refused(Exception):
    """Its argument is the option at fault."""


def struct(name, **values):
    """Lists among the values become arrays, and set their counts."""
    body = re.search(rf"typedef struct {name} {{(.*?)}}", TEXT, re.DOTALL)[1]
    declared = re.findall(r"([\w *]+?) (\w+);", body)
    fields = [(member, ctypes.c_void_p if "*" in kind else TYPES[kind.strip()]) for kind, member in declared]
    made = type(name, (ctypes.Structure,), {"_fields_": fields})()
    made.struct_size, made.kept = ctypes.sizeof(made), values
    for member, value in values.items():
        if isinstance(value, np.ndarray):
            setattr(made, member, value.ctypes.data)
        else:
            setattr(made, member, ctypes.addressof(value) if hasattr(value, "_b_base_") else value)
    return made


def series_of(samples):
    return struct("clrecur_series", length=len(samples), values=np.ascontiguousarray(samples, dtype=float))


class Library:
    def __init__(self):
        if "CLRECUR_C_LIBRARY" not in os.environ:
            pytest.skip("CLRECUR_C_LIBRARY does not name libclrecur.so")
        self.c = ctypes.CDLL(os.environ["CLRECUR_C_LIBRARY"])
        self.c.clrecur_last_error_option.restype = ctypes.c_char_p
        self.context = ctypes.c_void_p()
        self.call("context_create", b"host", None, self.context)

    def call(self, name, *arguments):
        """The last argument, and each struct, goes by reference."""
        passed = [
            ctypes.byref(value)
            if isinstance(value, ctypes.Structure) or (value is arguments[-1] and not isinstance(value, int))
            else ctypes.c_size_t(value)
            if isinstance(value, int)
            else value
            for value in arguments
        ]
        if getattr(self.c, f"clrecur_{name}")(*passed) != 0:
            raise Refused(self.c.clrecur_last_error_option().decode())

    def spec(self, options):
        spec = struct("clrecur_rqa_spec")
        self.call("rqa_spec_init", spec, ctypes.sizeof(spec))
        for name, value in options.items():
            if isinstance(value, str) and value != "auto":
                words = re.search(rf"enum clrecur_{name} {{(.*?)}}", TEXT, re.DOTALL)[1].replace(",", " ")
                value = words.split().index(f"CLRECUR_{name}_{value}".upper().replace("-", "_"))
            setattr(spec, name, AUTO if value == "auto" else value)
        return spec

    def rqa(self, samples, options, cross=None, joint=None, own=None):
        """For each result, its measures, its dim and delay, and those of the joint series."""
        options, lists = dict(options), {}
        for name in [name for name, value in options.items() if isinstance(value, list)]:
            values = options.pop(name)
            lists[name] = np.array(values, dtype=float if name in ("threshold", "rate") else np.uint64)
            lists[f"{name}_count"] = len(values)
        sweep = struct("clrecur_sweep", window=options.pop("window", 0), step=options.pop("step", 0), **lists)
        partners = {} if cross is None else {"cross": series_of(cross)}
        if joint is not None:
            names = (ctypes.c_char_p * len(own))(*(name.encode() for name in own))
            given = {"spec": self.spec(own), "own": names, "own_count": len(own)} if own else {}
            partners = {"joint": struct("clrecur_joint_series", series=series_of(joint), **given)}
            partners["joint_count"] = 1
        plot = struct("clrecur_rqa_input", series=series_of(samples), **partners)
        results = ctypes.c_void_p()
        self.call("rqa_sweep", self.context, plot, self.spec(options), sweep, results)
        found = [
            self.result(results, k, joint is not None) for k in range(self.c.clrecur_results_count(results))
        ]
        self.c.clrecur_results_destroy(results)
        return found

    def result(self, results, index, is_joint):
        measure, measures = struct("clrecur_measure"), {}
        at = self.c.clrecur_results_measure_at
        while at(results, ctypes.c_size_t(index), ctypes.c_size_t(len(measures)), ctypes.byref(measure)) == 0:
            measures[ctypes.string_at(measure.name).decode()] = (
                None if np.isnan(measure.value) else measure.value
            )
        specs = [struct("clrecur_rqa_spec") for _ in range(1 + is_joint)]
        self.call("results_spec", results, index, specs[0])
        if is_joint:
            self.call("results_joint_spec", results, index, 0, specs[1])
        return measures, [(spec.dim, spec.delay) for spec in specs]
