"""Exact means under named laws. The draws are left unknown, and each path of the evaluation is integrated.

A path has to be a box, and its value a sum of powers of the draws times exponentials of quadratics in them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import partial, reduce
from typing import Any

from flint import fmpq

from ..terms.evaluate import State, Undefined, Unsure
from ..terms.term import ONE, ZERO, Term, node, num
from .densities import Divergent, Span, partial_mean, support
from .logic import literal, side
from .paths import Path, all_conflict
from .poly import Monomial, Poly, decode

Laws = dict[Term, Term]  # of independent draws, by their unknowns
Box = dict[Term, Span]
Growth = tuple[tuple[int, fmpq, fmpq], ...]  # for each draw, k, a and b in zᵏ exp(a z + b z²)


def _split(monomial: Monomial) -> tuple[Term, Monomial]:
    """Its constant factors, and the others."""
    fixed = Poly.monomial(f for f in monomial if not f[0].free).term
    return fixed, tuple(f for f in monomial if f[0].free)


def _growth(monomial: Monomial, laws: Laws) -> tuple[Term, Growth]:
    constant, moving = _split(monomial)
    rows: dict[Term, list[Any]] = {z: [0, fmpq(0), fmpq(0)] for z in laws}
    for atom, power in moving:
        atom, power = (atom.args[0], -power) if atom.op == "inv" else (atom, power)
        if atom in rows:
            rows[atom][0] += power
            continue
        if atom.op != "exp":
            raise Unsure
        for part, c in decode(atom.args[0]).terms.items():
            if not _split(part)[1]:
                constant = node("mul", constant, node("exp", Poly.monomial(part, c * power).term))
            elif len(part) == 1 and part[0][0] in rows and part[0][1] <= 2:
                rows[part[0][0]][part[0][1]] += c * power
            else:
                raise Unsure
    return constant, tuple((k, a, b) for k, a, b in rows.values())


def growths(value: Poly, laws: Laws) -> dict[Growth, Term]:
    """Each with its coefficient."""
    found: dict[Growth, Term] = defaultdict(lambda: ZERO)
    for monomial, c in value.terms.items():
        constant, growth = _growth(monomial, laws)
        found[growth] = node("add", found[growth], node("mul", num(c), constant))
    return found


def _bound(state: State, condition: Term, laws: Laws) -> tuple[Term, Term | None, int]:
    """The draw that it is about, where its side changes sign if it does, and its sign beyond that."""
    parts = {g: c for g, c in growths(side(condition), laws).items() if state.holds("ne", state(c), fmpq(0))}
    offset = parts.pop(tuple((0, fmpq(0), fmpq(0)) for _ in laws), ZERO)
    rows = [(z, row) for growth in parts for z, row in zip(laws, growth, strict=True) if any(row)]
    if len(rows) != 1:
        raise Unsure
    ((z, (k, a, b)),), (factor,) = rows, parts.values()
    sign, root = state.compare(state(factor), fmpq(0)), node("neg", node("div", offset, factor))
    if k == 1 and not (a or b):
        return z, root, sign
    if k or b or laws[z].op == "poisson":
        raise Unsure
    if state.holds("le", state(root), fmpq(0)):
        return z, None, sign
    return z, node("div", node("log", root), num(a)), sign if a > 0 else -sign


def box(state: State, path: Path, laws: Laws) -> Box | None:
    """Where the path is taken, up to a null set. None if that is one."""
    spans = {z: support(law) for z, law in laws.items()}
    for condition in path.conditions:
        z, root, sign = _bound(state, condition, laws)
        span, is_count = spans[z], laws[z].op == "poisson"
        if root is None or (condition.op in ("eq", "ne") and not is_count):
            if condition.op == "eq" or (condition.op != "ne" and sign < 0):
                return None
            continue
        if is_count:  # a comparison of whole numbers is rounded, and never strict
            if type(value := state(root)) is not fmpq or value.q != 1 or condition.op == "gt":
                raise Unsure
            root = num(value)
        if condition.op == "ne":
            span.without.add(int(root.data.p))
            continue
        if (sign > 0 or condition.op == "eq") and (span.low is None or state(node("gt", root, span.low))):
            span.low = root
        if (sign < 0 or condition.op == "eq") and (span.high is None or state(node("lt", root, span.high))):
            span.high = root
    for z, span in spans.items():
        if span.low is not None and span.high is not None:
            if laws[z].op != "poisson" and state(node("ge", span.low, span.high)):
                return None
            if laws[z].op == "poisson" and span.high.data - span.low.data + 1 <= sum(
                span.low.data <= n <= span.high.data for n in span.without
            ):
                return None
    return spans


def _is_impossible(path: Path, laws: Laws) -> bool:
    for z, law in laws.items():
        span = support(law)
        for end, sign in ((span.low, 1), (span.high, -1)):
            if end is not None:
                path.enclosures.append(literal("ge", (Poly.atom(z) - decode(end)).scaled(fmpq(sign))))
    return all_conflict([path])


def likely(
    state: State, term: Term, laws: Laws, paths: Iterator[Path], usual: bool | None = None
) -> Iterator[tuple[Path, Box]]:
    """The paths that have a positive chance, but for those whose result is the usual truth value."""
    for path in (path for path in paths if path.result is not usual):
        try:
            spans = box(state, path, laws)
        except Unsure:
            if not _is_impossible(path, laws):
                raise
            continue
        if spans is not None:
            if path.result in (Undefined, Unsure):
                raise Undefined(term) if path.result is Undefined else Unsure
            yield path, spans


def _has_pole(state: State, span: Span) -> bool:
    tests = (node(op, end, ZERO) for op, end in (("le", span.low), ("ge", span.high)) if end is not None)
    return all(map(state, tests))


def mean(state: State, term: Term, laws: Laws, paths: Iterator[Path]) -> Any:
    """Different growths cannot cancel, so one that diverges leaves the term undefined."""
    total, is_sure = ZERO, True
    for path, spans in likely(state, term, laws, paths, False):
        value = Poly.constant(1) if path.result is True else path.poly(path.result)
        for growth, c in growths(value, laws).items():
            factors = [c]
            for (z, law), (k, a, b) in zip(laws.items(), growth, strict=True):
                try:
                    if k < 0 and law.op != "poisson" and len(value.terms) == 1 and _has_pole(state, spans[z]):
                        raise Divergent
                    factors.append(partial_mean(law, spans[z], k, a, b))
                except Divergent:
                    if any(laws[n].op == "poisson" and span.high is not None for n, span in spans.items()):
                        raise Unsure from None  # on finitely many counts a growth may vanish, or cancel
                    if state(node("ne", c, ZERO)):
                        raise Undefined(term) from None
                    factors.append(ZERO)
                except Unsure:
                    is_sure = False
            total = node("add", total, reduce(partial(node, "mul"), factors, ONE))
    if not is_sure:
        raise Unsure
    return state(total)
