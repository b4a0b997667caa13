"""Where the library's log lines go: details to the logger "clrecur", warnings to the warnings module."""

import logging
import os
import sys
import warnings
from collections.abc import Iterable, Mapping

INFO = 1
_WARNING = 2
_PACKAGE = os.path.dirname(__file__) + os.sep
_warned: set[str] = set()


class CautionWarning(RuntimeWarning):
    """A doubt about a result, which also stands in its `cautions`."""

    __module__ = "clrecur"


def receive(level: int, message: str) -> None:
    """Called by the extension. Each distinct warning is given once in a process."""
    if level < _WARNING:
        logging.getLogger("clrecur").log((logging.DEBUG, logging.INFO)[level], "%s", message)
    elif message not in _warned:
        _warned.add(message)
        warn(message)


def caution(cautions: Iterable[Mapping[str, str]]) -> None:
    """Warns once of each kind, with its first message."""
    first: dict[str, str] = {}
    for each in cautions:
        first.setdefault(each["kind"], each["message"])
    for message in first.values():
        warn(message, CautionWarning)


def warn(message: str, category: type[Warning] = RuntimeWarning) -> None:
    """Warns at the line of the user's code that called into the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
