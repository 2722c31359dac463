"""Turns a term into a closure that gives its value in a `State`.

Rationals are worked out here, and everything else is left to the state.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import product
from typing import Any, NoReturn

from flint import fmpq

from .kinds.functions import FUNCTIONS
from .kinds.row import NUMBER
from .term import ONE, RANGED, RELATIONS, Term, bare, subterms
from .values import chance, maps, matrices, slopes
from .values.evaluator import Evaluator, Rule, Undefined, Unsure

Code = Callable[[Evaluator], Any]

MAX_SUBSET = 6  # members of a set whose subsets are listed
LARGE, LARGE_FUNCTION = 20_000, 200  # nodes, from which a term's value is remembered
SHORT = 1000  # bits of a numeral that no state would round

# Indices take these very objects as values, which makes turning them back into positions cheap.
SMALL = [fmpq(n) for n in range(512)]
POSITIONS = {id(value): n for n, value in enumerate(SMALL)}
ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}

_RULES: dict[str, Rule] = {**maps.VALUES, **slopes.VALUES, **chance.VALUES, **matrices.VALUES}
_DEAR = {*RANGED, "expect", "prob", "sqrt", "log", "exp"}
_ZERO, _ONE = SMALL[:2]


def numeral(n: int) -> fmpq:
    return SMALL[n] if 0 <= n < len(SMALL) else fmpq(n)


@cache
def scalars_of(term: Term) -> list[Term]:
    return sorted(v for v in term.free if not v.data.shape)


def key_of(values: dict[Term, Any], term: Term, scalars: list[Term]) -> tuple[Any, ...]:
    """Arrays and functions keep their values in one state. Hashing a rational itself is slow."""
    parts: list[Any] = [term]
    for variable in scalars:
        x = values.get(variable)
        if type(x) is fmpq:
            x = POSITIONS.get(id(x)) or (x.p if x.q == 1 else (x.p, x.q))
        parts.append(x)
    return tuple(parts)


def _remembered(term: Term, compute: Code) -> Code:
    scalars = scalars_of(term)

    def run(s: Evaluator) -> Any:
        if (found := s.known.get(key := key_of(s.values, term, scalars))) is None:
            found = s.known[key] = compute(s)
        return found

    return run


def _read(term: Term) -> Code:
    array, indices = term.args[0], [*map(bare, term.args[1:])]
    codes, position_of = [*map(compiled, indices)], POSITIONS.get

    def anywhere(s: Evaluator) -> Any:
        value = s.values[array]
        for code in codes:
            position = position_of(id(i := code(s)))
            if position is None:
                position = int(i.p) if type(i) is fmpq and i.q == 1 else s.whole(i, term)
            if not 0 <= position < len(value):
                raise Undefined(term)
            value = value[position]
        return value

    # Most reads are at the indices of the ranges around them.
    def of_vector(s: Evaluator) -> Any:
        values = s.values
        entries, n = values[array], position_of(id(values[last]))
        return entries[n] if n is not None and n < len(entries) else anywhere(s)

    def of_matrix(s: Evaluator) -> Any:
        values = s.values
        rows, m, n = values[array], position_of(id(values[first])), position_of(id(values[last]))
        if m is not None and n is not None and m < len(rows) and n < len(row := rows[m]):
            return row[n]
        return anywhere(s)

    if not 0 < len(indices) <= 2 or any(index.op != "var" for index in indices):
        return anywhere
    first, last = indices[0], indices[-1]
    return of_vector if len(indices) == 1 else of_matrix


def _fold(term: Term) -> Code:
    op, index, body = term.op, term.args[0], compiled(term.args[4])
    passes = None if bare(term.args[3]).op == "true" else compiled(term.args[3])
    neutral = {"sum": _ZERO, "prod": _ONE, "all": True, "any": False}.get(op)
    join, is_test = {"sum": "add", "prod": "mul"}.get(op), op in ("all", "any")
    exact = ARITHMETIC[join or "add"]

    def compute(s: Evaluator) -> Any:
        result: Any = neutral
        numbers, values = s.range_of(term), s.values
        outer = values.get(index)
        try:
            for values[index] in numbers:
                if passes is not None and not passes(s):
                    continue
                value = body(s)
                if is_test:
                    if value is not result:
                        return value
                elif join is None:
                    if result is None or s.compare(value, result) == (1 if op == "maximum" else -1):
                        result = value
                elif type(value) is fmpq and type(result) is fmpq and result.height_bits() < SHORT:
                    result = exact(result, value)
                else:
                    result = s.arithmetic(join, result, value)
        finally:
            if outer is None:
                values.pop(index, None)
            else:
                values[index] = outer
        if result is None:
            raise Undefined(term)
        return result

    return compute


def _over_subsets(term: Term) -> Code:
    """An array of which only `entry == 1` is ever asked stands for a subset, and these can be listed."""
    subset, body = term.args
    entries = {t for t in subterms(body) if t.op == "read" and t.args[0] is subset}
    uses = [t for t in subterms(body) if entries.intersection(t.args[:1] if t.op == "shown" else t.args)]
    if len(subset.data.shape) != 1 or not all(t.op == "eq" and t.args[1] is ONE for t in uses):
        return lambda s: s.decide(term)

    def run(s: Evaluator) -> bool:
        size, settling = s.whole(s(subset.data.shape[0]), term), term.op == "exists"
        if not 0 <= size <= MAX_SUBSET:
            raise Unsure
        gap = None
        for bits in product((_ZERO, _ONE), repeat=size):
            try:
                if s.child({**s.values, subset: list(bits)})(body) == settling:
                    return settling
            except Undefined as error:
                gap = error
        return not settling if gap is None else _fail(gap)

    return run


def _integral(term: Term) -> Code:
    low, high = term.args[1:3]

    def run(s: Evaluator) -> Any:
        if low.type == high.type == NUMBER and s.holds("gt", s(low), s(high)):
            raise Undefined(term)
        return s.inexact.integral(s, term)

    return run


def _derived(term: Term) -> Code:
    """Where sympy's result is not seen to be right, its value is not known."""
    result, condition, source = map(compiled, term.args)

    def run(s: Evaluator) -> Any:
        with suppress(Undefined):
            source(s)
            if condition(s):
                return result(s)
        raise Unsure

    return run


