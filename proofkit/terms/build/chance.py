"""The words for random variables: averages, σ-algebras, independence and laws."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...errors import InputError
from ..signatures import members, sort
from ..space import OUTCOME, SPACE, Frame, generated, is_one
from ..term import (
    INFINITY,
    MINUS_INFINITY,
    TRUE,
    ZERO,
    Term,
    bare,
    conjunction,
    given,
    is_formula,
    label,
    new_index,
    new_indices,
    node,
    num,
    shown,
)
from .arrays import Array, match_shapes
from .domains import Domain, IndexSet
from .leftovers import is_defined
from .randomness import (
    RandomSequence,
    SigmaAlgebra,
    SigmaAlgebras,
    almost_surely,
    moments,
    pictured,
    unambiguous,
    value_of,
)
from .sorts import describe, formula, number, quantity

__all__ = ["OUTCOME", "SPACE", "WORDS", "almost_surely", "moments", "value_of"]


def _spelt(value: Any) -> tuple[Term, Term]:
    """A random number or array as a term, and what else it needs to be defined."""
    found = quantity(value)
    if isinstance(found, Term):
        return unambiguous(found), TRUE
    return unambiguous(found.spelt_out()), almost_surely(found.requires)


def sigma_algebra(*values: Any) -> SigmaAlgebra:
    """The least that holds these σ-algebras and events, and in which these values are measurable."""
    if len(values) == 1 and isinstance(values[0], SigmaAlgebra):
        return values[0]
    generators: list[Term] = []
    requires, pictures = [], []
    for value in values:
        if isinstance(value, SigmaAlgebra):
            own, needs = value.term, value.requires
        elif isinstance(value, SigmaAlgebras | RandomSequence):
            raise InputError(
                "`generated` takes the members of a sequence or of a list of σ-algebras one by one"
            )
        else:
            is_event = isinstance(value, Term) and is_formula(value)
            term, needs = _spelt(node("indicator", value) if is_event else value)
            own = generated(term)
        generators += own.args
        requires.append(needs)
        pictures.append(pictured(quantity(value) if isinstance(value, list) else value))
    template = "σ(" + ", ".join(f"{{{n}}}" for n in range(len(values))) + ")"
    return SigmaAlgebra(node("generated", *generators), label(template, *pictures), conjunction(requires))


def _average(body: Term, field: SigmaAlgebra | None) -> Term:
    if field is None:
        return Frame().average(unambiguous(body))
    return given(field.requires, Frame(under=field.term).average(unambiguous(body)))


def _written(name: str, values: list[Any], field: SigmaAlgebra | None) -> Term:
    inside = ", ".join(f"{{{n}}}" for n in range(len(values))) + f" | {{{len(values)}}}" * bool(field)
    return label(f"{name}[{inside}]", *map(pictured, values), *([field.display] if field else []))


def _as(picture: Term, meaning: Term) -> Term:
    return shown(picture.data, meaning, *picture.args[1:])


def _condition(value: Any) -> SigmaAlgebra | None:
    return None if value is None else sigma_algebra(value)


def mean(value: Any, *, given: Any = None) -> Term | Array:
    found, field = quantity(value), _condition(given)
    picture = _written("𝔼", [found], field)
    if isinstance(found, Term):
        return _as(picture, _average(found, field))
    needs = field.requires if field else TRUE
    indices = new_indices(len(found.shape), found.body, needs, field.term if field else TRUE)
    return replace(
        found,
        indices=indices,
        body=_average(found.at(indices), field),
        display=picture,
        requires=conjunction([almost_surely(found.requires), needs]),
        all_entries=almost_surely(found.all_entries),
    )


def chance(event: Any, *, given: Any = None) -> Term:
    field = _condition(given)
    return _as(_written("Pr", [formula(event)], field), _average(event, field))


def _centred(value: Any, field: SigmaAlgebra | None) -> Term:
    return node("sub", number(value), _average(number(value), field))


def variance(value: Any, *, given: Any = None) -> Term:
    field = _condition(given)
    meaning = _average(node("pow", _centred(value, field), num(2)), field)
    return _as(_written("Var", [value], field), meaning)


def covariance(first: Any, second: Any, *, given: Any = None) -> Term:
    field = _condition(given)
    meaning = _average(node("mul", _centred(first, field), _centred(second, field)), field)
    return _as(_written("Cov", [first, second], field), meaning)


def integrable(value: Any) -> Term:
    found = quantity(value)
    test = is_one(
        node("has_mean", OUTCOME, SPACE, unambiguous(found if isinstance(found, Term) else found.body))
    )
    meaning = given(almost_surely(is_defined(found)), test if isinstance(found, Term) else found.each(test))
    return shown("{0} is integrable", meaning, pictured(found))


def _relation(op: str, template: str, first: Any, second: Any) -> Term:
    a, b = sigma_algebra(first), sigma_algebra(second)
    meaning = given(conjunction([a.requires, b.requires]), is_one(node(op, a.term, b.term)))
    return shown(
        template, meaning, *(pictured(quantity(v) if isinstance(v, list) else v) for v in (first, second))
    )


def measurable(value: Any, field: Any) -> Term:
    return _relation("coarser", "{0:atom} is {1:atom}-measurable", value, field)


def _family(name: str, value: Any, *avoid: Term) -> tuple[Term, Term, Term, Any]:
    """An index, its limits, and the member of an array, a list or a sequence there."""
    if isinstance(value, RandomSequence):
        index = new_index(value.display, *value.display.data.shape, *avoid, name="i")
        return index, MINUS_INFINITY, INFINITY, value(index)
    if isinstance(value, SigmaAlgebras):
        index = new_index(*value.start, value.requires, *avoid, name="i")
        return index, ZERO, value.shape[0], value.item(index)
    if not isinstance(value, Array | list):
        raise InputError(f"`{name}` takes an array, a list or a sequence, not {describe(value)}")
    array = quantity(value)
    assert isinstance(array, Array)
    if any(OUTCOME in size.free for size in array.shape):
        raise InputError(f"`{name}` takes an array whose size is not random")
    index = new_index(
        array.body, array.requires, array.all_entries, array.display, *array.shape, *avoid, name="i"
    )
    return index, ZERO, array.shape[0], array[index]


def _each(index: Term, low: Term, high: Term, body: Term) -> Term:
    if body is TRUE:
        return TRUE
    return node("forall", index, body) if high is INFINITY else node("all", index, low, high, TRUE, body)


def _whole_family(value: Any) -> tuple[Term, Term]:
    """What it needs even if it has no members, and its picture."""
    found = quantity(value) if isinstance(value, list) else value
    return almost_surely(getattr(found, "requires", TRUE)), pictured(found)


def independent(first: Any, second: Any = None) -> Term:
    if second is not None:
        return _relation("independent", "{0} and {1} are independent", first, second)
    index, low, high, member = _family("independent", first)
    field, (requires, picture) = sigma_algebra(member), _whole_family(first)
    requires = conjunction([requires, _each(index, low, high, field.requires)])
    meaning = given(requires, is_one(node("mutual", index, low, high, field.term)))
    return shown("the members of {0} are independent", meaning, picture)


def _same_law(first: Any, second: Any) -> Term:
    a, b = quantity(first), quantity(second)
    if isinstance(a, Array) != isinstance(b, Array):
        raise InputError(f"shape mismatch: {describe(a)} cannot have the law of {describe(b)}")
    if isinstance(a, Array) and isinstance(b, Array):
        match_shapes(a, b.shape)
    (s, needs), (t, also) = _spelt(a), _spelt(b)
    test = node("same_law", SPACE, node("lambda", OUTCOME, s), SPACE, node("lambda", OUTCOME, t))
    return given(conjunction([needs, also]), is_one(test))


def same_law(first: Any, second: Any) -> Term:
    pictures = (pictured(quantity(value)) for value in (first, second))
    return shown("{0} and {1} have the same law", _same_law(first, second), *pictures)


def identically_distributed(value: Any) -> Term:
    i, low, high, one = _family("identically_distributed", value)
    j, _, _, other = _family("identically_distributed", value, i)
    requires, picture = _whole_family(value)
    meaning = given(requires, _each(i, low, high, _each(j, low, high, _same_law(one, other))))
    return shown("the members of {0} have the same law", meaning, picture)


def distributed(value: Any, law: Any) -> Term:
    if not isinstance(law, Domain) or law.law is None:
        raise InputError(f"`distributed` takes a law such as `gaussian(0, 1)`, not {describe(law)}")
    if OUTCOME in law.law.free | law.requires.free:
        raise InputError("the parameters of a law in `distributed` cannot be random")
    found = quantity(value)
    if isinstance(found, Array) != bool(law.shape):
        raise InputError(
            f"shape mismatch: this is no law of {describe(found)}; for arrays there is `iid(n, law)`"
        )
    if isinstance(found, Array):
        match_shapes(found, law.shape)
    (z,), (term, needs) = members((sort(False, law.shape),), law.law), _spelt(found)
    itself = node("lambda", z, Array.of(z).spelt_out() if law.shape else z)
    test = node("same_law", SPACE, node("lambda", OUTCOME, term), law.law, itself)
    return shown(
        "{0} ~ {1}", given(conjunction([needs, law.requires]), is_one(test)), pictured(found), law.law
    )


def uniform(*args: Any) -> Any:
    if len(args) != 1 or not isinstance(span := args[0], IndexSet):
        return NotImplemented
    if bare(span.test) is not TRUE:
        raise InputError("`uniform` takes two ends, or a range with no filter")
    return Domain(law=node("uniform_range", span.low, span.high))


WORDS: dict[str, Callable[..., Any]] = {
    "E": mean,
    "Pr": chance,
    "Var": variance,
    "Cov": covariance,
    "generated": sigma_algebra,
    "integrable": integrable,
    "measurable": measurable,
    "independent": independent,
    "distributed": distributed,
    "identically_distributed": identically_distributed,
    "same_law": same_law,
    "uniform": uniform,
}
