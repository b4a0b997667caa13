"""AccRQA, PyRQA, pyunicorn and clrecur behind one signature. A peer is imported when it is first called."""

import contextlib
import functools
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

import clrecur

Floats = NDArray[np.float64]
Answer = TypeVar("Answer")

MEASURES = ("RR", "DET", "L", "ENTR", "LAM", "TT", "Ventr")


@dataclass(frozen=True)
class Plot:
    """The options of an analysis, by default the benchmark's. Peers that can use a GPU obey `gpu`."""

    dim: int = 3
    delay: int = 6
    threshold: float = 1.2
    metric: str = "euclidean"
    gpu: bool = False


def with_accrqa(x: Floats, plot: Plot) -> list[float]:
    import accrqa

    where = accrqa.accrqaCompPlatform("nv_gpu" if plot.gpu else "cpu")
    metric = accrqa.accrqaDistance(plot.metric.replace("maximum", "maximal"))
    arguments = (x, plot.delay, plot.dim, 2, plot.threshold, metric, True, where, False)
    det, length, _, entropy, rate = accrqa.DET(*arguments).ravel()
    lam, trapping, _, vertical_entropy, _ = accrqa.LAM(*arguments).ravel()
    return [rate, det, length, entropy, lam, trapping, vertical_entropy]


@functools.cache
def pyrqa_environment(gpu: bool) -> Any:
    """The first device of the kind, opened once."""
    import pyopencl
    from pyrqa import opencl

    kind = pyopencl.device_type.GPU if gpu else pyopencl.device_type.CPU
    for platform_id, platform in enumerate(pyopencl.get_platforms()):
        for device_id, device in enumerate(platform.get_devices()):
            if device.type & kind:
                return opencl.OpenCL(platform_id=platform_id, device_ids=(device_id,))
    sys.exit("PyRQA finds no such OpenCL device")


def with_pyrqa(x: Floats, plot: Plot) -> list[float]:
    from pyrqa import computation, metric, neighbourhood, settings, time_series

    chosen = settings.Settings(
        time_series.TimeSeries(x, embedding_dimension=plot.dim, time_delay=plot.delay),
        neighbourhood=neighbourhood.FixedRadius(plot.threshold),
        similarity_measure=metric.MaximumMetric if plot.metric == "maximum" else metric.EuclideanMetric,
    )
    found = computation.RQAComputation.create(chosen, opencl=pyrqa_environment(plot.gpu)).run()
    diagonal = [found.determinism, found.average_diagonal_line, found.entropy_diagonal_lines]
    vertical = [found.laminarity, found.trapping_time, found.entropy_vertical_lines]
    return [found.recurrence_rate, *diagonal, *vertical]


def with_pyunicorn(x: Floats, plot: Plot) -> list[float]:
    from pyunicorn.timeseries import RecurrencePlot

    metric = plot.metric.replace("maximum", "supremum")
    found = RecurrencePlot(x, metric, dim=plot.dim, tau=plot.delay, threshold=plot.threshold, silence_level=2)
    diagonal = [found.determinism(), found.average_diaglength(), found.diag_entropy()]
    vertical = [found.laminarity(), found.trapping_time(), found.vert_entropy()]
    return [found.recurrence_rate(), *diagonal, *vertical]


PEERS = {"accrqa": with_accrqa, "pyrqa": with_pyrqa, "pyunicorn": with_pyunicorn}


def with_clrecur(x: Floats, plot: Plot, **options: Any) -> Floats:
    options |= {"dim": plot.dim, "delay": plot.delay, "threshold": plot.threshold, "metric": plot.metric}
    measures = clrecur.rqa(x, **options).measures
    return np.transpose([measures[name] for name in MEASURES])


def best_time(call: Callable[[], Answer], repeats: int) -> tuple[float, Answer]:
    """The best of `repeats` calls; of one if that takes over 3 s, and of more if they take milliseconds."""
    times: list[float] = []
    time.sleep(0.05)  # lets the threads of the tool before stop spinning
    while True:
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
        if times[0] > 3 or (len(times) >= repeats and sum(times) > 0.05):
            return min(times), answer


@contextlib.contextmanager
def empty_caches() -> Iterator[dict[str, str]]:
    """The environment for a process in which neither clrecur nor a driver finds anything cached."""
    with tempfile.TemporaryDirectory() as folder:
        names = ("CLRECUR_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH")
        yield os.environ | {name: os.path.join(folder, name) for name in names}


def first_call_time(tool: str, samples: int, gpu: bool, device: str) -> float:
    """Of the benchmark in a new process with empty caches, once that has imported the tool."""
    with empty_caches() as environment:
        words = [sys.executable, __file__, tool, str(samples), str(int(gpu)), device]
        return float(subprocess.check_output(words, env=environment))


def check(peer: str, ours: Floats, theirs: Any) -> None:
    tolerance = 1e-5 if peer == "pyrqa" else 1e-7  # PyRQA reports float32
    if not np.allclose(ours, theirs, rtol=tolerance, atol=0):
        sys.exit(f"{peer} disagrees by up to {np.abs(ours / theirs - 1).max():.1e}")


def print_first_call_time(tool: str, samples: str, gpu: str, device: str) -> None:
    __import__(tool)
    warnings.simplefilter("ignore")
    call = functools.partial(with_clrecur, device=device) if tool == "clrecur" else PEERS[tool]
    x = clrecur.roessler(int(samples))
    start = time.perf_counter()
    call(x, Plot(gpu=gpu == "1"))
    print(time.perf_counter() - start)


if __name__ == "__main__":
    print_first_call_time(*sys.argv[1:])
