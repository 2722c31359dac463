"""Where a function, and an extreme over an infinite set, are defined."""

from __future__ import annotations

from collections.abc import Callable

from ...terms.term import ONE, TRUE, Term, conjunction, implication, node


def everywhere(variable: Term, condition: Term, guard: Term = TRUE) -> Term:
    return TRUE if condition is TRUE else node("forall", variable, implication(guard, condition))


def _function(term: Term, enough: bool, of: Callable[[Term], Term]) -> Term:
    return everywhere(term.args[0], of(term.args[1]))


def _extreme(term: Term, enough: bool, of: Callable[[Term], Term]) -> Term:
    variable, test, body = term.args
    bounded = node("has_sup", variable, test, body if term.op == "sup" else node("neg", body))
    inside = conjunction([of(test), implication(test, of(body))])
    return conjunction([everywhere(variable, inside), node("eq", bounded, ONE)])


CONDITIONS = {"lambda": _function, "sup": _extreme, "inf": _extreme}
