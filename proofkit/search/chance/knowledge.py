"""What a σ-algebra knows, and which are independent."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from ...kernel.axioms.sigma_algebras import groups
from ...kernel.logic import disjoin, side
from ...kernel.normal import canonical, normal, polynomial
from ...kernel.poly import decode
from ...terms.space import OUTCOME, generated, is_one
from ...terms.term import (
    FALSE,
    ONE,
    RANGED,
    TRUE,
    ZERO,
    Term,
    axes,
    entry,
    in_range,
    make,
    node,
    num,
    substitute,
    subterms,
    var,
)
from ..algebra import coefficients, is_closed, kinds_in
from ..scope import Scope
from .clauses import Clause, clauses, completed, instance, look_up, tests
from .definitions import solved, unfolded
from .frames import indices_of, is_leaf, random_variables, stated
from .matching import Values, guesses, matches, put
from .premises import WAYS, by_induction, establish, use

MEMBER = var("?member", integer=True)


def field_of(value: Term) -> Term:
    return canonical(generated(value))


def _coarser(first: Term, second: Term) -> Term:
    return normal(is_one(node("coarser", first, second)))


def is_finer(scope: Scope, first: Term, second: Term) -> bool:
    """Whether the second is."""
    return establish(scope, _coarser(first, second))


def knows(scope: Scope, field: Term, value: Term) -> bool:
    return is_finer(scope, field_of(value), field)


def apart(scope: Scope, first: Term, second: Term) -> bool:
    return establish(scope, normal(is_one(node("independent", first, second))))


def is_independent_of_any(scope: Scope) -> bool:
    return any(True for op in ("independent", "mutual") for _ in tests(scope, op))


def _value(function: Term) -> Term:
    return canonical(substitute(function.args[1], {function.args[0]: OUTCOME}))


@cache
def _entries(field: Term) -> tuple[tuple[int, tuple[Term, ...], Term], ...]:
    """The position of each generator, with new indices and its entry there."""
    found = []
    for position, value in enumerate(map(_value, field.args) if field.op == "generated" else ()):
        indices = tuple(var("#", True, serial=-1 - n) for n in range(len(axes(value))))
        found.append((position, indices, polynomial(entry(value, indices)).term))
    return tuple(found)


def _single(field: Term) -> Term | None:
    """The one number that generates it."""
    found = _entries(field)
    return found[0][2] if len(found) == 1 and not found[0][1] else None


def _holding(variables: tuple[Term, ...], field: Term, value: Term) -> Iterator[Values]:
    """Values of the variables for which the value is an entry of a generator."""
    for _, indices, item in _entries(field):
        for values in matches((*variables, *indices), item, value):
            yield {v: at for v, at in values.items() if v in variables}


def _through(scope: Scope, first: Term, middle: Term, last: Term) -> bool:
    return use(scope, "finer", first, middle, last) is not None


def _as_generator(scope: Scope, test: Term) -> None:
    small, large = test.args
    if (value := _single(small)) is None:
        return
    if large.op == "joined":
        index, _, member = large.args
        for values in _holding((index,), member, value):
            is_member = index in values and use(scope, "generator", large, values[index]) is not None
            if is_member and _through(scope, small, put(member, values), large):
                return
    for position, indices, item in _entries(large):
        for values in matches(indices, item, value):
            if (
                use(scope, "generator", large, num(position), *(values.get(i, ZERO) for i in indices))
                is not None
            ):
                return


def _by_parts(scope: Scope, test: Term) -> None:
    if (value := _single(test.args[0])) is None or not is_leaf(value):
        use(scope, "composition", *test.args)


def _by_facts(scope: Scope, test: Term) -> None:
    small, large = test.args
    if (value := _single(small)) is None or _along_filtration(scope, value, large):
        return
    for clause, pattern in tests(scope, "coarser"):
        if random_variables(pattern.args[0]) == random_variables(pattern.args[1]) and clause.variables:
            continue
        for values in _holding(clause.variables, pattern.args[0], value):
            # A variable that the value leaves open is best settled by the other σ-algebra.
            rest = [v for v in clause.variables if v not in values]
            values |= next(guesses(rest, put(pattern.args[1], values), large), {})
            if instance(scope, clause, values := completed(clause, values)) is not None:
                first, second = (put(field, values) for field in pattern.args)
                if (first is small or _through(scope, small, first, second)) and (
                    second is large or _through(scope, small, second, large)
                ):
                    return


def _along_filtration(scope: Scope, value: Term, large: Term) -> bool:
    """By induction, from a clause that links each member of a sequence with the next."""
    if not is_leaf(value) or len(indices_of(value)) != 1:
        return False
    if not any(random_variables(test) == {value.args[0]} for _, test in tests(scope, "coarser")):
        return False
    (start,), place = indices_of(value), 1 if value.args[1] is not OUTCOME else 2

    def member(at: Term) -> Term:
        return field_of(make("apply", (*value.args[:place], at, *value.args[place + 1 :])))

    def next_one(inside: Scope, at: Term) -> None:
        after = member(node("add", at, ONE))
        if look_up(inside, canonical(node("coarser", member(at), after))):
            _through(inside, first, member(at), after)

    first = member(start)
    for end in (indices_of(e)[0] for _, _, e in _entries(large) if is_leaf(e) and e.args[0] is value.args[0]):
        if look_up(scope, canonical(node("coarser", first, member(end)))) or (
            end is not start
            and by_induction(scope, lambda k: _coarser(first, member(k)), start, end, next_one)
        ):
            return member(end) is large or _through(scope, first, member(end), large)
    return False


def _by_definition(scope: Scope, test: Term) -> None:
    """A variable is known if what it is defined to be is, or a conditional mean that it equals."""
    small, large = test.args
    if (value := _single(small)) is None or not is_leaf(value):
        return
    if (other := unfolded(scope, value)) is not None:
        use(scope, "version", OUTCOME, large, value, other.term)
    for clause in [c for c in clauses(scope) if c.says.op == "eq" and "conditional" in kinds_in(c.says)]:
        for pattern in filter(is_leaf, side(clause.says).atoms):
            for values in matches(clause.variables, pattern, value):
                fact = instance(scope, clause, completed(clause, values))
                if fact is not None and (other := solved(stated(fact), value)) is not None:
                    use(scope, "version", OUTCOME, large, value, other.term)


def _rows(term: Term, index: Term, member: Term) -> Term:
    """The condition on `MEMBER` for the term to mention that member of a family."""
    if is_leaf(term):
        places = [
            (own, at)
            for _, _, item in _entries(member)
            for leaf in subterms(item)
            if is_leaf(leaf) and leaf.args[0] is term.args[0]
            for own, at in zip(indices_of(leaf), indices_of(term), strict=True)
            if index in own.free
        ]
        return disjoin(normal(node("eq", substitute(own, {index: MEMBER}), at)) for own, at in places)
    found = disjoin(_rows(part, index, member) for part in term.args if part.free)
    if not term.args or term.args[0] not in found.free or term.op not in (*RANGED, "array", "forall"):
        return found
    options = []
    for option in found.args if found.op == "or" else (found,):
        options.append(_eliminated(term, option))
    return disjoin(options)


def _eliminated(binder: Term, option: Term) -> Term:
    """The members that an equation reaches, as the binder's index runs through its range."""
    i = binder.args[0]
    equation = next(
        (p for p in (option.args if option.op == "and" else (option,)) if p.op == "eq" and i in p.free), None
    )
    if i not in option.free:
        return option
    parts = coefficients(decode(equation.args[0]), i) if equation is not None else []
    if len(parts) != 2 or not parts[1].is_constant or binder.op == "forall":
        return TRUE
    limits = (ZERO, binder.args[1]) if binder.op == "array" else binder.args[1:3]
    return normal(in_range(parts[0].scaled(-1 / parts[1].offset).term, *limits))


