"""Polynomials with rational coefficients over atoms: terms that arithmetic does not look into."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from operator import attrgetter

from flint import fmpq

from ..caching import once
from ..errors import TooLarge
from ..terms.kinds import KINDS
from ..terms.kinds.exact import MAX_BITS
from ..terms.signatures import Signature
from ..terms.term import Term, make, num

MAX_PRODUCTS = 300_000  # of monomials, in one multiplication
MAX_DEGREE = 2_000

Monomial = tuple[tuple[Term, int], ...]  # sorted by atom; powers are positive


_NOUGHT = fmpq(0)
_ORDER = attrgetter("order")


def _order(factor: tuple[Term, int]) -> bytes:
    return factor[0].order


@cache
def monomial_key(monomial: Monomial) -> tuple[int, list[bytes], list[tuple[bytes, int]]]:
    degree = sum(power for _, power in monomial)
    return -degree, sorted(a.order[:8] for a, _ in monomial), [(a.order, n) for a, n in monomial]


@lru_cache(maxsize=2**16)
def times(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right:
        return left or right
    powers = dict(left)
    for atom, power in right:
        powers[atom] = 1 if atom.op == "indicator" else powers.get(atom, 0) + power
    return tuple(sorted(powers.items(), key=_order))


class Poly:
    """Never changed once made."""

    def __init__(self, terms: dict[Monomial, fmpq]) -> None:
        self.terms = terms
        self.literals: dict[str, Term] = {}  # those already made of it

    @staticmethod
    def constant(value: int | fmpq) -> Poly:
        return Poly({(): fmpq(value)} if value else {})

    @staticmethod
    @cache
    def atom(term: Term) -> Poly:
        return Poly({((term, 1),): fmpq(1)})

    @staticmethod
    def monomial(monomial: Iterable[tuple[Term, int]], coefficient: int | fmpq = 1) -> Poly:
        return Poly({tuple(monomial): fmpq(coefficient)})

    @staticmethod
    def total(parts: Iterable[Poly]) -> Poly:
        terms: dict[Monomial, fmpq] = {}
        for part in parts:
            if not terms:
                terms = part.terms.copy()
                continue
            for monomial, c in part.terms.items():
                terms[monomial] = terms[monomial] + c if monomial in terms else c
        return Poly(terms if all(terms.values()) else {m: c for m, c in terms.items() if c})

    @staticmethod
    def product(parts: Iterable[Poly]) -> Poly:
        result = UNIT
        for part in parts:
            result = part if result is UNIT else result * part
        return result

    def __add__(self, other: Poly) -> Poly:
        return Poly.total((self, other))

    def __sub__(self, other: Poly) -> Poly:
        return self + -other

    def __neg__(self) -> Poly:
        return self._negative

    @once
    def _negative(self) -> Poly:
        return Poly({m: -c for m, c in self.terms.items()})

    def scaled(self, factor: fmpq) -> Poly:
        return self if factor == 1 else Poly({m: c * factor for m, c in self.terms.items()} if factor else {})

    def __mul__(self, other: Poly) -> Poly:
        if len(self.terms) * len(other.terms) > MAX_PRODUCTS:
            raise TooLarge("a polynomial has too many terms to expand")
        terms: dict[Monomial, fmpq] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                monomial = times(left, right)
                terms[monomial] = terms[monomial] + a * b if monomial in terms else a * b
        return Poly(terms if all(terms.values()) else {m: c for m, c in terms.items() if c})

    def __pow__(self, exponent: int) -> Poly:
        bits = max((c.height_bits() for c in self.terms.values()), default=0)
        if exponent > MAX_DEGREE or bits * exponent > MAX_BITS:
            raise TooLarge("a power is too high to expand")
        return self if exponent == 1 else Poly.product([self] * exponent)

    @property
    def offset(self) -> fmpq:
        return self.terms.get((), _NOUGHT)

    @property
    def is_constant(self) -> bool:
        return not any(self.terms)

    @once
    def ordered(self) -> list[tuple[Monomial, fmpq]]:
        return [(monomial, self.terms[monomial]) for monomial in sorted(self.terms, key=monomial_key)]

    @property
    def leading(self) -> fmpq:
        return self.terms[min(self.terms, key=monomial_key)]

    @once
    def atoms(self) -> tuple[Term, ...]:
        return tuple(sorted({atom for monomial in self.terms for atom, _ in monomial}, key=_ORDER))

    @property
    def content(self) -> fmpq:
        """The largest rational that divides every coefficient but the constant one."""
        result = _NOUGHT
        for monomial, c in self.terms.items():
            result = result.gcd(c) if monomial else result
        return result

    @once
    def term(self) -> Term:
        if self.is_constant:
            return num(self.offset)
        atoms = self.atoms
        if len(self.terms) == 1 and self.terms.get(((atoms[0], 1),)) == 1:
            return atoms[0]
        place = {atom: n for n, atom in enumerate(atoms)}
        rows = [(int(c.p), int(c.q), tuple([(place[a], n) for a, n in m])) for m, c in self.ordered]
        term = make("poly", atoms, tuple(rows))
        if term not in _DECODED:
            _DECODED[term] = decoded = Poly(dict(self.ordered))
            vars(decoded).update(atoms=atoms, ordered=self.ordered, term=term)
        return term


UNIT = Poly.constant(1)


def expand(term: Term, atoms: list[Poly]) -> Poly:
    """A `poly` term, with these polynomials for its atoms."""
    return Poly.total(
        Poly.product(atoms[i] ** n for i, n in powers).scaled(fmpq(p, q)) for p, q, powers in term.data
    )


class _Decoded(dict[Term, Poly]):
    def __missing__(self, term: Term) -> Poly:
        if term.op == "poly":
            self[term] = Poly(dict(expand(term, [Poly.atom(a) for a in term.args]).ordered))
        else:
            self[term] = Poly.constant(term.data) if term.op == "num" else Poly.atom(term)
        return self[term]


_DECODED = _Decoded()
decode = _DECODED.__getitem__  # the inverse of `Poly.term`


@cache
def is_integer(term: Term) -> bool:
    """Whether a normal term is whole for reasons of form alone."""
    match term.op:
        case "num":
            return bool(term.data.q == 1)
        case "var":
            return bool(term.data.integer)
        case "apply":
            return Signature.of(term.args[0]).result.op == "integers"
        case "sum" | "prod" | "maximum":
            return is_integer(term.args[4])
        case "poly":
            return all(c.q == 1 for c in decode(term).terms.values()) and all(map(is_integer, term.args))
    whole = KINDS[term.op].whole
    return whole == "always" or (whole is not None and all(map(is_integer, term.args)))
