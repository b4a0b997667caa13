"""What results share: a versioned state for pickle, plain values for JSON, and tables for the eye."""

from __future__ import annotations

import datetime
import html
import importlib
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from . import _core

FORMAT_VERSION = 1


class Stored:
    """Pickles as a dict of built-in values with a "format_version", which later releases will still read."""

    def _to_state(self) -> dict[str, Any]:
        return dict(vars(self))

    def _from_state(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    def __getstate__(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **self._to_state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        version = state.pop("format_version", None)
        if version != FORMAT_VERSION:
            raise ValueError(
                f"this {type(self).__name__} was stored in format {version}, "
                f"and this clrecur reads format {FORMAT_VERSION}: upgrade clrecur"
            )
        self._from_state(state)


class Computed(Stored):
    """A result whose attributes are those of the library's record.

    Attributes:
        cautions: A dict of "kind" and "message" for each doubt about the result.
        device, placement, seconds: Where it was computed, why there, and how long that took.
    """

    cautions: list[dict[str, str]]
    device: dict[str, Any]
    placement: dict[str, Any] | None = None
    seconds: dict[str, float]

    def __init__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)

    def _from_state(self, state: dict[str, Any]) -> None:
        vars(self).update({"cautions": []} | state)

    def to_dict(self) -> dict[str, Any]:
        """What the command's --json writes, with None for an undefined value."""
        return dict(as_json(vars(self)), **_core.versions)


def as_json(value: Any) -> Any:
    """A copy that json.dumps() writes as valid JSON: keys are strings, and what is not finite is None."""
    if isinstance(value, dict):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [as_json(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, datetime.date):
        return value.isoformat()
    if hasattr(value, "tolist"):
        return as_json(value.tolist())
    return value if value is None or isinstance(value, (int, str)) else str(value)


def show(value: object) -> str:
    return "-" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)


def table(rows: Sequence[Sequence[object]]) -> str:
    cells = [[show(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in cells)


def html_table(
    title: str, rows: Sequence[Sequence[object]], cautions: Iterable[Mapping[str, str]] = ()
) -> str:
    """For a notebook. The first row is the header, and each kind of caution is told once."""

    def line(row: Sequence[object], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(show(value))}</{tag}>" for value in row) + "</tr>"

    body = "".join(line(row, "td") for row in rows[1:])
    doubts = {each["kind"]: each["message"] for each in cautions}
    notes = "".join(f"<p>Caution: {html.escape(message)}</p>" for message in doubts.values())
    # The class keeps a notebook from reading text between dollar signs as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(title)}</p>'
        f"<table><thead>{line(rows[0], 'th')}</thead><tbody>{body}</tbody></table>{notes}</div>"
    )


def first_and_last(columns: Mapping[str, Any]) -> list[list[Any]]:
    """The rows of a table under its header, with dots for the middle of a long one."""
    count = len(next(iter(columns.values())))
    places = range(count) if count <= 12 else [*range(5), None, *range(-5, 0)]
    return [
        list(columns),
        *(["..." if i is None else column[i] for column in columns.values()] for i in places),
    ]


class Tabular:
    """Prints as a table, in a terminal and in a notebook."""

    def _table(self) -> tuple[str, Sequence[Sequence[object]]]:
        """A title, and the rows under their header."""
        raise NotImplementedError

    def _doubts(self) -> Iterable[Mapping[str, str]]:
        return getattr(self, "cautions", ())

    def __repr__(self) -> str:
        title, rows = self._table()
        return f"{title}\n{table(rows)}".rstrip()

    def _repr_html_(self) -> str:
        return html_table(*self._table(), self._doubts())


def optional_module(name: str, purpose: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        package = name.partition(".")[0]
        raise ImportError(f"{purpose} needs {package}: pip install {package}", name=package) from error
