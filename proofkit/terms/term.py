"""Immutable, hash-consed terms. Equal terms are the same object.

A term is a number or a formula. Its `op` is one of:

    num, pi, var, read           a rational, π, a variable, an array entry
    add, sub, neg, mul, div      arithmetic; the kernel's normal form has `poly` and `inv` instead
    a name in FUNCTIONS          pow, exp, log, ...
    ite, indicator               `a if p else b`; 1 where a formula holds, else 0
    given(p, t)                  t, but defined only where p holds
    shown(t, *parts)             t, printed by the template in `data`
    true, false, lt ... ne       constants and comparisons
    not, and, or, implies        evaluated from left to right, as in Python
    sum, prod, maximum, minimum  (index, low, high, filter, body), over whole low <= index < high
    all, any                     likewise
    forall, exists               (variable, body), over every value of the variable
    integral, integrable         (variable, low, high, body); the second is 1 if the first exists, else 0
    prob, expect, has_mean       (variable, law, body); the last is 1 if the expectation exists, else 0
    array(index, size, entry)    an array given by its entries; only ever substituted for a variable
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

from flint import fmpq, fmpz

from ..display import as_latex

DERIVED = "{0:derived}"
RANGED = frozenset({"sum", "prod", "maximum", "minimum", "all", "any"})
AVERAGES = ("prob", "expect")
BINDERS = RANGED | {"forall", "exists", "array", "integral", "integrable", "has_mean", *AVERAGES}
RELATIONS = frozenset({"lt", "le", "eq", "ne", "ge", "gt"})
CONNECTIVES = frozenset({"true", "false", "not", "and", "or", "implies"})
FORMULAS = RELATIONS | CONNECTIVES | {"all", "any", "forall", "exists"}


class Sort(NamedTuple):
    """What tells variables apart. Declared ones have serial 0; indices and other locals count up."""

    name: str
    integer: bool
    shape: tuple[Term, ...]
    serial: int


class Term:
    __slots__ = ("args", "data", "digest", "free", "height", "op", "order", "size")

    op: str
    args: tuple[Term, ...]
    data: Any
    free: frozenset[Term]
    height: int  # how deeply binders nest
    size: int  # nodes, were nothing shared
    digest: bytes  # the same in every process
    order: bytes  # a sort key that the names of indices affect last

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.op, self.args, self.data)

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth value in Python")

    def __lt__(self, other: Term) -> bool:
        return self.order < other.order

    def _repr_latex_(self) -> str:
        return as_latex(self)

    def __repr__(self) -> str:
        if self.op == "var":
            return f"{self.data.name}{self.data.serial or ''}"
        parts = [*map(repr, self.args), *([] if self.data is None else [str(self.data)])]
        return str(self.data) if self.op == "num" else f"{self.op}({', '.join(parts)})"


_TABLE: dict[tuple[str, tuple[Term, ...], Any], Term] = {}
_CLOSED: frozenset[Term] = frozenset()


def _digest(label: str, parts: Iterable[bytes]) -> bytes:
    return blake2b(label.encode() + b"\0" + b"".join(parts), digest_size=8).digest()


def make(op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
    key = (op, args, (data.p, data.q) if op == "num" else data)
    found = _TABLE.get(key)
    if found is not None:
        return found
    term = Term()
    term.op, term.args, term.data = op, args, data
    term.size = 1 + sum(a.size for a in args)
    term.height = max((a.height for a in args), default=0) + (op in BINDERS)
    term.free = frozenset({term}) if op == "var" else _CLOSED.union(*(a.free for a in args))
    if op in BINDERS:
        limits = args[1:3] if op in RANGED else args[1:-1]
        if args[0].op != "var" or any(args[0] in limit.free for limit in limits):
            raise ValueError("a binder needs a variable that its limits do not mention")
        if (op in RANGED or op == "array") and (not args[0].data.integer or args[0].data.shape):
            raise ValueError("a range needs a whole index")
        term.free = (term.free - {args[0]}).union(*(size.free for size in args[0].data.shape))
    label = f"{op} {data}"
    term.digest = _digest(label, (a.digest for a in args))
    anonymous = op == "poly" or (op == "var" and (data.serial or (data.integer and not data.shape)))
    term.order = _digest(op if anonymous else label, (a.order[:8] for a in args)) + term.digest
    return _TABLE.setdefault(key, term)


def terms_in_memory() -> int:
    return len(_TABLE)


def node(op: str, *args: Term) -> Term:
    return make(op, args)


def num(value: int | fmpz | fmpq) -> Term:
    return make("num", data=fmpq(value))


def var(name: str, integer: bool = False, shape: tuple[Term, ...] = (), serial: int = 0) -> Term:
    return make("var", data=Sort(name, integer, shape, serial))


ZERO, ONE, PI, TRUE, FALSE = num(0), num(1), node("pi"), node("true"), node("false")


ARGUMENT = var("?x")  # a hint that mentions it is a function


def unknown(construct: str, number: int) -> Term:
    """A constant or threshold that the check is to find."""
    return var(f"?{construct}", serial=-number)


def shown(template: str, meaning: Term, *parts: Term) -> Term:
    return make("shown", (meaning, *parts), template)


def bare(term: Term) -> Term:
    """The term without its outermost notation."""
    while term.op == "shown":
        term = term.args[0]
    return term


def is_named(term: Term) -> bool:
    """Whether it is printed by a name; its last part is then what the name stands for."""
    return term.op == "shown" and term.data.endswith(":where}")


def derived(result: Term, obligation: Term) -> Term:
    """A result of sympy's, which remembers what has to be proved of it."""
    return shown(DERIVED, result, obligation)


