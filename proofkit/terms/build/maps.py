"""Arbitrary functions: applying them, their gradients and properties, and extremes over infinite sets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

from ...errors import InputError
from ..kinds import KINDS
from ..signatures import Signature, members, shape_in
from ..term import (
    ONE,
    TRUE,
    Term,
    conjunction,
    given,
    in_range,
    label,
    new_indices,
    node,
    shown,
    substitute,
    whole,
)
from .arrays import Array, look, match_shapes
from .binders import Clause, fold
from .leftovers import Function, is_defined, keeping
from .sorts import describe, number, quantity


def as_argument(value: Any, integer: bool, shape: tuple[Term, ...]) -> tuple[Term, Term]:
    """The value as a term of this sort, and the condition for it to be one."""
    found = quantity(value) if shape else number(value)
    if isinstance(found, Term):
        if shape:
            raise InputError("shape mismatch: expected an array, found a number")
        return found, whole(found) if integer and not (found.op == "var" and found.data.integer) else TRUE
    found = found.as_vector() if len(shape) == 1 else found
    match_shapes(found, shape)
    return found.spelt_out(), conjunction(
        [found.requires, found.each(whole(found.body)) if integer else TRUE]
    )


def valued(display: Term, requires: Term, shape: tuple[Term, ...], op: str, *args: Term) -> Term | Array:
    """The number, or the array, whose entry is the kind `op` at the arguments and the indices."""
    indices = new_indices(len(shape), display, requires, *shape, *args)
    if not shape:
        return shown(display.data, given(requires, node(op, *args)), *display.args[1:])
    # An empty array has no entry that would notice an undefined argument.
    exists = conjunction([requires, is_defined(args[1:] if op in ("apply", "grad") else args)])
    return Array(indices, shape, node(op, *args, *indices), display, exists)


@dataclass(frozen=True)
class Map(Function):
    """A function variable, as a reader holds it."""

    display: Term

    @property
    def signature(self) -> Signature:
        return Signature.of(self.display)

    def __call__(self, *values: Any) -> Any:
        parameters, result = self.signature
        if len(values) != len(parameters):
            count = f"{len(parameters)} argument{'s' * (len(parameters) > 1)}"
            raise InputError(f"`{self.display.data.name}` takes {count}, and has {len(values)}")
        args, conditions = zip(
            *(as_argument(v, s.op == "integers", s.args) for v, s in zip(values, parameters, strict=True)),
            strict=True,
        )
        template = "{0:atom}(" + ", ".join(f"{{{n + 1}}}" for n in range(len(args))) + ")"
        display = label(template, self.display, *(look(quantity(value)) for value in values))
        value = valued(display, conjunction(conditions), shape_in(result), "apply", self.display, *args)
        return keeping(value, self.leftovers)

    def as_term(self) -> Term:
        """As a `lambda`, in which every size is spelt out."""
        variables = members(self.signature.parameters, self.display)
        arrays = (Array.of(v).spelt_out() if v.data.shape else v for v in variables)
        shape = shape_in(self.signature.result)
        indices = new_indices(len(shape), *variables, *shape)
        body = node("apply", self.display, *arrays, *indices)
        body = Array(indices, shape, body, body).spelt_out()
        return reduce(lambda inner, v: node("lambda", v, inner), reversed(variables), body)


def _function(name: str, value: Any, is_scalar: bool) -> Map:
    if not isinstance(value, Map):
        raise InputError(f"`{name}` takes a declared function, not {describe(value)}")
    parameters, result = value.signature
    if name != "borel" and (len(parameters) != 1 or parameters[0].op != "reals"):
        raise InputError(f"`{name}` takes a function of one real number or array")
    if is_scalar and result.args:
        raise InputError(f"`{name}` takes a function whose values are numbers")
    return value


def holds(op: str, *args: Term, parts: Sequence[Term]) -> Term:
    """A property, as a formula. The `parts` are how its arguments are printed."""
    return shown(f"{KINDS[op].notation}", node("eq", node(op, *args), ONE), *parts)


def _property(name: str, is_scalar: bool, function: Any, *constants: Any) -> Any:
    if len(constants) != KINDS[name].arity - 1:
        raise InputError(f"`{name}` takes a function" + " and a constant" * (KINDS[name].arity - 1))
    f, numbers = _function(name, function, is_scalar), list(map(number, constants))
    return keeping(holds(name, f.as_term(), *numbers, parts=[f.display, *numbers]), f.leftovers)


def grad(function: Any, point: Any) -> Any:
    f = _function("grad", function, is_scalar=True)
    term, shape = f.as_term(), f.signature.parameters[0].args
    at, requires = as_argument(point, False, shape)
    display = label("∇{0:atom}({1})", f.display, look(quantity(point)))
    if shape:
        exists = conjunction([requires, node("eq", node("has_gradient", term, at), ONE)])
        return keeping(valued(display, exists, shape, "grad", term, at), f.leftovers)
    (z,) = members(f.signature.parameters, at)
    slope = node("derivative", z, at, node("apply", f.display, z))
    return keeping(shown("{0:atom}′({1})", slope, f.display, at), f.leftovers)


def _admitted(clause: Clause) -> tuple[Term, Term]:
    """The variable of a clause, and all that is asked of it."""
    assert clause.index is not None
    inside = TRUE if clause.domain else in_range(clause.index, clause.low, clause.high)
    return clause.index, conjunction([inside, clause.test])


def extreme(op: str, clauses: Sequence[Clause], value: Any) -> Term:
    """`sup` or `inf`. An inner set may be empty, as long as not all are."""
    first, *rest = clauses
    body = extreme(op, rest, value) if rest else number(value)
    if first.domain is None:
        test = conjunction([first.test, shown("", fold("any", rest, TRUE))]) if rest else first.test
        return fold("maximum" if op == "sup" else "minimum", [replace(first, test=test)], body)
    variable, test = _admitted(first)
    if any(not c.domain or c.test is not TRUE for c in rest):
        test = conjunction([test, shown("", fold("any", rest, TRUE))])
    return given(first.domain.requires, node(op, variable, test, body))


@dataclass(frozen=True)
class Optimisers:
    """What `argmin` or `argmax` gives. It can only be asked for a member."""

    name: str
    clause: Clause
    value: Term

    def contains(self, element: Any) -> Term:
        variable, test = _admitted(self.clause)
        at, requires = as_argument(element, False, variable.data.shape)
        is_whole = as_argument(element, variable.data.integer, variable.data.shape)[1]
        best = substitute(self.value, {variable: at})
        if variable in at.free:
            raise InputError(f"give the variable of `{self.name}` another name")
        beaten = fold("all", [self.clause], node("le" if self.name == "argmin" else "ge", best, self.value))
        meets = conjunction([TRUE if is_whole is requires else is_whole, substitute(test, {variable: at})])
        # The whole set has to make sense, even if the element is outside it.
        whole_set = fold("all", [self.clause], is_defined(self.value))
        meaning = given(conjunction([requires, is_defined(at), whole_set]), conjunction([meets, beaten]))
        picture = node("sup" if self.name == "argmax" else "inf", variable, test, self.value)
        return shown("{0} ∈ {1:optimum}", meaning, look(quantity(element)), picture)


def optimisers(name: str, clauses: Sequence[Clause], value: Any) -> Optimisers:
    if len(clauses) != 1 or (clauses[0].domain and clauses[0].domain.subsets_of):
        raise InputError(f"`{name}` takes one `for`, over a range, numbers or arrays")
    return Optimisers(name, clauses[0], number(value))


WORDS: dict[str, Callable[..., Any]] = {
    "grad": grad,
    **{name: partial(_property, name, False) for name in ("borel", "continuous", "lipschitz")},
    **{
        name: partial(_property, name, True)
        for name in ("differentiable", "convex", "smooth", "strongly_convex")
    },
}
# These take the clauses and the element of a comprehension.
COMPREHENSIONS: dict[str, Callable[[Sequence[Clause], Any], Any]] = {
    **{name: partial(extreme, name) for name in ("sup", "inf")},
    **{name: partial(optimisers, name) for name in ("argmin", "argmax")},
}
