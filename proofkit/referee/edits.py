"""The small edits of a link, as tokens."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import chain
from typing import NamedTuple

from ..read.latex.document import Link
from ..read.latex.macros import texts, words
from ..read.latex.tokens import Token, Tokens, argument, group_end, spell

LONG_COPY, SHOWN = 14, 24  # tokens
_OPPOSITE = {"+": "-", "-": "+"}
_RELATIONS = {
    "\\le": ("\\ge",), "\\ge": ("\\le",), "<": ("=", "\\le", ">"), ">": ("=", "\\ge", "<"),
    "\\preceq": ("\\succeq",), "\\succeq": ("\\preceq",),
}  # fmt: skip
_PARTNERS = [words(pair) for pair in (r"\min\max", r"\sup\inf", r"\sin\cos", r"\sinh\cosh", r"\sum\prod")]
_PARTNER = {a: b for pair in _PARTNERS for a, b in (pair, pair[::-1])}
_FUNCTIONS = frozenset(words(r"\log\ln\exp\sqrt"))
_ACCENTS = frozenset(words(r"\bar\hat\tilde\overline\widehat\widetilde"))
_FONTS = frozenset(words(r"\mathbf\boldsymbol\mathcal\mathit\vec"))
_WORDS = frozenset(words(r"\text\mathrm\operatorname\mathbb\begin\end\mathsf"))
_GREEK = frozenset(
    words(
        r"\alpha\beta\gamma\delta\epsilon\varepsilon\zeta\eta\theta\kappa\lambda\mu\nu\xi\rho\sigma\tau\phi"
        r"\varphi\chi\psi\omega\ell\Gamma\Delta\Theta\Lambda\Sigma\Phi\Psi\Omega"
    )
)
_OPENING, _CLOSING = (
    frozenset(words(r"([\{\langle\lVert\lvert{")),
    frozenset(words(r")]\}\rangle\rVert\rvert}")),
)


class Change(NamedTuple):
    """Of the tokens from `start` to before `end`."""

    kind: str
    start: int
    end: int
    new: tuple[str, ...]


class Edit(NamedTuple):
    kind: str
    link: Link
    side: str  # "left", "right" or "relation"
    description: str
    adds_minus: bool = False

    @property
    def is_telling(self) -> bool:
        """A sound step that rests on prose is often one letter, term or factor from an identity."""
        return self.kind not in ("letter", "term", "factor", "function")


def edits(link: Link) -> Iterator[Edit]:
    """The likeliest first. None leaves the two sides alike, since no author meant that."""
    for text in _RELATIONS.get(link.relation.text, ()):
        changed = replace(link, relation=link.relation._replace(text=text))
        yield Edit("relation", changed, "relation", f"change {link.relation.text} to {text}")
    letters = list(dict.fromkeys(texts(link.tokens[a:b]) for a, b in _letters(link.tokens)))
    seen = {(_bare(link.left), _bare(link.right))}
    copied = _copied(link)
    for family in (_signs, _constants, _multiples, _scripts, _functions, _omissions, _renamings):
        for side, tokens in (("right", link.right), ("left", link.left)):
            changes = [c for c in family(tokens, letters) if c.start not in copied[side]]
            changes += (
                _lost_terms(tokens, link.left if side == "right" else link.right)
                if family is _omissions
                else []
            )
            for group in chain(([change] for change in changes), _all_along(tokens, changes)):
                changed = replace(link, **{side: _applied(tokens, group)})  # type: ignore[arg-type]
                sides = _bare(changed.left), _bare(changed.right)
                if sides not in seen and sides[0] != sides[1] and all(sides):
                    seen.add(sides)
                    adds_minus = group[0].new == ("-",) and group[0].start == group[0].end
                    yield Edit(group[0].kind, changed, side, _described(tokens, group, side), adds_minus)


def _matcher(first: Tokens, second: Tokens) -> SequenceMatcher[str]:
    return SequenceMatcher(None, texts(first), texts(second), autojunk=False)


def likeness(first: Tokens, second: Tokens) -> float:
    return _matcher(first, second).ratio()


def _copied(link: Link) -> dict[str, set[int]]:
    """The positions deep inside what is the same on both sides, where a slip is least likely."""
    found: dict[str, set[int]] = {"left": set(), "right": set()}
    for left, right, size in _matcher(link.left, link.right).get_matching_blocks():
        for side, start in (("left", left), ("right", right)) if size >= LONG_COPY else ():
            found[side].update(range(start + 3, start + size - 3))
    return found


def _bare(tokens: Tokens) -> tuple[str, ...]:
    return tuple(text for text in texts(tokens) if text not in ("{", "}", "\\left", "\\right", "\\cdot"))


def _applied(tokens: Tokens, changes: Sequence[Change]) -> Tokens:
    edited = list(tokens)
    for _, start, end, new in sorted(changes, key=lambda change: -change.start):
        edited[start:end] = [Token(text, tokens[min(start, len(tokens) - 1)].place) for text in new]
    return tuple(edited)


def _all_along(tokens: Tokens, changes: Sequence[Change]) -> Iterator[list[Change]]:
    """The same change wherever the same token comes before it: in the whole side, and in each term."""
    yield from _alike(tokens, changes)
    for start, end in _terms(tokens):
        yield from _alike(tokens, [change for change in changes if start <= change.start < end])


def _terms(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """Where each starts, with its sign, and ends."""
    start = 0
    while start < len(tokens):
        end = max(_term_end(tokens, start + (tokens[start].text in _OPPOSITE)), start + 1)
        yield start, end
        start = end


def _alike(tokens: Tokens, changes: Sequence[Change]) -> Iterator[list[Change]]:
    alike: dict[object, list[Change]] = {}
    for change in changes:
        before = texts(tokens[max(change.start - (1 if change.end > change.start else 2), 0) : change.start])
        old = texts(tokens[change.start : change.end])
        for around in (before * (change.kind != "letter"), (*before, "", *texts(tokens[change.end :][:2]))):
            group = alike.setdefault((around, old, change.new), [])
            if not group or group[-1].end < change.start:
                group.append(change)
    return (group for group in alike.values() if len(group) > 1)


def _described(tokens: Tokens, changes: Sequence[Change], side: str) -> str:
    """By the term in which the change lies, or a larger one if that is too short to be found."""
    change = changes[0]
    starts = (at - (at > 0 and tokens[at - 1].text in _OPPOSITE) for at in (0, *_term_starts(tokens)))
    spans = [(at, _term_end(tokens, at + (tokens[at].text in _OPPOSITE))) for at in starts]
    around = [(a, b) for a, b in spans if a <= change.start and change.end <= b and b - a > 3]
    start, end = min(around, key=lambda span: span[1] - span[0], default=(0, len(tokens)))
    start, end = max(start, change.start - SHOWN), min(end, change.end + SHOWN)
    old = tokens[start:end]
    new = _applied(old, [change._replace(start=change.start - start, end=change.end - start)])
    where = f"on the {side}" + f", in {len(changes)} places" * (len(changes) > 1)
    return f"{where}, change {spell(old)} to {spell(new)}" if new else f"{where}, drop {spell(old)}"


def _outside_words(tokens: Tokens) -> Iterator[tuple[int, str]]:
    position = 0
    while position < len(tokens):
        if tokens[position].text in _WORDS:
            position = argument(tokens, position + 1)[1]
        else:
            yield position, tokens[position].text
            position += 1


def _is_letter(text: str) -> bool:
    return text.isalpha() or text in _GREEK


def _letters(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """Where each letter starts and ends, with its font and its accent."""
    reached = 0
    for position, text in _outside_words(tokens):
        if position >= reached and (_is_letter(text) or text in _FONTS | _ACCENTS):
            reached = (
                position + 1 if _is_letter(text) else min(argument(tokens, position + 1)[1], len(tokens))
            )
            yield position, reached


def _is_bare_script(tokens: Tokens, position: int) -> bool:
    return position > 0 and tokens[position - 1].text in ("^", "_", "\\frac")


def _braced(tokens: Tokens, position: int, new: Sequence[str]) -> tuple[str, ...]:
    return ("{", *new, "}") if _is_bare_script(tokens, position) and len(new) > 1 else tuple(new)


def _term_starts(tokens: Tokens) -> Iterator[int]:
    yield from [0] * (tokens[0].text not in _OPPOSITE)
    for position, text in _outside_words(tokens[:-1]):
        opens = text in ("(", "[", "{") and tokens[position + 1].text not in _OPPOSITE
        is_name = position > 0 and tokens[position - 1].text in _FONTS | _ACCENTS | {"_"}
        if text in _OPPOSITE or (opens and not is_name):
            yield position + 1


def _term_end(tokens: Tokens, start: int) -> int:
    depth = 0
    for position in range(start, len(tokens)):
        text = tokens[position].text
        depth += (text in _OPENING) - (text in _CLOSING)
        if depth < 0 or (depth == 0 and text in ("+", "-", ",") and not _is_bare_script(tokens, position)):
            return position - (tokens[position - 1].text == "\\right")
    return len(tokens)


Letters = Sequence[tuple[str, ...]]


def _signs(tokens: Tokens, _: Letters) -> Iterator[Change]:
    for position, text in _outside_words(tokens):
        if text in _OPPOSITE and not _is_bare_script(tokens, position):
            leads = text == "-" and (position == 0 or tokens[position - 1].text in _OPENING)
            yield Change("sign", position, position + 1, () if leads else (_OPPOSITE[text],))
    for start in _term_starts(tokens):
        if start == 0 or tokens[start - 1].text not in _OPPOSITE:
            yield Change("sign", start, start, ("-",))


def _numerals(tokens: Tokens) -> Iterator[tuple[int, int]]:
    reached = 0
    for position, text in _outside_words(tokens):
        if position >= reached and text.isdecimal():
            reached = position + 1
            while not _is_bare_script(tokens, position) and "".join(texts(tokens[reached:][:1])).isdecimal():
                reached += 1
            yield position, reached


def _constants(tokens: Tokens, _: Letters) -> Iterator[Change]:
    for start, end in _numerals(tokens):
        value = int(spell(tokens[start:end])[:12])
        others = (value - 1, value + 1, 2 * value, value // 2 if value % 2 == 0 else 1, 1, 2)
        before = texts(tokens[max(start - 1, 0) : start])
        # A factor of 0 makes anything true, and to drop a needless 0 or 1 says more.
        least = 0 if value == 1 and before in (("=",), ("_",), ("(",)) else 1
        needless = 1 if before == ("^",) else value
        for other in dict.fromkeys(n for n in others if n not in (value, needless) and n >= least):
            is_factor = not _is_bare_script(tokens, start) and any(
                map(_is_letter, texts(tokens[end : end + 1]))
            )
            yield Change(
                "exponent" if before == ("^",) else "constant",
                start,
                end,
                () if other == 1 and is_factor else _braced(tokens, start, str(other)),
            )
    for position, text in _outside_words(tokens):
        if text == "\\frac":
            above, middle = argument(tokens, position + 1)
            below, end = argument(tokens, middle)
            yield Change("constant", position + 1, end, ("{", *texts(below), "}", "{", *texts(above), "}"))


def _scripts(tokens: Tokens, _: Letters) -> Iterator[Change]:
    """Exponents, transposes and indices."""
    for position, text in _outside_words(tokens):
        if text in ("^", "_"):
            inside, end = argument(tokens, position + 1)
            script, kind = texts(inside), "exponent" if text == "^" else "index"
            if text == "^" and not {"*", "\\star", "\\ast", "+", "("}.intersection(script[:1]):
                yield Change(kind, position, end, ())
            if script[-2:] in (("+", "1"), ("-", "1")) and script[:-2]:
                yield Change(kind, position + 1, end, ("{", *script[:-2], "}"))
            elif script and _is_letter(script[-1]) and (text, *script) != ("^", "T"):
                yield from (Change(kind, position + 1, end, ("{", *script, sign, "1", "}")) for sign in "+-")
        elif text == ")" and position and _is_letter(tokens[position - 1].text):
            yield from (Change("index", position, position, (sign, "1")) for sign in "+-")
    ends = [position + 1 for position, text in _outside_words(tokens) if text in (")", "]", "\\|", "\\rVert")]
    for start, end in (*_letters(tokens), *((end, end) for end in ends)):
        if not (start < end and _is_bare_script(tokens, start)):
            end = argument(tokens, end + 1)[1] if texts(tokens[end : end + 1]) == ("_",) else end
            if texts(tokens[end : end + 1]) != ("^",):
                yield Change("exponent", end, end, ("^", "2"))
                if (
                    start == end
                    or spell(tokens[start:end]).lower() != spell(tokens[start:end])
                    or end - start > 2
                ):
                    yield Change("transpose", end, end, ("^", "\\top"))
                    yield Change("exponent", end, end, ("^", "{", "-", "1", "}"))


def _multiples(tokens: Tokens, _: Letters) -> Iterator[Change]:
    for start in _term_starts(tokens):
        if not tokens[start].text.isdecimal():
            yield Change(
                "constant", start, start, ("2",) if _is_letter(tokens[start].text) else ("2", "\\cdot")
            )
            yield Change("constant", start, start, words(r"\frac{1}{2}"))


def _functions(tokens: Tokens, _: Letters) -> Iterator[Change]:
    for position, text in _outside_words(tokens):
        if text in _PARTNER:
            yield Change("function", position, position + 1, (_PARTNER[text],))
        elif text in _FUNCTIONS:
            is_doubled = texts(tokens[position + 1 : position + 2]) == (text,)
            end = group_end(tokens, position + 1) if texts(tokens[position + 1 :][:1]) == ("{",) else None
            inside = ("(", *texts(tokens[position + 2 : end - 1]), ")") if end else ()
            kind = "exponent" if text == "\\sqrt" else "repetition" if is_doubled else "function"
            yield Change(kind, position, end or position + 1, inside)


def _omissions(tokens: Tokens, _: Letters) -> Iterator[Change]:
    for position, text in _outside_words(tokens):
        if text in _OPPOSITE and position and tokens[position - 1].text not in _OPENING | {"^", "_"}:
            yield Change("term", position, _term_end(tokens, position + 1), ())
    for start, end in _letters(tokens):
        if not _is_bare_script(tokens, start):
            while texts(tokens[end : end + 1]) in (("_",), ("^",)):
                end = argument(tokens, end + 1)[1]
            starts_term = not start or tokens[start - 1].text in _OPENING | {"=", *_OPPOSITE}
            if not (starts_term and _term_end(tokens, start) == end):
                yield Change("factor", start, end, ())


def _lost_terms(tokens: Tokens, other: Tokens) -> Iterator[Change]:
    """A term of the other side, which this one lacks."""
    own = spell(tokens)
    for start, end in _terms(other):
        term = texts(other[start:end])
        if spell(other[start + 1 : end]) not in own and end - start < len(other):
            yield Change("term", len(tokens), len(tokens), term if term[0] in _OPPOSITE else ("+", *term))


def _renamings(tokens: Tokens, letters: Letters) -> Iterator[Change]:
    """A letter in place of another, or as a further factor."""
    counts = Counter(texts(tokens[start:end]) for start, end in _letters(tokens))
    for start, end in sorted(_letters(tokens), key=lambda span: counts[texts(tokens[slice(*span)])]):
        is_summed = texts(tokens[max(start - 2, 0) : start]) == ("\\sum", "_")
        for letter in letters:
            yield Change("index" if is_summed else "letter", start, end, _braced(tokens, start, letter))
    for start in _term_starts(tokens):
        start = next((end for first, end in _numerals(tokens) if first == start), start)
        yield from (Change("factor", start, start, (*letter, "\\cdot")) for letter in letters)
    powers = {
        texts(tokens[a : argument(tokens, b + 1)[1]])
        for a, b in _letters(tokens)
        if texts(tokens[b : b + 3]) == ("^", "{", "-")
    }
    for end in (
        argument(tokens, b + 1)[1] if texts(tokens[b : b + 1]) == ("^",) else b
        for a, b in _letters(tokens)
        if not _is_bare_script(tokens, a)
    ):
        yield from (Change("factor", end, end, power) for power in sorted(powers))
