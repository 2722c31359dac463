"""Reads the formulas of a declared proof, in which every symbol has a declared sort."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..reading import signs
from ..reading.grammar import bound_by
from ..reading.lexicon import Lexicon
from ..reading.loops import Loop
from ..reading.meaning import Meaning
from ..reading.pieces import Binding, Piece, joined, offset, plus, related
from ..reading.randomness import letter_of
from ..reading.ranks import Ranks
from ..reading.syntax import Node, walk
from ..reading.translation import Translation
from ..reading.usage import DOTTED_INDEX, Usage, evidence, linear_parts
from ..reading.variables import Reach, Undeclared


class Statement(NamedTuple):
    """A formula in the language of goals, for all values of its loops."""

    text: str
    loops: tuple[Loop, ...]
    sorts: dict[str, str]
    keys: frozenset[str]  # of the symbols that it mentions
    means: tuple[str, ...]  # that its expectations exist
    definitions: tuple[Definition, ...]

    @property
    def closed(self) -> str:
        return for_all(self.text, self.loops)


class Definition(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    body: Statement


def for_all(text: str, loops: Sequence[Loop]) -> str:
    return f"all({text} {' '.join(map(str, loops))})" if loops else text


class Ranges(NamedTuple):
    """What follows `for`."""

    formulas: tuple[Node, ...] = ()
    are_whole: bool | None = None  # if the words decide it

    @property
    def variables(self) -> list[Node]:
        return [variable for formula in self.formulas for variable in bound_by(formula)]


class Statements:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.definitions: dict[str, Definition] = {}
        self.functions: set[tuple[str, bool]] = set()
        self.labels: set[str] = set()  # the letters that are part of a name, as in x_p

    def meaning(self, trees: Sequence[Node], ranges: Ranges, is_naming: bool = False) -> Meaning:
        """In a symbol that is being named, only the variables of `for` are indices."""
        usage, lexicon = Usage([]), self.lexicon
        sources = [evidence(tree) for tree in (*trees, *ranges.formulas)]
        scripted = {s for source in sources for part in source.subscripts for s in linear_parts(part) or ()}
        usage.whole = {s for source in sources for s in source.whole} | {
            symbol for symbol in scripted if symbol.text not in self.labels or symbol in ranges.variables
        }
        usage.whole |= {Node("letter", key) for key in lexicon.whole - self.labels}
        if ranges.are_whole is not False:
            usage.whole |= {v for v in ranges.variables if ranges.are_whole or v.text in signs.COUNTERS}
        if is_naming:
            usage.whole = {*ranges.variables}
        usage.whole.add(DOTTED_INDEX)
        usage.integrated = {letter for source in sources for letter in source.integrated}
        varying = [key for key in lexicon.defined if lexicon.mentioned[key] & lexicon.random]
        usage.drawn = {letter_of(key) for key in (*lexicon.random, *varying)}
        usage.applied = self.functions
        usage.raised = {key.partition("^")[0].partition("_")[0] for key in lexicon.ranges if "^{#" in key}
        declared = {*lexicon.ranges, *(["filtration"] if lexicon.filtration else ())}
        return Meaning(usage, declared | {f"{lexicon.filtration} is a filtration"})

    def interpreted(self, meaning: Meaning, ranges: Ranges) -> list[Node]:
        """The clauses of `for`. Their variables stay bound."""
        clauses = []
        for formula in ranges.formulas:
            clauses += meaning.clauses(formula)
            meaning.bound += bound_by(formula)
        return clauses

    def statement(self, tree: Node, ranges: Ranges) -> Statement:
        meaning = self.meaning([tree], ranges)
        clauses = self.interpreted(meaning, ranges)
        return self.written(meaning.statement(tree), clauses)

    def written(self, node: Node, clauses: Sequence[Node] = ()) -> Statement:
        """An index that is free in it ranges over the values at which every subscript is in its range."""
        indexed = (part for part in walk(node) if part.text == "filtration" or "#" in part.text)
        in_subscripts = {
            part.text for s in indexed for arg in s.args[s.kind == "entry" :] for part in walk(arg)
        }
        free: list[str] = []
        while True:
            try:
                return self._written(node, clauses, free)
            except Undeclared as error:
                if (
                    error.key not in in_subscripts
                    or error.key in free
                    or "#" in error.key
                    or "@" in error.key
                ):
                    raise
                free.append(error.key)

    def translation(self, node: Node, clauses: Sequence[Node], free: Sequence[str] = ()) -> Translation:
        """One in which the indices are bound."""
        lexicon = self.lexicon.copy()
        Ranks(lexicon.ranks, {}, is_declared=True).learn([Node("fold", "all", (*clauses, node))])
        translation = Translation(lexicon)
        for key in free:
            shift = translation.counts_from_one(Node("symbol", key), [node])
            translation.bound[key] = plus(Piece(f"⟦{lexicon.names.stem(key)}⟧", is_whole=True), shift)
        for position, clause in enumerate(clauses):
            translation.loop(clause, [*clauses[position + 1 :], node])
        return translation

    def _written(self, node: Node, clauses: Sequence[Node], free: Sequence[str]) -> Statement:
        translation = self.translation(node, clauses, free)
        stated = [*translation.loops]
        text = translation.piece(node).text
        names = [self.lexicon.names.stem(key) for key in free]
        implied = [_loop(names[: n + 1], translation.reaches) for n in range(len(names))]
        return self.finished(translation, text, implied, stated)

    def finished(
        self, translation: Translation, text: str, implied: Sequence[Loop] = (), stated: Sequence[Loop] = ()
    ) -> Statement:
        def named(text: str) -> str:
            return re.sub("[⟦⟧]", "", translation.finished(text))

        loops = tuple(Loop(*map(named, loop)) for loop in (*implied, *stated))
        means = {named(for_all(mean, [*implied, *inner])): None for mean, inner in translation.means}
        sorts = translation.sorts(for_all(named(text), loops))
        self.lexicon.dimensions |= translation.lexicon.dimensions
        self.lexicon.positive |= translation.lexicon.positive
        keys = [*dict.fromkeys(variable.key for variable in translation.found)]
        definitions = tuple(self.definitions[key] for key in keys if key in self.definitions)
        return Statement(named(text), loops, sorts, frozenset(keys), tuple(means), definitions)


def _loop(names: Sequence[str], reaches: Sequence[Reach]) -> Loop:
    """The values of the last index, given the others."""
    mark = f"⟦{names[-1]}⟧"
    lows: list[Piece] = []
    ends: list[Piece] = []
    tests: list[Piece] = []
    for reach in dict.fromkeys(reaches):
        words = set(re.findall(r"⟦?[A-Za-z_]\w*⟧?", reach.value.text))
        if mark not in words or not words <= {f"⟦{name}⟧" for name in names}:
            continue
        stem, amount = offset(reach.value)
        if stem == mark:
            lows.append(plus(reach.low, -amount))
            ends += [plus(reach.high, 1 - amount)] if reach.high else []
        else:
            tests.append(related(reach.low, "<=", reach.value))
            tests += [related(reach.value, "<=", reach.high)] if reach.high else []
    lows, ends = _tightest(lows, max), _tightest(ends, min)
    tests += [related(low, "<=", Piece(mark)) for low in lows[1:]]
    tests += [related(Piece(mark), "<", end) for end in ends[1:]]
    limits = [low.text for low in lows[:1]] + [ends[0].text if ends else "oo"]
    over = "integers" if not lows else f"range({', '.join(limits[limits[0] == '0' and bool(ends) :])})"
    return Loop(names[-1], over, joined("and", [*dict.fromkeys(tests)]).at(Binding.OR) if tests else "")


def _tightest(limits: Sequence[Piece], best: Callable[..., Piece]) -> list[Piece]:
    """One of those that differ only by a numeral."""
    stems = dict.fromkeys(offset(limit)[0] for limit in limits)
    return [best((x for x in limits if offset(x)[0] == stem), key=lambda x: offset(x)[1]) for stem in stems]