def _independent(scope: Scope, test: Term) -> None:
    for first, second in (test.args, test.args[::-1]):
        for clause, pattern in tests(scope, "independent"):
            for values in guesses(clause.variables, pattern.args[0], first) if clause.variables else [{}]:
                rest = [v for v in clause.variables if v not in values]
                for more in guesses(rest, put(pattern.args[1], values), second):
                    if _from_pair(scope, clause, completed(clause, values | more), first, second):
                        return
        for clause, pattern in tests(scope, "mutual"):
            for values in guesses(clause.variables, pattern, first):
                known = instance(scope, clause, values := completed(clause, values))
                if known is not None and _from_family(scope, put(pattern, values), first, second):
                    return


def _from_pair(scope: Scope, clause: Clause, values: Values, first: Term, second: Term) -> bool:
    assert clause.test is not None
    pair = put(clause.test, values).args
    return (
        instance(scope, clause, values) is not None
        and use(scope, "independent_parts", *pair, first, second) is not None
    )


def _from_family(scope: Scope, mutual: Term, first: Term, second: Term) -> bool:
    test = _rows(first, mutual.args[0], mutual.args[3])
    if test in (TRUE, FALSE) or not is_closed(test):
        return False
    both = map(canonical, groups(mutual, MEMBER, test))
    return (
        use(scope, "grouping", mutual, MEMBER, test) is not None
        and use(scope, "independent_parts", *both, first, second) is not None
    )


def _mutual(scope: Scope, test: Term) -> None:
    for clause, pattern in tests(scope, "mutual"):
        for values in guesses(clause.variables, pattern, test):
            known = instance(scope, clause, values := completed(clause, values))
            if (
                known is not None
                and use(scope, "independent_images", put(pattern, values), test, MEMBER) is not None
            ):
                return


WAYS["coarser"] += [_as_generator, _by_parts, _by_facts, _by_definition]
WAYS["independent"].append(_independent)
WAYS["mutual"].append(_mutual)
