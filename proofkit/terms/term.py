"""Immutable, hash-consed terms. Equal terms are the same object, and an ill-formed one cannot be made.

A term's `op` names its row in `kinds/`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

from flint import fmpq, fmpz

from ..display import as_latex
from ..errors import IllFormed
from .kinds import KINDS
from .kinds.laws import OF_ARRAYS, OF_ROWS
from .kinds.row import FORMULA, LAW
from .well_formed import rank, ranks, type_of

RELATIONS = frozenset({"lt", "le", "eq", "ne", "ge", "gt"})
CONNECTIVES = frozenset({"true", "false", "not", "and", "or", "implies"})
RANGED = frozenset({"sum", "prod", "maximum", "minimum", "all", "any"})
AVERAGES = ("prob", "expect")
BINDERS = frozenset(name for name, kind in KINDS.items() if kind.binds)


class Sort(NamedTuple):
    """What tells variables apart. Declared ones have serial 0; indices and other locals count up."""

    name: str
    integer: bool
    shape: tuple[Term, ...]  # an array's sizes, or a function's one `signature`
    serial: int


class Term:
    __slots__ = ("args", "data", "digest", "free", "has_derived", "height", "op", "order", "size", "type")

    op: str
    args: tuple[Term, ...]
    data: Any
    type: str  # one of those in `kinds/row.py`
    has_derived: bool  # whether it holds a result of sympy's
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
        return _spelt(self)


_TABLE: dict[tuple[str, tuple[Term, ...], Any], Term] = {}
_CLOSED: frozenset[Term] = frozenset()


# Locks hold digests, and digests order monomials. So the text that these two write must never change.
def _spelt(term: Term) -> str:
    if term.op == "var":
        return f"{term.data.name}{term.data.serial or ''}"
    parts = [*map(_spelt, term.args), *([] if term.data is None else [str(term.data)])]
    return str(term.data) if term.op == "num" else f"{term.op}({', '.join(parts)})"


def _heading(op: str, data: Any) -> str:
    if op != "var":
        return f"{op} {data}"
    shape = ", ".join(map(_spelt, data.shape)) + "," * (len(data.shape) == 1)
    return f"var Sort(name={data.name!r}, integer={data.integer}, shape=({shape}), serial={data.serial})"


def _digest(label: str, parts: Iterable[bytes]) -> bytes:
    return blake2b(label.encode() + b"\0" + b"".join(parts), digest_size=8).digest()


def make(op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
    key = (op, args, (data.p, data.q) if type(data) is fmpq else data)
    found = _TABLE.get(key)
    if found is not None:
        return found
    term = Term()
    term.op, term.args, term.data, term.type = op, args, data, type_of(op, args, data)
    size, height, has_derived, free = 1, 0, op == "derived", _CLOSED
    digests, orders = [], []
    for arg in args:
        size += arg.size
        height = height if height > arg.height else arg.height
        has_derived |= arg.has_derived
        if not arg.free <= free:
            free = arg.free if free <= arg.free else free | arg.free
        digests.append(arg.digest)
        orders.append(arg.order[:8])
    if op == "var":
        free = frozenset({term})
    elif op in BINDERS:
        height += 1
        free = (free - {args[0]}).union(*(extent.free for extent in args[0].data.shape))
    term.size, term.height, term.has_derived, term.free = size, height, has_derived, free
    label = _heading(op, data)
    term.digest = _digest(label, digests)
    anonymous = op == "poly" or (op == "var" and (data.serial or (data.integer and not data.shape)))
    term.order = _digest(op if anonymous else label, orders) + term.digest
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
INFINITY, MINUS_INFINITY = node("infinity"), node("minus_infinity")

ARGUMENT = var("?x")  # a hint that mentions it is a function


def unknown(construct: str, number: int) -> Term:
    """A constant or threshold that the check is to find."""
    return var(f"?{construct}", serial=-number)


def shown(template: str, meaning: Term, *parts: Term) -> Term:
    return make("shown", (meaning, *parts), template)


def label(template: str, *parts: Term) -> Term:
    """Notation for something that is not a number."""
    return shown(template, node("label"), *parts)


def bare(term: Term) -> Term:
    """The term without its outermost notation."""
    while term.op == "shown":
        term = term.args[0]
    return term


def is_named(term: Term) -> bool:
    """Whether it is printed by a name; its last part is then what the name stands for."""
    return term.op == "shown" and term.data.endswith(":where}")


def derived(call: str, result: Term, condition: Term, source: Term = TRUE) -> Term:
    return make("derived", (result, condition, source), call)


@cache
def results_only(term: Term) -> Term:
    """The term with sympy's results taken on trust."""
    if term.op == "derived":
        return results_only(term.args[0])
    return make(term.op, tuple(map(results_only, term.args)), term.data) if term.has_derived else term


