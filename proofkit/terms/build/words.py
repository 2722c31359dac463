"""The words that are applied to values: functions, norms, sets to run over, and laws."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import reduce
from typing import Any

from ...errors import InputError
from ..kinds.functions import FUNCTIONS
from ..kinds.laws import LAWS, OF_ARRAYS
from ..term import INFINITY, ONE, PI, ZERO, Term, bare, make, new_index, node, num, shown
from . import calculus, chance, maps, matrices
from .arrays import Array, combine, norm, outer, product
from .binders import FOLDS
from .domains import Domain, IndexSet
from .leftovers import all_but, keeping
from .operators import operate
from .sorts import array_size, check_size, describe, formula, number, vector

CONSTANTS = {"pi": PI, "E": shown("e", node("exp", ONE)), "oo": INFINITY}
DOMAINS = {"reals": Domain(), "integers": Domain(integer=True)}
# Each family's words, as Python functions. One that returns NotImplemented leaves the call to `apply`.
FAMILIES: dict[str, Callable[..., Any]] = {**maps.WORDS, **calculus.WORDS, **matrices.WORDS, **chance.WORDS}
WORDS = {
    *FAMILIES,
    *maps.COMPREHENSIONS,
    *calculus.BINDING,
    *FUNCTIONS,
    *FOLDS,
    *LAWS,
    *OF_ARRAYS,
    *"implies iff dot outer norm range len arrays subsets Pr".split(),
} - {"pow"}


def arrays(shape: list[Any], entries: Any) -> Domain:
    if not shape or entries not in DOMAINS.values():
        raise InputError("`arrays` takes the sizes, and perhaps `of=integers`")
    return Domain(entries.integer, tuple(map(array_size, shape)))


def called(name: str, word: Callable[..., Any], args: list[Any], keywords: Mapping[str, Any]) -> Any:
    try:
        inspect.signature(word).bind(*args, **keywords)
    except TypeError as error:
        raise InputError(f"`{name}` cannot be called this way: {error}") from None
    return word(*args, **keywords)


def apply(name: str, args: list[Any], **keywords: Any) -> Any:
    if name in FAMILIES and (value := called(name, FAMILIES[name], args, keywords)) is not NotImplemented:
        return value
    if keywords:
        raise InputError(f"`{name}` takes no keyword arguments")
    match name, args:
        case "range", [*start, Term(op="infinity")] if len(start) <= 1:
            return Domain.upwards(number(start[0]) if start else ZERO)
        case "range", [_] | [_, _]:
            low, high = map(number, [ZERO, *args][-2:])
            return IndexSet(new_index(low, high, name="i"), low, high)
        case "len", [IndexSet() as members]:
            return members.size()
        case "len", [list() | tuple() as items]:
            return keeping(num(len(items)), all_but(items))
        case "len", [Array(is_sympy_matrix=False) as array] if array.display.op == "var":
            # Like a range, an array under a quantifier is empty if its size is negative.
            size = node("max", array.shape[0], ZERO) if array.display.data.serial else array.shape[0]
            return keeping(size, [array])
        case "dot", [left, right]:
            return product(vector(left), vector(right))
        case "outer", [left, right]:
            return outer(*(v.transposed() if v.is_row else v for v in map(vector, (left, right))))
        case "norm", [value]:
            return norm(vector(value))
        case "norm", [value, Term() as order]:
            if bare(order) not in (ONE, num(2), INFINITY):
                raise InputError("the order of a norm is 1, 2 or `oo`")
            return norm(vector(value)) if bare(order) is num(2) else matrices.norm(vector(value), order)
        case "iff", [left, right]:
            both = node("and", node("implies", formula(left), formula(right)), node("implies", right, left))
            return shown("{0:atom} ⟺ {1:atom}", both, left, right)
        case "all" | "any", [list() | tuple() as items]:
            return make("and" if name == "all" else "or", tuple(map(formula, items)))
        case "sum" | "prod", [list() | tuple() as items]:
            op, empty = ("add", ZERO) if name == "sum" else ("mul", ONE)
            return reduce(lambda a, b: operate(op, a, b), items) if items else empty
        case "max" | "min", [list() | tuple() as items] if items:
            return reduce(lambda a, b: node(name, a, b), map(number, items))
        case "max" | "min", [_, _, *_]:
            return apply(name, [args])
        case "log", [value, base]:
            ratio = node("div", node("log", number(value)), node("log", number(base)))
            return shown("log_{1:atom}({0})", ratio, value, base)
        case "subsets", [IndexSet() as members] if members.low is ZERO:
            return Domain(True, (check_size(bare(members.high)),), subsets_of=members)
        case "sphere", [Term() as size]:
            return Domain(shape=(array_size(size),), law=node("sphere", bare(size)))
        case (("iid" | "ordered"), [Term() as count, Domain(law=Term() as law) as rows]):
            if name == "ordered" and rows.shape:
                raise InputError("only numbers can be `ordered`")
            return replace(rows, shape=(array_size(count), *rows.shape), law=node(name, bare(count), law))
        case _ if name in LAWS and len(args) == LAWS[name].arity:
            return Domain(law=node(name, *map(number, args)))
        case _, [Array() as array] if name in FUNCTIONS and FUNCTIONS[name].arity == 1:
            if array.is_sympy_matrix:
                raise InputError(f"to sympy, `{name}` of a matrix is not taken entry by entry")
            return combine(lambda entry: node(name, entry), array)
        case _ if name in FUNCTIONS and len(args) == FUNCTIONS[name].arity:
            return node(name, *map(number, args))
    if name in FOLDS or name in maps.COMPREHENSIONS:
        raise InputError(f"`{name}` takes a comprehension, as in {name}(... for i in range(n))")
    raise InputError(f"`{name}` cannot take {' and '.join(map(describe, args)) or 'no arguments'}")
