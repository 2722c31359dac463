"""Averages and laws at a point whose space has, beside its finitely many outcomes, some independent draws.

Such a `source` is a variable whose value is a named law. The value of a random variable may mention it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from flint import fmpq

from ..terms.evaluate import State, Undefined, Unsure
from ..terms.kinds.row import LAW
from ..terms.laws import domain
from ..terms.signatures import Signature
from ..terms.term import INFINITY, Term, node, num, subterms
from ..terms.values.chance import cell_of, factorise, members, space
from ..terms.values.maps import at_arguments, is_source, sources_of
from .means import Laws, growths, likely, mean
from .paths import Path, Symbol, Symbolic, explore
from .poly import Poly

UNLISTED = ("gaussian", "uniform", "exponential", "poisson")
MAX_DRAWS = 12

Rule = Callable[[Symbolic, Term], Any]


def is_law(state: State, value: Any) -> bool:
    """Whether it may be the value of a source."""
    is_named = isinstance(value, Term) and value.type == LAW and value.op in UNLISTED
    return is_named and all(arg.op == "num" for arg in value.args) and bool(state(domain(value)))


def _flat(value: Any) -> Iterator[Any]:
    yield from (entry for part in value for entry in _flat(part)) if type(value) is list else [value]


def _under(x: Term, outcome: fmpq, body: Term, state: State) -> Any:
    return state.under(x, outcome, body)


def _called(variable: Term, outcome: fmpq, state: State) -> Any:
    return state.call(variable, [outcome])


def _values(functions: Sequence[Term], outcome: Any, state: State) -> list[Any]:
    return [at_arguments(state, function, [outcome]) for function in functions]


class Draws:
    """The unknowns of one average. `rule` is that of the paths."""

    def __init__(self, state: State, term: Term, rule: Rule) -> None:
        self.state, self.term, self.rule = state, term, rule
        self.laws: Laws = {}
        self.values: dict[Term, Any] = {}

    def _named(self, law: Term) -> Any:
        """The law with numerals in it, or a list of such."""
        if not self.state(domain(law)):
            raise Undefined(self.term)
        if law.op == "iid" and (count := self.state.whole(self.state(law.args[0]), law)) <= MAX_DRAWS:
            return [self._named(law.args[1])] * count
        if law.op not in UNLISTED or not all(type(self.state(arg)) is fmpq for arg in law.args):
            raise Unsure
        return node(law.op, *(num(self.state(arg)) for arg in law.args))

    def _drawn(self, law: Any) -> Any:
        if type(law) is list:
            return [*map(self._drawn, law)]
        if len(self.laws) >= MAX_DRAWS:
            raise Unsure
        symbol = Path(self.state.inexact, [], []).unknown(law.op == "poisson", (), f"?z{len(self.laws)}")
        self.laws[symbol.poly.term] = law
        return symbol

    def _draw_sources(self) -> None:
        """Each random term has to be taken at an outcome that is bound here or inside."""
        for part in (p for p in subterms(self.term) if p.op == "apply" and sources_of(self.state, p.args[0])):
            if not part.args[len(Signature.of(part.args[0]).parameters)].free.isdisjoint(self.term.free):
                raise Unsure
        self.values |= {z: self._drawn(self.state.values[z]) for z in sources_of(self.state, self.term)}

    def _paths(self, question: Callable[[State], Any], state: State | None = None) -> Iterator[Path]:
        def asked(s: Symbolic) -> Any:
            s.path.forks_at_kinks = True
            return question(s.child(s.values | self.values))

        return explore(state or self.state, asked, self.rule)

    def _each(self) -> list[tuple[fmpq, Iterator[Path]]]:
        """For each of the finitely many outcomes, its chance and the paths of the body."""
        x, law, body = self.term.args
        if law.op not in ("space", "conditional"):
            self.values[x] = self._drawn(self._named(law))
            return [(fmpq(1), self._paths(lambda s: s(body)))]
        self._draw_sources()
        return [(p, self._paths(partial(_under, x, outcome, body))) for outcome, p in space(self.state)]

    def average(self) -> Any:
        law, each, total = self.term.args[1], self._each(), fmpq(0)
        means = [mean(self.state, self.term, self.laws, paths) for _, paths in each]
        cell = cell_of(self.state, law) if law.op == "conditional" else range(len(each))
        for n in cell:
            share = each[n][0] / sum(each[m][0] for m in cell)
            total = self.state.arithmetic("add", total, self.state.arithmetic("mul", share, means[n]))
        return total

    def almost(self) -> bool:
        if self.term.args[1].op == "conditional":
            raise Unsure
        each = self._each()
        return not [
            found for _, paths in each for found in likely(self.state, self.term, self.laws, paths, True)
        ]

    def has_mean(self) -> bool:
        """Where the body is undefined, the test says nothing."""
        x, law, body = self.term.args
        try:
            Draws(self.state, node("almost", x, law, node("eq", body, body)), self.rule).almost()
        except Undefined:
            raise Unsure from None
        try:
            self.average()
        except Undefined:
            return False
        return True

    def _formal(self, question: Callable[[State], Any], state: State | None = None) -> list[Poly]:
        """The entries of a value that is one expression in the draws."""
        path, *others = self._paths(question, state)
        if others or path.result in (Undefined, Unsure):
            raise Unsure
        return [*map(path.poly, _flat(path.result))]

    def moments(self) -> bool:
        """Of a declared variable. Otherwise it says yes, or nothing."""
        function, order = self.term.args
        while function.op == "lambda":
            function = function.args[1]
        if function.op != "apply" or not all(arg.op == "var" for arg in function.args):
            raise Unsure
        self._draw_sources()
        highest = None if order is INFINITY else self.state(order)
        for outcome, _ in space(self.state):
            for entry in self._formal(partial(_called, function.args[0], outcome)):
                for growth in growths(entry, self.laws):
                    for law, (k, a, b) in zip(self.laws.values(), growth, strict=True):
                        is_heavy = law.op == "exponential" and a > 0
                        if (
                            k < 0
                            or b > 0
                            or (is_heavy and not (type(highest) is fmpq and a * highest < law.args[0].data))
                        ):
                            raise Unsure
        return True

    def _law_of(self, entry: Poly) -> tuple[Term, Term]:
        """The draw of which it is an affine image, and its law."""
        z, offset = entry.atoms[0] if entry.atoms else None, entry.offset
        if z not in self.laws or entry.terms.keys() - {()} != {((z, 1),)}:
            raise Unsure
        assert z is not None
        law, scale = self.laws[z], entry.terms[((z, 1),)]
        first, last = law.args[0].data, law.args[-1].data
        if law.op == "gaussian":
            return z, node("gaussian", num(scale * first + offset), num(abs(scale) * last))
        if law.op == "uniform":
            return z, node("uniform", *map(num, sorted((scale * first + offset, scale * last + offset))))
        if offset or scale < 0 or (law.op == "poisson" and scale != 1):
            raise Unsure
        return z, node(law.op, num(first / scale))

    def same_law(self) -> bool:
        """Of arrays whose entries are images of different draws."""
        self._draw_sources()
        found = []
        for law, function in (self.term.args[:2], self.term.args[2:]):
            outcomes = (
                [o for o, _ in space(self.state)] if law.op == "space" else [self._drawn(self._named(law))]
            )
            for outcome in outcomes:
                entries = self._formal(partial(_values, [function], outcome))
                pairs = [*map(self._law_of, entries)]
                if len(dict(pairs)) < len(pairs):
                    raise Unsure
                found.append((law, function, [image for _, image in pairs]))
        sides = {(law, function): images for law, function, images in found}
        if any(images != sides[law, function] for law, function, images in found):
            raise Unsure
        return found[0][2] == found[-1][2]

    def independent(self) -> bool:
        """They are if they share no draw, and the outcome chooses their expressions independently."""
        self._draw_sources()
        is_pair, partitions, used = self.term.op == "independent", [], list[Term]()
        if not is_pair and self.term.args[2] is INFINITY:
            raise Unsure
        fields = [(self.state, f) for f in self.term.args] if is_pair else members(self.state, self.term)
        for state, field in fields:
            assert isinstance(state, State)
            if field.op != "generated":
                raise Unsure
            rows = [
                tuple(entry.term for entry in self._formal(partial(_values, field.args, outcome), state))
                for outcome, _ in space(state)
            ]
            partitions.append(
                [[n for n, row in enumerate(rows) if row == kind] for kind in dict.fromkeys(rows)]
            )
            used += {z for row in rows for entry in row for z in entry.free}
        if len(set(used)) < len(used) or not factorise(self.state, partitions):
            raise Unsure
        return True


def _is_fixed(value: Any) -> bool:
    return all(type(entry) is not Symbol for entry in _flat(value))


def drawn_value(state: State, root: State, term: Term, rule: Rule) -> Any:
    """The value of a kind that speaks of chance. `state` may be on a path that began at `root`."""
    if state is not root:
        if not all(_is_fixed(state.values.get(v)) for v in term.free):
            raise Unsure
        laws = {z: law for z, law in root.values.items() if is_source(z)}
        state = root.child({v: x for v, x in state.values.items() if _is_fixed(x)} | laws)
    draws = Draws(state, term, rule)
    if term.op in ("expect", "prob"):
        return draws.average()
    tests = {"almost": draws.almost, "has_mean": draws.has_mean, "moments": draws.moments}
    tests |= {"same_law": draws.same_law, "independent": draws.independent, "mutual": draws.independent}
    if term.op not in tests:
        raise Unsure
    return fmpq(int(tests[term.op]()))
