"""Where limits and derivatives are defined."""

from __future__ import annotations

from collections.abc import Callable

from ...terms.term import ONE, TRUE, ZERO, Term, conjunction, node, substitute


def _eventually(x: Term, target: Term, side: Term, condition: Term) -> Term:
    return (
        condition
        if x not in condition.free
        else node("eq", node("eventually", x, target, side, condition), ONE)
    )


def _on_the_way(term: Term, enough: bool, of: Callable[[Term], Term]) -> Term:
    x, target, side, body = term.args
    exists = node("eq", node("has_limit", *term.args), ONE) if term.op == "limit" else TRUE
    return conjunction([of(target), of(side), _eventually(x, target, side, of(body)), exists])


def _derivative(term: Term, enough: bool, of: Callable[[Term], Term]) -> Term:
    x, point, body = term.args
    inside, exists = of(body), node("eq", node("has_derivative", *term.args), ONE)
    return conjunction(
        [of(point), substitute(inside, {x: point}), _eventually(x, point, ZERO, inside), exists]
    )


CONDITIONS = {"limit": _on_the_way, "eventually": _on_the_way, "derivative": _derivative}
