"""A parity-check matrix with its encoder."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._context import FilePath
from ._stored import Stored, optional_module


def _zeros_and_ones(values: ArrayLike, what: str) -> NDArray[np.uint8]:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{what} must hold the numbers 0 and 1, not {array.dtype}")
    wrong = (array != 0) & (array != 1)
    if wrong.any():
        raise ValueError(f"{what} must hold 0 and 1 alone, not {array[wrong][0]}")
    return array.astype(np.uint8, order="C")


def _indices(values: ArrayLike, what: str) -> NDArray[np.uint32]:
    array = np.asarray(values).ravel()
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{what} must hold the indices of bits, not {array.dtype}")
    narrow = array.astype(np.uint32)
    if (narrow != array).any():
        raise ValueError(f"{what} holds {array[narrow != array][0]}, which is no bit's index")
    return narrow


class Code(Stored):
    """A binary LDPC code. Bits and checks count from 0.

    Args:
        matrix: The parity-check matrix, checks by bits, as an array or a SciPy sparse matrix. Its rows may
            depend on each other.
        punctured: The bits that are not sent.

    Attributes:
        length: Bits in a codeword, punctured ones included.
        dimension: Information bits in a codeword: the length less the matrix's rank.
        checks: Rows of the matrix.
        rate: Information bits for each bit that is sent.
    """

    length: int
    dimension: int
    checks: int
    rate: float

    def __init__(self, matrix: Any, punctured: ArrayLike = ()) -> None:
        shape = np.shape(matrix)
        if len(shape) != 2:
            raise ValueError(f"the matrix must be checks by bits, but its shape is {shape}")
        if hasattr(matrix, "tocsr"):
            matrix = matrix.tocsr(copy=True)
            matrix.sum_duplicates()
            _zeros_and_ones(matrix.data, "the matrix")
            rows, bits = matrix.nonzero()
        else:
            rows, bits = _zeros_and_ones(matrix, "the matrix").nonzero()
        starts = np.searchsorted(rows, np.arange(shape[0] + 1))
        self._from_state({"length": shape[1], "starts": starts, "bits": bits, "punctured": punctured})

    @classmethod
    def read(
        cls,
        path: FilePath,
        *,
        length: int | None = None,
        dimension: int | None = None,
        lifting: int | None = None,
    ) -> Code:
        """From an alist or a QC file, or a standard's table. A ValueError names the line at fault.

        Args:
            length, dimension: The bits that are sent and the information bits, for a base graph of 5G.
            lifting: The size of the blocks of a bare QC table, unless `length` tells.
        """
        sizes = {"length": length, "dimension": dimension, "lifting": lifting}
        return cls.__new__(cls)._hold(_core.LdpcCode.read(os.fsencode(path), sizes))

    @classmethod
    def regular(cls, length: int, dimension: int, *, seed: int = 0, column_weight: int = 3) -> Code:
        """A random code without 4-cycles. An even `column_weight` adds 1 to the dimension."""
        options = {"length": length, "dimension": dimension, "seed": seed, "column_weight": column_weight}
        return cls.__new__(cls)._hold(_core.LdpcCode.regular(options))

    def with_sent(self, bits: ArrayLike) -> Code:
        """The same code, of which these bits are sent in this order. A bit may be sent several times."""
        return Code.__new__(Code)._hold(self._native.with_sent(_indices(bits, "bits")))

    def puncture(self, bits: ArrayLike) -> Code:
        """The same code, of which these bits are not sent either."""
        return Code.__new__(Code)._hold(self._native.puncture(_indices(bits, "bits")))

    def shorten(self, bits: ArrayLike) -> Code:
        """The code that is left if these information bits are always 0. The later bits move up."""
        return Code.__new__(Code)._hold(self._native.shorten(_indices(bits, "bits")))

    def _hold(self, native: _core.LdpcCode) -> Code:
        self._native = native
        sizes = native.describe()
        vars(self).update({name: sizes[name] for name in ("length", "dimension", "checks", "rate")})
        return self

    @property
    def punctured(self) -> NDArray[np.int64]:
        """The bits that are not sent."""
        return self._native.punctured()

    @property
    def sent(self) -> NDArray[np.int64]:
        """The bits of a codeword in the order in which they are sent."""
        return self._native.sent()

    @property
    def information_bits(self) -> NDArray[np.int64]:
        """Where the information stands in a codeword: at its start, wherever the matrix allows that."""
        return self._native.information_bits()

    def to_sparse(self) -> Any:
        """The parity-check matrix as a scipy.sparse.csr_array."""
        starts, bits = self._native.rows()
        sparse = optional_module("scipy.sparse", "to_sparse()")
        return sparse.csr_array((np.ones(len(bits), np.int32), bits, starts), (self.checks, self.length))

    def encode(self, information: ArrayLike) -> NDArray[np.uint8]:
        """The codewords for frames of `dimension` bits, which lie along the last axis."""
        bits = _zeros_and_ones(information, "information")
        if bits.shape[-1:] != (self.dimension,):
            raise ValueError(f"a frame has {self.dimension} information bits, but the shape is {bits.shape}")
        return self._native.encode(bits.ravel()).reshape(*bits.shape[:-1], self.length)

    def write_alist(self, path: FilePath) -> None:
        """Saves the matrix. The format cannot describe punctured or repeated bits."""
        self._native.write_alist(os.fsencode(path))

    def _to_state(self) -> dict[str, Any]:
        starts, bits = self._native.rows()
        lists = {"starts": starts, "bits": bits, "punctured": self.punctured}
        if np.any(np.diff(self.sent) <= 0):
            lists["sent"] = self.sent
        return {"length": self.length, **{name: values.tolist() for name, values in lists.items()}}

    def _from_state(self, state: dict[str, Any]) -> None:
        lists = (_indices(state[name], name) for name in ("starts", "bits", "punctured"))
        self._hold(_core.LdpcCode.from_rows(state["length"], *lists))
        if "sent" in state:
            self._hold(self.with_sent(state["sent"])._native)

    def __repr__(self) -> str:
        return f"Code(length={self.length}, dimension={self.dimension}, rate={self.rate:.4g})"
