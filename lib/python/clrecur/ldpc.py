"""LDPC codes, their decoders and their error rates.

    code = clrecur.ldpc.Code.regular(1008, 504)
    clrecur.ldpc.simulate(code, [1.5, 2.0, 2.5]).points[-1]["fer"]

Every device, and the host, gives the same bits and counts.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._context import Context, DeviceLike, context_for, where_it_ran
from ._keywords import Progress
from ._ldpc_code import Code
from ._samples import DeviceSamples, Samples, SeriesLike
from ._stored import FORMAT_VERSION, Stored, as_json, optional_module, table

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

__all__ = ["Code", "DecodeResult", "SweepResult", "decode", "simulate"]
Code.__module__ = __name__

_Decoder: TypeAlias = Literal["sum-product", "min-sum", "normalized-min-sum", "offset-min-sum"]
_Schedule: TypeAlias = Literal["flooding", "layered"]
_SHOWN = ("ebn0_db", "frames", "frame_errors", "fer", "fer_low", "fer_high", "ber", "mean_iterations")


class DecodeResult(Stored):
    """What decode() found. Each array has the leading axes of the LLRs that were given.

    Attributes:
        bits, llrs: The decisions and the posterior LLRs of all the code's bits. An LLR of 0 is undecided.
        iterations: Those that each frame took.
        converged: Whether the frame meets all checks.
    """

    bits: NDArray[np.uint8]
    llrs: NDArray[np.float32]
    iterations: NDArray[np.int64]
    converged: NDArray[np.bool_]
    device: dict[str, Any]
    placement: dict[str, Any]
    seconds: dict[str, float]

    def __repr__(self) -> str:
        return f"DecodeResult: {self.converged.sum()} of {self.converged.size} frames meet all checks"


class SweepResult(Stored):
    """What simulate() measured.

    Attributes:
        points: A dict for each Eb/N0, with "ebn0_db", "frames", "frame_errors", "bit_errors",
            "undetected_errors", "ber" and "fer" with their 95% intervals from "..._low" to "..._high",
            "mean_iterations", "seconds" and "bits_per_second".
        code, parameters: The code's sizes, and the options.
    """

    points: list[dict[str, Any]]
    code: dict[str, Any]
    parameters: dict[str, Any]
    device: dict[str, Any]
    placement: dict[str, Any]
    seconds: dict[str, float]

    def to_dict(self) -> dict[str, Any]:
        """What `clrecur ldpc --json` writes, but for the code's name."""
        return dict(as_json(vars(self)), version=_core.version, format_version=FORMAT_VERSION)

    def to_frame(self) -> pandas.DataFrame:
        """A row for each point."""
        return optional_module("pandas", "to_frame()").DataFrame(self.points)

    def plot(self, ax: Axes | None = None, *, label: str = "") -> Figure:
        """Draws both error rates with Matplotlib. Several sweeps may share `ax`, each with its `label`."""
        from . import _figures

        return _figures.error_rates(self.points, self.parameters["counted"], label, ax)

    def __repr__(self) -> str:
        rows = [[point[name] for name in _SHOWN] for point in self.points]
        return (
            f"SweepResult of a ({self.code['length']},{self.code['dimension']}) code, with errors among the "
            f"{self.parameters['counted']} bits\n{table([_SHOWN, *rows])}"
        )


