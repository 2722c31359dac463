"""Calls into sympy. sympy derives a term, and the call leaves an obligation for the kernel."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import sympy as sp
from sympy.concrete.delta import deltasummation

from ...errors import InputError, Rejected
from ...kernel import calculus
from ...kernel.definedness import defined, sufficient
from ...notation.printer import show
from ...terms.build.sorts import constant, describe, formula, number
from ...terms.term import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    bare,
    derived,
    fresh,
    given,
    implication,
    is_formula,
    make,
    node,
    obligations,
    substitute,
    subterms,
    var,
    whole,
)
from ...terms.text import fill
from ..bridge import SYMPY_RELATIONS, Bridge, inclusive, integral

# The result must equal the input.
REWRITES = """
    apart cancel collect combsimp doit expand expand_func expand_log expand_mul expand_power_base
    expand_power_exp expand_trig factor factor_terms gammasimp horner logcombine nsimplify
    piecewise_fold powdenest powsimp radsimp ratsimp refine rewrite separatevars signsimp simplify
    sqrtdenest together trigsimp
""".split()
CALCULUS = ("diff", "series", "limit", "integrate", "summation", "product")
# The result is only a term, and the script claims of it whatever it likes.
SUGGESTIONS = """
    IndexedBase LC MatrixSymbol Symbol as_independent as_numer_denom coeff degree denom div fraction gcd lcm
    numer quo rem roots solve symbols
