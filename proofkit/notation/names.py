"""Chooses the names under which things are printed, so that no two of one lemma look alike."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache

from ..terms.kinds.functions import FUNCTIONS
from ..terms.term import Term, results_only, variables
from .spelling import from_latex, look, pretty_name
from .visible import is_name, likeness, title, walk

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵀ"
_INDEX = r"[_^]\{.*\}"


def _quoted(text: str, signs: str) -> str:
    """A name such as `x+y` must not pass for a formula."""
    return f"“{text}”" if re.search(signs, re.sub(_INDEX, "", text)) else text


def symbol_name(name: str) -> str:
    return _quoted(pretty_name(name), r"^[-\d.]|^(true|false)$|[-−+·/=≠<>≤≥,;:|‖()\[\] !√]|\*[A-Za-z0-9α-ω]")


@cache
def _own_name(term: Term) -> str:
    if term.op == "var":
        return symbol_name(term.data.name)
    text = "".join(char if char.isprintable() else "\ufffd" for char in title(term))
    return _quoted(from_latex(text) if re.search(r"[\\{^]", text) else text, r"^[-\d.]|[-−+/=≠<>≤≥;]")


def primed(text: str, taken: Container[str]) -> str:
    while look(text) in taken:
        text += "′"
    return text


@dataclass(frozen=True)
class Names:
    """It holds no terms, so that it is cheap to send to a worker."""

    changed: Mapping[bytes | str, str] = field(default_factory=dict)  # by digest, or by a name's template
    symbols: Mapping[str, str] = field(default_factory=dict)  # by the name in the script
    looks: frozenset[str] = frozenset()

    def of(self, term: Term) -> str:
        """The name of a variable or of something defined."""
        digest = results_only(term).digest
        return self.changed.get(digest) or self.changed.get(term.data) or _own_name(term)

    def of_symbol(self, name: str) -> str:
        return self.symbols.get(name) or symbol_name(name)


def built_in_name(term: Term) -> str | None:
    if term.op in FUNCTIONS:
        return (FUNCTIONS[term.op].notation or term.op).partition("(")[0]
    return "π" if term.op == "pi" else None


def _definitions(uses: Iterable[Term]) -> list[list[Term]]:
    """The uses of each defined thing. Two that differ in meaning at the same arguments are not one thing."""
    meanings: dict[tuple[str, tuple[Term, ...]], list[Term]] = defaultdict(list)
    for use in uses:
        meanings[use.data, use.args[1:-1]].append(use)
    things: dict[tuple[str, int], list[Term]] = defaultdict(list)
    known: dict[Term, int] = {}
    for alike in meanings.values():
        variants: dict[int, int] = {}
        for use in alike:
            meaning = likeness(use.args[-1], known) if len(alike) > 1 else 0
            things[use.data, variants.setdefault(meaning, len(variants))].append(use)
    return list(things.values())


def names_for(*terms: Term) -> Names:
    """Symbols that would look alike are printed as they are written. Other things take primes.

    Local variables are told apart only if one of the terms has both.
    """
    parts, free = list(walk(map(results_only, terms))), variables(*terms)
    symbols = [v for v in free if not v.data.serial]
    # By the number of arguments. None counts as one, since N (x + 1) looks like N(x + 1).
    taken: dict[int, set[str]] = defaultdict(set)
    for part in parts:
        if name := built_in_name(part):
            taken[len(part.args) or 1].add(look(name))
    built_in = set().union(*taken.values())
    changed: dict[bytes | str, str] = {}

    own = Counter(look(_own_name(v)) for v in symbols)
    twins = {v for v in symbols if own[look(_own_name(v))] + (look(_own_name(v)) in taken[1]) > 1}
    for v in sorted(symbols, key=twins.__contains__):
        text = _own_name(v)
        if v in twins and re.fullmatch(r"\w+", v.data.name) and look(v.data.name) not in taken[1]:
            text = v.data.name
        elif text[-1] in RAISED and look(text.rstrip(RAISED)) in own:  # σ² beside σ
            text = f"“{text}”"
        taken[1].add(look(text := primed(text, taken[1])))
        changed |= {v.digest: text} if text != _own_name(v) else {}

    templates: set[str] = set()
    for first, *others in _definitions(filter(is_name, parts)):
        rivals = taken[max(len(first.args) - 2, 1)]
        rivals.add(look(text := primed(_own_name(first), rivals)))
        if first.data in templates:
            changed |= {use.digest: text for use in (first, *others)}
        elif text != _own_name(first):
            changed[first.data] = text
        templates.add(first.data)

    local: dict[Term, str] = {}
    for v in (v for v in free if v.data.serial > 0):
        near = {local[other] for term in terms if v in term.free for other in term.free if other in local}
        local[v] = look(text := primed(_own_name(v), taken[1] | near))
        changed |= {v.digest: text} if text != _own_name(v) else {}

    spellings = {v.data.name: changed[v.digest] for v in symbols if v.digest in changed}
    return Names(changed, spellings, frozenset(local.values()).union(*taken.values()) - built_in)
