"""Random variables, sequences and σ-algebras as a reader holds them, and what a random statement means."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ...errors import InputError
from ..kinds import KINDS
from ..signatures import Signature
from ..space import OUTCOME, almost, declared_moments, generated, is_one
from ..term import (
    AVERAGES,
    INFINITY,
    TRUE,
    ZERO,
    Term,
    conjunction,
    given,
    is_position,
    label,
    make,
    new_indices,
    node,
    shown,
    subterms,
)
from .arrays import Array, look
from .leftovers import keeping
from .maps import Map, as_argument
from .sorts import number


def pictured(value: Any) -> Term:
    """How a random value is printed, where the outcome is bound."""
    picture = label("{0}", look(value))
    return node("lambda", OUTCOME, picture) if OUTCOME in picture.free else picture


@dataclass(frozen=True)
class SigmaAlgebra:
    term: Term
    display: Term
    requires: Term = TRUE

    def compared(self, op: str, other: SigmaAlgebra) -> Term:
        if op not in ("le", "ge", "eq"):
            raise InputError("σ-algebras are compared with <=, >= or ==")
        up, down = (is_one(node("coarser", a.term, b.term)) for a, b in ((self, other), (other, self)))
        sign, meaning = {"le": ("⊆", up), "ge": ("⊇", down), "eq": ("=", node("and", up, down))}[op]
        meaning = given(conjunction([self.requires, other.requires]), meaning)
        return shown(f"{{0}} {sign} {{1}}", meaning, self.display, other.display)


@dataclass(frozen=True)
class SigmaAlgebras:
    """A list of them. `start` is the variable and the arguments that it has so far."""

    start: tuple[Term, ...]
    shape: tuple[Term, ...]
    display: Term
    requires: Term = TRUE

    def item(self, index: Term) -> SigmaAlgebra | SigmaAlgebras:
        inside = conjunction([self.requires, is_position(_fixed(index), ZERO, self.shape[0])])
        return _listed(
            (*self.start, index), self.shape[1:], label("{0:atom}[{1}]", self.display, index), inside
        )


def _fixed(index: Term) -> Term:
    if OUTCOME in index.free:
        raise InputError("the index of a σ-algebra cannot be random")
    return index


def _listed(
    start: tuple[Term, ...], shape: tuple[Term, ...], display: Term, requires: Term
) -> SigmaAlgebra | SigmaAlgebras:
    if shape:
        return SigmaAlgebras(start, shape, display, requires)
    return SigmaAlgebra(generated(node("apply", *start)), display, requires)


def _member(variable: Term, arguments: list[Term], display: Term, requires: Term) -> Any:
    result, start = Signature.of(variable).result, (variable, *arguments, OUTCOME)
    if result.op == "events":
        return _listed((variable, *map(_fixed, arguments), OUTCOME), result.args, display, requires)
    indices = new_indices(len(result.args), result, *arguments)
    value = node("apply", *start, *indices)
    if indices:
        exists = (node("eq", argument, argument) for argument in arguments if argument.args)
        return Array(indices, result.args, value, display, conjunction([requires, *exists]))
    return shown(display.data, given(requires, value), *display.args[1:]) if arguments else value


@dataclass(frozen=True)
class RandomSequence(Map):
    """A random variable or a σ-algebra for each whole number, or for each pair of them and so on."""

    def __call__(self, *values: Any) -> Any:
        count = len(self.signature.parameters) - 1
        if len(values) != count:
            wanted = f"{count} argument{'s' * (count > 1)}"
            raise InputError(f"`{self.display.data.name}` takes {wanted}, and has {len(values)}")
        arguments = list(map(number, values))
        requires = conjunction(as_argument(argument, True, ())[1] for argument in arguments)
        template = "{0:atom}(" + ", ".join(f"{{{n + 1}}}" for n in range(count)) + ")"
        value = _member(self.display, arguments, label(template, self.display, *arguments), requires)
        if isinstance(value, SigmaAlgebra | SigmaAlgebras):
            return replace(value, requires=keeping(value.requires, self.leftovers))
        return keeping(value, self.leftovers)

    def as_term(self) -> Term:
        raise InputError(f"`{self.display.data.name}` is a random sequence, and no function")


def value_of(variable: Term) -> Any:
    if len(Signature.of(variable).parameters) > 1:
        return RandomSequence(variable)
    return _member(variable, [], label("{0}", variable), TRUE)


def moments(variable: Term) -> list[Term]:
    """The hypotheses that the sort of a random variable makes."""
    test = declared_moments(variable)
    if (order := test.args[1]) is ZERO:
        return []
    text = "{0} has all moments" if order is INFINITY else "{0} has moments up to order {1}"
    return [shown(text, is_one(test), variable, *([] if order is INFINITY else [order]))]


def _needs_versions(binder: Term) -> bool:
    """Whether it runs through uncountably many conditional averages, each fixed only up to a null set."""
    x = binder.args[0]
    is_countable = x.data.integer and not x.data.shape
    if is_countable or OUTCOME not in binder.free or binder.op in (*AVERAGES, "integral", "lambda"):
        return False
    conditional = (t for t in subterms(binder) if t.op in AVERAGES and t.args[1].op == "conditional")
    return binder.op != "almost" and any({x, OUTCOME} <= average.free for average in conditional)


def unambiguous(term: Term) -> Term:
    """A random term whose value does not depend on the versions of its conditional averages."""
    if any(KINDS[part.op].binds and _needs_versions(part) for part in subterms(term)):
        raise InputError(
            "a conditional expectation is fixed only up to a null set, so it cannot vary with a real "
            "variable here; put `all(... for ... in reals)` outermost"
        )
    return term


def _closed(formula: Term) -> Term:
    """`almost` goes inside what it commutes with, so that what is not random is stated as it stands."""
    op, args = formula.op, formula.args
    if OUTCOME not in formula.free:
        return formula
    if op == "shown":
        return _closed(args[0])
    if op in ("and", "given"):
        return make(op, tuple(map(_closed, args)))
    is_countable = op == "forall" and args[0].data.integer and not args[0].data.shape
    commutes = op in ("all", "implies") or is_countable or (op == "forall" and _needs_versions(formula))
    if commutes and not any(OUTCOME in part.free for part in args[:-1]):
        return node(op, *args[:-1], _closed(args[-1]))
    return almost(unambiguous(formula))


def almost_surely(statement: Term) -> Term:
    """A whole hypothesis or claim, as it is meant if it is random."""
    if OUTCOME not in statement.free:
        return statement
    return shown("{0} almost surely", _closed(statement), pictured(statement))
