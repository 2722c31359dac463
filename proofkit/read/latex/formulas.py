"""Reads formulas that come with no declarations. Their sorts are inferred from how they use their letters."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from ...errors import InputError, SizeMismatch
from ...terms.build.chance import almost_surely
from ...terms.build.sorts import formula
from ...terms.build.variables import implied_by_sorts
from ...terms.term import Term
from ...terms.text import declare, parse
from .reading import grammar, signs
from .reading.lexicon import Lexicon, Names
from .reading.meaning import Meaning
from .reading.randomness import Randomness, ties
from .reading.ranks import NUMBER, VECTOR, Level, Ranks
from .reading.symbols import ATOM, is_atom
from .reading.syntax import Misfit, Node, Unread, spelled, walk
from .reading.translation import Translation
from .reading.transposes import transposing, with_transposes
from .reading.usage import Usage
from .reading.variables import written
from .tokens import Token

__all__ = ["Misfit", "Reading", "Unread", "Vocabulary", "mentions", "syntax_of"]

IN_SIGHT = 40  # formulas, among which a stated size outranks what a link implies
NEAR = 6  # formulas, whose misfit has the sorts inferred again
RETRIES = (
    (16, Level.PRODUCTS),
    (NEAR, Level.PRODUCTS),
    (2, Level.REST),
)  # how many get the first say, and how far


@dataclass(frozen=True)
class Reading:
    formula: Term
    hypotheses: tuple[Term, ...]  # what the sorts say
    indices: tuple[Term, ...]  # the whole variables that are free in subscripts
    text: str  # in the language of goals
    sorts: dict[str, str]
    facts: tuple[str, ...]  # that the notation takes for granted, such as that a size is at least 1
    atoms: dict[str, str]  # what each name stands for that could not be interpreted

    @property
    def opaque(self) -> tuple[str, ...]:
        """If there is any, a witness refutes nothing."""
        return tuple(self.atoms.values())

    @property
    def inferred(self) -> tuple[str, ...]:
        groups: dict[str, list[str]] = {}
        for name, sort in self.sorts.items():
            if name not in self.atoms:
                groups.setdefault(sort, []).append(name)
        sorts = (f"{', '.join(names)}: {sort}" for sort, names in groups.items())
        return *sorts, *self.facts, *(f"{name} stands for {text}" for name, text in self.atoms.items())


def syntax_of(tokens: Iterable[Token]) -> Node:
    return grammar.parse(tuple(token.text for token in tokens))


def mentions(tokens: Iterable[Token]) -> frozenset[str]:
    """Its letters, or none if it cannot be parsed."""
    try:
        return syntax_of(tokens).letters
    except Unread:
        return frozenset()


def _sorts_in(meaning: Node) -> list[Node]:
    return [part for part in walk(meaning) if part.kind in ("space", "mapping")]


def _surely_read(node: Node) -> list[Node]:
    return [
        node,
        *(part for arg in node.args[: 1 if node.kind == "either" else None] for part in _surely_read(arg)),
    ]


@lru_cache(maxsize=4096)
def _variables(sorts: tuple[tuple[str, str], ...]) -> dict[str, Term]:
    return declare(dict(sorts))


class Vocabulary:
    """The sorts that some formulas suggest. Where they disagree, the earlier ones decide."""

    def __init__(self, formulas: Iterable[Sequence[Token]], names: Names | None = None) -> None:
        trees: dict[Node, None] = {}
        for tokens in formulas:
            with suppress(Unread):
                trees[syntax_of(tokens)] = None
        self.marks = transposing(trees)
        trees = dict.fromkeys(with_transposes(tree, self.marks) for tree in trees)
        self.usage = Usage(trees)
        self.meaning = Meaning(self.usage)
        names = names or Names()
        self.ranks = self._ranks({})
        meanings = self._settle([*trees])
        self.lexicon, misfits = self._fitted(meanings, self.ranks.known, names)
        # A letter may mean something else further off, so a misfit gives the nearer formulas the first say.
        for count, level in RETRIES if any(misfits[:NEAR]) else ():
            lexicon, others = self._fitted(meanings, self._from_nearer(meanings, count, level), names)
            if others[:NEAR] < misfits[:NEAR]:
                self.lexicon, misfits = lexicon, others
        self.lexicon.random, self.lexicon.ties = self._random(meanings), ties(meanings)
        for shape in self.lexicon.shapes.values():
            for size in shape:
                self.lexicon.size_text(size)

    def _meanings(self, trees: Sequence[Node]) -> list[Node]:
        found = []
        for tree in trees:
            with suppress(Unread, RecursionError):
                found.append(self.meaning.mentioned(tree))
        return found

    def _settle(self, trees: Sequence[Node]) -> list[Node]:
        """What is an index decides the ranks, and those may show that a superscript is an index too."""
        usage, meanings = self.usage, self._meanings(trees)
        while True:
            symbols = [part for meaning in meanings for part in walk(meaning) if part.kind == "symbol"]
            usage.families |= {symbol.text for symbol in symbols if "#" in symbol.text}
            meanings, self.ranks = self._meanings(trees), self._ranks({})
            self.ranks.learn(meanings)
            powers = [
                (
                    part.args[0].text.partition("_")[0],
                    [p.text for p in walk(part.args[1]) if p.kind == "symbol"],
                    part.args[1].text in ("0", "1"),
                )
                for meaning in meanings
                for part in walk(meaning)
                if part.kind == "power" and self.ranks.known.get(part.args[0].text) == VECTOR
            ]
            powers = [
                (base, found, is_first)
                for base, found, is_first in powers
                if (found or is_first) and {*found} <= {*signs.COUNTERS, *"st"}
            ]
            raised = {letter for letter, *_ in powers}
            usage.add_indices(index for _, indices, _ in powers for index in indices)
            if raised <= usage.raised:
                return meanings
            usage.raised |= raised
            meanings = self._meanings(trees)

    def _ranks(self, known: dict[str, str]) -> Ranks:
        return Ranks(known, self.meaning.sources, is_declared=False)

    def _random(self, meanings: Sequence[Node]) -> set[str]:
        return Randomness(self.lexicon.whole, self.usage.drawn, self.meaning.sources).learn(meanings)

    def _from_nearer(self, meanings: Sequence[Node], count: int, level: Level) -> dict[str, str]:
        """What the text declares stands, and what it transposes or takes the norm of is no number."""
        ranks = self._ranks({})
        ranks.arrays = {*self.ranks.arrays}
        stated = [part for meaning in meanings for part in _sorts_in(meaning)]
        ranks.learn([*meanings[:count], *stated], level)
        ranks.learn(meanings)
        return ranks.known

    def _fitted(
        self, meanings: Sequence[Node], ranks: dict[str, str], names: Names
    ) -> tuple[Lexicon, list[bool]]:
        """With the sizes that the formulas imply, and for each whether it does not fit."""
        lexicon, misfits = Lexicon(names, ranks=ranks), [False] * len(meanings)
        lexicon.from_zero = self.usage.from_zero
        for symbol in self.usage.whole:
            with suppress(Unread):
                key = self.meaning.symbol(symbol).text
                lexicon.whole.update([key] * (ranks.get(key, NUMBER) == NUMBER))
        stated = [n for n, m in enumerate(meanings[:IN_SIGHT]) if _sorts_in(m)]
        for position, meaning in sorted(enumerate(meanings), key=lambda pair: pair[0] not in stated):
            if any(ranks.get(part.text, NUMBER) != NUMBER for part in walk(meaning)):
                try:
                    Translation(trial := lexicon.copy()).piece(meaning)
                    lexicon = trial
                except (Unread, RecursionError) as error:
                    misfits[position] = isinstance(error, Misfit)
        return lexicon, misfits

    def read(self, tokens: Sequence[Token]) -> Reading:
        """One whole formula. It need not be one of those given, and nothing is learnt from it."""
        try:
            return self._read(with_transposes(syntax_of(tokens), self.marks))
        except RecursionError:
            raise Unread("the formula is nested too deeply") from None

    def _read(self, tree: Node) -> Reading:
        meaning, lexicon = self.meaning.statement(tree), self.lexicon.copy()
        symbols = [part for part in walk(meaning) if part.kind == "symbol"]
        if new := {symbol.text for symbol in symbols} - lexicon.ranks.keys():
            self._ranks(lexicon.ranks).learn([meaning])
            lexicon.random = lexicon.random | (new & self._random([meaning]))
        translation = Translation(lexicon)
        try:
            text = translation.finished(translation.piece(meaning).text)
        except Misfit as error:  # the shape of an atom is only a guess
            raise Unread(error.message) if any(map(is_atom, _surely_read(meaning))) else error from None
        sorts = translation.sorts(text)
        sizes = (f"{name} >= 1" for name in sorts if name in lexicon.positive)
        facts = tuple(dict.fromkeys([*sizes, *map(translation.finished, translation.facts)]))
        try:
            variables = _variables(tuple(sorts.items()))
            statement, *hypotheses = (almost_surely(formula(parse(t, variables))) for t in (text, *facts))
        except InputError as error:
            is_misfit = isinstance(error, SizeMismatch) or "shape mismatch" in error.message
            raise (Misfit if is_misfit else Unread)(error.message) from None
        hypotheses += implied_by_sorts(variables.values())
        subscripts = {part.text for s in symbols if "#" in s.text for arg in s.args for part in walk(arg)}
        keys = {translation.name(variable): variable.key for variable in translation.found}
        indices = (
            name for name, key in keys.items() if key in subscripts and key in self.usage.index_letters
        )
        return Reading(
            statement,
            tuple(dict.fromkeys(hypotheses)),
            tuple(
                variables[name] for name in indices if sorts[name] == "int" and name not in lexicon.dimensions
            ),
            text,
            sorts,
            facts,
            {name: self._source(key) for name, key in keys.items() if key.startswith(ATOM)},
        )

    def _source(self, key: str) -> str:
        source = self.meaning.sources.get(key.removesuffix("(@)"))
        return spelled(source) if source else "the " + written(key.removeprefix(ATOM).strip())
