"""The expressions that only scripts have: domains of quantifiers, averages and asymptotics."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...errors import InputError
from ...terms.build.sorts import BuiltIn, Clause, describe, fold, formula, number, quantity
from ...terms.build.values import Domain, IndexSet
from ...terms.laws import LAWS
from ...terms.measurable import is_measurable
from ...terms.term import (
    ARGUMENT,
    TRUE,
    ZERO,
    Term,
    bare,
    conjunction,
    implication,
    is_formula,
    node,
    shown,
    substitute,
    unknown,
)
from ...terms.text import check_size
from .declarations import Definition
from .interpreter import Helper, Interpreter

# Each with the keyword by which its threshold is given.
ASYMPTOTICS = {"big_o": None, "for_large": "beyond", "for_small": "below", "tends_to": "beyond"}


def _size(size: Term) -> Term:
    """The array is bound on the spot, so its size may be a bound whole number too."""
    local = (v for v in size.free if v.data.serial > 0 and v.data.integer and not v.data.shape)
    check_size(substitute(bare(size), dict.fromkeys(local, ZERO)))
    return bare(size)


class Constructs(Interpreter):
    unknowns = 0
    _random: tuple[ast.expr, ...] = ()  # the names that may run over a law

    def call(self, callee: Any, tree: ast.Call) -> Any:
        name = callee.name if isinstance(callee, BuiltIn) else None
        if name in ASYMPTOTICS:
            return self.asymptotic(name, tree, as_step=False)
        if name in ("Pr", "E"):
            return self.average(name, tree)
        if name == "arrays":
            shape, keywords = self.arguments(tree)
            entries = keywords.pop("of", Domain())
            if not shape or keywords or entries not in (Domain(), Domain(integer=True)):
                raise InputError("`arrays` takes the sizes, and perhaps `of=integers`")
            return Domain(entries.integer, tuple(_size(number(size)) for size in shape))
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
                return Domain(shape=(_size(size),), law=node("sphere", bare(size)))
            case (("iid" | "ordered"), [Term() as count, Domain(law=Term() as law) as rows]):
                if name == "ordered" and rows.shape:
                    raise InputError("only numbers can be `ordered`")
                return Domain(shape=(_size(count), *rows.shape), law=node(name, bare(count), law))
            case _ if name in LAWS and len(args) == LAWS[name].arity:
                return Domain(law=node(name, *map(number, args)))
        return super().apply(name, args)

    def enter(self, target: ast.expr, over: IndexSet | Domain) -> Clause:
        if isinstance(over, Domain) and over.law is not None and target not in self._random:
            raise InputError("only `Pr` and `E` run over a law; for all vectors write `arrays(d)`")
        return super().enter(target, over)

    def average(self, name: str, tree: ast.Call) -> Term:
        """Several variables are independent, and are averaged over in turn. A filter is a condition."""
        usage = f"`{name}` is written `{name}({'event' if name == 'Pr' else 'term'} for x in law)`"

        def over(clauses: list[Clause], body: Term) -> Term:
            if not is_measurable(body):
                raise InputError(
                    "quantifiers over numbers or arrays alternate here, so it may not be measurable"
                )
            for clause in reversed(clauses):
                if clause.index is None or not clause.domain or clause.domain.law is None:
                    raise InputError(usage)
                body = node("prob" if is_formula(body) else "expect", clause.index, clause.domain.law, body)
            return body

        def finish(clauses: list[Clause], value: Any) -> Term:
            body = formula(value) if name == "Pr" else number(value)
            if (condition := conjunction(clause.test for clause in clauses)) is TRUE:
                return over(clauses, body)
            part = node("and", condition, body) if name == "Pr" else node("ite", condition, body, ZERO)
            return node("div", over(clauses, part), over(clauses, condition))

        if len(tree.args) != 1 or tree.keywords or not isinstance(tree.args[0], ast.GeneratorExp):
            raise InputError(usage)
        self._random += tuple(loop.target for loop in tree.args[0].generators)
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
