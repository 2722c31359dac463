"""Certificates, witnesses and numbers as JSON. docs/locks.md has the format.

A term is a position in a table that writer and reader build alike: first the parts of the facts and the
goal, then each term as it is spelt out, and the parts of each step's conclusion.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from flint import fmpq

from ..kernel.certificate import (
    Axiom,
    Certificate,
    Choose,
    General,
    Have,
    Instance,
    Product,
    Step,
    conclusion,
)
from ..kernel.logic import negate
from ..kernel.normal import normal
from ..terms.term import Term, make, num, var


class Table:
    def __init__(self, known: Iterable[Term] = ()) -> None:
        self.terms: list[Term] = []
        self.positions: dict[Term, int] = {}
        for term in known:
            self.add(term)

    def add(self, term: Term) -> Term:
        if term not in self.positions:
            for part in term.args:
                self.add(part)
            self.positions[term] = len(self.terms)
            self.terms.append(term)
        return term

    def _enter(self, step: Step) -> None:
        if isinstance(step, Have | General):
            self.add(negate(step.formula if isinstance(step, Have) else normal(step.formula)))

    # Writing

    def write(self, term: Term) -> Any:
        if term in self.positions:
            return self.positions[term]
        if term.op == "num":
            data: list[Any] = [str(term.data)]
        elif term.op == "var":
            data = [term.data.name, term.data.integer, term.data.serial, *map(self.write, term.data.shape)]
        else:
            data = [*map(self.write, term.args), *([term.data] if term.op == "poly" else [])]
        self.add(term)
        return [term.op, *data]

    def write_certificate(self, certificate: Certificate) -> Any:
        steps = [self._write_step(step) for step in certificate.steps]
        return [steps, [*map(self.write, certificate.conflict)], int(certificate.needs_solver)]

    def _write_step(self, step: Step) -> Any:
        data: list[Any]
        match step:
            case Have(formula, proof):
                data = ["have", self.write(formula)]
                self._enter(step)
                data.append(self.write_certificate(proof))
            case General(formula, proof, values):
                data = [
                    "general",
                    self.write(plain(formula)),
                    [[self.write(plain(t)) for t in pair] for pair in values],
                ]
                self._enter(step)
                data.append(self.write_certificate(proof))
            case Instance(fact, value):
                data = ["instance", self.write(fact), self.write(plain(value))]
            case Choose(fact, name):
                data = ["choose", self.write(fact), self.write(name)]
            case Axiom(name, args):
                data = ["axiom", name, *(self.write(plain(arg)) for arg in args)]
            case Product(factors, cofactor):
                data = [
                    "product",
                    [*map(self.write, factors)],
                    *([] if cofactor is None else [self.write(cofactor)]),
                ]
        self.add(conclusion(step))
        return data

    # Reading. Malformed data raises whatever Python raises, and the caller treats it all alike.

    def read(self, data: Any) -> Term:
        match data:
            case int() if data >= 0:
                return self.terms[data]
            case ["num", str() as text]:
                return self.add(num(fmpq(text)))
            case ["var", str() as name, bool() as integer, int() as serial, *shape]:
                return self.add(var(name, integer, tuple(map(self.read, shape)), serial))
            case ["poly", *atoms, list() as rows]:
                monomials = tuple(
                    (int(p), int(q), tuple((int(i), int(n)) for i, n in powers)) for p, q, powers in rows
                )
                return self.add(make("poly", tuple(map(self.read, atoms)), monomials))
            case [str() as op, *args] if op != "label":
                return self.add(make(op, tuple(map(self.read, args))))
        raise ValueError("not a term")

    def read_certificate(self, data: Any) -> Certificate:
        steps, conflict, needs_solver = data
        return Certificate(
            tuple(map(self._read_step, steps)), tuple(map(self.read, conflict)), bool(needs_solver)
        )

    def _read_step(self, data: Any) -> Step:
        step: Step
        unread = Certificate((), ())
        match data:
            case ["have", formula, proof]:
                self._enter(step := Have(self.read(formula), unread))
                step = Have(step.formula, self.read_certificate(proof))
            case ["general", formula, values, proof]:
                rule = self.read(formula)
                self._enter(
                    step := General(rule, unread, tuple((self.read(a), self.read(b)) for a, b in values))
                )
                step = General(rule, self.read_certificate(proof), step.values)
            case ["instance", fact, value]:
                step = Instance(self.read(fact), self.read(value))
            case ["choose", fact, name]:
                step = Choose(self.read(fact), self.read(name))
            case ["axiom", str() as name, *args]:
                step = Axiom(name, tuple(map(self.read, args)))
            case ["product", factors, *cofactor]:
                step = Product(tuple(map(self.read, factors)), *map(self.read, cofactor))
            case _:
                raise ValueError("not a step")
        self.add(conclusion(step))
        return step

    def write_value(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.write_value(item) for item in value]
        return {"term": self.write(plain(value))} if isinstance(value, Term) else str(value)

    def read_value(self, data: Any) -> Any:
        if isinstance(data, list):
            return [self.read_value(item) for item in data]
        return self.read(data["term"]) if isinstance(data, dict) else fmpq(str(data))


_PLAIN: dict[Term, Term] = {}


def plain(term: Term) -> Term:
    """The term without its notation, which is no part of what is stored."""
    if term not in _PLAIN:
        _PLAIN[term] = (
            plain(term.args[0])
            if term.op in ("shown", "derived")
            else make(term.op, tuple(map(plain, term.args)), term.data)
        )
    return _PLAIN[term]


def leaves(data: Any) -> Iterable[bool]:
    """For each leaf of a written certificate, whether it needs z3."""
    steps, _, needs_solver = data
    yield bool(needs_solver)
    for step in steps:
        if step[0] in ("have", "general"):
            yield from leaves(step[-1])
