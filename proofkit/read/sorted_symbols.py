"""Symbols of the sorts that sympy cannot declare: vector functions, random variables and σ-algebras."""

from __future__ import annotations

import ast
import re
import sys
from dataclasses import dataclass
from typing import Any

import sympy as sp

from ..errors import InputError
from ..terms.spelling import syntax
from ..terms.text import read_sort


@dataclass(frozen=True)
class SortedSymbol:
    name: str
    sort: str
    sizes: tuple[tuple[str, Any], ...]  # each Python name in the sort, with its symbol or integer

    def __str__(self) -> str:
        return self.name


def declare(names: str, sort: str, /) -> Any:
    """Symbols of any sort of a goal, as in `declare("X Y", "random real[d]")`. Several names give a tuple.

    A size is made of the caller's own whole symbols.
    """
    caller = sys._getframe(1)
    visible, listed = caller.f_globals | caller.f_locals, re.findall(r"[^\s,]+", str(names))
    try:
        if not isinstance(names, str) or not listed:
            raise InputError('`declare` takes names and a sort, as in declare("f", "real[d] -> real")')
        trees = (syntax(size)[0] for size in read_sort(listed[0], sort).sizes)
        used = sorted({part.id for tree in trees for part in ast.walk(tree) if isinstance(part, ast.Name)})
        for name in used:
            if not (isinstance(visible.get(name), sp.Symbol) and visible[name].is_integer):
                raise InputError(
                    f'the size `{name}` has to be a whole symbol: sp.Symbol("{name}", integer=True)'
                )
    except InputError as error:
        raise InputError(error.message, caller.f_code.co_filename, caller.f_lineno) from None
    made = tuple(SortedSymbol(name, sort, tuple((size, visible[size]) for size in used)) for name in listed)
    return made if len(made) > 1 else made[0]
