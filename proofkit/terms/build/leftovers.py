"""What is written has to be defined even if it plays no part in the value, as `1/x` in `[1/x, 2][1]`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from ...errors import InputError
from ..kinds import KINDS
from ..term import (
    RANGED,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    along_axes,
    bare,
    conjunction,
    conjuncts,
    given,
    in_range,
    is_formula,
    new_index,
    node,
    substitute,
    subterms,
)
from .arrays import Array, look
from .domains import Domain, IndexSet


@dataclass(frozen=True, kw_only=True)
class Function:
    """A reader's function. Its values are defined only where its leftovers are."""

    leftovers: tuple[Any, ...] = ()
    arguments: tuple[Any, ...] = ()  # of the helpers that returned it, which count as its own


class Suggested:
    """Marks a list, tuple or dict that sympy gave. Nobody wrote its items, so each stands by itself."""


def all_but(container: Any, item: Any = None) -> list[Any]:
    items = container.values() if isinstance(container, dict) else container
    return [] if isinstance(container, Suggested) else [other for other in items if other is not item]


def _may_fail(term: Term) -> bool:
    """Whether it may be undefined although its arguments are not."""
    if term.op in ("div", "pow") and (right := bare(term.args[1])).op == "num":
        return bool(right.data == 0 if term.op == "div" else right.data.q != 1 or right.data < 0)
    return KINDS[term.op].domain != "True" or bool(KINDS[term.op].opaque and KINDS[term.op].binds)


def is_defined(value: Any) -> Term:
    """A formula that is true where the value is defined, and undefined elsewhere."""
    if isinstance(value, Term):
        if not any(_may_fail(part) for part in subterms(value)):
            return TRUE
        if value.op in ("array", "lambda"):
            x, inner = value.args[0], is_defined(value.args[-1])
            return (
                node("forall", x, inner)
                if value.op == "lambda"
                else along_axes("all", [x], value.args[1:2], inner)
            )
        return node("or", value, node("not", value)) if is_formula(value) else node("eq", value, value)
    if isinstance(value, Array):
        return conjunction([value.requires, TRUE if value.display.op == "var" else _each_entry(value)])
    if isinstance(value, IndexSet):
        return is_defined(value.size())
    if isinstance(value, Function):
        return is_defined([value.leftovers, value.arguments])
    if isinstance(value, dict):
        return is_defined([*value, *value.values()])
    return conjunction(map(is_defined, value)) if isinstance(value, list | tuple) else TRUE


def _each_entry(array: Array) -> Term:
    return along_axes("all", array.indices, array.shape, node("eq", array.body, array.body))


def other_entries(array: Array) -> Term:
    """What taking one entry of a comprehension asks of the others, outside the branches of a conditional."""
    sizes = dict(zip(array.indices, array.shape, strict=True))

    def varies(*terms: Term) -> bool:
        return any(not term.free.isdisjoint(sizes) for term in terms)

    @cache
    def may_fail_elsewhere(term: Term) -> bool:
        op, args = term.op, term.args
        if not varies(term):
            return False
        if op == "read":
            axes = zip(args[1:], args[0].data.shape, strict=True)
            return any(varies(index) and sizes.get(index) is not size for index, size in axes)
        if op == "given":
            plain = {part for i, size in sizes.items() for part in in_range(i, ZERO, size).args}
            own = any(
                varies(part) and part.op in RELATIONS and part not in plain for part in conjuncts(args[0])
            )
            return own or may_fail_elsewhere(args[1])
        critical = args[1:] if op == "div" else args[1:3] if op in RANGED else args
        inner = args[:1] if op in ("shown", "ite", "and", "or", "implies") else args
        return (_may_fail(term) and varies(*critical)) or any(map(may_fail_elsewhere, inner))

    return _each_entry(array) if may_fail_elsewhere(array.body) else TRUE


def keeping(value: Any, leftovers: Iterable[Any]) -> Any:
    """The value, but defined only where the leftovers are."""
    if isinstance(value, Function):
        return replace(value, leftovers=(*value.leftovers, *leftovers))
    return _only_if(is_defined(list(leftovers)), value)


def after_use(value: Any, arguments: Iterable[Any]) -> Any:
    """The value of a function, which keeps the arguments that it ignores."""
    partial = [argument for argument in arguments if is_defined(argument) is not TRUE]
    seen, stack = set(), [*terms_of(value)] if partial else []
    while stack:
        if (term := stack.pop()) not in seen:
            seen.add(term)
            stack += term.args
    return keeping(value, (argument for argument in partial if not _occurs(argument, seen)))


def unneeded(item: Any, value: Any) -> list[Any]:
    """The parts of a list's item that may be undefined although the value made from it is defined."""
    if isinstance(item, list | tuple | dict):
        parts = item.values() if isinstance(item, dict) else item
        return [part for inner in parts for part in unneeded(inner, value)]
    if isinstance(item, Function):
        return unneeded([item.leftovers, item.arguments], value)
    if is_defined(item) is TRUE:
        return []
    is_term = isinstance(item, Term)  # an array is used through its entries, in sums too
    reached: set[Term] = set()
    stack = [*terms_of(value)] if isinstance(value, Term | list | tuple) or not is_term else []
    while stack:
        if (term := stack.pop()) not in reached:
            reached.add(term)
            is_lazy = term.op in ("ite", "and", "or", "implies") or (is_term and term.op == "shown")
            binds = KINDS[term.op].binds if is_term else ()
            stack += term.args[:1] if is_lazy else [a for n, a in enumerate(term.args) if n not in binds]
    return [] if _occurs(item, reached) else [item]


def _occurs(value: Any, terms: set[Term]) -> bool:
    if isinstance(value, list | tuple | dict):
        items = value.values() if isinstance(value, dict) else value
        return all(_occurs(item, terms) or is_defined(item) is TRUE for item in items)
    if isinstance(value, Function):
        return _occurs([value.leftovers, value.arguments], terms)
    return value in terms if isinstance(value, Term) else look(value).free <= terms


def terms_of(value: Any) -> Iterator[Term]:
    if isinstance(value, Term):
        yield value
    elif isinstance(value, Array):
        yield from (value.body, value.requires, value.display)
    elif isinstance(value, IndexSet):
        yield from (value.low, value.high, value.test, value.display)
    elif isinstance(value, Domain):
        yield from (value.requires, *value.shape, *terms_of([value.law, value.subsets_of]))
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from terms_of(item)


def _only_if(condition: Term, value: Any) -> Any:
    if condition is TRUE:
        return value
    if isinstance(value, Term):
        return given(condition, value)
    if isinstance(value, Array):
        return replace(value, requires=conjunction([condition, value.requires]))
    if isinstance(value, Function):
        return keeping(value, [given(condition, ZERO)])
    if isinstance(value, Domain):
        return replace(value, requires=conjunction([condition, value.requires]))
    if isinstance(value, IndexSet):
        index = new_index(condition, value.low, value.high, value.test, name=value.index.data.name)
        test = substitute(value.test, {value.index: index})
        return replace(value, index=index, test=test, high=given(condition, value.high))
    if isinstance(value, dict) and value:
        return {key: _only_if(condition, item) for key, item in value.items()}
    if isinstance(value, list | tuple) and value:
        return type(value)(_only_if(condition, item) for item in value)
    if isinstance(value, str | None):
        return value
    raise InputError("a term beside this one may be undefined, which would go unchecked; keep the two apart")
