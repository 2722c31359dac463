"""The expressions that only scripts have: domains of quantifiers, probabilities and asymptotics."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import InputError
from ..terms.kinds import BuiltIn, Clause, describe, fold, formula, number, quantity
from ..terms.term import (
    ARGUMENT,
    TRUE,
    ZERO,
    Term,
    bare,
    conjunction,
    implication,
    node,
    shown,
    subterms,
    unknown,
)
from ..terms.text import check_size
from ..terms.values import Domain, IndexSet
from .declarations import Definition
from .interpreter import Helper, Interpreter

# Each with the keyword by which its threshold is given.
ASYMPTOTICS = {"big_o": None, "for_large": "beyond", "for_small": "below", "tends_to": "beyond"}


class Constructs(Interpreter):
    unknowns = 0
    _in_probability = False

    def call(self, callee: Any, tree: ast.Call) -> Any:
        name = callee.name if isinstance(callee, BuiltIn) else None
        if name in ASYMPTOTICS:
            return self.asymptotic(name, tree, as_step=False)
        if name == "Pr":
            return self.probability(tree)
        if name == "arrays":
            shape, keywords = self.arguments(tree)
            entries = keywords.pop("of", Domain())
            if not shape or keywords or entries not in (Domain(), Domain(integer=True)):
                raise InputError("`arrays` takes the sizes, and perhaps `of=integers`")
            return Domain(entries.integer, tuple(check_size(bare(number(size))) for size in shape))
        return super().call(callee, tree)

    def apply(self, name: str, args: list[Any]) -> Any:
        match name, args:
            case "iff", [left, right]:
                both = node(
                    "and", node("implies", formula(left), formula(right)), node("implies", right, left)
                )
                return shown("{0:atom} ⟺ {1:atom}", both, left, right)
            case "subsets", [IndexSet() as members] if members.low is ZERO:
                return Domain(True, (check_size(bare(members.high)),), subsets_of=members)
            case "sphere", [Term() as size]:
                return Domain(shape=(check_size(bare(size)),), law=node("sphere", bare(size)))
            case "iid", [Term() as count, Domain(law=Term() as law) as rows]:
                return Domain(shape=(check_size(bare(count)), *rows.shape), law=node("iid", bare(count), law))
        return super().apply(name, args)

    def enter(self, target: ast.expr, over: IndexSet | Domain) -> Clause:
        if isinstance(over, Domain) and over.law is not None and not self._in_probability:
            raise InputError("only `Pr` runs over a law; for all vectors write `arrays(d)`")
        self._in_probability = False
        return super().enter(target, over)

    def probability(self, tree: ast.Call) -> Term:
        def finish(clauses: list[Clause], event: Any) -> Term:
            x, domain, event = clauses[0].index, clauses[0].domain, formula(event)
            if (
                len(clauses) != 1
                or x is None
                or not domain
                or domain.law is None
                or clauses[0].test is not TRUE
            ):
                raise InputError("a probability is written `Pr(event for x in law)`, with no filter")
            if any(part.op in ("forall", "exists") for part in subterms(event)):
                raise InputError("an event may quantify over ranges only, or it might not be measurable")
            return node("prob", x, domain.law, event)

        if len(tree.args) != 1 or tree.keywords or not isinstance(tree.args[0], ast.GeneratorExp):
            raise InputError("a probability is written `Pr(event for x in law)`")
        self._in_probability = True
        found: Term = self.comprehend(tree.args[0].elt, tree.args[0].generators, finish)
        return found

    def at(self, function: Any, value: Term) -> Any:
        if isinstance(function, Definition):
            return self.define(function, [value], {})
        if not isinstance(function, Helper):
            raise InputError(f"expected a function such as `lambda d: ...`, found {describe(function)}")
        return self.invoke(function, [value], {})

    def hint(self, value: Any) -> Term:
        if isinstance(value, Helper | Definition):
            return number(self.at(value, ARGUMENT))
        value = value.as_array(value.high) if isinstance(value, IndexSet) else quantity(value)
        return value if isinstance(value, Term) else value.as_term()

    def _parameter(self, function: Any, integer: bool, name: str = "n") -> Term:
        tree = function.ancestry()[0] if isinstance(function, Definition) else getattr(function, "tree", None)
        return self.new_local(ast.Name(tree.args.args[0].arg if tree and tree.args.args else name), integer)

    @contextmanager
    def _held_back(self, wanted: bool) -> Iterator[list[Term]]:
        """If wanted, collect the obligations of sympy's calls instead of making steps of them."""
        held: list[Term] = []
        depth, oblige = len(self.clauses), self.derivation.oblige
        if wanted:
            self.derivation.oblige = lambda claim, *_: held.append(fold("all", self.clauses[depth:], claim))
        try:
            yield held
        finally:
            self.derivation.oblige = oblige

    def asymptotic(self, name: str, tree: ast.Call, as_step: bool) -> Term:
        """The claim with an explicit constant or threshold: the author's, or one for the check to find."""
        args, keywords = self.arguments(tree)
        threshold = keywords.pop(ASYMPTOTICS[name] or "", None)
        if keywords or len(args) != (2 if name in ("big_o", "tends_to") else 1):
            raise InputError(f"`{name}` does not take these arguments")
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
            # A threshold that is to be found must serve sympy's calls too: their obligations join the claim.
            clause = Clause(x, test=regime, domain=Domain(x.data.integer))
            with self.under(clause), self._held_back(threshold is None) as held:
                value = self.at(args[0], x)
            if name == "tends_to":
                error = number(value) if args[1] is ZERO else node("sub", number(value), number(args[1]))
                value = node("lt", node("abs", error), ε)
            claim = node("forall", x, implication(regime, conjunction([*held, formula(value)])))
            if name == "tends_to":
                return node("forall", ε, implication(node("gt", ε, ZERO), claim))
            return node("and", node("gt", start, ZERO), claim) if name == "for_small" else claim
