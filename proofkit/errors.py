"""The errors that proofkit raises on purpose."""

from __future__ import annotations

import os
import traceback
from collections.abc import Callable
from typing import Any


class InputError(ValueError):
    """Something the user wrote cannot be read faithfully."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message, self.file, self.line = message, file, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.message}" if self.file else self.message


class SizeMismatch(InputError):
    """It carries the two sizes as terms, for a reader to print."""

    def __init__(self, left: object, right: object) -> None:
        super().__init__("shape mismatch: one side has size {0}, the other {1}")
        self.sizes = left, right

    def worded(self, show: Callable[[Any], str]) -> InputError:
        message = self.message.replace("{1}", show(self.sizes[1]), 1).replace("{0}", show(self.sizes[0]), 1)
        return InputError(message, self.file, self.line)


class Rejected(Exception):
    """The kernel does not accept an inference."""


class IllFormed(Rejected, ValueError):
    """There is no such term."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise Rejected(message)


class InternalError(RuntimeError):
    """A bug in proofkit."""


class TooLarge(Exception):
    """A computation went past one of the stated limits."""


def from_user_code(error: BaseException, file: str, line: int | None = None) -> InputError:
    """An exception that a user's code raised, placed at the last line of theirs that ran."""
    if isinstance(error, SyntaxError) and error.filename and not error.filename.startswith("<"):
        return InputError(f"syntax error: {error.msg}", error.filename, error.lineno)
    if isinstance(error, InputError) and error.file:
        return error
    folder = os.path.dirname(os.path.abspath(file))
    for frame in traceback.extract_tb(error.__traceback__):
        if os.path.dirname(os.path.abspath(frame.filename)) == folder and not frame.filename.startswith("<"):
            file, line = frame.filename, frame.lineno
    message = error.message if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if isinstance(error, ImportError) and "no known parent package" in message:
        message += (
            "; import it without the dot, or give the folder an __init__.py and run it with `python -m`"
        )
    return InputError(message, file, line)
