"""Tells a formula from the words, notes and conditions that are printed beside it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from proofkit.read.latex.macros import texts
from proofkit.read.latex.rows import DOTS, OPERATORS, SPACING, STOPS, Piece, rows, unspaced
from proofkit.read.latex.tidy import ARROWS, RELATIONS
from proofkit.read.latex.tokens import Token, spell

_END_OF_PROOF = ("\\square", "\\Box")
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


def prose(piece: Piece) -> str | None:
    """The words of a `\\text` that is no name."""
    if piece.text != "\\text":
        return None
    said = spell(piece.tokens[2:-1])
    is_prose = _PROSE.fullmatch(said) or _JOINING.fullmatch(said) or _RESTRICTING.fullmatch(said)
    return said.strip(" ~,") if is_prose else None


def without_lead(pieces: list[Piece]) -> list[Piece]:
    """Without a note or a word such as "so" at the start of a row."""
    for position, piece in enumerate(pieces):
        said = prose(piece)
        if said and _NAME.fullmatch(said):
            break
        if piece.text == "\\therefore" or (
            said and (_JOINING.fullmatch(said) or said[0] in "([" or said.startswith(("subject", "s.t")))
        ):
            return pieces[position + 1 :]
        if piece.text not in SPACING:
            break
    return pieces


def quantifier_length(pieces: list[Piece]) -> int:
    """How many pieces at the start say `\\forall x \\in S,` of the formula after them."""
    marks = [piece.text for piece in pieces]
    if [piece.text for piece in unspaced(pieces)[:1]] != ["\\forall"]:
        return 0
    start = marks.index("\\forall")
    relations = [at for at, mark in enumerate(marks) if mark in RELATIONS]
    for at in range(start + 2, relations[-1] if relations else 0):
        goes_on = relations[0] > at and marks[at + 2 : at + 3] in ([","], ["\\in"], [":"])
        is_listing = not DOTS.isdisjoint(marks[at - 1 : at + 4]) or marks[at + 1] in ("\\forall", *RELATIONS)
        if (marks[at] in (":", *SPACING) or (marks[at] == "," and not goes_on)) and not is_listing:
            return at + 1
    return 0


def up_to_note(pieces: Sequence[Piece]) -> Iterator[Piece]:
    started = False
    for position, piece in enumerate(pieces):
        if started and (prose(piece) or [p.text for p in pieces[position : position + 2]] == ["&", "&"]):
            return
        started |= piece.text not in SPACING
        yield piece


def breaks(pieces: list[Piece], position: int) -> bool:
    """Whether a formula that could end before this position does."""
    piece = pieces[position]
    if piece.text == "\\forall" or prose(piece) is not None:
        return True
    if piece.text in _END_OF_PROOF:
        return all(other.text in (*SPACING, *STOPS) for other in pieces[position + 1 :])
    if piece.text not in (*SPACING, *STOPS):
        return False
    rest = pieces[position + 1 :]
    following = next((other for other in rest if other.text not in SPACING), None)
    if following is None:
        return True
    if piece.text in SPACING:
        gap = [piece, *rest[: next(at for at, other in enumerate(rest) if other is following)]]
        return following.text not in RELATIONS | OPERATORS or sum(p.text == "&" for p in gap) > 1
    if piece.text == ".":
        return not following.text.isdigit() or rest[0].text in SPACING
    # A comma may also stand in a list, as in `i = 1, \dots, n`.
    return (
        rest[0].text in SPACING
        or following.text == "\\forall"
        or prose(following) is not None
        or any(other.text in RELATIONS for other in rest)
    )


def next_formula(rest: list[Piece], sides: Sequence[Sequence[Token]]) -> int | None:
    """Where a second formula starts in what follows one with these sides, unless that is an aside."""
    start, joined = 0, False
    while start < len(rest):
        said = prose(rest[start])
        if said is not None and _JOINING.fullmatch(said):
            joined = True
        elif rest[start].text not in (*SPACING, *STOPS):
            break
        start += 1
    marks = [piece.text for piece in rest[start:]]
    relation = next((at for at, mark in enumerate(marks) if mark in RELATIONS | ARROWS), None)
    if relation is None or marks[relation] in ARROWS or marks[0] in ("\\forall", "\\because"):
        return None
    if any(prose(piece) is not None for piece in rest[start : start + relation]):
        return None
    is_range = _is_range(rest[start:], relation) and _is_parameter(marks, relation, sides)
    return None if is_range and not (joined and marks[relation] == "=") else start


def _is_parameter(marks: list[str], relation: int, sides: Sequence[Sequence[Token]]) -> bool:
    """Whether the first formula depends on the letter of a range. One that it only bounds is no parameter."""
    letters = {*marks[:relation]}
    if marks[0].isdigit():
        after = marks[relation + 2 : relation + 3]
        if not {*after} <= {*RELATIONS, *STOPS, *SPACING, *OPERATORS, "\\text"}:
            return False
        letters = {*takewhile(lambda mark: mark not in RELATIONS, marks[relation + 1 :])}
    is_listed = not DOTS.isdisjoint(marks)
    return any(not letters.isdisjoint(side) and (len(side) > 1 or is_listed) for side in map(texts, sides))


def is_note(rest: Sequence[Piece]) -> bool:
    """Whether all this may be passed over: words, references, or a reason."""
    content = [piece for piece in rest if piece.text not in (*SPACING, *STOPS)]
    if not content:
        return True
    if len(content) == 1 and texts(content[0].tokens[:2]) == ("{", "\\text"):
        before = [] if rest[0] is content[0] else [rest[0]]
        return is_note([*before, *(piece for row in rows(content[0].tokens) for piece in row.pieces)])
    if rest[0] is content[0] and _NAME.fullmatch(prose(content[0]) or ""):
        return False
    said = spell(token for piece in content for token in piece.tokens)
    if content[0].text == "\\because" or _NAME.fullmatch(said):
        return True
    if content[0].tokens[-1].text in "([" and not any(piece.outside for piece in content[1:-1]):
        return bool(re.search(r"\\(text|because|\w*ref)\b", said))
    if re.fullmatch(r"(\\text\{\}|\\(\w*ref|cite\w*)\{[^}]*\}|[()]|\\square|\\Box)*", _unworded(content)):
        return True
    if rest[0].text in SPACING and all(piece.text in ("\\text", "\\triangleright") for piece in content):
        return rest[0].text == "&" or not re.match(r"\\text\{[a-z]", said)  # as `\text{const}` may be a term
    if _REMARK.fullmatch(prose(content[-1]) or "") and rest[0] is not content[0]:
        return RELATIONS.isdisjoint(piece.text for piece in content) and content[0].text not in OPERATORS
    goes_on = any(piece.text in RELATIONS | OPERATORS for piece in content[1:2])
    return bool(_REASON.fullmatch(prose(content[0]) or "")) and not goes_on


def _unworded(pieces: Sequence[Piece]) -> str:
    return "".join("\\text{}" if prose(piece) is not None else spell(piece.tokens) for piece in pieces)


def _is_range(pieces: Sequence[Piece], relation: int) -> bool:
    """Whether it says over what a letter ranges, as `t \\ge 0`, `0 < x < 1` and `i = 1, \\dots, n` do."""
    before = [piece for piece in pieces[:relation] if piece.text != ","]
    is_simple = bool(before) and all(len(piece.tokens) == 1 for piece in before)
    is_simple = is_simple and (len(before) == 1 or len(before) < relation)
    if pieces[relation].text == "=":
        return is_simple and any(piece.text in DOTS or piece.text == "," for piece in pieces[relation:-2])
    return is_simple


def condition_in(rest: Sequence[Piece]) -> list[Token]:
    """What restricts a formula, of all that follows it in its row. A reason for it does not."""
    content = [piece for piece in rest if piece.text not in SPACING]
    while content and content[0].text in STOPS:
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
    said, marks = prose(content[0]), [piece.text for piece in content]
    if said is not None:
        restricts = bool(_RESTRICTING.fullmatch(said) or _JOINING.fullmatch(said))
    else:
        relation = next((at for at, mark in enumerate(marks) if mark in RELATIONS), None)
        quantifies = any(piece.tokens[0].text == "\\forall" for piece in content[:2])
        restricts = quantifies or (relation is not None and _is_range(content, relation))
    return [token for piece in content for token in piece.tokens] if restricts else []
