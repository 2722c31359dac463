"""Splits mathematics into chains of links, and sets aside the notes and conditions printed beside them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from proofkit.read.latex.document import Chain, Link
from proofkit.read.latex.macros import texts, words
from proofkit.read.latex.reading.grammar import parse
from proofkit.read.latex.reading.syntax import Unread
from proofkit.read.latex.rows import Piece, Row, rows
from proofkit.read.latex.tidy import ARROWS, GAP, RELATIONS, without_layout
from proofkit.read.latex.tokens import Token, Tokens, spell

_OPERATORS = frozenset(words(r"+-\cdot\times/\pm\mp\circ\otimes\odot\cup\cap\wedge\vee"))
_SPACING = ("&", GAP)
_STOPS = (",", ";", ".")
_END_OF_PROOF = ("\\square", "\\Box")
_DOTS = frozenset(words(r"\dots\ldots\cdots\dotsc"))
_COUNTS = frozenset(words(r"dijkmnpstKNT\ell"))
_JOINING = re.compile(
    r"(and|where|with|while|whereas|i\.e\.|that is|(and )?(so|hence|thus|then|therefore|also))[ ,]*"
)
_REASON = re.compile(
    r"([(\[]? *(since|because|by|using|from|due|recall|note)|\(i\.e)\b.*", re.IGNORECASE | re.DOTALL
)
_REMARK = re.compile(
    r"(is|are) (independent|i\.?i\.?d|constants?|fixed|arbitrary)\.?"
)  # on the symbols before it
_NAME = re.compile(r"\((\w{1,4}|\*+|\\(star|ast|dagger))\)")  # of a step, or of a term
_RESTRICTING = re.compile(
    r"\(? *(for|if|when|whenever|provided|unless|on|or|s\.?t\.|such|subject|w\.p|with (high )?prob\w*"
    r"|in (distribution|law|expectation|probability|mean|the limit)|up to|mod|modulo|outside|inside|at|near"
    r"|except|approximately|asymptotically|w\.h\.p|(and )?(is|are)|(and|so|hence|thus|therefore)(?=.*\$)"
    r"|as(?! (required|desired|claimed|wanted|needed|before|above)))\b.*"
)
_PROSE = re.compile(r"[(\[].*|.*[\s~].*|by|since|because|otherwise|a\.[se]\.?", re.DOTALL)


@dataclass
class _Side:
    tokens: list[Token] = field(default_factory=list)
    fault: str | None = None


@dataclass
class _Draft:
    """A chain that may still grow."""

    sides: list[_Side] = field(default_factory=lambda: [_Side()])
    relations: list[tuple[Token, Row]] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    conditions: list[Token] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    arrow: tuple[Token, Row, _Draft] | None = None  # that leads to it, and from where
    leaps: set[int] = field(default_factory=set)  # the relations that reach across dots
    is_premise: bool = False
    stopped: bool = False  # by punctuation
    may_relate: bool = False  # a relation stands in its brackets, or a negated one anywhere
    skipped: bool = False

    @property
    def is_complete(self) -> bool:
        last = self.sides[-1].tokens
        return bool(self.relations and last) and last[-1].text not in _OPERATORS

    def _around_dots(self, relation: Piece) -> list[str]:
        """The one relation that `= \\dots \\le` comes to, if the chain stands at such dots."""
        if not self.relations or [token.text in _DOTS for token in self.sides[-1].tokens] != [True]:
            return []
        signs = [*{self.relations[-1][0].text, relation.text} - {"="}] or ["="]
        return signs if len(signs) == 1 and signs != ["\\ne"] else []

    def add(self, piece: Piece, row: Row) -> None:
        self.pieces.append(piece)
        if piece.text in RELATIONS:
            if signs := self._around_dots(piece):
                self.relations[-1], self.sides[-1] = (piece.tokens[0]._replace(text=signs[0]), row), _Side()
                self.leaps.add(len(self.relations) - 1)
            # A relation may be printed at the end of a row and again at the start of the next.
            elif self.sides[-1].tokens or not self.relations or self.relations[-1][1] is row:
                self.relations.append((piece.tokens[0], row))
                self.sides.append(_Side())
            self.stopped = False
        else:
            self.sides[-1].tokens += piece.tokens
            marks = texts(piece.tokens)
            is_signed = any(
                mark in RELATIONS or mark.startswith(("\\not", "\\nle", "\\nge")) for mark in marks
            )
            self.may_relate |= is_signed and marks[0] not in "_^"
            self.skipped |= row.skipped
        self.sides[-1].fault = self.sides[-1].fault or row.fault

    def links(self) -> list[Link]:
        sides, condition = (
            [without_layout(side.tokens) for side in self.sides],
            without_layout(self.conditions),
        )
        links = []
        for number, (relation, row) in enumerate(self.relations):
            left, right = sides[number : number + 2]
            fault = self.sides[number].fault or self.sides[number + 1].fault
            if not (left and right):
                fault = fault or f"nothing stands {'after' if left else 'before'} {relation.text}"
            if number in self.leaps and _are_alike(left, right):
                fault = fault or "the dots stand for many links"
            premise = self.is_premise and len(self.relations) == 1
            links.append(Link(left, relation, right, condition, fault, row.skipped, premise))
        return links

    def leftover(self) -> Iterator[Chain]:
        """Mathematics with no relation is no link, unless it may hide one or belong to one."""
        if self.arrow and not (self.relations and self.arrow[2].relations):
            yield unread(
                self.arrow[:1], "the arrow needs a relation on each side", skipped=self.arrow[1].skipped
            )
        elif not self.relations and (tokens := without_layout(self.sides[0].tokens)):
            if self.may_relate or tokens[0].text in _OPERATORS - {"-"}:
                yield unread(tokens, "no relation stands outside its brackets", skipped=self.skipped)
            elif tokens[0].text != "\\text" and not _is_note(self.pieces):
                try:
                    parse(texts(tokens))
                except Unread as error:
                    yield unread(tokens, error.message, skipped=self.skipped)

    def chains(self) -> Iterator[Chain]:
        links = self.links()
        if links and self.arrow and (before := self.arrow[2].links()):
            sign, row, _ = self.arrow
            left = (*before[0].left, *(token for link in before for token in (link.relation, *link.right)))
            right, fault = links[0].tokens, next((k.fault for k in (*before, links[0]) if k.fault), None)
            if sign.text == "\\impliedby":
                left, sign, right = right, sign._replace(text="\\implies"), left
            arrow = Link(left, sign, right, links[0].condition, fault, row.skipped)
            yield Chain((arrow,), tuple(self.labels))
            links = links[1:]
        if links:
            yield Chain(tuple(links), tuple(self.labels))


def _are_alike(left: Tokens, right: Tokens) -> bool:
    """Whether they may be the ends of one sequence, as in `a_1 \\le \\dots \\le n a_n`."""
    first, last = ({mark for mark in texts(side) if mark[-1].isalpha()} - _COUNTS for side in (left, right))
    return first <= last or last <= first


def unread(tokens: Tokens, why: str, *, skipped: bool = False) -> Chain:
    """Stands for what may hold a link, so that it is not passed over in silence."""
    return Chain((Link((), tokens[0], tokens[1:], fault=why, skipped=skipped),))


def chains(
    tokens: Sequence[Token], *, previous: Tokens = (), one_formula: bool = False, is_display: bool = False
) -> tuple[Chain, ...]:
    """What starts with a relation goes on from `previous`. In `multline` the rows are one formula."""
    splitter = _Splitter(previous, one_formula)
    found = [row for row in rows(tokens) if row.pieces or row.labels]
    for row, following in zip(found, [*found[1:], Row()], strict=False):
        splitter.read(row, following)
    made = [
        chain
        for draft in splitter.drafts
        for chain in (*draft.chains(), *(draft.leftover() if is_display else ()))
    ]
    if is_display and splitter.arrow:
        made.append(
            unread(splitter.arrow[:1], "nothing stands after the arrow", skipped=splitter.arrow[1].skipped)
        )
    return tuple(made)


class _Splitter:
    def __init__(self, previous: Tokens, one_formula: bool) -> None:
        self.previous, self.one_formula = previous, one_formula
        self.drafts: list[_Draft] = []
        self.columns: list[_Draft] = []  # the chains that a row may go on with
        self.labels: list[str] = []
        self.arrow: tuple[Token, Row, _Draft] | None = None

    def read(self, row: Row, following: Row) -> None:
        self.labels += row.labels
        pieces = _without_lead(row.pieces)
        if start := _quantifier(pieces):
            self.columns, condition, pieces = [], _content(pieces[: start - 1]), pieces[start:]
        if not self.drafts and [piece.text for piece in _content(pieces)[:1]] == ["\\implies"]:  # "so"
            pieces = pieces[pieces.index(_content(pieces)[0]) + 1 :]
        marks = [piece.text for piece in _content(pieces)]
        if marks == ["\\vdots"] and self.columns and _starts_with_relation(following):
            self.columns[0].leaps.add(len(self.columns[0].relations))
        elif marks == ["\\vdots"]:
            self.columns = []
            self._new().add(_content(pieces)[0], row)
        elif marks:
            above, draft = self.columns, self._first(pieces, row, following)
            draft.conditions += [token for piece in condition for token in piece.tokens] if start else []
            self.columns = [draft]
            self._fill(draft, pieces, row, above)
        if self.columns:
            self.columns[0].labels += self.labels
            self.labels = []

    def _new(self) -> _Draft:
        self.drafts.append(_Draft(arrow=self.arrow))
        self.arrow = None
        return self.drafts[-1]

    def _first(self, pieces: list[Piece], row: Row, following: Row) -> _Draft:
        """The chain that the start of a row belongs to."""
        first = _content(pieces)[0]
        if not self.columns:
            draft = self._new()
            draft.sides[0].tokens += self.previous if first.text in RELATIONS else ()
            return draft
        above = self.columns[0]
        if self.arrow:
            return self._new()
        if first.text in RELATIONS | ARROWS or not first.outside:
            return above
        if above.stopped:
            return self._new()
        last = above.sides[-1].tokens
        indented = pieces[0].text in _SPACING
        relates = any(piece.text in RELATIONS for piece in _up_to_note(pieces))
        if not last or last[-1].text in _OPERATORS or first.text in _OPERATORS - {"-"} or self.one_formula:
            return above
        if first.text == "-":
            is_aligned = indented and not any(piece.text == GAP for piece in pieces[:3])
            if not relates or not above.relations or (indented and not is_aligned):
                leads = not indented and not relates and above.relations and _starts_with_relation(following)
                return self._new() if leads else above
        elif not relates and not row.after_text:
            is_pushed = any(piece.text == GAP for piece in pieces[:2])
            if is_pushed or not (above.relations and _starts_with_relation(following)):
                return above
            if indented:
                above.sides[-1].fault = f"the row at {first.tokens[0].place} may go on with it or start anew"
                return above
        return self._new()

    def _fill(self, draft: _Draft, pieces: list[Piece], row: Row, above: list[_Draft]) -> None:
        position, started = 0, False
        while position < len(pieces):
            piece = pieces[position]
            if piece.text in ARROWS:
                draft.is_premise = draft.arrow is None
                self.arrow = (piece.tokens[0], row, draft)
                pieces, position, started = _without_lead(pieces[position + 1 :]), 0, False
                if _content(pieces):
                    draft = self.columns[0] = self._new()
            elif started and not draft.relations and _prose(piece) in ("where", "with"):
                pieces, position, started = pieces[position + 1 :], 0, False
                draft = self.columns[0] = self._new()
            elif started and draft.is_complete and _breaks(pieces, position):
                draft.stopped = any(piece.text in _STOPS for piece in pieces[position : position + 2])
                rest = pieces[position:]
                start = _next_formula(rest, draft)
                if start is None:
                    arrow = next((at for at, p in enumerate(rest) if p.text in ARROWS), len(rest))
                    condition = _condition(rest[:arrow])
                    draft.conditions += condition
                    if not (condition or _is_note(rest[:arrow])):
                        draft.sides[-1].fault = "what follows it in its row may be a note or a part of it"
                    pieces, position, started = rest[arrow:], 0, False
                    continue
                pieces, position, started = rest[start:], 0, False
                goes_on = pieces[0].text in RELATIONS and len(above) > len(self.columns)
                draft = above[len(self.columns)] if goes_on else self._new()
                self.columns.append(draft)
            else:
                if piece.text not in _SPACING:
                    draft.add(piece, row)
                    started = True
                position += 1


def _content(pieces: Sequence[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.text not in _SPACING]


def _starts_with_relation(row: Row) -> bool:
    return any(piece.text in RELATIONS for piece in _content(_without_lead(row.pieces))[:1])


def _prose(piece: Piece) -> str | None:
    """The words of a `\\text` that is no name."""
    if piece.text != "\\text":
        return None
    said = spell(piece.tokens[2:-1])
    is_prose = _PROSE.fullmatch(said) or _JOINING.fullmatch(said) or _RESTRICTING.fullmatch(said)
    return said.strip(" ~,") if is_prose else None


def _without_lead(pieces: list[Piece]) -> list[Piece]:
    """Without a note or a word such as "so" at the start of a row."""
    for position, piece in enumerate(pieces):
        said = _prose(piece)
        if said and _NAME.fullmatch(said):
            break
        if piece.text == "\\therefore" or (
            said and (_JOINING.fullmatch(said) or said[0] in "([" or said.startswith(("subject", "s.t")))
        ):
            return pieces[position + 1 :]
        if piece.text not in _SPACING:
            break
    return pieces


def _quantifier(pieces: list[Piece]) -> int:
    """How many pieces at the start say `\\forall x \\in S,` of the formula after them."""
    marks = [piece.text for piece in pieces]
    if [piece.text for piece in _content(pieces)[:1]] != ["\\forall"]:
        return 0
    start = marks.index("\\forall")
    relations = [at for at, mark in enumerate(marks) if mark in RELATIONS]
    for at in range(start + 2, relations[-1] if relations else 0):
        goes_on = relations[0] > at and marks[at + 2 : at + 3] in ([","], ["\\in"], [":"])
        is_listing = not _DOTS.isdisjoint(marks[at - 1 : at + 4]) or marks[at + 1] in ("\\forall", *RELATIONS)
        if (marks[at] in (":", *_SPACING) or (marks[at] == "," and not goes_on)) and not is_listing:
            return at + 1
    return 0


def _up_to_note(pieces: Sequence[Piece]) -> Iterator[Piece]:
    started = False
    for position, piece in enumerate(pieces):
        if started and (_prose(piece) or [p.text for p in pieces[position : position + 2]] == ["&", "&"]):
            return
        started |= piece.text not in _SPACING
        yield piece


def _breaks(pieces: list[Piece], position: int) -> bool:
    """Whether a formula that could end before this position does."""
    piece = pieces[position]
    if piece.text == "\\forall" or _prose(piece) is not None:
        return True
    if piece.text in _END_OF_PROOF:
        return all(other.text in (*_SPACING, *_STOPS) for other in pieces[position + 1 :])
    if piece.text not in (*_SPACING, *_STOPS):
        return False
    rest = pieces[position + 1 :]
    following = next((other for other in rest if other.text not in _SPACING), None)
    if following is None:
        return True
    if piece.text in _SPACING:
        gap = [piece, *rest[: next(at for at, other in enumerate(rest) if other is following)]]
        return following.text not in RELATIONS | _OPERATORS or sum(p.text == "&" for p in gap) > 1
    if piece.text == ".":
        return not following.text.isdigit() or rest[0].text in _SPACING
    # A comma may also stand in a list, as in `i = 1, \dots, n`.
    return (
        rest[0].text in _SPACING
        or following.text == "\\forall"
        or _prose(following) is not None
        or any(other.text in RELATIONS for other in rest)
    )


def _next_formula(rest: list[Piece], first: _Draft) -> int | None:
    """Where a second formula starts in what follows a first, unless that is a note or a condition."""
    start, joined = 0, False
    while start < len(rest):
        said = _prose(rest[start])
        if said is not None and _JOINING.fullmatch(said):
            joined = True
        elif rest[start].text not in (*_SPACING, *_STOPS):
            break
        start += 1
    marks = [piece.text for piece in rest[start:]]
    relation = next((at for at, mark in enumerate(marks) if mark in RELATIONS | ARROWS), None)
    if relation is None or marks[relation] in ARROWS or marks[0] in ("\\forall", "\\because"):
        return None
    if any(_prose(piece) is not None for piece in rest[start : start + relation]):
        return None
    is_range = _is_range(rest[start:], relation) and _is_parameter(marks, relation, first)
    return None if is_range and not (joined and marks[relation] == "=") else start


def _is_parameter(marks: list[str], relation: int, first: _Draft) -> bool:
    """Whether the first formula depends on the letter of a range. One that it only bounds is no parameter."""
    letters = {*marks[:relation]}
    if marks[0].isdigit():
        after = marks[relation + 2 : relation + 3]
        if not {*after} <= {*RELATIONS, *_STOPS, *_SPACING, *_OPERATORS, "\\text"}:
            return False
        letters = {*takewhile(lambda mark: mark not in RELATIONS, marks[relation + 1 :])}
    sides = [texts(side.tokens) for side in first.sides]
    is_listed = not _DOTS.isdisjoint(marks)
    return any(not letters.isdisjoint(side) and (len(side) > 1 or is_listed) for side in sides)


def _is_note(rest: Sequence[Piece]) -> bool:
    """Whether all this may be passed over: words, references, or a reason."""
    content = [piece for piece in rest if piece.text not in (*_SPACING, *_STOPS)]
    if not content:
        return True
    if len(content) == 1 and texts(content[0].tokens[:2]) == ("{", "\\text"):
        before = [] if rest[0] is content[0] else [rest[0]]
        return _is_note([*before, *(piece for row in rows(content[0].tokens) for piece in row.pieces)])
    if rest[0] is content[0] and _NAME.fullmatch(_prose(content[0]) or ""):
        return False
    said = spell(token for piece in content for token in piece.tokens)
    if content[0].text == "\\because" or _NAME.fullmatch(said):
        return True
    if content[0].tokens[-1].text in "([" and not any(piece.outside for piece in content[1:-1]):
        return bool(re.search(r"\\(text|because|\w*ref)\b", said))
    if re.fullmatch(r"(\\text\{\}|\\(\w*ref|cite\w*)\{[^}]*\}|[()]|\\square|\\Box)*", _unworded(content)):
        return True
    if rest[0].text in _SPACING and all(piece.text in ("\\text", "\\triangleright") for piece in content):
        return rest[0].text == "&" or not re.match(r"\\text\{[a-z]", said)  # as `\text{const}` may be a term
    if _REMARK.fullmatch(_prose(content[-1]) or "") and rest[0] is not content[0]:
        return RELATIONS.isdisjoint(piece.text for piece in content) and content[0].text not in _OPERATORS
    goes_on = any(piece.text in RELATIONS | _OPERATORS for piece in content[1:2])
    return bool(_REASON.fullmatch(_prose(content[0]) or "")) and not goes_on


def _unworded(pieces: Sequence[Piece]) -> str:
    return "".join("\\text{}" if _prose(piece) is not None else spell(piece.tokens) for piece in pieces)


def _is_range(pieces: Sequence[Piece], relation: int) -> bool:
    """Whether it says over what a letter ranges, as `t \\ge 0`, `0 < x < 1` and `i = 1, \\dots, n` do."""
    before = [piece for piece in pieces[:relation] if piece.text != ","]
    is_simple = bool(before) and all(len(piece.tokens) == 1 for piece in before)
    is_simple = is_simple and (len(before) == 1 or len(before) < relation)
    if pieces[relation].text == "=":
        return is_simple and any(piece.text in _DOTS or piece.text == "," for piece in pieces[relation:-2])
    return is_simple


def _condition(rest: Sequence[Piece]) -> list[Token]:
    """What restricts a formula, of all that follows it in its row. A reason for it does not."""
    content = [piece for piece in rest if piece.text not in _SPACING]
    while content and content[0].text in _STOPS:
        content.pop(0)
    if not content:
        return []
    inside = [piece.tokens[0].text for piece in content[1:-1] if not piece.outside]
    if (
        content[0].tokens[-1].text == "("
        and len(inside) == len(content) - 2
        and RELATIONS.intersection(inside)
    ):
        return (
            []
            if "\\text" in inside or "\\because" in inside
            else [t for p in content[1:-1] for t in p.tokens]
        )
    said, marks = _prose(content[0]), [piece.text for piece in content]
    if said is not None:
        restricts = bool(_RESTRICTING.fullmatch(said) or _JOINING.fullmatch(said))
    else:
        relation = next((at for at, mark in enumerate(marks) if mark in RELATIONS), None)
        quantifies = any(piece.tokens[0].text == "\\forall" for piece in content[:2])
        restricts = quantifies or (relation is not None and _is_range(content, relation))
    return [token for piece in content for token in piece.tokens] if restricts else []
