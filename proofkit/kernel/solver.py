"""Hands normal formulas to z3's nlsat: polynomials over the reals, and nothing else."""

from __future__ import annotations

from functools import lru_cache

import z3
from flint import fmpq

from ..terms.term import Term
from .logic import negate, side
from .poly import Monomial

REPLAY_EFFORT = 5_000_000  # z3's rlimit, which counts steps and so does not depend on the machine

_RELATIONS = {"gt": ">", "ge": ">=", "eq": "=", "ne": "distinct"}


class Encoding:
    """SMT-LIB text for formulas. Each atom is a real unknown, each quantified formula a Boolean one."""

    def __init__(self) -> None:
        self.names: dict[object, str] = {}
        self.declarations: list[str] = []

    def unknown(self, key: object, sort: str) -> str:
        if key not in self.names:
            self.names[key] = f"x{len(self.names)}"
            self.declarations.append(f"(declare-const {self.names[key]} {sort})")
        return self.names[key]

    def monomial(self, monomial: Monomial) -> str:
        return " ".join(self.unknown(atom, "Real") for atom, power in monomial for _ in range(power))

    def formula(self, formula: Term) -> str:
        match formula.op:
            case "true" | "false":
                return formula.op
            case "and" | "or":
                neutral = "true" if formula.op == "and" else "false"
                return f"({formula.op} {neutral} {' '.join(map(self.formula, formula.args))})"
            case "forall":
                return self.unknown(("holds", formula), "Bool")
            case "exists":
                return f"(not {self.formula(negate(formula))})"
        terms = (
            f"(* {_number(c)} {self.monomial(m)})" if m else _number(c)
            for m, c in side(formula).terms.items()
        )
        return f"({_RELATIONS[formula.op]} (+ 0.0 {' '.join(terms)}) 0.0)"


def _number(value: fmpq) -> str:
    size = f"{abs(value.p)}.0" if value.q == 1 else f"(/ {abs(value.p)}.0 {value.q}.0)"
    return size if value >= 0 else f"(- {size})"


@lru_cache(maxsize=1024)
def unsatisfiable(facts: tuple[Term, ...], effort: int = REPLAY_EFFORT) -> bool:
    encoding = Encoding()
    assertions = [f"(assert {encoding.formula(fact)})" for fact in facts]
    solver = z3.Tactic("qfnra-nlsat", z3.Context()).solver()  # a new context: no dependence on history
    solver.set("rlimit", effort)
    solver.from_string("".join(encoding.declarations + assertions))
    return bool(solver.check() == z3.unsat)
