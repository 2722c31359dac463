"""Asks sympy, and makes its answer a result that carries its condition."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from ...errors import InputError, Rejected
from ...kernel.obligations import obligations
from ...notation.printer import show
from ...terms.build.arrays import Array
from ...terms.build.leftovers import Suggested, is_defined, terms_of
from ...terms.build.sorts import number
from ...terms.kinds.row import LABEL
from ...terms.term import (
    FALSE,
    TRUE,
    Term,
    bare,
    conjunction,
    derived,
    node,
    subterms,
    variables,
)
from ..bridge import Bridge
from .seal import Seal
from .suggest import Ask, Request


@dataclass(frozen=True)
class Series:
    """A Taylor polynomial with its O-term, which no claim can hold."""

    polynomial: Term


@dataclass(frozen=True)
class Sympy:
    """A sympy function, or a method with the term that it was called on."""

    name: str
    receiver: Term | Array | Series | None = None


def results_in(values: Sequence[Any]) -> Term:
    """A formula that holds the results in the values."""
    return conjunction(
        is_defined(term) for term in terms_of(list(values)) if term.has_derived and term.type != LABEL
    )


class _List(list[Any], Suggested): ...


class _Tuple(tuple[Any, ...], Suggested): ...


class _Dict(dict[Any, Any], Suggested): ...


def resting_on(value: Any, source: Term) -> Any:
    if isinstance(value, dict):
        return _Dict({key: resting_on(item, source) for key, item in value.items()})
    if isinstance(value, list | tuple):
        return (_List if isinstance(value, list) else _Tuple)(resting_on(item, source) for item in value)
    return value if source is TRUE else derived("sympy's suggestion", value, TRUE, source)


def unadorned(term: Term) -> Term:
    """A variable or entry without its notation. A read checks its own range."""
    while (term := bare(term)).op == "given" and bare(term.args[1]).op in ("read", "given"):
        term = term.args[1]
    return term


def mentioned(args: Any) -> frozenset[Term]:
    """The variables that a call works on: the first of each limit, or the argument itself."""
    found: frozenset[Term] = frozenset()
    for arg in args:
        for item in arg[:1] if isinstance(arg, tuple) else arg if isinstance(arg, list) else [arg]:
            if isinstance(item, Term):
                item = unadorned(item)
                found |= {item.args[0]} if item.op == "read" else item.free
    return found


class Results:
    """`on_result` is told of each result, and whether its condition is necessary as well as sufficient."""

    def __init__(self, bridge: Bridge, ask: Ask, on_result: Callable[[Term, bool], None]) -> None:
        self.bridge, self.ask, self.on_result = bridge, ask, on_result
        self.seal: Seal | None = None  # while a cited schema is read
        self.consumed: set[str] = set()  # the calls whose results went into another, or into a hint

    def named(self, value: Any) -> Any:
        """Take note of symbols that come from a declaration, and not from a schema's arguments."""
        if self.seal:
            self.seal.own.update(variables(*terms_of(value)))
        return value

    def consume(self, values: Any) -> None:
        holders = (term for term in terms_of(values) if term.has_derived)
        self.consumed |= {part.data for part in subterms(*holders) if part.op == "derived"}

    def moving(self, symbols: Iterable[Term]) -> None:
        for symbol in variables(*symbols) if self.seal else ():
            if self.seal and self.seal.holds(symbol):
                raise InputError(
                    f"a cited schema cannot vary `{show(symbol)}`, which its arguments mention; rename one"
                )

    def require_unsealed(self, name: str) -> None:
        if self.seal:
            raise InputError(f"`{name}` depends on how its input is written, so a cited schema cannot use it")

    def _run(
        self, name: str, args: list[Any], about: Any = (), is_method: bool = False, **keywords: Any
    ) -> Any:
        """sympy sees into whatever mentions the variables that the call is `about`."""
        args = [getattr(sp, a.name) if isinstance(a, Sympy) and a.receiver is None else a for a in args]
        request = Request(name, args, keywords, is_method, dict(self.bridge.symbols), frozenset(about))
        value, self.bridge.symbols = self.ask(request)
        if isinstance(value, InputError):
            raise value
        return value

    def _result(
        self, text: str, result: Term, condition: Term, source: Term = TRUE, is_exact: bool = False
    ) -> Term:
        term = derived(text, result, condition, source)
        self.on_result(term, is_exact)
        return term

    def _checked(self, text: str, result: Any, conditions: Callable[[], Term], source: Term) -> Term:
        """Under what is enough for the result to be right. If the kernel has no such rule, nothing is."""
        try:
            needed = conditions()
        except Rejected as error:
            needed, text = FALSE, f"{text} ({error})"
        return self._result(f"sympy's {text} = {show(number(result))}", result, needed, source)

    def _equal(self, name: str, term: Term, result: Any) -> Term:
        text = f"sympy's {name}: {show(term)} = {show(number(result))}"
        return self._result(text, result, node("eq", term, result), is_exact=True)

    def _beyond(self, term: Term, moved: Sequence[Term], *regions: Callable[[Term], Term]) -> Term:
        """The source of a call that looks at other values of a variable, where the hypotheses say nothing."""
        self.moving(moved)
        source = TRUE
        for condition, call in obligations(term).items():
            wanted = [condition] if condition.free.isdisjoint(moved) else [at(condition) for at in regions]
            for part in (part for part in wanted if part is not TRUE):
                source = derived(call.data, TRUE, part, source)
        return source
