"""Claims about large or small values, each with its constant or threshold."""

from __future__ import annotations

import ast
from typing import Any

from ...errors import InputError
from ...terms.build.binders import Clause
from ...terms.build.domains import Domain
from ...terms.build.sorts import describe, formula, number
from ...terms.reader import BuiltIn
from ...terms.term import (
    INFINITY,
    ZERO,
    Term,
    fresh,
    node,
    substitute,
    unknown,
    var,
    where,
)
from .declarations import Definition
from .interpreter import Helper, Interpreter

# Each with the keyword by which its threshold is given.
ASYMPTOTICS = {"big_o": None, "for_large": "beyond", "for_small": "below", "tends_to": "beyond"}


class Asymptotics(Interpreter):
    unknowns = 0
    is_rereading = False  # then calls into sympy make no steps of their own

    def call(self, callee: Any, tree: ast.Call) -> Any:
        if isinstance(callee, BuiltIn) and callee.name in ASYMPTOTICS:
            return self.asymptotic(callee.name, tree, as_step=False)
        return super().call(callee, tree)

    def at(self, function: Any, value: Term) -> Any:
        if isinstance(function, Definition):
            return self.define(function, [value], {})
        if not isinstance(function, Helper):
            raise InputError(f"expected a function such as `lambda d: ...`, found {describe(function)}")
        return self.invoke(function, [value], {})

    def _parameter(self, function: Any, integer: bool, name: str = "n") -> Term:
        tree = function.tree if isinstance(function, Definition) else getattr(function, "tree", None)
        return self.new_local(ast.Name(tree.args.args[0].arg if tree and tree.args.args else name), integer)

    def _as_limit(self, sequence: Any, value: Any, as_step: bool) -> Term | None:
        """Only for a closed form in n alone can a threshold be guessed, and that says more than a limit."""
        with self.scope():
            n = self._parameter(sequence, integer=True)
            was_rereading, self.is_rereading = self.is_rereading, True
            term = number(self.at(sequence, n))
            self.is_rereading = was_rereading
        if as_step and term.free | number(value).free <= {n} and not term.height:
            return None
        x = fresh(var(n.data.name), term.free | {n})
        at_infinity = node("limit", x, INFINITY, ZERO, substitute(term, {n: node("floor", x)}))
        return node("eq", at_infinity, number(value))

    def asymptotic(self, name: str, tree: ast.Call, as_step: bool) -> Term:
        """The claim with an explicit constant or threshold: the author's, or one for the check to find."""
        args, keywords = self.arguments(tree)
        threshold = keywords.pop(ASYMPTOTICS[name] or "", None)
        if keywords or len(args) != (2 if name in ("big_o", "tends_to") else 1):
            raise InputError(f"`{name}` does not take these arguments")
        if (
            name == "tends_to"
            and threshold is None
            and (limit := self._as_limit(args[0], args[1], as_step)) is not None
        ):
            return limit
        if threshold is None:
            if not as_step:
                raise InputError(f"`{name}` leaves a number to be found, so it must be a whole step")
            self.unknowns += 1
        left_open = unknown(name, self.unknowns)
        if name == "big_o":
            return node("le", node("abs", number(args[0])), node("mul", left_open, number(args[1])))
        with self.scope():
            if name == "tends_to":
                ε = self._parameter(threshold, False, "ε")
                start = left_open if threshold is None else number(self.at(threshold, ε))
            else:
                start = left_open if threshold is None else number(threshold)
            x = self._parameter(args[0], integer=name != "for_small")
            regime = (
                node("and", node("lt", ZERO, x), node("le", x, start))
                if name == "for_small"
                else node("ge", x, start)
            )
            clause = Clause(x, test=regime, domain=Domain(x.data.integer))
            with self.under(clause):
                value = self.at(args[0], x)
            if name == "tends_to":
                error = number(value) if args[1] is ZERO else node("sub", number(value), number(args[1]))
                value = node("lt", node("abs", error), ε)
            claim = node("forall", x, where(regime, formula(value)))
            if name == "tends_to":
                return node("forall", ε, where(node("gt", ε, ZERO), claim))
            return node("and", node("gt", start, ZERO), claim) if name == "for_small" else claim
