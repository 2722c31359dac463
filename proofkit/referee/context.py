"""Which formulas of the text a link may follow from."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from ..read.latex.document import Block, Chain, Declaration, Display, Document, Inline, Item, Link
from ..read.latex.environments import SETTINGS
from ..read.latex.formulas import mentions
from ..read.latex.macros import texts
from ..read.latex.tidy import ARROWS, RELATIONS
from ..read.latex.tokens import Place, Token, Tokens, spell
from . import cues
from .spans import Spans, indices

MAX_FORMULAS, MAX_FOR_SORTS = 36, 30
PER_LETTER = 60  # of the earlier formulas that mention it
SAME_TOPIC = 60  # items, within which the text outside all proofs and statements keeps to its notation
NEARBY = 8  # items, within which a special case such as t = 0 is taken to be still in force
_FROM_START = re.compile(r"_(\{([a-z]=)?[01]\}|[01])")
_AVERAGE = re.compile(r"\\math(bb|bf|rm|sf)\{?[EP]|\\Pr|\bE(\\left)?\[")


class Formula(NamedTuple):
    tokens: Tokens
    condition: Tokens
    place: Place
    position: int  # of its item in the document
    block: Block | None
    is_inline: bool
    is_inner: bool  # a link of a chain, after the first
    printed: Tokens  # for a chain's two ends, just its last link

    @property
    def is_derived(self) -> bool:
        """Whether it is what a calculation arrives at."""
        return len(self.tokens) != len(self.printed) or self.tokens[0] != self.printed[0]


class Premise(NamedTuple):
    tokens: Tokens
    condition: Tokens = ()
    is_inline: bool = False
    is_particular: bool = False  # it does not hold for every value of its free indices


class Scene(NamedTuple):
    """All that is needed to judge the links of one display. It holds no part of the document."""

    links: tuple[Link, ...]
    context: tuple[Premise, ...]  # the likeliest first
    sorting: tuple[Tokens, ...]  # further mathematics that may tell the sorts
    is_posed: bool  # the prose asks for it or defines by it, and does not assert it


class Surroundings:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.positions = {item: position for position, item in enumerate(document.items)}
        self.formulas: list[Formula] = []
        self.conclusions: dict[Block, set[tuple[str, ...]]] = {}
        self.by_letter: dict[str, list[int]] = {}
        self.by_chain: dict[Chain, list[Formula]] = {}
        self.by_block: dict[Block | None, list[int]] = {}
        self._spans, self._asides = Spans(), set[int]()
        self._by_chance: set[int] = set()
        self._late: dict[int, str] = {}  # by an item's position, the t₀ of its "for t ≥ t₀"
        self._proved = {block.statement for block in document.blocks}
        self._supposed: set[Item] = set()
        sentence, block = "", None
        for position, item in enumerate(document.items):
            self.by_block.setdefault(item.block, []).append(position)
            if not isinstance(item, Declaration):
                sentence = re.split(r"\.\s|\.$", f"{sentence * (item.block is block)} {item.before}")[-1]
                block = item.block
                self._add(item, position, sentence)
                sentence = "" if _ends_sentence(item, document) else f"{sentence[-400:]} {cues.FORMULA}"
        self._starts = [formula.position for formula in self.formulas]

    def _add(self, item: Display | Inline, position: int, sentence: str) -> None:
        block = item.block
        states = block is not None and block.kind == "statement" and block.environment not in SETTINGS
        quantifier = self._quantifier(item, position)
        if cues.is_posed(sentence.replace(cues.FORMULA, "it").replace(",", "")) or cues.is_posed(item.before):
            self._supposed.add(item)
        later = self.document.items[position + 1 : position + 12]
        is_last = not any(o.block is block and not isinstance(o, Declaration) and o.chains for o in later)
        # Words such as "satisfy" also lead to a conclusion, and a statement has to have one.
        rest = (self.document.items[at] for at in range(position + 1, len(self.document.items)))
        is_claim = states and block not in self.conclusions and isinstance(item, Display)
        is_claim = is_claim and not any(
            isinstance(o, Display) or (isinstance(o, Inline) and cues.concludes(o.before))
            for o in takewhile(lambda o: o.block is block, rest)
        )
        is_followed = cues.concludes(item.after) or (cues.introduces(sentence) and ". " in item.after)
        is_claim |= states and is_last and block not in self.conclusions and not is_followed
        is_barred = cues.is_aim(sentence) or cues.is_alternative(sentence, item.after)
        self._spans.meet(item, position, sentence)
        if block is None and cues.is_aside(sentence):
            self._asides.add(position)
        if cues.is_by_chance(sentence, item.after) and not _averages(item.tokens):
            self._by_chance.add(position)
        for other in self.document.items[max(position - 1, 0) : position + 2]:
            if isinstance(other, Inline) and cues.ranges(other.before) and _starts_late(other, item):
                self._late[position] = _compact(other.tokens[2:])
        for chain in item.chains:
            found = self.by_chain[chain] = []
            for link, tokens in _asserted(chain):
                is_inner = link is not chain.links[0] and tokens == link.tokens
                where = link.place, position, block, isinstance(item, Inline)
                found.append(Formula(tokens, link.condition or quantifier, *where, is_inner, link.tokens))
            for formula in found:
                is_concluded = is_claim or not _is_hypothesis(formula, sentence, is_last=is_last)
                if block is not None and states and is_concluded:
                    self.conclusions.setdefault(block, set()).add(texts(formula.tokens))
                if not is_barred and not (_is_special_case(formula) and not block):
                    for letter in mentions(formula.tokens):
                        self.by_letter.setdefault(letter, []).append(len(self.formulas))
                    self.formulas.append(formula)

    def _quantifier(self, item: Display | Inline, position: int) -> Tokens:
        """From "for all $x, y$" just before a formula, or just after it."""
        for at, between in ((position - 1, item.before), (position + 1, None)):
            other = self.document.items[at] if 0 <= at < len(self.document.items) else None
            if isinstance(other, Inline) and other.block is item.block and len(other.tokens) < 20:
                is_list = RELATIONS.intersection(texts(other.tokens)) <= {"\\in"}
                if is_list and cues.quantifies(other.before, between):
                    return (other.tokens[0]._replace(text="\\forall"), *other.tokens)
        return ()

    def around(self, display: Display) -> tuple[Scene, list[Formula]]:
        position, letters = self.positions[display], mentions(display.tokens)
        cited = list(self._cited(display))
        chosen = self._earlier(display, letters)
        nearest = frozenset[str]().union(*(mentions(f.tokens) for f in chosen[:8] if _defines(f, letters)))
        chosen = chosen[: MAX_FORMULAS - 6] + self._earlier(display, nearest - letters)[:6]
        allowed = [f for f in (*cited, *self._explaining(position), *chosen) if self._is_fair(f, display)]
        allowed = self._without_stale(allowed, cited, display)
        if _averages(display.tokens):  # what holds on an event says nothing of a mean
            allowed = [
                f for f in allowed if f.position not in self._by_chance or _defines(f, mentions(f.tokens))
            ]
        found = list({texts(formula.tokens): formula for formula in reversed(allowed)}.values())
        found.sort(key=allowed.index)
        context = tuple(
            Premise(
                formula.tokens,
                formula.condition,
                formula.is_inline,
                formula.position in self._spans.particular or self._is_too_late(formula, display),
            )
            for formula in found
        )
        sorting = tuple(self._for_sorts(display, letters))
        return Scene(tuple(display.links), context, sorting, cues.is_posed(display.before)), found

    def _is_too_late(self, formula: Formula, display: Display) -> bool:
        """Whether it holds from some index on, and the display goes back to 0 or 1."""
        start = self._late.get(formula.position)
        return start is not None and bool(_FROM_START.search(_compact(display.tokens).replace(start, "")))

    def _without_stale(
        self, formulas: list[Formula], cited: list[Formula], display: Display
    ) -> list[Formula]:
        """Less the equations for a name that has since been given another meaning, or made arbitrary."""
        items, position = self.document.items, self.positions[display]
        renewed: dict[tuple[str, ...], int] = {}
        meanings: dict[tuple[str, ...], Formula] = {}
        outdated: set[Formula] = set()
        for formula in sorted(formulas, key=lambda formula: formula.position):
            relation = formula.tokens[len(_left(formula))].text
            is_naming = relation == "=" and cues.names(getattr(items[formula.position], "before", ""))
            is_own = formula.block is None or (
                display.block is not None and display.block.within(formula.block)
            )
            if (is_naming or relation == "\\coloneqq") and is_own and not formula.is_inner:
                name = texts(_left(formula))
                renewed[name] = formula.position
                old, meanings[name] = meanings.get(name), formula
                if old and len(name) == 1 and texts(old.tokens[2:]) != texts(formula.tokens[2:]):
                    between = (f for f in formulas if old.position < f.position < formula.position)
                    outdated.update(f for f in between if name[0] in mentions(f.tokens))
        statement = display.block.statement if display.block else None
        for at in self.by_block.get(statement, ()) if statement else ():
            if isinstance(item := items[at], Inline) and cues.is_arbitrary(item.after) and at < position:
                renewed.setdefault(_head(item.tokens), at)

        def is_stale(formula: Formula) -> bool:
            left = _left(formula)
            since = max(renewed.get(texts(left), 0), renewed.get(_head(left), 0))
            is_equation = formula.tokens[len(left)].text in ("=", "\\coloneqq")
            return formula in outdated or (formula.position < since and is_equation)

        return [formula for formula in formulas if formula in cited or not is_stale(formula)]

    def _earlier(self, display: Display, letters: frozenset[str]) -> list[Formula]:
        """Those in view that share a letter with it, by how near they are and how much they share."""
        position = self.positions[display]
        end, numbers = bisect_left(self._starts, position), set[int]()
        for letter in letters:
            own = self.by_letter.get(letter, [])
            numbers.update(own[: bisect_left(own, end)][-PER_LETTER:])
        statement = display.block.statement if display.block else None
        for at in self.by_block.get(statement, ()) if statement else ():
            numbers.update(range(bisect_left(self._starts, at), bisect_left(self._starts, at + 1)))
        ranked: list[tuple[float, Formula]] = []
        for number in sorted(numbers, reverse=True):
            formula = self.formulas[number]
            if formula.position != position and self._is_in_view(formula, display):
                is_own = formula.block is not None and formula.block in (display.block, statement)
                own_letters = mentions(formula.tokens)
                foreign = (
                    0 if _defines(formula, letters) else len(own_letters - letters) / len(own_letters | {""})
                )
                is_inner = formula.is_inner and position - formula.position > 2
                ranked.append((len(ranked) / 25 + 2 * foreign + (not is_own) + is_inner, formula))
        return [formula for _, formula in sorted(ranked, key=lambda pair: pair[0])]

    def _is_in_view(self, formula: Formula, display: Display) -> bool:
        block, own = formula.block, display.block
        if self._spans.ends.get(formula.position, math.inf) <= self.positions[display]:
            return False
        if block is None or (own is not None and own.within(block)):
            if own is None and self.positions[display] - formula.position > SAME_TOPIC:
                return False
            is_stated = block is not None and block.kind == "statement"
            is_near = 0 < self.positions[display] - formula.position <= NEARBY
            is_passing = _is_special_case(formula) or formula.position in self._asides
            return is_stated or not is_passing or is_near
        if block.kind == "proof" or block.environment == "example" or _is_special_case(formula):
            return False
        # What another statement supposes need not hold here, but it may name what both speak of.
        is_name = not formula.is_inline and _defines(formula, mentions(formula.tokens))
        is_name = is_name and not (
            len(_left(formula)) == 1
            and cues.assumes(getattr(self.document.items[formula.position], "before", ""))
        )
        return block.environment in SETTINGS or is_name or self._concludes(formula, block)

    def _concludes(self, formula: Formula, statement: Block) -> bool:
        return texts(formula.tokens) in self.conclusions.get(statement, ())

    def _is_fair(self, formula: Formula, display: Display) -> bool:
        """It is no line of this display, no later one of the proof, and not what is being proved."""
        block, position = display.block, self.positions[display]
        if formula.position == position or (
            formula.position > position and formula.block is block and not formula.is_inline
        ):
            return False
        while block is not None:
            is_derived = formula.block is block and block.kind == "proof" and formula.is_derived
            if not is_derived and any(s and self._concludes(formula, s) for s in (block, block.statement)):
                return False
            if block.statement in self.by_block and self._comments_on(formula, block.statement):
                return False
            if block.kind == "proof" and block.statement is None:
                stated = formula.block
                may_be_aim = (
                    stated is not None and stated not in self._proved and self._concludes(formula, stated)
                )
                if may_be_aim or self._heads(formula, block):
                    return False
            block = block.parent
        return True

    def _comments_on(self, formula: Formula, statement: Block | None) -> bool:
        """Whether it is in the text just after the statement, which may draw on the conclusion."""
        is_near = 0 < formula.position - self.by_block[statement][-1] <= NEARBY
        is_supposed = self.document.items[formula.position] in self._supposed
        return statement is not None and formula.block is None and is_near and not is_supposed

    def _heads(self, formula: Formula, proof: Block) -> bool:
        """Whether it is the last display before a proof that has no statement, and so may be its claim."""
        start = self.by_block[proof][0] if proof in self.by_block else 0
        above = reversed(self.document.items[max(start - NEARBY, 0) : start])
        last = next((item for item in above if isinstance(item, Display)), None)
        return last is not None and self.positions[last] == formula.position and last not in self._supposed

    def _cited(self, display: Display) -> Iterator[Formula]:
        near = " ".join([display.before, display.after[:80], *self._lines(display)])
        for key in re.findall(r"ref\{([^}]*)\}", near):
            for target in (self.document.labels.get(part.strip()) for part in key.split(",")):
                if isinstance(target, Chain):
                    yield from reversed(self.by_chain.get(target, [])[-2:])
                elif target is not None and target.kind == "statement":
                    items = (self.document.items[at] for at in self.by_block.get(target, ()))
                    shown = (chain for item in items if isinstance(item, Display) for chain in item.chains)
                    yield from (formula for chain in shown for formula in self.by_chain[chain][-1:])

    def _lines(self, display: Display) -> list[str]:
        return self.document.sources.get(display.place.file, [])[display.place.line - 1 : display.last_line]

    def _explaining(self, position: int) -> Iterator[Formula]:
        """The inline formulas of a clause such as "where ..." right after a display."""
        following = self.document.items[position + 1 : position + 5]
        for number, item in enumerate(following):
            if not isinstance(item, Inline) or item.block is not self.document.items[position].block:
                return
            if not cues.explains(item.before) if number == 0 else "." in item.before:
                return
            yield from (formula for chain in item.chains for formula in self.by_chain[chain])

    def _for_sorts(self, display: Display, letters: frozenset[str]) -> Iterator[Tokens]:
        position = self.positions[display]
        statement = display.block.statement if display.block else None
        stated = self.by_block.get(statement, [])[:40] if statement else []
        near = [*range(position - 1, max(position - 12, -1), -1), *stated, *range(position + 1, position + 6)]
        items: list[Item] = [
            self.document.items[at] for at in dict.fromkeys(near) if at < len(self.document.items)
        ]
        found = []
        for item in items:
            if isinstance(item, Declaration):
                found += [part for part in item.parts if not isinstance(part, str)]
            elif isinstance(item, Inline):
                found.append(item.tokens)
            elif item.block in (display.block, statement):
                found += [link.tokens for link in item.links[:3] if not link.fault]
        return iter(
            [tokens for tokens in found if len(tokens) > 1 and mentions(tokens) & letters][:MAX_FOR_SORTS]
        )


def is_asserted(link: Link) -> bool:
    return not (link.fault or link.premise) and link.relation.text != "\\iff"


def asserted_by(link: Link) -> Tokens:
    """An arrow from one row to the next says "so". One within a row says only "if"."""
    says_so = link.relation.text in ARROWS and link.right[0].place.line > link.left[0].place.line
    return link.right if says_so else link.tokens


def _asserted(chain: Chain) -> Iterator[tuple[Link, Tokens]]:
    """Each link, and what the chain says of its two ends."""
    for link in chain.links:
        if is_asserted(link):
            yield link, asserted_by(link)
    if len(chain.links) > 1 and (ends := through(chain.links)) is not None:
        yield chain.links[-1], ends.tokens


def through(links: tuple[Link, ...]) -> Link | None:
    """The first side and the last, if the relations run one way."""
    signs: dict[str, Token] = {link.relation.text: link.relation for link in links}
    for way in (("<", "\\le", "="), (">", "\\ge", "="), ("\\preceq", "="), ("\\succeq", "=")):
        if signs.keys() - {"\\coloneqq"} <= set(way) and not (links[0].fault or links[-1].fault):
            relation = next((signs[text] for text in way if text in signs), links[-1].relation)
            return replace(links[-1], left=links[0].left, relation=relation)
    return None


def _compact(tokens: Tokens) -> str:
    return spell(tokens).replace(" ", "")


def _averages(tokens: Tokens) -> bool:
    return bool(_AVERAGE.search(_compact(tokens)))


def _starts_late(bound: Inline, item: Display | Inline) -> bool:
    """As t ≥ t₀ does, for an index of the item. From 0 or 1 on, it is taken to hold for all."""
    letter, *rest = texts(bound.tokens)
    return letter in indices(item) and rest[:1] in (["\\ge"], [">"]) and rest[1:] not in (["0"], ["1"])


def _left(formula: Formula) -> Tokens:
    marks = texts(formula.tokens)
    return formula.tokens[: next((at for at, mark in enumerate(marks) if mark in RELATIONS), 0)]


def _head(tokens: Tokens) -> tuple[str, ...]:
    """The f of f(x), and of f : A → B."""
    return tuple(takewhile(lambda text: text not in ("(", "\\left", ":", "\\in"), texts(tokens)))


def _defines(formula: Formula, letters: frozenset[str]) -> bool:
    left = _left(formula)
    named = mentions(left)
    is_equation = formula.tokens[len(left)].text in ("=", "\\coloneqq")
    return is_equation and 0 < len(named) <= 3 and len(left) < 16 and named <= letters


def _is_special_case(formula: Formula) -> bool:
    """An inline t = 0 or i = j."""
    left = _left(formula)
    right = formula.tokens[len(left) + 1 :]
    is_short = len(right) == 1 or not mentions(right)
    return formula.is_inline and formula.tokens[len(left)].text == "=" and is_short and len(left) < 6


def _is_hypothesis(formula: Formula, sentence: str, *, is_last: bool) -> bool:
    """Of a statement. When in doubt it is a conclusion, unless it only bounds a letter."""
    left = _left(formula)
    if formula.tokens[len(left)].text == "\\coloneqq":
        return True
    is_bound = formula.is_inline and len(left) < 6 and formula.tokens[len(left)].text != "="
    return cues.supposes(sentence, is_bound=is_bound) or (
        is_bound and len(left) == 1 and not is_last and not cues.concludes(sentence)
    )


def _ends_sentence(item: Display | Inline, document: Document) -> bool:
    if isinstance(item, Inline):
        return False
    lines = document.sources.get(item.place.file, [])[item.place.line - 1 : item.last_line]
    return bool(re.search(r"(?<!right)\.(\s|\$|\\\]|\\(end|label)\{[^}]*\})*$", "\n".join(lines)))
