"""What a script's symbols stand for, in words. A meaning follows its symbol wherever that is imported."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from importlib.util import resolve_name
from typing import Any

from sympy.core.function import UndefinedFunction

from ...errors import InputError
from ..bridge import DECLARED
from ..sorted_symbols import SortedSymbol
from .declarations import in_notebook, parsed, source_of

_DESCRIBED = (*DECLARED, SortedSymbol, UndefinedFunction)
TABLE = (
    "__proofkit_meanings__"  # in a module's globals, since equal symbols of two papers mean different things
)


def describe(meanings: Mapping[Any, str], /) -> None:
    """Say what symbols stand for, as in `describe({m: "the number of examples"})`."""
    caller = sys._getframe(1)
    if not isinstance(meanings, Mapping) or not all(
        isinstance(symbol, _DESCRIBED) and isinstance(words, str) and words.strip()
        for symbol, words in meanings.items()
    ):
        message = '`describe` takes symbols and their meanings, as in describe({m: "the number of examples"})'
        raise InputError(message, caller.f_code.co_filename, caller.f_lineno)
    caller.f_globals.setdefault(TABLE, {}).update({s: " ".join(w.split()) for s, w in meanings.items()})


def _imports(namespace: dict[str, Any]) -> Iterator[tuple[str, ast.alias]]:
    cells = (
        namespace["_ih"] if in_notebook(namespace) else [source_of(namespace.get("__file__", ""), namespace)]
    )
    for cell in cells:
        with suppress(SyntaxError, ImportError):  # a notebook keeps the cells that failed
            yield from _imported_in(cell, namespace.get("__package__"))


@lru_cache(maxsize=256)
def _imported_in(source: str, package: str | None) -> list[tuple[str, ast.alias]]:
    lines = (line for line in parsed(source).body if isinstance(line, ast.ImportFrom))
    return [
        (resolve_name("." * line.level + (line.module or ""), package), alias)
        for line in lines
        for alias in line.names
    ]


def meanings_at(name: str, namespace: dict[str, Any]) -> dict[str, str]:
    """Those of a symbol and of its sizes: from this module, or else from where the name was imported."""
    symbol, pending = namespace.get(name), [(name, namespace)]
    if not isinstance(symbol, _DESCRIBED):
        return {}
    for name, namespace in pending:
        if symbol in (table := namespace.get(TABLE, {})):
            sizes = (part for size in getattr(symbol, "shape", None) or () for part in size.free_symbols)
            return {str(part): table[part] for part in (symbol, *sizes) if part in table}
        for path, alias in _imports(namespace):
            if (alias.asname or alias.name) in (name, "*"):
                module, there = sys.modules.get(path), name if alias.name == "*" else alias.name
                if getattr(module, there, None) is symbol and all(vars(module) is not n for _, n in pending):
                    pending.append((there, vars(module)))
    return {}
