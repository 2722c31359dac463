"""What a name from outside a lemma stands for, if it can be read as mathematics."""

from __future__ import annotations

import builtins
import math
from fractions import Fraction
from types import ModuleType
from typing import Any

import sympy as sp
from sympy.core.function import UndefinedFunction

from ...errors import InputError
from ...terms.build.domains import Domain
from ...terms.build.variables import value_of
from ...terms.reader import UNBOUND, BuiltIn, Reader
from ...terms.term import INFINITY
from ..bridge import SYMPY_FUNCTIONS, Bridge
from ..sorted_symbols import SortedSymbol
from . import subject_words, words
from .declarations import Declared, parsed
from .frames import own_names
from .functions import Unsorted
from .origins import Origins
from .sympy_results import Sympy

_SORTED = UndefinedFunction | SortedSymbol
_PYTHON = (
    "abs",
    "min",
    "max",
    "sum",
    "all",
    "any",
    "range",
    "len",
    "zip",
    "enumerate",
    "list",
    "tuple",
    "print",
)


_BUILT_IN: dict[Any, str] = {
    **{getattr(builtins, name): name for name in _PYTHON},
    **{
        value: name
        for module in (words, subject_words)
        for name, value in vars(module).items()
        if getattr(value, "__module__", "") == module.__name__ and value is not words.outside
    },
    **{function: name for function, name in SYMPY_FUNCTIONS.items() if name != "pow"},
    math.prod: "prod",
    sp.prod: "prod",
}


class OuterNames(Reader):
    def __init__(self, owner: Declared) -> None:
        super().__init__(owner.source, dict.fromkeys(own_names(owner.tree), UNBOUND))
        self.owner, self.bridge = owner, Bridge()
        self._origins: dict[Declared, Origins] = {}
        self._symbols: dict[tuple[Declared, str], Any] = {}  # to check a declaration is slow
        self._first_names: dict[tuple[Declared, sp.Basic], str] = {}

    def lookup(self, name: str) -> Any:
        if (self.owner, name) in self._symbols:
            return self._symbols[self.owner, name]
        function, owner = self.owner.function, self.owner
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        if name in cells:
            value = cells[name].cell_contents
        elif name in function.__globals__:
            value = function.__globals__[name]
        elif hasattr(builtins, name):
            value = getattr(builtins, name)
        elif _BUILT_IN.get(value := vars(subject_words).get(name)):  # `import *` leaves some of them out
            return BuiltIn(name)
        else:
            raise InputError(f"`{name}` is not declared")
        then = owner.globals_then.get(name, value)
        if isinstance(value, sp.Basic | int | Fraction | tuple | list | Declared | _SORTED) and (
            type(then) is not type(value) or (then is not value and then != value)
        ):
            raise InputError(f"`{name}` is declared again, differently, after `{owner.name}`; use two names")
        if owner not in self._origins:
            self._origins[owner] = Origins([*owner.ancestry[1:], parsed(owner.source)], function.__globals__)
        if isinstance(value, sp.Symbol | sp.IndexedBase | _SORTED) and self._origins[owner].makes(name):
            first = self._first_names.setdefault((owner, value), name)
            if first != name:
                raise InputError(f"`{first}` and `{name}` are both declared as `{value}`; rename one symbol")
        adopted = self.adopt(value, name, self._origins[owner])
        if isinstance(value, sp.Symbol | sp.IndexedBase):
            self._symbols[owner, name] = adopted
        return adopted

    def adopt(self, value: Any, name: str, origins: Origins) -> Any:
        """An outer Python value as one of the reader's."""
        if isinstance(value, Declared | ModuleType | str | None):
            return value
        if value is sp.oo:
            return INFINITY
        if isinstance(value, SortedSymbol):
            return value_of(self.bridge.sorted_variable(value))
        if isinstance(value, UndefinedFunction):
            is_known = value.__name__ in self.bridge.functions
            return value_of(self.bridge.function(value)) if is_known else Unsorted(value)
        if type(value).__module__.startswith("sympy.stats"):
            raise InputError(
                f'sympy.stats is not read; write declare("{name}", "random real"), and assume `distributed`'
            )
        if value is words.reals or value is words.integers:
            return Domain(integer=value is words.integers)
        if isinstance(value, tuple | list):
            return type(value)(self.adopt(item, name, origins) for item in value)
        if isinstance(value, float):
            raise InputError(
                f"`{name}` is a float made outside the lemma, so it is already rounded; use a @definition"
            )
        if isinstance(value, int) and not isinstance(value, bool):
            if origins.may_be_rounded(name):
                raise InputError(
                    f"`{name}` was computed outside a lemma with `/`, `^`, a float or rounding; "
                    "make it a @definition"
                )
            return self.bridge.term(value)
        if value is sp.S:
            return Sympy("S")
        if isinstance(value, bool | Fraction | sp.Basic | sp.MatrixBase):
            if not origins.is_declared(name):
                raise InputError(
                    f"`{name}` was built outside a lemma, where sympy simplifies unchecked "
                    "(x/x is already 1); make it a @definition"
                )
            self.bridge.declare(value)
            return self.bridge.term(value) if isinstance(value, Fraction) else self.bridge.value(value)
        if callable(value) and (known := _BUILT_IN.get(value)):
            return BuiltIn(known)
        if callable(value) and getattr(sp, own := getattr(value, "__name__", ""), None) is value:
            return Sympy(own)
        advice = "use sympy's" if getattr(value, "__module__", None) == "math" else "make it a @definition"
        raise InputError(f"`{name}` is plain Python, which cannot be read as mathematics; {advice}")