def _polynomial(term: Term, codes: list[Code]) -> Code:
    rows = [(fmpq(p, q), [i for i, power in powers for _ in range(power)]) for p, q, powers in term.data]

    def run(s: Evaluator) -> Any:
        atoms, total, arithmetic = [code(s) for code in codes], _ZERO, s.arithmetic
        for value, factors in rows:
            for position in factors:
                value = arithmetic("mul", value, atoms[position])
            total = arithmetic("add", total, value)
        return total

    return run


def _binary(term: Term, left: Code, right: Code) -> Code:
    """A sum, difference, product or comparison. A numeral or a variable is fetched without a call."""
    op, (first, second) = term.op, map(bare, term.args)
    exact, is_relation = getattr(operator, op), op in RELATIONS

    def inexact(s: Evaluator, a: Any, b: Any) -> Any:
        return s.holds(op, a, b) if is_relation else s.arithmetic(op, a, b)

    def with_anything(s: Evaluator) -> Any:
        a, b = left(s), right(s)
        return exact(a, b) if type(a) is fmpq and type(b) is fmpq else inexact(s, a, b)

    def with_numeral(s: Evaluator) -> Any:
        a = left(s)
        return exact(a, constant) if type(a) is fmpq else inexact(s, a, constant)

    def of_variables(s: Evaluator) -> Any:
        a, b = s.values[first], s.values[second]
        return exact(a, b) if type(a) is fmpq and type(b) is fmpq else inexact(s, a, b)

    constant = second.data
    return (
        with_numeral
        if second.op == "num"
        else of_variables
        if first.op == second.op == "var"
        else with_anything
    )


def _every(codes: list[Code]) -> Code:
    def run(s: Evaluator) -> bool:
        for code in codes:  # noqa: SIM110  (a generator would double the time)
            if not code(s):
                return False
        return True

    return run


def _some(codes: list[Code]) -> Code:
    def run(s: Evaluator) -> bool:
        for code in codes:  # noqa: SIM110
            if code(s):
                return True
        return False

    return run


def _divide(s: Evaluator, term: Term, top: Any, bottom: Any) -> Any:
    if not (bottom if type(bottom) is fmpq else s.holds("ne", bottom, _ZERO)):
        raise Undefined(term)
    return top if type(top) is fmpq and not top else s.arithmetic("div", top, bottom)


def _function(term: Term, codes: list[Code]) -> Code:
    exact, argument = FUNCTIONS[term.op].exact, codes[0]
    if exact and term.op in ("abs", "relu"):  # they stand in the innermost loops
        return lambda s: exact(x) if type(x := argument(s)) is fmpq else s.function(term, [x])
    return lambda s: s.function(term, [code(s) for code in codes])


def _fail(error: Exception) -> NoReturn:
    raise error


@cache
def compiled(term: Term) -> Code:
    """Folds and roots are computed once, and so are large terms, which may occur any number of times."""
    limit = LARGE_FUNCTION if term.op in FUNCTIONS else LARGE
    is_dear = term.op in _DEAR or (term.size > limit and term.op != "shown")
    return _remembered(term, _code(term)) if is_dear else _code(term)


def _code(term: Term) -> Code:
    op = term.op
    match op:
        case "num":
            value = numeral(int(term.data.p)) if term.data.q == 1 else term.data
            return lambda s: value
        case "var":
            return lambda s: s.values[term]
        case "shown":
            return compiled(term.args[0])
        case "derived":
            return _derived(term)
        case "read":
            return _read(term)
        case "sum" | "prod" | "maximum" | "minimum" | "all" | "any":
            return _fold(term)
        case "forall" | "exists":
            return _over_subsets(term)
        case "integral":
            return _integral(term)
        case "pi":
            return lambda s: s.inexact.apply("pi")
        case "true" | "false":
            return lambda s: op == "true"
    if (rule := _RULES.get(op)) is not None:
        return lambda s: rule(s, term)
    codes = [compiled(arg) for arg in term.args]
    match op, codes:
        case _, [a, b] if op in ("add", "sub", "mul") or op in RELATIONS:
            return _binary(term, a, b)
        case "pow", [a, _] if term.args[1].op == "num" and term.args[1].data == 2:
            return lambda s: s.arithmetic("mul", base := a(s), base)
        case "neg", [a]:
            return lambda s: -x if type(x := a(s)) is fmpq else s.arithmetic("sub", _ZERO, x)
        case "div", [a, b]:
            return lambda s: _divide(s, term, a(s), b(s))
        case "inv", [a]:
            return lambda s: _divide(s, term, _ONE, a(s))
        case "poly", _:
            return _polynomial(term, codes)
        case "indicator", [test]:
            return lambda s: SMALL[test(s)]
        case "ite", [test, a, b]:
            return lambda s: a(s) if test(s) else b(s)
        case "given", [test, a]:
            return lambda s: a(s) if test(s) else _fail(Undefined(term))
        case "not", [test]:
            return lambda s: not test(s)
        case "and", _:
            return _every(codes)
        case "or", _:
            return _some(codes)
        case "implies", [test, a]:
            return lambda s: not test(s) or a(s)
    return _function(term, codes) if op in FUNCTIONS else lambda s: _fail(Unsure())
