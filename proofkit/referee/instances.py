"""The instances of a general formula that speak of the same values as a claim does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from ..errors import IllFormed, TooLarge
from ..kernel.normal import canonical, normal
from ..terms.term import BINDERS, RANGED, TRUE, ZERO, Term, bare, node, substitute, subterms
from .fitting import core

MAX_TRIED, MAX_KEPT = 27, 3
_RUNNING = frozenset("ijklst")  # letters that seldom name one particular index


class _Site(NamedTuple):
    """A value of an array or a function, with the binders around it."""

    head: Term
    arguments: tuple[Term, ...]
    around: tuple[Term, ...]


def instances(formula: Term, indices: Sequence[Term] | None, claim: Term) -> list[Term]:
    """It is general in what it quantifies, in its free indices, and in the arguments that it defines.

    With `None` for its indices, it is general only in what it quantifies.
    """
    general = []
    while bare(formula).op == "forall":
        variable, formula = bare(formula).args
        general.append(variable)
    is_quantified = bool(general)
    free = () if indices is None else (*indices, *_parameters(formula))
    general += [v for v in free if v not in general and _is_general(v, formula)]
    sites = list(_sites(claim))
    limits = {v for part in subterms(formula) if part.op in RANGED for v in part.args[2].free}
    options = [
        [(value, around) for value, around in _values(v, formula, sites) if not (around and v in limits)]
        for v in general
    ]
    found: dict[Term, tuple[float, Term]] = {}
    for choice in islice(product(*options), MAX_TRIED):
        with suppress(IllFormed, TooLarge):
            instance = substitute(formula, {v: value for v, (value, _) in zip(general, choice, strict=True)})
            if share := _share(instance, sites):
                binders = [binder for _, around in choice for binder in around]
                is_plain = not binders and all(value.op == "var" for value, _ in choice)
                is_plain &= not any(value in formula.free and value not in general for value, _ in choice)
                instance = _closed(_in_range(instance) if is_plain and is_quantified else instance, binders)
                if normal(instance) is not TRUE:
                    found.setdefault(normal(instance), (share, instance))
    best = sorted(found.values(), key=lambda pair: -pair[0])[:MAX_KEPT]
    return [instance for share, instance in best if share == best[0][0]] or [formula] * (not is_quantified)


def _in_range(instance: Term) -> Term:
    """A free index of the claim is taken to lie in the range for which the formula is stated."""
    if bare(instance).op != "implies":
        return instance
    guard, body = bare(instance).args
    return body if guard.free and all(v.data.integer and not v.data.shape for v in guard.free) else instance


def _parameters(formula: Term) -> list[Term]:
    """The x of f(x) = x² + 1."""
    comparison = core(formula)
    if comparison.op != "eq" or core(comparison.args[0]).op != "apply":
        return []
    left, right = map(core, comparison.args)
    plain = (_variable(argument) for argument in left.args[1:])
    found = [v for v in plain if v is not None and v in formula.free and v in right.free and right is not v]
    return [v for v in found if v.data.name.rstrip("_").isalpha()]  # x* and x₀ are particular points


def _is_general(variable: Term, formula: Term) -> bool:
    """Not the k of y = x_k, nor the n of a_n = 0."""
    comparison = core(formula)
    if len(comparison.args) != 2:
        return True
    left, right = (variable in side.free for side in comparison.args)
    is_named = comparison.op == "eq" and not left
    return (left and right) or (variable.data.name in _RUNNING and not is_named)


def _variable(argument: Term) -> Term | None:
    """The variable that an argument is, or spells out."""
    argument, depth = core(argument), 0
    while argument.op == "array":
        argument, depth = core(argument.args[2]), depth + 1
    if depth and argument.op == "read" and len(argument.args) == depth + 1:
        return argument.args[0]
    return argument if argument.op == "var" and not depth else None


def _sites(term: Term, around: tuple[Term, ...] = ()) -> Iterator[_Site]:
    if term.op in ("read", "apply"):
        yield _Site(term.args[0], term.args[1:], around)
    if term.op == "grad":
        yield from (
            _Site(head, term.args[1:2], around) for head in term.args[0].free if head.type == "function"
        )
    parts = (
        term.args[:1] if term.op == "shown" else term.args[1:] if term.op in ("given", "grad") else term.args
    )
    for part in parts:
        if part.args:
            yield from _sites(part, (*around, term) if term.op in BINDERS else around)


def _values(variable: Term, formula: Term, sites: list[_Site]) -> list[tuple[Term, tuple[Term, ...]]]:
    found: dict[Term, tuple[Term, ...]] = {}
    for own in _sites(formula):
        for site in (s for s in sites if s.head is own.head and len(s.arguments) >= len(own.arguments)):
            for pattern, target in zip(own.arguments, site.arguments, strict=False):
                around = tuple(binder for binder in site.around if binder.args[0] in target.free)
                value = _matched(variable, pattern, target)
                if value is not None and all(b.op in (*RANGED, "array") for b in around):
                    found.setdefault(value, around)
    return [*found.items(), (variable, ())]


def _matched(variable: Term, pattern: Term, target: Term) -> Term | None:
    if _variable(pattern) is variable:
        is_plain = _variable(target) is not None and target.op == "array"
        return _variable(target) if is_plain else target
    if variable in pattern.free and variable.data.integer and pattern.type == "number":
        offset = canonical(node("sub", pattern, variable))
        if offset.op == "num":
            value = node("sub", target, offset)
            return canonical(value) if canonical(value).op in ("var", "num") else value
    return None


def _share(instance: Term, sites: list[_Site]) -> float:
    """Of its values, those that the claim has too."""

    def key(site: _Site, bound: set[Term]) -> tuple[Term, ...]:
        return site.head, *(canonical(arg) for arg in site.arguments if arg.free.isdisjoint(bound))

    theirs = [set(key(site, set())) for site in sites]
    own = {key(site, {binder.args[0] for binder in site.around}) for site in _sites(instance)}
    return sum(any(other.issuperset(mine) for other in theirs) for mine in own) / max(len(own), 1)


def _closed(instance: Term, binders: Sequence[Term]) -> Term:
    for binder in reversed(dict.fromkeys(binders)):
        index, *over, _ = binder.args
        instance = node("all", index, *(over if binder.op in RANGED else (ZERO, *over, TRUE)), instance)
    return instance