""".split()


@dataclass(frozen=True)
class Series:
    """A Taylor polynomial with its O-term, which no claim can hold."""

    polynomial: Term


@dataclass(frozen=True)
class Sympy:
    """A sympy function, or a method with the term that it was called on."""

    name: str
    receiver: Term | Series | None = None


class Derivation:
    """`oblige(formula, text, refutable)` records what has to be proved."""

    def __init__(self, bridge: Bridge, oblige: Callable[[Term, str, bool], None]) -> None:
        self.bridge, self.oblige = bridge, oblige

    def call(self, callee: Sympy, args: list[Any], keywords: dict[str, Any]) -> Any:
        name, receiver = callee.name, callee.receiver
        if isinstance(receiver, Series):
            if name not in ("removeO", "coeff"):
                raise InputError("a series still has its O-term; call `.removeO()` first")
            if name == "removeO":
                return receiver.polynomial
            receiver = receiver.polynomial
        args = args if receiver is None else [receiver, *args]
        if name in ("Sum", "Product") and len(args) > 1 and not keywords:
            return self.fold(name.lower(), number(args[0]), args[1:])
        if name == "Integral" and len(args) == 2 and not keywords:
            self.carry_over_interval(number(args[0]), *_limits(args[1]))
        if name == "subs" and not keywords and args and isinstance(args[0], Term):
            return self.subs(args[0], _replacements(args[1:]))
        if not keywords and (built := _as_written(name, args)) is not None:
            return built
        self.bridge.transparent = frozenset()
        if name in SUGGESTIONS:
            if name in ("solve", "coeff"):
                self.bridge.transparent = _mentioned(args[1:])
            return self.bridge.value(self.run(name, args, keywords, receiver is not None))
        if not args or not isinstance(args[0], Term) or is_formula(args[0]):
            raise InputError(f"`{name}` is not supported here: its first argument must be a number")
        if name in REWRITES:
            self.bridge.transparent = frozenset(
                t for t in subterms(args[0]) if t.op == "var" and name == "doit"
            )
            result = number(self.bridge.value(self.run(name, args, keywords, receiver is not None)))
            return self.equal(name, args[0], result)
        if name not in CALCULUS:
            raise InputError(
                f"`{name}` is not supported: the kernel would not know what to check about its result"
            )
        self.bridge.transparent = _mentioned([*args[1:], *keywords.values()])
        try:
            return getattr(self, name)(*args, **keywords)
        except TypeError:
            raise InputError(f"`{name}` is not supported with these arguments") from None

    def run(self, name: str, args: list[Any], keywords: dict[str, Any], method: bool = False) -> Any:
        given_args = [self.bridge.argument(self._unwrapped(a)) for a in args]
        given_keywords = {key: self.bridge.argument(value) for key, value in keywords.items()}
        try:
            if method:
                return getattr(given_args[0], name)(*given_args[1:], **given_keywords)
            return getattr(sp, name)(*given_args, **given_keywords)
        except Exception as error:
            raise InputError(f"sympy's `{name}` failed: {type(error).__name__}: {error}") from None

    @staticmethod
    def _unwrapped(value: Any) -> Any:
        name = getattr(value, "name", None)
        return getattr(sp, name) if isinstance(name, str) and hasattr(sp, name) else value

    def derived(self, name: str, *args: Any, **keywords: Any) -> Term:
        return number(self.bridge.value(self.run(name, list(args), keywords)))

    def check(self, text: str, result: Term, conditions: Callable[[], Term]) -> Term:
        """Oblige what is enough for the result to be right. If the kernel has no such rule, nothing is."""
        try:
            needed = conditions()
        except Rejected as error:
            needed, text = FALSE, f"{text} ({error})"
        self.oblige(needed, f"sympy's {text} = {show(result)}", False)
        return derived(result, needed)

    def equal(self, name: str, term: Term, result: Term) -> Term:
        self.oblige(node("eq", term, result), f"sympy's {name}: {show(term)} = {show(result)}", True)
        return derived(result, node("eq", term, result))

    def subs(self, term: Term, values: dict[Term, Term]) -> Term:
        """sympy's `subs`, without its simplifying and without capturing an index."""
        if any(not size.free.isdisjoint(values) for v in term.free for size in v.data.shape):
            raise InputError("`subs` cannot replace the size of an array")
        for old, new in values.items():
            if old.data.integer and constant(new) is None:
                self.oblige(whole(new), f"{show(new)}, put for {show(old)}, is whole", True)
        result = substitute(term, values)
        for obligation in obligations(result):
            if obligation not in obligations(term):
                self.oblige(
                    obligation, f"sympy's result holds after the substitution: {show(obligation)}", False
                )
        return result

    def carry(self, term: Term, x: Any, wherever: Callable[[Term], Term]) -> None:
        """What was checked under the hypotheses on x says nothing where an operation moves x."""
        for obligation in obligations(term):
            if isinstance(x, Term) and x.op == "var" and x in obligation.free:
                general = wherever(obligation)
                self.oblige(general, f"sympy's result holds wherever it is used: {show(general)}", False)

    def carry_nearby(self, term: Term, x: Term) -> None:
        self.carry(term, x, lambda o: node("forall", x, implication(defined(o), o)))

    def carry_to_point(self, term: Term, x: Term, point: Any) -> None:
        """It must also hold at the point, or else all around it."""

        def there(obligation: Term) -> Term:
            near = _for_all_reals(x, obligation, [point], lambda y: fill("0 < abs(x - y) < 1", y, point))
            return node("or", sufficient(substitute(obligation, {x: point})), near)

        self.carry_nearby(term, x)
        if isinstance(point, Term):
            self.carry(term, x, there)

    def carry_over_interval(self, term: Term, x: Term, low: Any, high: Any) -> None:
        def inside(y: Term) -> Term:
            return fill("y < x < z or z < x < y", y, low, high)

        if isinstance(low, Term) and isinstance(high, Term):
            self.carry(term, x, lambda o: _for_all_reals(x, o, [low, high], inside))

    def fold(self, name: str, body: Term, ranges: list[Any]) -> Term:
        for over in ranges:
            index, low, high = map(number, _limits(over))
            self.carry(body, index, partial(inclusive, "all", symbol=index, low=low, high=high))
            body = inclusive("sum" if name in ("sum", "summation") else "prod", body, index, low, high)
        return body

    def diff(self, term: Term, *by: Any) -> Term:
        order: list[Term] = []
        for item in (part for b in by for part in (b if isinstance(b, tuple) else (b,))):
            times = constant(item)
            if times is not None and (not order or not 1 <= times <= 20):
                raise InputError("the order of a derivative must be between 1 and 20")
            order += [_plain(number(item))] if times is None else order[-1:] * (times - 1)
        if not order:
            raise InputError("`diff` needs the variable")
        for symbol in sorted(_mentioned(order)):
            self.carry_nearby(term, symbol)
        result = number(self.bridge.value(self.run("diff", [term, *order], {}).replace(_is_sum, _collapsed)))
        text = f"derivative of {show(term)} by {', '.join(map(show, order))}"
        return self.check(text, result, lambda: calculus.is_derivative(term, order, result))

    def series(self, term: Term, x: Term, x0: Term = ZERO, n: Term | None = None) -> Series:
        order = 6 if n is None else constant(n)
        if order is None or not 1 <= order <= 12:
            raise InputError("a series needs between 1 and 12 terms")
        self.carry_to_point(term, x, x0)
        result = number(self.bridge.value(self.run("series", [term, x, number(x0), order], {}).removeO()))
        text = f"series of {show(term)} in {show(x)} at {show(x0)}, below order {order},"
        return Series(self.check(text, result, lambda: calculus.is_series(term, x, x0, order, result)))

    def limit(self, term: Term, x: Term, point: Any, dir: str = "+") -> Term:
        self.carry_to_point(term, x, point)
        result = self.derived("limit", term, x, point, dir=dir)

        def conditions() -> Term:
            if not isinstance(point, Term):
                raise Rejected("the kernel does not check this limit")
            return calculus.is_limit(term, x, point, result)

        where = show(point) if isinstance(point, Term) else str(point)
        return self.check(f"limit of {show(term)} as {show(x)} → {where}", result, conditions)

    def integrate(self, term: Term, over: Any) -> Term:
        if isinstance(over, Term):
            self.carry_nearby(term, over)
            result = self.derived("integrate", term, over)
            text = f"antiderivative of {show(term)} in {show(over)}"
            return self.check(text, result, lambda: calculus.is_derivative(result, [over], term))
        x, low, high = _limits(over)
        self.carry_over_interval(term, x, low, high)
        result = self.derived("integrate", term, over)

        def conditions() -> Term:
            if not (isinstance(low, Term) and isinstance(high, Term)):
                raise Rejected("the kernel does not check improper integrals")
            try:
                primitive = self.derived("integrate", term, x)
            except InputError:
                raise Rejected("no antiderivative was found to check it by") from None
            return calculus.is_integral(term, x, low, high, primitive, result)

        ends = [show(end) if isinstance(end, Term) else str(end) for end in (low, high)]
        return self.check(
            f"integral of {show(term)} over {show(x)} from {ends[0]} to {ends[1]}", result, conditions
        )

    def summation(self, term: Term, over: Any, name: str = "summation") -> Term:
        _, low, high = _limits(over)
        result = self.derived(name, term, over)
        if not (isinstance(low, Term) and isinstance(high, Term)):
            return self.check(f"infinite {name} of {show(term)}", result, lambda: FALSE)
        return self.equal(name, self.fold(name, term, [over]), result)

    def product(self, term: Term, over: Any) -> Term:
        return self.summation(term, over, "product")


