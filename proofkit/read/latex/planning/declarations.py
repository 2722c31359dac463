"""Parses the words of a `% proofkit:` comment."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..document import Declaration
from ..formulas import syntax_of
from ..reading.dots import as_family
from ..reading.syntax import NOTHING, Node, Unread
from ..tokens import Tokens

VERBS = ("let", "define", "assume", "use", "have", "case", "end", "conclude", "skip")

_PLAIN = ("convex", "differentiable", "random", "independent", "symmetric", "invertible", "filtration")
_OF_TWO_WORDS: dict[tuple[str, ...], str] = {
    ("positive", "semidefinite"): "psd",
    ("positive", "definite"): "pd",
}
_AFTER_FORMULA = {
    ("-smooth",): "smooth",
    ("-lipschitz",): "lipschitz",
    ("-strongly", "convex"): "strongly_convex",
    ("-measurable",): "measurable",
}


class Adjective(NamedTuple):
    name: str
    parameter: Node = NOTHING


class Sentence(NamedTuple):
    verb: str
    formulas: tuple[Node, ...] = ()
    references: tuple[str, ...] = ()
    adjectives: tuple[Adjective, ...] = ()
    ranges: tuple[Node, ...] = ()  # what follows `for`
    is_universal: bool = False  # `for all`
    by_induction: bool = False


Part = str | Tokens


def _cut(parts: Sequence[Part], *words: str) -> tuple[Sequence[Part], Sequence[Part] | None]:
    at = next((n for n, part in enumerate(parts) if part in words), None)
    return (parts, None) if at is None else (parts[:at], parts[at + 1 :])


def _listed(parts: Sequence[Part]) -> list[Part]:
    return [part for part in parts if part not in (",", "and", "a")]


def _formulas(parts: Sequence[Part]) -> tuple[Node, ...]:
    if word := next((part for part in parts if isinstance(part, str)), None):
        raise Unread(f"`{word}` was not expected; mathematics goes between dollar signs")
    return tuple(syntax_of(part) for part in parts if not isinstance(part, str))


def _adjectives(parts: list[Part]) -> tuple[Adjective, ...]:
    found = []
    while parts:
        first = parts.pop(0)
        table, start = (_OF_TWO_WORDS, (first,)) if isinstance(first, str) else (_AFTER_FORMULA, ())
        phrase = next((words for words in table if words == (*start, *parts)[: len(words)]), None)
        if phrase:
            del parts[: len(phrase) - len(start)]
            found.append(Adjective(table[phrase], NOTHING if isinstance(first, str) else syntax_of(first)))
        elif isinstance(first, str) and first in _PLAIN:
            found.append(Adjective(first))
        else:
            word = next((part for part in (first, *parts) if isinstance(part, str)), "this formula")
            raise Unread(f"`{word}` is not an adjective that proofkit knows")
    if not found:
        raise Unread("an adjective is missing")
    return tuple(found)


def sentence(declaration: Declaration) -> Sentence:
    parts: Sequence[Part] = [
        part if not isinstance(part, str) or part.startswith("\\ref{") else part.lower().removesuffix(".")
        for part in declaration.parts
        if part != "."
    ]
    verb = parts[0] if parts else ""
    if not isinstance(verb, str) or verb not in VERBS:
        raise Unread(f"a declaration begins with one of {', '.join(VERBS)}")
    by_induction = verb == "have" and [*parts[-2:]] == ["by", "induction"]
    parts, ranges = _cut(parts[1 : len(parts) - 2 * by_induction], "for")
    parts, adjectives = _cut(
        parts, *(("be",) if verb == "let" else ("is", "are") if verb == "assume" else ())
    )
    is_universal = bool(ranges) and ranges is not None and ranges[0] in ("all", "any", "every", "each")
    subjects = _listed(parts)
    labels = [part for part in subjects if isinstance(part, str) and part.startswith("\\ref{")]
    found = Sentence(
        verb,
        _formulas([part for part in subjects if part not in labels or verb not in ("use", "assume")]),
        tuple(label[len("\\ref{") : -1] for label in labels),
        () if adjectives is None else _adjectives(_listed(adjectives)),
        _formulas(_listed((ranges or ())[is_universal:])),
        is_universal,
        by_induction,
    )
    _check(found, has_for=ranges is not None)
    return _with_families(found) if verb == "let" or len(found.formulas) == 1 else found


def _with_families(found: Sentence) -> Sentence:
    """`x_1, \\dots, x_n` becomes one member, and the range of its index."""
    families = {tree: family for tree in found.formulas if (family := as_family(tree))}
    ranges = {indices for _, indices in families.values()}
    if len(ranges) > 1:
        raise Unread("lists of different lengths need a `let` each")
    formulas = tuple(families[tree][0] if tree in families else tree for tree in found.formulas)
    return found._replace(formulas=formulas, ranges=(*found.ranges, *ranges))


def _check(found: Sentence, has_for: bool) -> None:
    verb = found.verb
    if has_for and not found.ranges:
        raise Unread("`for` needs a range, such as $t \\ge 0$")
    if verb in ("end", "skip", "use") and (found.formulas or has_for):
        raise Unread(f"`{verb}` takes no formula")
    if verb == "use" and not found.references:
        raise Unread("`use` needs a \\ref")
    if verb in ("let", "define", "assume", "have", "case") and not (found.formulas or found.references):
        raise Unread(f"`{verb}` needs a formula")
    if found.by_induction and (len(found.formulas), len(found.ranges)) != (1, 1):
        raise Unread("an induction has one formula, and one index with its range after `for`")
