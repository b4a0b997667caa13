"""Devices, and the contexts that keep their compiled kernels."""

from __future__ import annotations

import operator
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Protocol, TypeAlias

from . import _core

FilePath: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
InputPath: TypeAlias = Literal["auto", "buffer", "image", "local"]


class _PyOpenCLObject(Protocol):
    @property
    def int_ptr(self) -> int: ...


Handle: TypeAlias = int | _PyOpenCLObject


def address(handle: Handle) -> Any:
    return getattr(handle, "int_ptr", handle)


@dataclass(frozen=True, repr=False)
class Device:
    """An OpenCL device, or the host. `unusable_reason` is empty if clrecur can use it."""

    index: int | None
    name: str
    kind: Literal["host", "cpu", "gpu", "accelerator"]
    vendor: str
    platform: str
    opencl_version: str
    driver_version: str
    compute_units: int
    clock_mhz: int
    global_memory_bytes: int
    max_allocation_bytes: int
    local_memory_bytes: int
    constant_memory_bytes: int
    max_work_group_size: int
    shares_host_memory: bool
    images: bool
    max_image_texels: int
    max_image_width: int
    max_image_height: int
    fp64: bool
    atomics64: bool
    unusable_reason: str
    is_default: bool

    def __repr__(self) -> str:
        place = "" if self.index is None else f" {self.index}"
        return f"<Device{place}: {self.name} ({self.kind}{', default' if self.is_default else ''})>"


Selector: TypeAlias = str | int | Device | Sequence[str | int | Device]


def devices() -> list[Device]:
    """Every OpenCL device of every platform; none where no driver is installed."""
    return [Device(**fields) for fields in _core.list_devices()]


@dataclass(frozen=True)
class Placement:
    """Where a job ran, and why.

    The seconds are what "auto" estimated, with transfers, and None where there was no choice. `setup_seconds`
    is for opening the driver and building kernels, which the device needed besides.
    """

    job: str
    device: Device
    reason: str
    host_seconds: float | None
    device_seconds: float | None
    setup_seconds: float | None

    def __str__(self) -> str:
        return f"{self.job or 'work'} on {self.device.name}: {self.reason}"


def last_placement(device: DeviceLike = None) -> Placement:
    """Where the latest job with this `device=` ran, and why."""
    fields = context_for(device)._native.last_placement()
    return Placement(**{**fields, "device": Device(**fields["device"])})


class Context:
    """A device with its queue and compiled kernels, to pass as `device=`. Threads may share one.

    A plain selector such as `device="gpu"` already keeps a context for the life of the process. Make your own
    to set these options, or to work on your application's queue with `Context.adopt`.

    Args:
        device: "auto", "gpu", "cpu", "host", an index of devices() or a part of a name. By default
            CLRECUR_DEVICE, or else "auto", which runs each job on the host or the best device, whichever is
            faster. With "all" or a list, the devices share each job that can be split.
        cache_dir: The folder of cached kernel binaries; "" turns that cache off.
        dump_kernels: A folder that receives the source of each program.
        input_path: How kernels read their input. All paths give equal results.
        threads: The most that one call uses on the host. By default CLRECUR_THREADS, or else all cores.
    """

    def __init__(
        self,
        device: Selector | None = None,
        *,
        cache_dir: FilePath | None = None,
        dump_kernels: FilePath | None = None,
        input_path: InputPath = "auto",
        threads: int | None = None,
    ) -> None:
        self._open({"device": _selector(device)}, cache_dir, dump_kernels, input_path, threads)

    @classmethod
    def adopt(
        cls,
        queue: Handle,
        *,
        cache_dir: FilePath | None = None,
        dump_kernels: FilePath | None = None,
        input_path: InputPath = "auto",
        threads: int | None = None,
    ) -> Context:
        """Works on an application's queue: a pyopencl.CommandQueue, or a valid cl_command_queue's address."""
        context = cls.__new__(cls)
        context._open({"queue": address(queue)}, cache_dir, dump_kernels, input_path, threads)
        return context

    def _open(
        self,
        where: dict[str, Any],
        cache_dir: FilePath | None,
        dump: FilePath | None,
        input_path: InputPath,
        threads: int | None,
    ) -> None:
        folders = {"cache_dir": cache_dir, "dump_kernels": dump}
        encoded = {name: os.fsencode(path) for name, path in folders.items() if path is not None}
        self._native = _core.Context.open(
            {**where, **encoded, "input_path": input_path, "threads": threads or 0}
        )

    @cached_property
    def device(self) -> Device:
        """With "auto", the device that large jobs go to. Asking for it opens the driver."""
        return Device(**self._native.device())

    @cached_property
    def devices(self) -> list[Device]:
        """Those that share its jobs; `device` is the first."""
        return [Device(**fields) for fields in self._native.devices()]

    def with_checkpoint(self, file: FilePath) -> Context:
        """A context whose calls save finished shards in `file`, and resume from it.

        The file serves one sequence of calls. If it is damaged, or of other data or parameters, this or the
        call raises ValueError and leaves it as it is.
        """
        context = Context.__new__(Context)
        context._native = self._native.with_checkpoint(os.fsencode(file))
        return context

    def __repr__(self) -> str:
        return "<Context: auto>" if self._native.is_automatic() else f"<Context on {self.device.name}>"


DeviceLike: TypeAlias = Selector | Context | None

_contexts: dict[str, Context] = {}


def _selector(device: Selector | None) -> str:
    if device is None or device == "":
        return os.environ.get("CLRECUR_DEVICE") or "auto"
    if isinstance(device, str):
        return device
    if isinstance(device, Device):
        return "host" if device.index is None else str(device.index)
    if isinstance(device, Sequence):
        if not device:
            raise ValueError("the list of devices is empty")
        return ",".join(map(_selector, device))
    try:
        return str(operator.index(device))
    except TypeError:
        kind = type(device).__name__
        raise TypeError(f"device must be a name, an index, a Device or a Context, not {kind}") from None


def context_for(device: DeviceLike, *sources: object) -> Context:
    """The context that `device` names. By default, that of the first device array among `sources`."""
    if device is None:
        for source in sources:
            if isinstance(own := getattr(source, "_context", None), Context):
                return own
    if isinstance(device, Context):
        return device
    selector = _selector(device)
    # No lock, which a fork could leave held: threads that race both open a context, and one is kept.
    return _contexts.get(selector) or _contexts.setdefault(selector, Context(selector))
