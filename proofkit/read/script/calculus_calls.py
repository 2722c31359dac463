"""The calls into sympy for derivatives, series, limits and integrals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ...errors import InputError, Rejected
from ...kernel import calculus
from ...kernel.definedness import sufficient
from ...kernel.normal import normal
from ...notation.printer import show
from ...terms.build.binders import as_real, movable
from ...terms.build.sorts import constant, end, number
from ...terms.kinds.row import NUMBER
from ...terms.term import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    conjunction,
    implication,
    new_index,
    node,
    results_only,
    substitute,
    subterms,
    variables,
)
from ...terms.text import fill
from ..constructors import CONSTRUCTORS, limits
from .sympy_results import Results, Series, Sympy, mentioned, resting_on, results_in, unadorned

MAX_ORDER, MAX_SERIES = 20, 12


_UNKNOWN_TO_SYMPY = ("apply", "grad", "derivative", "sup", "inf")
_PIECES = ("abs", "relu", "max", "min", "sign", "floor", "ceil", "ite")


def _holds(kinds: Sequence[str], x: Term, term: Term) -> bool:
    return any(part.op in kinds and x in part.free for part in subterms(results_only(term)))


def is_hidden_from_sympy(x: Term, term: Term) -> bool:
    """Whether the variable stands in an argument of an arbitrary function."""
    return _holds(_UNKNOWN_TO_SYMPY, x, term)


def _may_hold(conditions: Callable[[], Term]) -> bool:
    with suppress(Rejected, InputError):
        return normal(sufficient(conditions())) is not FALSE
    return False


class Calculus(Results):
    def _closed_form(self, name: str, written: Term, args: list[Any], x: Term, **keywords: Any) -> Term:
        """sympy's value for what is written, if it has a finite one, and else that itself."""
        self.moving([x])
        with suppress(InputError):
            if not is_hidden_from_sympy(x, args[0]):
                result = number(self._run(name, args, [x], **keywords))
                if not any(part.op in ("series", "integral", "limit") for part in subterms(result)):
                    return self._equal(name, written, result)
        return written

    def diff(self, _: Sympy, term: Any, first: Any, /, *others: Any) -> Term:
        result = number(term)
        if any(is_hidden_from_sympy(x, result) for x in mentioned([first, *others])):
            self.moving(mentioned([first, *others]))
            return CONSTRUCTORS["Derivative"](result, first, *others)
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
        return number(resting_on(self._derivative(result, run), results_in([order for _, order in orders])))

    def _near(self, term: Term, by: Sequence[Term]) -> Term:
        moved = sorted(mentioned(by))
        return conjunction(
            [
                results_in([term]),
                self._beyond(
                    term, moved, partial(calculus.holds_nearby, moved), partial(calculus.stays_defined, moved)
                ),
            ]
        )

    def _derivative(self, term: Term, by: list[Term]) -> Term:
        if not by:
            return term
        result = number(self._run("diff", [term, *by], mentioned(by)))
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
            around = conjunction([condition, calculus.stays_defined([x], condition)])
            y, moved = as_real(x, condition, point)
            near = node("forall", y, implication(fill("0 < abs(x - y) < 1", y, point), moved))
            return node("or", sufficient(substitute(around, {x: point})), near)

        regions: list[Callable[[Term], Term]] = [
            partial(calculus.holds_nearby, [x]),
            there,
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
        movable(number(x), number(term), "the variable of a limit")
        if end(point).type == NUMBER and not is_hidden_from_sympy(x, term):
            conditions = partial(calculus.is_limit, results_only(term), x, point)
            if _may_hold(lambda: conditions(substitute(results_only(term), {x: point}))):
                source = self._towards(term, x, point)
                result = number(self._run("limit", [term, x, point], [x], dir=dir))
                text = f"limit of {show(term)} as {show(x)} → {show(point)}"
                return self._checked(text, result, partial(conditions, result), source)
        if not x.data.integer:
            written = CONSTRUCTORS["Limit"](term, x, point, dir)
            return self._closed_form("limit", written, [term, x, point], x, dir=dir)
        # For a sequence, the limit through the reals is enough but not needed.
        self.moving([x])
        y, body = as_real(x, term, point)
        result = number(self._run("limit", [term, x, point], [x], dir=dir))
        text = f"limit of {show(term)} as {show(x)} → {show(point)}"
        return self._checked(
            text, result, lambda: node("eq", CONSTRUCTORS["Limit"](body, y, point, dir), result), TRUE
        )

    def integrate(self, _: Sympy, term: Any, over: Any, /) -> Term:
        integrand = results_only(number(term))
        if isinstance(over, Term):
            self.require_unsealed("integrate")
            if local := [v for v in variables(integrand) if v.data.serial and v.data.integer]:
                raise InputError(
                    f"an antiderivative's constant may depend on `{show(local[0])}`; give the limits"
                )
            result = number(self._run("integrate", [term, over], mentioned([over])))
            text = f"antiderivative of {show(term)} in {show(over)}"
            return self._checked(
                text,
                result,
                partial(calculus.is_derivative, result, [over], integrand),
                self._near(term, [over]),
            )
        x, low, high = limits(over)
        written = CONSTRUCTORS["Integral"](term, over)
        if low.type != NUMBER or high.type != NUMBER:
            return self._closed_form("integrate", written, [term, tuple(over)], x)
        if _holds((*_PIECES, *_UNKNOWN_TO_SYMPY), x, term) or not all(
            _may_hold(partial(_is_regular_at, integrand, x, limit)) for limit in (low, high)
        ):
            backwards = node("neg", CONSTRUCTORS["Integral"](term, (x, high, low)))
            order = normal(node("le", low, high))
            signed = (
                written
                if order is TRUE
                else backwards
                if order is FALSE
                else node("ite", node("le", low, high), written, backwards)
            )
            return self._closed_form("integrate", signed, [term, tuple(over)], x)
        result = number(self._run("integrate", [term, tuple(over)], [x]))

        def between(condition: Term) -> Term:
            y, moved = as_real(x, condition, low, high)
            return node("forall", y, implication(fill("y < x < z or z < x < y", y, low, high), moved))

        def conditions() -> Term:
            try:
                primitive = number(self._run("integrate", [term, x], [x]))
            except InputError:
                raise Rejected("no antiderivative was found to check it by") from None
            return calculus.is_integral(integrand, x, low, high, primitive, result)

        text = f"integral of {show(term)} over {show(x)} from {show(low)} to {show(high)}"
        return self._checked(text, result, conditions, self._beyond(term, [x], between))


def _is_regular_at(integrand: Term, x: Term, point: Term) -> Term:
    y, body = as_real(x, integrand, point)
    return substitute(conjunction([node("eq", body, body), calculus.analytic(body, y)[1]]), {y: point})


def _orders(arguments: Sequence[Any]) -> list[tuple[Term, Term]]:
    """Each variable of a derivative, with its order. What Python would have as a number is an order."""
    found: list[tuple[Term, Term | None]] = []
    for argument in arguments:
        if isinstance(argument, tuple) and len(argument) == 2:
            found.append((unadorned(number(argument[0])), number(argument[1])))
        elif not all(v.data.integer and v.data.serial for v in results_only(number(argument)).free):
            found.append((unadorned(argument), None))
        elif found and found[-1][1] is None:
            found[-1] = found[-1][0], argument
        else:
            raise InputError("the order of a derivative follows its variable, as in diff(f, x, 2)")
    return [(x, ONE if order is None else order) for x, order in found]
