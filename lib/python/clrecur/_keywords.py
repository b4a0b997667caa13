"""A function's keywords, from the library's tables of options: for its signature, help() and a check."""

from __future__ import annotations

import difflib
import functools
import inspect
import textwrap
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, TypeVar, cast

from . import _core

Option: TypeAlias = dict[str, Any]
Progress: TypeAlias = Callable[[str, float], object]
_Function = TypeVar("_Function", bound=Callable[..., Any])


def own(**helps: str) -> list[Option]:
    """Keywords that only Python has."""
    return [{"name": name, "help": text, "default": None} for name, text in helps.items()]


RUNNING = own(
    device='"auto", "gpu", "cpu", "host", an index, a part of a name, a Device or a Context',
    progress="called as progress(stage, fraction) about ten times a second; it may raise to stop the call",
)
TIMING = own(
    sampling_rate="samples per second, for durations and times; it replaces the series' own time axis",
    time_unit='what the numbers of a time axis count, if its name does not tell: "ms", "s", "d", "y"...',
)
PARTNERS = own(
    cross="the second series of a cross plot, of any length",
    joint="the second series of a joint plot; or a Joint, with options of its own; or a list of those",
)
PER_SERIES = [option for option in _core.rqa_options if option["per_series"]]
SWEEPABLE = [option["name"] for option in _core.rqa_options if option["sweepable"]]
OWN_PLOT = [*_core.rqa_options, *TIMING, *RUNNING]
PLOT = [*_core.rqa_options, *PARTNERS, _core.align_option, *TIMING, *RUNNING]


def _help(option: Option) -> str:
    text = f"{option['name']}: {option['help']}"
    if "choices" in option:
        text += ": " + ", ".join(f'"{word}"' for word in option["choices"])
    if option.get("may_be_auto") and option["default"] is not None:
        text += ', or "auto"'
    if option.get("in_samples"):
        text += '; a duration such as "2s" works too'
    return textwrap.fill(text + ".", 104, initial_indent=" " * 4, subsequent_indent=" " * 8)


def keywords(options: Iterable[Option], *, defaults: bool = True) -> Callable[[_Function], _Function]:
    """Makes these the keywords that a function's last parameter, `**options`, takes."""
    known = {option["name"]: option for option in options}

    def decorate(function: _Function) -> _Function:
        @functools.wraps(function)
        def checked(*arguments: Any, **given: Any) -> Any:
            for name in given.keys() - names:
                close = difflib.get_close_matches(name, names, n=1)
                hint = f". Did you mean '{close[0]}'?" if close else ""
                called = function.__qualname__.removesuffix(".__init__")
                raise TypeError(f"{called}() got an unexpected keyword argument '{name}'{hint}")
            return function(*arguments, **given)

        signature = inspect.signature(function)
        parameters = [p.replace(annotation=p.empty) for p in signature.parameters.values()][:-1]
        for name, option in known.items():
            default = option["default"] if defaults and option["default"] not in ("", []) else None
            parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default))
        names = {parameter.name for parameter in parameters}
        checked.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        checked.options = known  # type: ignore[attr-defined]
        listed = "\n".join(map(_help, known.values()))
        checked.__doc__ = f"{inspect.cleandoc(function.__doc__ or '')}\n\nKeyword Args:\n{listed}".lstrip()
        return cast(_Function, checked)

    return decorate