def _flat_llrs(llrs: Any, length: int, context: Context) -> tuple[Samples, tuple[int, ...]]:
    """The values, and their shape with a frame along the last axis."""
    if isinstance(llrs, DeviceSamples):
        width = length if llrs.channels == 1 else llrs.channels
        return Samples(llrs), (llrs.length * llrs.channels // max(width, 1), width)
    if isinstance(llrs, str) or not hasattr(llrs, "reshape"):
        llrs = np.asarray(llrs)
    if llrs.ndim == 0:
        raise TypeError("llrs must be an array with a frame along its last axis")
    return Samples(llrs.reshape(math.prod(llrs.shape)), "llrs", context=context), tuple(llrs.shape)


def decode(
    code: Code,
    llrs: SeriesLike,
    *,
    decoder: _Decoder = "sum-product",
    schedule: _Schedule = "flooding",
    iterations: int = 10,
    early_stop: bool = True,
    factor: float = 0.75,
    offset: float = 0.5,
    device: DeviceLike = None,
    progress: Progress | None = None,
) -> DecodeResult:
    """Decodes frames by belief propagation.

    Args:
        llrs: ln(P(0) / P(1)), with a frame along the last axis, which may leave the punctured bits out. An
            infinity marks a known bit. LLRs on the device stay there.
        iterations: The most for a frame.
        early_stop: Whether a frame is done as soon as it meets all checks.
        factor: Multiplies the messages of "normalized-min-sum".
        offset: Is taken from the magnitudes of the messages of "offset-min-sum".
        device, progress: As for rqa().
    """
    options = {
        "decoder": decoder,
        "schedule": schedule,
        "iterations": iterations,
        "early_stop": early_stop,
        "factor": factor,
        "offset": offset,
    }
    native = _native_of(code)
    context = context_for(device, llrs)
    samples, (*frames, width) = _flat_llrs(llrs, code.length, context)
    found = _core.ldpc_decode(context._native, native, samples.native, width, options, progress)
    result = DecodeResult()
    vars(result).update(found, **where_it_ran(found["placement"]))
    result.bits = result.bits.reshape(*frames, code.length)
    result.llrs = result.llrs.reshape(*frames, code.length)
    result.iterations = result.iterations.reshape(frames)
    result.converged = result.converged.reshape(frames).view(np.bool_)
    return result


def simulate(
    code: Code,
    ebn0: float | Iterable[float],
    *,
    decoder: _Decoder = "sum-product",
    schedule: _Schedule = "flooding",
    iterations: int = 10,
    early_stop: bool = True,
    factor: float = 0.75,
    offset: float = 0.5,
    frame_errors: int = 100,
    max_frames: int = 1_000_000,
    seed: int = 0,
    all_zero: bool = False,
    counted: Literal["information", "code"] = "information",
    noise: Literal["philox", "mwc-div", "host"] = "philox",
    div: int = 2,
    batch: int | None = None,
    on_point: Callable[[dict[str, Any]], object] | None = None,
    device: DeviceLike = None,
    progress: Progress | None = None,
) -> SweepResult:
    """Measures error rates for BPSK over Gaussian noise. On a context with a checkpoint, a sweep resumes.

    Args:
        ebn0: Eb/N0 in dB, for each point.
        decoder, schedule, iterations, early_stop, factor, offset: As for decode().
        frame_errors, max_frames: A point ends with the frame that reaches either count.
        all_zero: Sends the all-zero word instead of encoding random bits.
        counted: The bits among which errors are counted, for both rates.
        noise, div: "mwc-div" is the parallel multiply-with-carry scheme of Bashkirov et al., with `div`
            values from each stream. "host" is one sequential generator on the host.
        batch: The most frames in one launch. It changes no count.
        on_point: Receives a point whenever its counts have grown, the last time with "complete" true.
        device, progress: As for rqa().
    """
    options = {
        "ebn0": list(ebn0) if np.iterable(ebn0) else [ebn0],
        "decoder": decoder,
        "schedule": schedule,
        "iterations": iterations,
        "early_stop": early_stop,
        "factor": factor,
        "offset": offset,
        "frame_errors": frame_errors,
        "max_frames": max_frames,
        "seed": seed,
        "all_zero": all_zero,
        "counted": counted,
        "noise": noise,
        "div": div,
        "batch": batch,
    }
    native = _native_of(code)
    found = _core.ldpc_simulate(context_for(device)._native, native, options, on_point, progress)
    result = SweepResult()
    vars(result).update(found, code=native.describe(), **where_it_ran(found["placement"]))
    return result


def _native_of(code: object) -> _core.LdpcCode:
    if not isinstance(code, Code):
        raise TypeError(f"code must be a Code, not {type(code).__name__}: Code.read() opens a file")
    return code._native
