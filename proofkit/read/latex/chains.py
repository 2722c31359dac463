"""Splits mathematics into chains: decides which chain each part of a row belongs to."""

from __future__ import annotations

from collections.abc import Sequence

from proofkit.read.latex.asides import (
    breaks,
    condition_in,
    is_note,
    next_formula,
    prose,
    quantifier_length,
    up_to_note,
    without_lead,
)
from proofkit.read.latex.document import Chain
from proofkit.read.latex.links import Draft, unread
from proofkit.read.latex.rows import OPERATORS, SPACING, STOPS, Piece, Row, rows, unspaced
from proofkit.read.latex.tidy import ARROWS, GAP, RELATIONS
from proofkit.read.latex.tokens import Token, Tokens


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
        self.drafts: list[Draft] = []
        self.columns: list[Draft] = []  # the chains that a row may go on with
        self.labels: list[str] = []
        self.arrow: tuple[Token, Row, Draft] | None = None

    def read(self, row: Row, following: Row) -> None:
        self.labels += row.labels
        pieces = without_lead(row.pieces)
        if start := quantifier_length(pieces):
            self.columns, condition, pieces = [], unspaced(pieces[: start - 1]), pieces[start:]
        if not self.drafts and [piece.text for piece in unspaced(pieces)[:1]] == ["\\implies"]:  # "so"
            pieces = pieces[pieces.index(unspaced(pieces)[0]) + 1 :]
        marks = [piece.text for piece in unspaced(pieces)]
        if marks == ["\\vdots"] and self.columns and _starts_with_relation(following):
            self.columns[0].leaps.add(len(self.columns[0].relations))
        elif marks == ["\\vdots"]:
            self.columns = []
            self._new().add(unspaced(pieces)[0], row)
        elif marks:
            above, draft = self.columns, self._first(pieces, row, following)
            draft.conditions += [token for piece in condition for token in piece.tokens] if start else []
            self.columns = [draft]
            self._fill(draft, pieces, row, above)
        if self.columns:
            self.columns[0].labels += self.labels
            self.labels = []

    def _new(self) -> Draft:
        self.drafts.append(Draft(arrow=self.arrow))
        self.arrow = None
        return self.drafts[-1]

    def _first(self, pieces: list[Piece], row: Row, following: Row) -> Draft:
        """The chain that the start of a row belongs to."""
        first = unspaced(pieces)[0]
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
        indented = pieces[0].text in SPACING
        relates = any(piece.text in RELATIONS for piece in up_to_note(pieces))
        if not last or last[-1].text in OPERATORS or first.text in OPERATORS - {"-"} or self.one_formula:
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

    def _fill(self, draft: Draft, pieces: list[Piece], row: Row, above: list[Draft]) -> None:
        position, started = 0, False
        while position < len(pieces):
            piece = pieces[position]
            if piece.text in ARROWS:
                draft.is_premise = draft.arrow is None
                self.arrow = (piece.tokens[0], row, draft)
                pieces, position, started = without_lead(pieces[position + 1 :]), 0, False
                if unspaced(pieces):
                    draft = self.columns[0] = self._new()
            elif started and not draft.relations and prose(piece) in ("where", "with"):
                pieces, position, started = pieces[position + 1 :], 0, False
                draft = self.columns[0] = self._new()
            elif started and draft.is_complete and breaks(pieces, position):
                draft.stopped = any(piece.text in STOPS for piece in pieces[position : position + 2])
                rest = pieces[position:]
                start = next_formula(rest, [side.tokens for side in draft.sides])
                if start is None:
                    arrow = next((at for at, p in enumerate(rest) if p.text in ARROWS), len(rest))
                    condition = condition_in(rest[:arrow])
                    draft.conditions += condition
                    if not (condition or is_note(rest[:arrow])):
                        draft.sides[-1].fault = "what follows it in its row may be a note or a part of it"
                    pieces, position, started = rest[arrow:], 0, False
                    continue
                pieces, position, started = rest[start:], 0, False
                goes_on = pieces[0].text in RELATIONS and len(above) > len(self.columns)
                draft = above[len(self.columns)] if goes_on else self._new()
                self.columns.append(draft)
            else:
                if piece.text not in SPACING:
                    draft.add(piece, row)
                    started = True
                position += 1


def _starts_with_relation(row: Row) -> bool:
    return any(piece.text in RELATIONS for piece in unspaced(without_lead(row.pieces))[:1])
