"""One end of the connection between a worker and its parent."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable
from typing import IO, Any

from flint import fmpq

from ..caching import Shared
from ..terms.term import Term

Recipe = tuple[Any, ...]  # as `__reduce__` gives it


def _arrived(handle: int, build: Callable[..., Any], args: Recipe) -> Any:
    raise NotImplementedError("`Wire.find_class` stands in for it")


def _returned(handle: int) -> Any:
    raise NotImplementedError("`Wire.find_class` stands in for it")


class Wire(pickle.Unpickler):
    """Each object is packed once; later messages only refer to it. So what was sent must not change."""

    def __init__(self, incoming: IO[bytes]) -> None:
        super().__init__(incoming)
        self.sent = 0  # bytes
        self._own: dict[int, Any] = {}  # what was sent, by its handle
        self._handles: dict[int, int] = {}  # of what has arrived, by its identity here
        self._buffer = io.BytesIO()
        self._packer = pickle.Pickler(self._buffer)
        self._packer.dispatch_table = {fmpq: _fraction, Term: self._recipe, Shared: self._recipe}

    def packed(self, message: object) -> bytes:
        self._buffer.seek(0)
        self._buffer.truncate()
        self._packer.dump(message)
        self.sent += self._buffer.tell()
        return self._buffer.getvalue()

    def _recipe(self, value: Term | Shared[Any]) -> Recipe:
        if (handle := self._handles.get(id(value))) is not None:
            return _returned, (handle,)
        self._own[id(value)] = value
        return _arrived, (id(value), *value.__reduce__())

    def _arrive(self, handle: int, build: Callable[..., Any], args: Recipe) -> Any:
        value = build(*args)  # the unpickler keeps it alive, and so its identity is not reused
        self._handles[id(value)] = handle
        return value

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._arrive if found is _arrived else self._own.__getitem__ if found is _returned else found


def _fraction(x: fmpq) -> Recipe:
    return fmpq, (int(x.p), int(x.q))