def _for_all_reals(x: Term, claim: Term, ends: list[Term], where: Callable[[Term], Term]) -> Term:
    """The claim with any real number for x, even if x is declared whole."""
    y = fresh(var(x.data.name), claim.free.union(*(end.free for end in ends)))
    return node("forall", y, implication(where(y), substitute(claim, {x: y})))


def _is_sum(expression: Any) -> bool:
    return isinstance(expression, sp.Sum)


def _collapsed(total: Any) -> Any:
    """A derivative by an array's entry leaves sums over Kronecker deltas."""
    result = total.function
    for limits in total.limits:
        has_delta = any(delta.has(limits[0]) for delta in result.atoms(sp.KroneckerDelta))
        result = (
            deltasummation(sp.expand(result), limits, no_piecewise=True)
            if has_delta
            else sp.Sum(result, limits)
        )
    return result


def _limits(over: Any) -> tuple[Term, Any, Any]:
    if not isinstance(over, tuple | list) or len(over) != 3:
        raise InputError(f"expected limits such as (i, 0, n), found {describe(over)}")
    return number(over[0]), over[1], over[2]


def _plain(term: Term) -> Term:
    """A variable or entry without its notation. A read checks its own range."""
    while (term := bare(term)).op == "given" and bare(term.args[1]).op in ("read", "given"):
        term = term.args[1]
    return term


def _mentioned(args: Any) -> frozenset[Term]:
    """The variables that a call works on: the first of each limit, or the argument itself."""
    found: frozenset[Term] = frozenset()
    for arg in args:
        for item in arg[:1] if isinstance(arg, tuple) else arg if isinstance(arg, list) else [arg]:
            if isinstance(item, Term):
                item = _plain(item)
                found |= {item.args[0]} if item.op == "read" else item.free
    return found


def _as_written(name: str, args: list[Any]) -> Term | None:
    """The calls that only build a term. sympy is not run, so it cannot simplify anything."""
    relation = SYMPY_RELATIONS.get(getattr(sp, name, None))
    match name, args:
        case _, [left, right] if relation:
            return node(relation, number(left), number(right))
        case "Rational", [top, bottom]:
            return node("div", number(top), number(bottom))
        case "Rational" | "Integer" | "S" | "sympify", [Term() as value] if (
            name != "Integer" or constant(value) is not None
        ):
            return value
        case "Pow", [base, exponent]:
            return node("pow", number(base), number(exponent))
        case "And" | "Or", _:
            return make(name.lower(), tuple(map(formula, args)))
        case ("Not", [_]) | ("Implies", [_, _]):
            return make(name.lower(), tuple(map(formula, args)))
        case "Piecewise", pieces if pieces and all(isinstance(p, tuple) and len(p) == 2 for p in pieces):
            result = given(FALSE, ZERO)
            for value, test in reversed(pieces):
                result = number(value) if test is TRUE else node("ite", formula(test), number(value), result)
            return result
        case "Integral", [body, over]:
            return integral(number(body), *map(number, _limits(over)))
    return None


def _replacements(args: list[Any]) -> dict[Term, Term]:
    pairs = (
        [args]
        if len(args) == 2
        else list(args[0].items())
        if args and isinstance(args[0], dict)
        else [*args, []][0]
    )
    if (
        not isinstance(pairs, list)
        or not pairs
        or not all(isinstance(p, tuple | list) and len(p) == 2 for p in pairs)
    ):
        raise InputError("`subs` takes a symbol and its value, a dict, or a list of pairs")
    if any(not isinstance(old, Term) or old.op != "var" for old, _ in pairs):
        raise InputError("`subs` replaces symbols only")
    olds = {old for old, _ in pairs}
    if any(number(new).free & (olds - {old}) for old, new in pairs):
        raise InputError("`subs` is ambiguous when a value mentions another replaced symbol; use two calls")
    return dict(pairs)