def is_formula(term: Term) -> bool:
    return term.type == FORMULA


def conjunction(parts: Iterable[Term]) -> Term:
    """It leaves out only `TRUE` and repeats, which can be neither false nor undefined first."""
    kept = tuple(dict.fromkeys(p for p in parts if p is not TRUE))
    return TRUE if not kept else kept[0] if len(kept) == 1 else make("and", kept)


def implication(premise: Term, conclusion: Term) -> Term:
    """For total formulas: it forgets a premise that may be undefined. Readers use `where`."""
    return conclusion if TRUE in (premise, conclusion) else node("implies", premise, conclusion)


def where(premise: Term, conclusion: Term) -> Term:
    return conclusion if premise is TRUE else node("implies", premise, conclusion)


def given(condition: Term, value: Term) -> Term:
    return value if condition is TRUE else node("given", condition, value)


def in_range(index: Term, low: Term, high: Term) -> Term:
    return node("and", node("le", low, index), node("lt", index, high))


def between(x: Term, low: Term, high: Term) -> Term:
    """Either end may be infinite."""
    above = TRUE if low is MINUS_INFINITY else node("lt", low, x)
    below = TRUE if high is INFINITY else node("lt", x, high)
    return conjunction([above, below]) if TRUE in (above, below) else node("and", above, below)


def whole(term: Term) -> Term:
    return node("eq", node("floor", term), term)


def is_position(index: Term, low: Term, high: Term) -> Term:
    is_whole = index.op == "var" and index.data.integer
    return conjunction([*([] if is_whole else [whole(index)]), *in_range(index, low, high).args])


@lru_cache(maxsize=4096)
def with_sizes(variables: frozenset[Term]) -> frozenset[Term]:
    return variables.union(*(size.free for v in variables for size in v.data.shape))


def fresh(like: Term, avoid: frozenset[Term]) -> Term:
    """A local variable of the same name and sort that is neither in `avoid` nor a size there."""
    name, integer, shape, serial = like.data
    avoid = with_sizes(frozenset(term for term in avoid if term.op == "var"))
    while (candidate := var(name, integer, shape, serial := serial + 1)) in avoid:
        pass
    return candidate


def along_axes(op: str, indices: Sequence[Term], shape: Sequence[Term], body: Term) -> Term:
    """The body under an `all` or an `array` for each axis."""
    for index, size in zip(reversed(indices), reversed(shape), strict=True):
        body = node(op, index, size, body) if op == "array" else node(op, index, ZERO, size, TRUE, body)
    return body


def entry(array: Term, indices: tuple[Term, ...]) -> Term:
    """An entry of an array variable or of an `array` term."""
    if not indices:
        return array
    if array.op == "var":
        return make("read", (array, *indices))
    if array.op != "array":
        raise IllFormed("only an array has entries")
    index, size, body = array.args
    inside = is_position(indices[0], ZERO, size)
    return given(inside, entry(substitute(body, {index: indices[0]}), indices[1:]))


def _reads_inside(term: Term, array: Term, ranges: frozenset[tuple[Term, Term]] = frozenset()) -> bool:
    """Whether the array is read only at indices that plainly run over its axes."""
    if array not in term.free or term is array:
        return True
    if term.op == "read" and term.args[0] is array:
        return ranges.issuperset(zip(term.args[1:], array.data.shape, strict=True))
    parts = term.args[:1] if term.op == "shown" else term.args
    inner = ranges
    if term.op in BINDERS:
        inner = frozenset(pair for pair in ranges if pair[0] is not parts[0])
        if term.op == "array" or (term.op in RANGED and parts[1] is ZERO):
            inner |= {(parts[0], parts[1 if term.op == "array" else 2])}
    binds = KINDS[term.op].binds
    return all(_reads_inside(part, array, inner if n in binds else ranges) for n, part in enumerate(parts))


def axes(array: Term) -> tuple[Term, ...]:
    """The sizes of an `array` term or variable."""
    return (
        (array.args[1], *axes(array.args[2]))
        if array.op == "array"
        else array.data.shape
        if rank(array)
        else ()
    )


