"""Lemmas with parameters. They can speak of any function or law, so they are checked at each use."""

from __future__ import annotations

import inspect
from collections.abc import Callable

from ...errors import InputError
from .declarations import Declared, Function


class Schema(Declared):
    def __init__(self, function: Function, label: str, source: str | None) -> None:
        super().__init__(function, label)
        self.cited_from = source
        signature = inspect.signature(function).parameters
        self.parameters = list(signature)
        if not signature or any(
            p.kind is not p.POSITIONAL_OR_KEYWORD or p.default is not p.empty for p in signature.values()
        ):
            raise InputError(
                "a schema takes plain parameters; without any, it is a @lemma", self.file, self.line
            )


def schema(label: str, /, *, source: str | None = None) -> Callable[[Function], Schema]:
    """A lemma whose parameters may be functions or laws. With a `source` its conclusion is cited."""
    if not isinstance(label, str):
        raise InputError('a schema needs its label, as in @schema("Markov\'s inequality")')
    if source is not None and not (isinstance(source, str) and source.strip()):
        raise InputError("the `source` of a schema is text")
    return lambda function: Schema(function, label, source)
