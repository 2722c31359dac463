"""What sympy is given: symbols with the signs that the hypotheses state, and each of its own tools in turn.

The claim comes with the conditions for it to be defined. Hypotheses of the form `x == ...` are substituted,
and a variable with a numeric bound is shifted so that the bound becomes a sign. Each comparison then goes to
automatic evaluation, `doit`, `factor` and `simplify`, to `solveset` if it has one variable, and to `ask`.
Sums are `Sum`s over `IndexedBase`s. sympy has no quantifiers, so a claim about all indices is asked at a
symbolic one, and a hypothesis about all entries of an array counts only if it gives their sign.
Series, integrals, limits, derivatives and functions of numbers are its own; it need not show that they exist.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import sympy as sp

from proofkit.kernel.definedness import defined
from proofkit.read.bridge import SYMPY_FUNCTIONS
from proofkit.read.goal_input import Goal
from proofkit.terms.build.variables import implied_by_sorts
from proofkit.terms.term import RELATIONS, TRUE, ZERO, Term, bare, conjuncts, in_range, node, subterms

_BUILDERS = {name: function for function, name in SYMPY_FUNCTIONS.items()}
_BUILDERS |= {op: getattr(sp, op.title()) for op in (*RELATIONS, "and", "or", "not", "implies", "add", "mul")}
_BUILDERS |= {
    "sub": lambda a, b: a - b,
    "div": lambda a, b: a / b,
    "neg": lambda a: -a,
    "relu": lambda a: sp.Max(a, 0),
    "ite": lambda test, a, b: sp.Piecewise((a, test), (b, True)),
    "pi": lambda: sp.pi,
    "infinity": lambda: sp.oo,
    "minus_infinity": lambda: -sp.oo,
    "true": lambda: sp.true,
    "false": lambda: sp.false,
}
_OF_CALCULUS = ("series", "integral", "limit", "derivative")
_SIGNS = {"gt": "positive", "ge": "nonnegative", "lt": "negative", "le": "nonpositive", "ne": "nonzero"}
_MIRRORED = {"gt": "lt", "ge": "le", "lt": "gt", "le": "ge", "ne": "ne", "eq": "eq"}


def _oriented(hypotheses: Sequence[Term]) -> Iterator[tuple[str, Term, Term]]:
    """Each comparison from both sides. One about every entry of an array is given as one about the array."""
    for hypothesis in hypotheses:
        indices = []
        while hypothesis.op == "all" and hypothesis.args[1] is ZERO and hypothesis.args[3] is TRUE:
            indices.append(hypothesis.args[:3:2])
            hypothesis = hypothesis.args[4]
        for part in (part for part in conjuncts(hypothesis) if part.op in RELATIONS):
            for op, a, b in ((part.op, *part.args), (_MIRRORED[part.op], *part.args[::-1])):
                if a.op == "var" and not indices:
                    yield op, a, b
                elif a.op == "read" and list(zip(a.args[1:], a.args[0].data.shape, strict=True)) == indices:
                    yield op, a.args[0], b


class Translation:
    def __init__(self, hypotheses: Sequence[Term], shifted: bool) -> None:
        self.values: dict[Term, Any] = {}
        self.definitions: dict[Term, Term] = {}
        comparisons = list(_oriented(hypotheses))
        for op, v, bound in sorted(
            comparisons, key=lambda c: ("gt", "ge", "lt", "le", "ne", "eq").index(c[0])
        ):
            if op != "eq" and not bound.free and v not in self.values:
                value = self.expression(bound)
                if value == 0 or (shifted and not v.data.shape and (value.is_integer or not v.data.integer)):
                    self.values[v] = (
                        self._symbol(v, _SIGNS[op]) + value if value else self._symbol(v, _SIGNS[op])
                    )
                elif op != "ne" and (value.is_positive if op in ("gt", "ge") else value.is_negative):
                    self.values[v] = self._symbol(v, "positive" if value.is_positive else "negative")
        for op, v, value in comparisons:
            is_new = v not in value.free and value.free.isdisjoint(self.definitions)
            if op == "eq" and not v.data.shape and is_new:
                self.definitions.setdefault(v, value)

    @staticmethod
    def _symbol(v: Term, *flags: str) -> Any:
        kind = sp.IndexedBase if v.data.shape else sp.Symbol
        sort = "integer" if v.data.integer else "real"
        return kind(f"{v.data.name}_{v.data.serial}", **dict.fromkeys((sort, *flags), True))

    def expression(self, term: Term) -> Any:
        term = bare(term)
        op, args = term.op, term.args
        match op:
            case "num":
                return sp.Rational(int(term.data.p), int(term.data.q))
            case "var" if term in self.definitions:
                return self.expression(self.definitions[term])
            case "var":
                return self.values.get(term, self._symbol(term))
            case "given":
                return self.expression(args[1])
            case "read":
                return self.expression(args[0])[tuple(map(self.expression, args[1:]))]
            case "sum" | "prod":
                index, low, high, test, body = map(self.expression, args)
                body = sp.Piecewise((body, test), (int(op == "prod"), True))
                return (sp.Sum if op == "sum" else sp.Product)(body, (index, low, high - 1))
            case "series" | "integral":
                x, low, *high, body = map(self.expression, args)
                return (sp.Integral if high else sp.Sum)(body, (x, low, *(high or [sp.oo])))
            case "limit":
                x, target, side, body = map(self.expression, args)
                return sp.Limit(body, x, target, {1: "+", -1: "-", 0: "+-"}[side])
            case "derivative":
                x, point, body = map(self.expression, args)
                return sp.diff(body, x).subs(x, point)
            case "apply":
                return sp.Function(args[0].data.name, real=True)(*map(self.expression, args[1:]))
        return _BUILDERS[op](*map(self.expression, args))


def _parts(claim: Term, premises: tuple[Term, ...] = ()) -> Iterator[tuple[tuple[Term, ...], Term]]:
    claim = bare(claim)
    if claim.op == "and":
        for part in claim.args:
            yield from _parts(part, premises)
    elif claim.op == "implies":
        yield from _parts(claim.args[1], (*premises, *conjuncts(claim.args[0])))
    elif claim.op == "all":
        inside = (*in_range(*claim.args[:3]).args, *conjuncts(claim.args[3]))
        yield from _parts(claim.args[4], (*premises, *inside))
    elif claim is not TRUE:
        yield premises, claim


def _decide(hypotheses: Sequence[Term], claim: Term) -> bool | None:
    """sympy reports what it cannot do by all kinds of exception."""
    if claim in hypotheses:
        return True
    for shifted in (False, True):
        with suppress(Exception):
            formula = Translation(hypotheses, shifted).expression(claim)
            if formula in (sp.true, sp.false):
                return bool(formula)
            for rewrite in (sp.expand, sp.factor, sp.simplify) if formula.is_Relational else ():
                if (value := formula.func(rewrite((formula.lhs - formula.rhs).doit()), 0)) in (
                    sp.true,
                    sp.false,
                ):
                    return bool(value)
            if not formula.is_Relational and (value := sp.simplify(formula)) in (sp.true, sp.false):
                return bool(value)
    plain, known = Translation([], False), []
    for hypothesis in hypotheses:
        with suppress(Exception):
            known.append(plain.expression(hypothesis))
    with suppress(Exception):
        formula = plain.expression(claim)
        (x,) = formula.free_symbols
        if all(h.free == claim.free for h in hypotheses) and len(known) == len(hypotheses):
            domain = sp.Intersection(sp.Integers if x.is_integer else sp.Reals, *(h.as_set() for h in known))
            if (is_empty := sp.solveset(sp.Not(formula), x, domain).is_empty) is not None:
                return is_empty
    with suppress(Exception):
        return sp.ask(plain.expression(claim), sp.And(*known))
    return None


def verdicts(goal: Goal, seconds: float) -> Iterator[str]:
    sizes = implied_by_sorts(goal.variables)
    hypotheses = [*(part for h in goal.hypotheses for part in conjuncts(h)), *sizes]
    with suppress(Exception):
        together = sp.And(*map(Translation([], False).expression, hypotheses))
        if together == sp.false or (len(together.free_symbols) == 1 and together.as_set().is_empty):
            yield "vacuous"
            return
    settled = True
    is_analytic = any(part.op in _OF_CALCULUS for part in subterms(goal.claim))
    for premises, part in dict.fromkeys(
        _parts(node("and", goal.claim, TRUE if is_analytic else defined(goal.claim)))
    ):
        value = _decide([*hypotheses, *premises], part)
        if value is False and not premises:
            yield "refuted"
            return
        settled &= value is True
    if settled:
        yield "proved"