def _as_seen_by(function: Term, argument: Term) -> Term:
    """A function sees an array only within its own sizes and the array's, and 0 beyond."""
    variable, body = function.args
    shape = variable.data.shape
    if not shape or (axes(argument) == shape and _reads_inside(body, variable)):
        return argument
    indices = new_indices(len(shape), argument, *shape)
    inside = [
        is_position(i, ZERO, n)
        for sizes in (shape, axes(argument))
        for i, n in zip(indices, sizes, strict=True)
    ]
    return along_axes(
        "array", indices, shape, node("ite", conjunction(inside), entry(argument, indices), ZERO)
    )


def applied(function: Term, arguments: Sequence[Term]) -> Term:
    """A function variable or a `lambda` at its arguments, and then at the indices of an entry, if any."""
    if function.op == "lambda" and arguments:
        value = substitute(function.args[1], {function.args[0]: _as_seen_by(function, arguments[0])})
        return applied(value, arguments[1:])
    return (
        node("apply", function, *arguments) if len(ranks(function)) > 1 else entry(function, tuple(arguments))
    )


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free variables, all at once, renaming binders that would capture.

    A free array keeps its shape, which is part of its identity; a bound one has its shape updated.
    """
    return _substitution(tuple(values.items())).visit(term)


class _Substitution:
    def __init__(self, pairs: tuple[tuple[Term, Term], ...]) -> None:
        if any(old.op != "var" or (new.type, ranks(new)) != (old.type, ranks(old)) for old, new in pairs):
            raise IllFormed("a variable is replaced by a value of its own type")
        self.values, self.done = dict(pairs), dict(pairs)
        self.replaced = frozenset(self.values)

    def visit(self, t: Term) -> Term:
        if self.replaced.isdisjoint(t.free):
            return t
        if t not in self.done:
            self.done[t] = self._rebuild(t)
        return self.done[t]

    def _rebuild(self, t: Term) -> Term:
        visit, values = self.visit, self.values
        if t.op == "read":
            return entry(visit(t.args[0]), tuple(map(visit, t.args[1:])))
        if t.op == "apply":
            return applied(visit(t.args[0]), tuple(map(visit, t.args[1:])))
        if is_named(t) and not t.args[-1].free.difference(*(a.free for a in t.args[1:-1])).isdisjoint(values):
            return shown("{0:formula}", visit(t.args[0]), visit(t.args[-1]))  # the name no longer says it
        if t.op not in BINDERS:
            return make(t.op, tuple(map(visit, t.args)), t.data)
        inner = {v: value for v, value in values.items() if v in t.free}
        incoming = with_sizes(_CLOSED.union(*(value.free for value in inner.values())))
        name, integer, shape, serial = (bound := t.args[0]).data
        bound = var(name, integer, tuple(map(visit, shape)), serial) if shape else bound
        if bound is not t.args[0] or bound in incoming:
            inner[t.args[0]] = fresh(bound, incoming | t.free)
        return make(t.op, tuple(map(_substitution(tuple(inner.items())).visit, t.args)), t.data)


_substitution = lru_cache(maxsize=4096)(_Substitution)  # many formulas get the same values, and share parts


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


@cache
def kinds_in(term: Term) -> frozenset[str]:
    """The `op` of each of its `subterms`."""
    return frozenset(part.op for part in subterms(term))


def holds_any(ops: Collection[str], *terms: Term) -> bool:
    return not all(kinds_in(term).isdisjoint(ops) for term in terms)


def variables(*terms: Term) -> tuple[Term, ...]:
    """The free variables, with those in their shapes: scalars first, then by name."""
    return _in_order(with_sizes(_CLOSED.union(*[t.free for t in terms])))


@lru_cache(maxsize=4096)
def _in_order(found: frozenset[Term]) -> tuple[Term, ...]:
    return tuple(sorted(found, key=lambda v: (len(v.data.shape), v.data.serial, v.data.name, v.digest)))


@cache
def conjuncts(formula: Term) -> tuple[Term, ...]:
    if formula.op == "and":
        return tuple(part for arg in formula.args for part in conjuncts(arg))
    return () if formula is TRUE else (formula,)


def layers(law: Term) -> list[Term]:
    """The law, that of a row, and so on."""
    return [law, *(layers(law.args[1]) if law.op in OF_ROWS else ())]


def shape_of(law: Term) -> tuple[Term, ...]:
    if law.type != LAW:
        raise IllFormed("expected a law")
    return tuple(part.args[0] for part in layers(law) if part.op in OF_ARRAYS)


def new_index(*terms: Term, name: str = "t") -> Term:
    return fresh(var(name, integer=True), frozenset().union(*(t.free for t in terms)))


def new_indices(count: int, *terms: Term) -> tuple[Term, ...]:
    indices: tuple[Term, ...] = ()
    for _ in range(count):
        indices += (new_index(*terms, *indices),)
    return indices
