"""What scikit-learn asks of an estimator. Only its own calls import it."""

from __future__ import annotations

import inspect
import sys
from typing import Any, TypeVar

from ._stored import Stored, optional_module

_Self = TypeVar("_Self", bound="Estimator")


class NotFittedError(ValueError, AttributeError):
    pass


def not_fitted(message: str) -> Exception:
    """scikit-learn's own error for a program that has imported it, and so may catch it."""
    error: Exception = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)(
        message
    )
    return error


class Estimator(Stored):
    """Subclasses keep each argument of their constructor as the attribute of that name."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, as scikit-learn's clone() asks for them."""
        parameters = inspect.signature(type(self)).parameters.values()
        return {
            p.name: getattr(self, p.name)
            for p in parameters
            if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        }

    def set_params(self: _Self, **params: Any) -> _Self:
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"{type(self).__name__} has no parameter {min(unknown)!r}")
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = [f"{k}={v!r}" for k, v in self.get_params().items() if repr(v) != repr(defaults[k].default)]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        utils = optional_module("sklearn.utils", "An estimator's tags")
        return utils.Tags(
            estimator_type=None,
            target_tags=utils.TargetTags(required=False),
            input_tags=utils.InputTags(allow_nan=True),
        )
