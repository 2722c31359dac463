"""Reads goal files: JSON Lines, or one JSON array, laid out in any way."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from .goal_input import Goal, recorded_goal

_GAP = re.compile(r"[\s,\ufeff]*")  # files that were joined have a byte order mark in the middle


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Python would keep the last of two equal keys, and so drop assumptions or change a sort."""
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise InputError(f"the key `{key}` appears twice in one object; keep one")
    return dict(pairs)


# An id is written out again, and JSON has no NaN or infinity.
_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_float=str, parse_constant=lambda name: None)


def _after_bad_value(text: str, start: int) -> int:
    """The next line; or, if the value opens as an indented object does, the next such object."""
    indent = text[text.rfind("\n", 0, start) + 1 : start]
    spread = re.compile(r"\{[ \t]*\n[ \t]+").match(text, start) and not indent.strip()
    found = re.compile(rf"\n(?={indent}\{{)" if spread else "\n").search(text, start)
    return found.end() if found else len(text)


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value or what is wrong with it, and the line on which it starts."""
    position, line, counted = 0, 1, 0
    if array := re.fullmatch(r"(\s*\[)\s*(\{.*)?(\])\s*", text, re.DOTALL):
        position, text = array.end(1), text[: array.start(3)]
    while (gap := _GAP.match(text, position)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, position = _DECODER.raw_decode(text, start)
        except InputError as error:
            value, position = error, _after_bad_value(text, start)
        except json.JSONDecodeError as error:
            value = InputError(f"not valid JSON: {error.msg} (line {error.lineno}, column {error.colno})")
            position = _after_bad_value(text, start)
        except (ValueError, RecursionError):
            value, position = (
                InputError("not valid JSON: too deep or too long"),
                _after_bad_value(text, start),
            )
        yield line, value


def read_goals(path: Path) -> Iterator[tuple[Any, Goal | InputError]]:
    """Each goal's id, with the goal or what is wrong with it."""
    if path.suffix == ".py" or path.is_dir():
        raise InputError("a goal file is JSON Lines; for proof scripts use `proofkit check`", str(path))
    try:
        data = path.read_bytes()
        text = data.decode(json.detect_encoding(data))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(path)) from None
    except UnicodeError as error:
        raise InputError(f"cannot be read: {error}; save it as UTF-8", str(path)) from None
    values = list(_values(re.sub(r"\r\n?", "\n", text)))
    if not values:
        raise InputError("there are no goals in this file", str(path))
    for line, record in values:
        identity = record.get("id") if isinstance(record, dict) else None
        try:
            goal = record if isinstance(record, InputError) else recorded_goal(record)
        except InputError as error:
            goal = error
        yield (
            f"line {line}" if identity is None else identity,
            InputError(goal.message, str(path), line) if isinstance(goal, InputError) else goal,
        )
