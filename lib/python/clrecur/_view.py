"""The viewer, which is the command's: the series go to it as files, and the options as its words."""

from __future__ import annotations

import atexit
import contextlib
import csv
import html
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._command import find_command
from ._context import Device
from ._inputs import Inputs
from ._keywords import PLOT, keywords
from ._options import ViewOptions
from ._samples import Samples, SeriesLike

if TYPE_CHECKING:
    from typing_extensions import Unpack

# A cell that is run again and again must not fill the memory with viewers.
_MOST_OPEN = 8
_open_views: list[View] = []
# Of these the files tell, or they have been applied to the samples.
_NOT_PASSED = {"cross", "joint", "align", "sampling_rate", "detrend", "deseason", "device", "progress"}


class View:
    """A running viewer, as view() returns it. A notebook shows it inline.

    Attributes:
        address: Of its page, with the token that lets a browser in.
    """

    def __init__(self, words: list[str], folder: tempfile.TemporaryDirectory[str]) -> None:
        self._folder = folder
        log = Path(folder.name) / "messages.txt"
        # The command ends when nobody holds its output, so it does not outlive a kernel that is killed.
        # In a session of its own, it does not end when a notebook's cell is interrupted.
        with log.open("wb") as errors:
            self._process = subprocess.Popen(
                [find_command(), "view", *words],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,
            )
        _open_views.append(self)
        try:
            assert self._process.stdout is not None
            self.address: str = self._process.stdout.readline().decode().strip()
            if not self.address:
                self._process.wait()
                raise ValueError(log.read_text("utf-8", "replace").strip())
        except BaseException:
            self.close()
            raise
        for old in _open_views[:-_MOST_OPEN]:
            old.close()

    def close(self) -> None:
        """Ends the viewer, and deletes its copies of the series."""
        with self._process:
            self._process.terminate()
        self._folder.cleanup()
        if self in _open_views:
            _open_views.remove(self)

    def __enter__(self) -> View:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"View at {self.address}"

    def _repr_html_(self) -> str:
        frame = 'title="Recurrence plot" allow="clipboard-write" style="width:100%;height:760px;border:0"'
        return f'<iframe src="{html.escape(self.address)}" {frame}></iframe>'


@atexit.register
def _close_all() -> None:
    for each in list(_open_views):
        each.close()


def _time_column(samples: Samples) -> tuple[str, Iterable[Any]]:
    line, places = samples.timeline(), range(samples.length())
    if line is not None and line.has_clock():
        return "date" if line.has_dates() else "time", map(line.date, places)
    times, name = samples.time_axis()
    return ("sample", places) if line is None else (name, np.asarray(times).tolist())


def _write(samples: Samples, path: Path) -> str:
    """A table of the times and then the channels, with every digit."""
    values = samples.on_host()
    if values is None:
        raise TypeError("view() needs samples in host memory")
    columns: list[list[Any]] = values.T.tolist()
    if samples.codes:
        # With its code, no word can be read as another one or as missing.
        words = {code: f"{code}: {' '.join(str(word).split())}" for word, code in samples.codes.items()}
        columns = [[words.get(code, "NaN") for code in column] for column in columns]
    name, times = _time_column(samples)
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow([name, *(samples.names() or [f"channel {k + 1}" for k in range(len(columns))])])
        table.writerows(zip(times, *columns, strict=True))
    return str(path)


def _words(options: dict[str, Any], prefix: str = "") -> list[str]:
    words = []
    for name, value in options.items():
        option = prefix + name.replace("_", "-")
        if value is None or name in _NOT_PASSED:
            continue
        if isinstance(value, (bool, np.bool_)):
            words.append(f"--{option}" if value else f"--no-{option}")
        else:
            words.append(f"--{option}={value}")
    return words


def _series_words(inputs: Inputs, folder: Path) -> list[str]:
    if inputs.first.is_matrix and inputs.first.values is not None:
        np.save(folder / "matrix.npy", inputs.first.values)
        return [str(folder / "matrix.npy")]
    words = [_write(inputs.first, folder / "series.csv"), "--column=2:", "--header=yes", "--delimiter=comma"]
    words += ["--encoding=utf-8", "--missing=none", "--gaps=close"]
    if inputs.cross is not None:
        words += [f"--cross={_write(inputs.cross, folder / 'cross.csv')}", "--cross-column=2:"]
    owns = [{name: value for name, value in own.items() if value is not None} for own in inputs.joint_options]
    if any(own.keys() != owns[0].keys() for own in owns):
        raise ValueError("view() needs each Joint to name the same options")
    for number, (samples, own) in enumerate(zip(inputs.joint, owns, strict=True), 1):
        words += [f"--joint={_write(samples, folder / f'joint{number}.csv')}", "--joint-column=2:"]
        words += _words(own, "joint-")
    return words + ["--align=position"] * (inputs.cross is not None or bool(inputs.joint))


@keywords([*PLOT, *_core.window_options])
def view(
    series: SeriesLike, browser: bool | None = None, wait: bool | None = None, **options: Unpack[ViewOptions]
) -> View:
    """Shows a recurrence plot that you can pan, zoom and measure. It takes the options of rqa().

        view(x, dim=3, delay=6)

    A notebook on this machine shows the result inline. `window` and `step` are those of the page's strip.

    Args:
        browser: Opens the page in the browser. That is the default outside a notebook.
        wait: Returns only on Ctrl-C. That is the default in a script that opens the browser.
    """
    device = options.get("device")
    if isinstance(device, Device):
        device = "host" if device.index is None else device.index
    if not isinstance(device, (str, int, type(None))):
        raise TypeError("view() runs in a process of its own, so name its device instead of a Context")
    inputs = Inputs(series, {**options, "device": "host"})
    inputs.refuse_lists("view")
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    browser = not hasattr(shell, "kernel") if browser is None else browser
    wait = browser and shell is None and not hasattr(sys, "ps1") if wait is None else wait

    folder = tempfile.TemporaryDirectory(prefix="clrecur-")
    words = _series_words(inputs, Path(folder.name)) + _words(
        inputs.options | {"open": browser, "quiet": True}
    )
    shown = View(words + [f"--device={device}"] * (device is not None), folder)
    if wait:
        print(f"The viewer is at {shown.address}, and Ctrl-C ends it.", file=sys.stderr)
        with shown, contextlib.suppress(KeyboardInterrupt):
            shown._process.wait()
    return shown
