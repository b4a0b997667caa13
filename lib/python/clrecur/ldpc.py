"""LDPC codes, their decoders and their error rates.

    code = clrecur.ldpc.Code.regular(1008, 504)
    clrecur.ldpc.simulate(code, [1.5, 2.0, 2.5]).points[-1]["fer"]

Every device, and the host, gives the same bits and counts.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._context import Context, context_for
from ._keywords import RUNNING, keywords
from ._ldpc_code import Code
from ._options import DecodeOptions, LinkOptions
from ._samples import DeviceSamples, Samples, SeriesLike
from ._stored import Computed, optional_module, table

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from typing_extensions import Unpack

__all__ = ["Code", "DecodeResult", "SweepResult", "decode", "simulate"]
Code.__module__ = __name__

_SHOWN = ("frames", "frame_errors", "fer", "fer_low", "fer_high", "ber", "mean_iterations")


class DecodeResult(Computed):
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

    def __repr__(self) -> str:
        return f"DecodeResult: {self.converged.sum()} of {self.converged.size} frames meet all checks"


class SweepResult(Computed):
    """What simulate() measured.

    Attributes:
        points: A dict for each, with "ebn0_db", "esn0_db", "probability", "frames", "frame_errors",
            "bit_errors", "undetected_errors", "ber" and "fer" with their 95% intervals from "..._low" to
            "..._high", "mean_iterations", "seconds" and "bits_per_second".
        code, parameters: The code's sizes, and the options.
    """

    points: list[dict[str, Any]]
    code: dict[str, Any]
    parameters: dict[str, Any]

    def _axis(self) -> str:
        return str(self.parameters.get("axis", "ebn0_db"))

    def to_frame(self) -> pandas.DataFrame:
        """A row for each point."""
        return optional_module("pandas", "to_frame()").DataFrame(self.points)

    def plot(self, ax: Axes | None = None, *, label: str = "") -> Figure:
        """Draws both error rates with Matplotlib. Several sweeps may share `ax`, each with its `label`."""
        from . import _figures

        return _figures.error_rates(self.points, self._axis(), self.parameters["counted"], label, ax)

    def __repr__(self) -> str:
        shown = (self._axis(), *_SHOWN)
        rows = [[point[name] for name in shown] for point in self.points]
        return (
            f"SweepResult of a ({self.code['length']},{self.code['dimension']}) code, with errors among the "
            f"{self.parameters['counted']} bits\n{table([shown, *rows])}"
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


@keywords(_core.decode_options + RUNNING)
def decode(code: Code, llrs: SeriesLike, **options: Unpack[DecodeOptions]) -> DecodeResult:
    """Decodes frames by belief propagation.

    Args:
        llrs: ln(P(0) / P(1)), with a frame along the last axis, for all bits or for the code's `sent`. An
            infinity marks a known bit. LLRs on the device stay there.
    """
    native = _native_of(code)
    context = context_for(options.get("device"), llrs)
    samples, (*frames, width) = _flat_llrs(llrs, code.length, context)
    result = DecodeResult(
        _core.ldpc_decode(context._native, native, samples.native, width, options, options.get("progress"))
    )
    result.bits = result.bits.reshape(*frames, code.length)
    result.llrs = result.llrs.reshape(*frames, code.length)
    result.iterations = result.iterations.reshape(frames)
    result.converged = result.converged.reshape(frames).view(np.bool_)
    return result


@keywords(_core.decode_options + _core.link_options + RUNNING)
def simulate(
    code: Code,
    ebn0: float | Iterable[float] = (),
    *,
    esn0: float | Iterable[float] = (),
    probability: float | Iterable[float] = (),
    on_point: Callable[[dict[str, Any]], object] | None = None,
    **options: Unpack[LinkOptions],
) -> SweepResult:
    """Measures error rates. On a context with a checkpoint, a sweep resumes.

    Args:
        ebn0, esn0, probability: One of these holds the points: Eb/N0 or Es/N0 in dB, or for the channels
            "bsc" and "bec" the chance that a bit is flipped or erased.
        on_point: Receives a point whenever its counts have grown, the last time with "complete" true.
    """
    points = {"ebn0": ebn0, "esn0": esn0, "probability": probability}
    given = {
        **options,
        **{name: list(each) if np.iterable(each) else [each] for name, each in points.items()},
    }
    native, context = _native_of(code), context_for(options.get("device"))._native
    return SweepResult(_core.ldpc_simulate(context, native, given, on_point, options.get("progress")))


def _native_of(code: object) -> _core.LdpcCode:
    if not isinstance(code, Code):
        raise TypeError(f"code must be a Code, not {type(code).__name__}: Code.read() opens a file")
    return code._native