def obligations(term: Term) -> list[Term]:
    found: dict[Term, None] = {}
    stack = [term]
    while stack:
        part = stack.pop()
        if part not in found:
            found[part] = None
            stack += part.args
    return [part.args[1] for part in found if part.op == "shown" and part.data == DERIVED]


def is_formula(term: Term) -> bool:
    term = bare(term)
    return is_formula(term.args[1]) if term.op in ("ite", "given") else term.op in FORMULAS


def conjunction(parts: Iterable[Term]) -> Term:
    kept = tuple(dict.fromkeys(p for p in parts if p is not TRUE))
    return TRUE if not kept else kept[0] if len(kept) == 1 else make("and", kept)


def implication(premise: Term, conclusion: Term) -> Term:
    return conclusion if TRUE in (premise, conclusion) else node("implies", premise, conclusion)


def given(condition: Term, value: Term) -> Term:
    return value if condition is TRUE else node("given", condition, value)


def in_range(index: Term, low: Term, high: Term) -> Term:
    return node("and", node("le", low, index), node("lt", index, high))


def between(x: Term, low: Term, high: Term) -> Term:
    return node("and", node("lt", low, x), node("lt", x, high))


def whole(term: Term) -> Term:
    return node("eq", node("floor", term), term)


def is_position(index: Term, low: Term, high: Term) -> Term:
    is_whole = index.op == "var" and index.data.integer
    return conjunction([*([] if is_whole else [whole(index)]), *in_range(index, low, high).args])


def fresh(like: Term, avoid: frozenset[Term]) -> Term:
    """A local variable of the same name and sort that is not in `avoid`."""
    name, integer, shape, serial = like.data
    while (candidate := var(name, integer, shape, serial := serial + 1)) in avoid:
        pass
    return candidate


def entry(array: Term, indices: tuple[Term, ...]) -> Term:
    """An entry of an array variable or of an `array` term."""
    if not indices:
        return array
    if array.op == "var":
        return make("read", (array, *indices))
    index, size, body = array.args
    inside = is_position(indices[0], ZERO, size)
    return given(inside, entry(substitute(body, {index: indices[0]}), indices[1:]))


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free variables, all at once, renaming binders that would capture.

    A free array keeps its shape, which is part of its identity; a bound one has its shape updated.
    """
    done: dict[Term, Term] = dict(values)

    def visit(t: Term) -> Term:
        if t.free.isdisjoint(values):
            return t
        if t not in done:
            done[t] = rebuild(t)
        return done[t]

    def rebuild(t: Term) -> Term:
        if t.op == "read":
            return entry(visit(t.args[0]), tuple(map(visit, t.args[1:])))
        if is_named(t) and not t.args[-1].free.difference(*(a.free for a in t.args[1:-1])).isdisjoint(values):
            return shown("{0:formula}", visit(t.args[0]), visit(t.args[-1]))  # the name no longer says it
        if t.op not in BINDERS:
            return make(t.op, tuple(map(visit, t.args)), t.data)
        inner = {v: value for v, value in values.items() if v in t.free}
        incoming = _CLOSED.union(*(value.free for value in inner.values()))
        incoming = incoming.union(*(size.free for v in incoming for size in v.data.shape))
        name, integer, shape, serial = t.args[0].data
        bound = var(name, integer, tuple(map(visit, shape)), serial)
        if bound is not t.args[0] or bound in incoming:
            inner[t.args[0]] = fresh(bound, incoming | t.free)
        return make(t.op, tuple(substitute(a, inner) for a in t.args), t.data)

    return visit(term)


def subterms(*roots: Term) -> Iterator[Term]:
    """Each distinct subterm once, parents first, leaving out what is there only to be printed."""
    seen: set[Term] = set()
    stack = list(reversed(roots))
    while stack:
        term = stack.pop()
        if term not in seen:
            seen.add(term)
            yield term
            stack.extend(reversed(term.args[:1] if term.op == "shown" else term.args))


def variables(*terms: Term) -> tuple[Term, ...]:
    """The free variables, with those in their shapes: scalars first, then by name."""
    found = _CLOSED.union(*(t.free for t in terms))
    found = found.union(*(size.free for v in found for size in v.data.shape))
    return tuple(sorted(found, key=lambda v: (len(v.data.shape), v.data.serial, v.data.name, v.digest)))


def conjuncts(formula: Term) -> tuple[Term, ...]:
    if formula.op == "and":
        return tuple(part for arg in formula.args for part in conjuncts(arg))
    return () if formula is TRUE else (formula,)
