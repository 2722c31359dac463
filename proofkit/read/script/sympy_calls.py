"""The calls into sympy that a script may make. sympy proposes a result, which carries its condition."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from inspect import signature
from typing import Any

import sympy as sp

from ...errors import InputError, Rejected
from ...kernel import calculus
from ...kernel.definedness import sufficient
from ...kernel.obligations import obligations
from ...notation.printer import show
from ...terms.build.binders import as_real, movable
from ...terms.build.leftovers import Suggested, after_use, is_defined, terms_of
from ...terms.build.sorts import constant, number
from ...terms.kinds.row import LABEL
from ...terms.term import (
    BINDERS,
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    bare,
    conjunction,
    derived,
    implication,
    new_index,
    node,
    results_only,
    substitute,
    subterms,
    variables,
    whole,
)
from ...terms.text import fill
from ..bridge import Bridge
from ..constructors import CONSTRUCTORS, limits
from .seal import Seal
from .suggest import Ask, Request

MAX_ORDER, MAX_SERIES = 20, 12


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
    """`on_result` is told of each result, and whether its condition is necessary as well as sufficient."""

    def __init__(self, bridge: Bridge, ask: Ask, on_result: Callable[[Term, bool], None]) -> None:
        self.bridge, self.ask, self.on_result = bridge, ask, on_result
        self.seal: Seal | None = None  # while a cited schema is read
        self.consumed: set[str] = set()  # the calls whose results went into another, or into a hint

    def consume(self, values: Any) -> None:
        holders = (term for term in terms_of(values) if term.has_derived)
        self.consumed |= {part.data for part in subterms(*holders) if part.op == "derived"}

    def call(self, callee: Sympy, args: list[Any], keywords: dict[str, Any]) -> Any:
        name, receiver = callee.name, callee.receiver
        if isinstance(receiver, Series):
            if name == "removeO" and not (args or keywords):
                return receiver.polynomial
            if name != "coeff":
                raise InputError("a series still has its O-term; call `.removeO()` first")
            receiver = receiver.polynomial
        if name in CONSTRUCTORS and receiver is None:
            self._moving(limits(over)[0] for over in args[1:] if name in ("Sum", "Product", "Integral"))
            function = CONSTRUCTORS[name]
        elif name in CALLS:
            function = partial(CALLS[name], self, callee)
        else:
            raise InputError(
                f"sympy's `{name}` is not supported: the kernel would not know what to check about its result"
            )
        args = args if receiver is None else [receiver, *args]
        try:
            signature(function).bind(*args, **keywords)
        except TypeError:
            raise InputError(
                f"`{name}` is not supported with these arguments; docs/scripts.md lists its forms"
            ) from None
        self.consume([args, keywords] if name in CALLS else [])
        return function(*args, **keywords)

    def _moving(self, symbols: Iterable[Term]) -> None:
        for symbol in variables(*symbols) if self.seal else ():
            if self.seal and not symbol.data.serial and self.seal.holds(symbol):
                raise InputError(
                    f"a cited schema cannot vary `{show(symbol)}`, which its arguments mention; rename one"
                )

    def _require_unsealed(self, name: str) -> None:
        if self.seal:
            raise InputError(f"`{name}` depends on how its input is written, so a cited schema cannot use it")

    def _run(
        self, name: str, args: list[Any], about: Any = (), is_method: bool = False, **keywords: Any
    ) -> Any:
        """sympy sees into whatever mentions the variables that the call is `about`."""
        args = [getattr(sp, a.name) if isinstance(a, Sympy) and a.receiver is None else a for a in args]
        request = Request(name, args, keywords, is_method, self.bridge.symbols, frozenset(about))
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
        self._moving(moved)
        source = TRUE
        for condition, call in obligations(term).items():
            wanted = [condition] if condition.free.isdisjoint(moved) else [at(condition) for at in regions]
            for part in (part for part in wanted if part is not TRUE):
                source = derived(call.data, TRUE, part, source)
        return source

    def rewrite(self, callee: Sympy, term: Any, /, *hints: Any, **flags: Any) -> Term:
        """The result has to equal the input, so any hints will do."""
        about = (t for t in subterms(results_only(number(term))) if t.op == "var" and callee.name == "doit")
        result = self._run(callee.name, [term, *hints], about, callee.receiver is not None, **flags)
        return self._equal(callee.name, term, result)

    def symbol(self, callee: Sympy, name: Any, /, *shape: Any, **assumptions: Any) -> Any:
        return self.bridge.declared_by(callee.name, [name, *shape], assumptions)

    def suggestion(self, callee: Sympy, /, *args: Any, **flags: Any) -> Any:
        """Only a term, of which the script claims what it likes. It depends on the form of the input."""
        name, inputs = callee.name, [results_only(t) for t in terms_of([*args, *flags.values()])]
        about = _mentioned(args[1:]) if name in _IN_A_VARIABLE else frozenset()
        self._require_unsealed(name)
        for term in inputs:
            _require_visible(name, term, about)
        result = self._run(
            name,
            list(args),
            about if name in ("solve", "coeff") else (),
            callee.receiver is not None,
            **flags,
        )
        if name in ("solve", "roots"):  # no value of the unknown is in question
            return _resting_on(result, self._beyond(_source(args), sorted(about)))
        return _resting_on(result, _source(args))

    def subs(self, callee: Sympy, term: Any, first: Any, value: Any = None, /) -> Term:
        """Without sympy's simplifying, and without capturing an index. Pairs are put in one after another."""
        pairs = (
            [(first, value)] if value is not None else [*first.items()] if isinstance(first, dict) else first
        )
        if (
            callee.receiver is None
            or not isinstance(pairs, list | tuple)
            or not all(isinstance(p, tuple | list) and len(p) == 2 for p in pairs)
        ):
            raise InputError("`subs` takes a symbol and its value, a dict, or a list of pairs")
        if any(not isinstance(old, Term) or old.op != "var" for old, _ in pairs):
            raise InputError("`subs` replaces symbols only")
        if isinstance(first, dict) and any(
            results_only(number(new)).free & (first.keys() - {old}) for old, new in pairs
        ):
            raise InputError(
                "`subs` is ambiguous when a value mentions another replaced symbol; use a list of pairs"
            )
        result: Term = term
        self._moving([movable(old, result, "what `subs` replaces") for old, _ in pairs])
        for values in [first] if isinstance(first, dict) else [dict([pair]) for pair in pairs]:
            result = after_use(
                substitute(result, {old: number(new) for old, new in values.items()}), values.values()
            )
        for old, new in pairs:
            if old.data.integer and constant(new) is None:
                result = self._result(
                    f"{show(new)}, put for {show(old)}, is whole", result, whole(new), is_exact=True
                )
        return result

    def diff(self, _: Sympy, term: Any, first: Any, /, *others: Any) -> Term:
        result = number(term)
        run: list[Term] = []  # the variables since the last order that is no number
        orders = _orders([first, *others])
        for x, order in orders:
            order = results_only(order)
            times = constant(order)
            if times is None:
                result, run = self._nth_derivative(self._derivative(result, run), x, order), []
            elif 0 <= times <= MAX_ORDER:
                run += [x] * times
            else:
                raise InputError(f"the order of a derivative must be between 0 and {MAX_ORDER}")
        return number(_resting_on(self._derivative(result, run), _source([order for _, order in orders])))

    def _near(self, term: Term, by: Sequence[Term]) -> Term:
        moved = sorted(_mentioned(by))
        return conjunction(
            [
                _source([term]),
                self._beyond(
                    term, moved, partial(calculus.holds_nearby, moved), partial(calculus.stays_defined, moved)
                ),
            ]
        )

    def _derivative(self, term: Term, by: list[Term]) -> Term:
        if not by:
            return term
        result = number(self._run("diff", [term, *by], _mentioned(by)))
        text = f"derivative of {show(term)} by {', '.join(map(show, by))}"
        return self._checked(
            text,
            result,
            partial(calculus.is_derivative, results_only(term), by, result),
            self._near(term, by),
        )

    def _nth_derivative(self, term: Term, x: Term, order: Term) -> Term:
        if x.op != "var":
            raise InputError("a derivative by an array's entry needs a number for its order")
        k = new_index(term, x, order, name="k")
        general = number(self._run("nth_derivative", [term, x, k], [x]))
        conditions = partial(calculus.is_nth_derivative, results_only(term), x, order, k, general)
        text = f"derivative of order {show(order)} of {show(term)} by {show(x)}"
        return self._checked(text, substitute(general, {k: order}), conditions, self._near(term, [x]))

    def _towards(self, term: Term, x: Term, point: Any) -> Term:
        """An inner result has to be right at the point, or else all around it."""

        def there(condition: Term) -> Term:
            y, moved = as_real(x, condition, point)
            near = node("forall", y, implication(fill("0 < abs(x - y) < 1", y, point), moved))
            return node("or", sufficient(substitute(condition, {x: point})), near)

        regions: list[Callable[[Term], Term]] = [
            partial(calculus.holds_nearby, [x]),
            *[there] * isinstance(point, Term),
        ]
        return self._beyond(term, [movable(number(x), number(term), "the variable")], *regions)

    def series(self, _: Sympy, term: Any, /, x: Any, x0: Any = ZERO, n: Any = None) -> Series:
        order = 6 if n is None else constant(n)
        if order is None or not 1 <= order <= MAX_SERIES:
            raise InputError(f"a series needs between 1 and {MAX_SERIES} terms")
        source = self._towards(term, x, number(x0))
        result = number(self._run("series", [term, x, x0, order], [x]))
        text = f"series of {show(term)} in {show(x)} at {show(x0)}, below order {order},"
        return Series(
            self._checked(
                text, result, partial(calculus.is_series, results_only(term), x, x0, order, result), source
            )
        )

    def limit(self, _: Sympy, term: Any, x: Any, point: Any, /, dir: Any = "+") -> Term:
        source = self._towards(term, x, point)
        result = number(self._run("limit", [term, x, point], [x], dir=dir))

        def conditions() -> Term:
            if not isinstance(point, Term):
                raise Rejected("the kernel does not check this limit")
            return calculus.is_limit(results_only(term), x, point, result)

        return self._checked(
            f"limit of {show(term)} as {show(x)} → {_end(point)}", result, conditions, source
        )

    def integrate(self, _: Sympy, term: Any, over: Any, /) -> Term:
        integrand = results_only(number(term))
        if isinstance(over, Term):
            self._require_unsealed("integrate")
            if local := [v for v in variables(integrand) if v.data.serial and v.data.integer]:
                raise InputError(
                    f"an antiderivative's constant may depend on `{show(local[0])}`; give the limits"
                )
            result = number(self._run("integrate", [term, over], _mentioned([over])))
            text = f"antiderivative of {show(term)} in {show(over)}"
            return self._checked(
                text,
                result,
                partial(calculus.is_derivative, result, [over], integrand),
                self._near(term, [over]),
            )
        x, low, high = limits(over)
        result = number(
            self._run("integrate", [term, tuple(over)], [movable(x, term, "the variable of an integral")])
        )
        is_proper = isinstance(low, Term) and isinstance(high, Term)

        def between(condition: Term) -> Term:
            y, moved = as_real(x, condition, low, high)
            return node("forall", y, implication(fill("y < x < z or z < x < y", y, low, high), moved))

        def conditions() -> Term:
            if not is_proper:
                raise Rejected("the kernel does not check improper integrals")
            try:
                primitive = number(self._run("integrate", [term, x], [x]))
            except InputError:
                raise Rejected("no antiderivative was found to check it by") from None
            return calculus.is_integral(integrand, x, low, high, primitive, result)

        text = f"integral of {show(term)} over {show(x)} from {_end(low)} to {_end(high)}"
        return self._checked(text, result, conditions, self._beyond(term, [x], *[between] * is_proper))

    def fold(self, callee: Sympy, term: Any, over: Any, /) -> Term:
        """`summation` and `product`."""
        name, (index, low, high) = callee.name, limits(over)
        self._moving([index])
        if not (isinstance(low, Term) and isinstance(high, Term)):
            result = self._run(name, [number(term), tuple(over)], index.free)
            return self._checked(f"infinite {name} of {show(term)}", result, lambda: FALSE, TRUE)
        written = CONSTRUCTORS["Sum" if name == "summation" else "Product"](term, over)
        return self._equal(name, written, self._run(name, [term, tuple(over)], [index]))


