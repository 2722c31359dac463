"""Chooses what a paper's graph shows. A path joins two of those exactly if one needs the other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..judge.results import LemmaResult
from .numbered import number_of

CROWD = 18  # with more lemmas, the inner parts of a result are not drawn


@dataclass
class Vertex:
    subject: LemmaResult | str  # a string is the source of a cited schema
    uses: set[int]  # by position, directly or through lemmas that are not drawn
    parts: int = 0  # of the same result, which are not drawn


def uses_of(lemma: LemmaResult) -> Sequence[LemmaResult]:
    return lemma._formal.uses if lemma._formal and lemma.verdict != "error" else ()


def with_grounds(lemmas: Sequence[LemmaResult]) -> list[LemmaResult]:
    """The lemmas, and then all others that they use at any depth."""
    found, seen = list(lemmas), set(map(id, lemmas))
    for lemma in found:
        found += (new := [used for used in uses_of(lemma) if id(used) not in seen])
        seen.update(map(id, new))
    return found


def is_whole(lemma: LemmaResult) -> bool:
    return lemma.label.removesuffix(", as printed") == number_of(lemma)


def _schemas(lemma: LemmaResult) -> list[str]:
    """The sources that it cites through no lemma."""
    inherited = {source for used in uses_of(lemma) for source in used.cites}
    return [] if lemma.verdict == "cited" else [source for source in lemma.cites if source not in inherited]


def _stands_out(lemma: LemmaResult) -> bool:
    """It is a main theorem, or is cited, or is where a proof stops."""
    if lemma.main or lemma.verdict == "cited":
        return True
    is_expected = lemma.verdict == "proved" or (lemma.erratum and lemma.ok)
    return not is_expected and all(used.verdict in ("proved", "cited") for used in uses_of(lemma))


def _results(lemmas: Sequence[LemmaResult]) -> list[LemmaResult]:
    """Each whole result, or else its last parts, and every part that another result uses."""
    numbers: dict[str, list[LemmaResult]] = {}
    for lemma in lemmas:
        numbers.setdefault(number_of(lemma), []).append(lemma)
    found = []
    for group in numbers.values():
        sound = [lemma for lemma in group if not lemma.erratum]
        inner = {id(used) for lemma in sound for used in with_grounds([lemma])[1:]}
        wholes = [*filter(is_whole, sound)] or [*filter(is_whole, group)]
        found += wholes or [lemma for lemma in sound if id(lemma) not in inner]
    own = set(map(id, lemmas))
    return found + [
        used
        for lemma in lemmas
        for used in uses_of(lemma)
        if id(used) in own and number_of(used) != number_of(lemma) and not lemma.erratum
    ]


def _drawn(lemmas: Sequence[LemmaResult]) -> list[LemmaResult]:
    everything = with_grounds(lemmas)
    direct = {id(used) for lemma in lemmas for used in uses_of(lemma)}
    kept = {*map(id, lemmas), *direct} if len(lemmas) <= CROWD else set(map(id, _results(lemmas) or lemmas))
    kept |= {id(used) for lemma in everything for used in uses_of(lemma) if used.erratum}
    return [lemma for lemma in everything if id(lemma) in kept or _stands_out(lemma)]


def vertices(lemmas: Sequence[LemmaResult]) -> list[Vertex]:
    drawn = _drawn(lemmas)
    position = {id(lemma): n for n, lemma in enumerate(drawn)}
    inner = [lemma for lemma in lemmas if id(lemma) not in position and not lemma.erratum]
    sources: dict[str, int] = {}
    found = []
    for lemma in drawn:
        vertex, passed, seen = Vertex(lemma, set()), [lemma], set()
        for user in passed:
            vertex.uses |= {sources.setdefault(s, len(drawn) + len(sources)) for s in _schemas(user)}
            for used in uses_of(user):
                if id(used) in position:
                    vertex.uses.add(position[id(used)])
                elif id(used) not in seen:
                    seen.add(id(used))
                    passed.append(used)
        vertex.parts = sum(number_of(part) == lemma.label for part in inner)
        found.append(vertex)
    return found + [Vertex(source, set()) for source in sources]