_REWRITES = """
    apart cancel collect combsimp doit expand expand_func expand_log expand_mul expand_power_base
    expand_power_exp expand_trig factor factor_terms gammasimp horner logcombine nsimplify
    piecewise_fold powdenest powsimp radsimp ratsimp refine rewrite separatevars signsimp simplify
    sqrtdenest together trigsimp
""".split()
_IN_A_VARIABLE = ("solve", "coeff", "degree", "LC", "roots", "as_independent")  # which follows the input
_OF_POLYNOMIALS = ("gcd", "lcm", "div", "quo", "rem")
_OF_FRACTIONS = ("numer", "denom", "fraction", "as_numer_denom")

# A method's signature, after the callee, is the one form of the call that is accepted.
CALLS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(_REWRITES, Derivation.rewrite),
    **dict.fromkeys(("Symbol", "symbols", "IndexedBase", "MatrixSymbol"), Derivation.symbol),
    **dict.fromkeys((*_IN_A_VARIABLE, *_OF_POLYNOMIALS, *_OF_FRACTIONS), Derivation.suggestion),
    **dict.fromkeys(("summation", "product"), Derivation.fold),
    **{name: getattr(Derivation, name) for name in ("subs", "diff", "series", "limit", "integrate")},
}


def _end(end: Any) -> str:
    return show(end) if isinstance(end, Term) else str(end)


def _source(values: Sequence[Any]) -> Term:
    """A formula that holds the results in the values."""
    return conjunction(
        is_defined(term) for term in terms_of(list(values)) if term.has_derived and term.type != LABEL
    )


class _List(list[Any], Suggested): ...


class _Tuple(tuple[Any, ...], Suggested): ...


class _Dict(dict[Any, Any], Suggested): ...


def _resting_on(value: Any, source: Term) -> Any:
    if isinstance(value, dict):
        return _Dict({key: _resting_on(item, source) for key, item in value.items()})
    if isinstance(value, list | tuple):
        return (_List if isinstance(value, list) else _Tuple)(_resting_on(item, source) for item in value)
    return value if source is TRUE else derived("sympy's suggestion", value, TRUE, source)


def _require_visible(name: str, term: Term, about: frozenset[Term]) -> None:
    """sympy has to see in the term what Python would give it, or else a stand-in that makes no difference."""
    is_local = any(v.data.serial for v in term.free)
    is_linear = name in ("solve", "coeff")  # the answer holds whatever a stand-in is
    if term.op == "var" and (is_local or (term.data.integer and name in _OF_POLYNOMIALS)):
        raise InputError(
            f"sympy's `{name}` would treat `{show(term)}` as the unknown of a polynomial, "
            "not as each of its values; state the property itself"
        )
    if term.op == "read":
        is_plain = all(index.op in ("var", "num") for index in term.args[1:])
        is_harmless = is_plain and (is_linear or (not is_local and bool(about or name in _OF_FRACTIONS)))
    elif term.op in BINDERS:
        is_harmless = is_linear and bool(about) and about.isdisjoint(term.free) and not is_local
    else:
        for part in {"shown": term.args[:1], "given": term.args[1:]}.get(term.op, term.args):
            _require_visible(name, part, about)
        return
    if not is_harmless:
        raise InputError(f"sympy's `{name}` cannot see into {show(term)}; put a symbol for it")


def _orders(arguments: Sequence[Any]) -> list[tuple[Term, Term]]:
    """Each variable of a derivative, with its order. What Python would have as a number is an order."""
    found: list[tuple[Term, Term | None]] = []
    for argument in arguments:
        if isinstance(argument, tuple) and len(argument) == 2:
            found.append((_plain(number(argument[0])), number(argument[1])))
        elif not all(v.data.integer and v.data.serial for v in results_only(number(argument)).free):
            found.append((_plain(argument), None))
        elif found and found[-1][1] is None:
            found[-1] = found[-1][0], argument
        else:
            raise InputError("the order of a derivative follows its variable, as in diff(f, x, 2)")
    return [(x, ONE if order is None else order) for x, order in found]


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
