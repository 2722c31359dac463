"""Drops what only changes how a formula looks, and gives one spelling to what has several."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from proofkit.read.latex.macros import texts, words
from proofkit.read.latex.stream import Stream
from proofkit.read.latex.tokens import Token, Tokens, group_end, spell

GAP = "\\quad"
MAX_NESTING = 60
TOO_DEEP = "\\nested too deeply"

ARROWS = frozenset(words(r"\implies\iff\impliedby"))
RELATIONS = frozenset(
    words(
        r"=<>\le\ge\ne\coloneqq\eqqcolon\preceq\succeq\prec\succ\approx\sim\simeq\cong\equiv\propto\asymp"
        r"\lesssim\gtrsim\ll\gg\in\notin\subset\subseteq\supset\supseteq\to\mapsto\leftarrow\doteq"
    )
)

_SPELLINGS = {
    r"\le": r"\leq\leqslant\leqq≤⩽", r"\ge": r"\geq\geqslant\geqq≥⩾", r"\ne": r"\neq≠",
    "<": r"\lt", ">": r"\gt", r"\coloneqq": r"\triangleq\coloneq\colonequals≔≜",
    r"\eqqcolon": r"\equalscolon", r"\preceq": r"\preccurlyeq⪯", r"\succeq": r"\succcurlyeq⪰",
    r"\implies": r"\Rightarrow\Longrightarrow⇒⟹", r"\iff": r"\Leftrightarrow\Longleftrightarrow⇔⟺",
    r"\impliedby": r"\Leftarrow\Longleftarrow", r"\to": r"\rightarrow\longrightarrow→",
    r"\leftarrow": r"\gets", r"\{": r"\lbrace", r"\}": r"\rbrace", "|": r"\vert", r"\|": r"\Vert‖",
    r"\frac": r"\dfrac\tfrac\cfrac\nicefrac\sfrac", r"\binom": r"\dbinom\tbinom",
    r"\text": r"\mbox\hbox\textrm\textnormal\textup\textit\textsf\texttt\textsc\emph", r"\mathbf": r"\textbf",
    r"\mathbb": r"\Bbb", GAP: r"\qquad\hfill", ":": r"\colon\vcentcolon", "-": "−–", r"\cdot": "·⋅",
    r"\times": "×", r"\in": "∈", r"\infty": "∞", r"\sum": "∑", r"\prod": "∏", r"\int": "∫", r"\nabla": "∇",
    r"\partial": "∂", r"\langle": "⟨", r"\rangle": "⟩", r"\approx": "≈", r"\forall": "∀", r"\pm": "±",
    r"\dots": "…", r"\equiv": "≡", r"\ell": "ℓ", "'": "′’",
}  # fmt: skip
_SPELLING = {other: usual for usual, others in _SPELLINGS.items() for other in words(others)}

_INVISIBLE = frozenset(
    words(
        r"~\,\;\:\!\>\ \/\-\par\nonumber\notag\displaystyle\textstyle\scriptstyle\scriptscriptstyle\limits"
        r"\nolimits\allowbreak\nobreak\thinspace\medspace\thickspace\negthinspace\negmedspace\negthickspace"
        r"\enspace\enskip\qedhere\qed\strut\mathstrut\small\footnotesize\scriptsize\normalsize\tiny\large"
        r"\displaybreak\allowdisplaybreaks\noindent\hline\IEEEnonumber\IEEEyesnumber\normalfont\upshape$"
        r"\blacksquare\qedsymbol\checkmark\Large\LARGE\normalcolor\relax\hfil∎"
    )
) | {" "}
# How many arguments go with the command, and whether one more stays.
_DROPPED = {
    **dict.fromkeys(words(r"\phantom\hphantom\vphantom\color\vspace\mspace\tag\noalign"), (1, False)),
    **dict.fromkeys(words(r"\mathpunct"), (0, True)),
    **dict.fromkeys(words(r"\textcolor\colorbox\raisebox\scalebox\mathcolor\href"), (1, True)),
    **dict.fromkeys(words(r"\ensuremath\boxed\smash\mathclap\mathllap\mathrlap\fbox"), (0, True)),
    **dict.fromkeys(words(r"\mathop\mathrel\mathbin\mathord\mathopen\mathclose\mathinner"), (0, True)),
    "\\addtocounter": (2, False), "\\stepcounter": (1, False), "\\refstepcounter": (1, False),
    "\\resizebox": (2, True),
}  # fmt: skip
_FONTS = {f"\\{name}": f"\\math{name}" for name in ("rm", "bf", "cal", "it", "sf", "tt")}
_INFIX = {"\\over": "\\frac", "\\choose": "\\binom"}
_LENGTH = re.compile(r"[-+. \d]*(pt|em|ex|mm|cm|in|mu|\\[a-z]+) *")
_SMALL = re.compile(r"-.*|0?\.\d+ *e[mx]|\d(\.\d+)? *(pt|mu)|[0-2](\.\d+)? *mm")
_BEFORE_TERM = RELATIONS | {*words(r"+-(\big\Big\bigg\Bigg\bigl\Bigl\biggl\Biggl")}
_AFTER_TERM = RELATIONS | {*words(r"^_),\\")}
_SPACES = ("\\ ", "~", "\\;")
_SIZES = re.compile(r"\(?\w+\\times ?\w+\)?")  # under a matrix
_LABEL = re.compile(r"\(\w{1,3}\)")  # of a step, on its relation
_DEFINING = re.compile(r"def|\\Delta|\\triangle|\\vartriangle")
_CONGRUENCE = re.compile(
    r"\b[pb]?mod(ulo)?(?![a-z])|congruen|in\s+the\s+exponent|exponential(ly)?\s+equ", re.I
)


def with_definitions(document: list[Token]) -> list[Token]:
    """`\\equiv` and `\\doteq` say "by definition", unless the text knows a weaker kind of equality."""
    signs = ("\\equiv", "≡", "\\doteq")
    if all(token.text not in signs for token in document) or _CONGRUENCE.search(spell(document)):
        return document
    return [token._replace(text="\\coloneqq") if token.text in signs else token for token in document]


def tidy(tokens: Sequence[Token]) -> Tokens:
    """One formula, with nothing of its layout."""
    return without_layout(plain(tokens))


def without_layout(tokens: Sequence[Token]) -> Tokens:
    """Without gaps and labels, and without the marks of rows and columns except in an environment."""
    kept, stream, depth = [], Stream(tokens), 0
    while stream.rest:
        token = stream.rest.pop()
        depth += (token.text == "\\begin") - (token.text == "\\end")
        if token.text == "\\label":
            stream.argument()
        elif token.text == "\\substack":
            kept += [token, *_group(stream.argument(), token)]
        elif token.text != GAP and token.text[0] != "%" and (depth or token.text not in ("&", "\\\\")):
            kept.append(token)
    while kept and kept[-1].text in ".,;" and (len(kept) < 2 or kept[-2].text != "\\right"):
        kept.pop()
    return tuple(kept)


def plain(tokens: Sequence[Token], depth: int = 0) -> list[Token]:
    """Rows, columns, wide gaps and labels stay."""
    if depth > MAX_NESTING:
        return [token._replace(text=TOO_DEEP) for token in tokens[:1]]
    stream, kept = Stream(tokens), list[Token]()
    while stream.rest:
        token = _respelled(stream.rest.pop())
        text = token.text
        if text == "\\!" and texts(kept[-1:]) == ("I",) and stream.peek() in ("E", "N", "P", "R"):
            kept[-1] = kept[-1]._replace(text="\\mathbb")  # `I\!E` is drawn like a blackboard letter
        if text in _SPACES and _is_gap_before_note(kept, stream):
            kept.append(token._replace(text=GAP))
        if text in _INVISIBLE:
            continue
        if text in _DROPPED:
            count, keeps = _DROPPED[text]
            if count or text == "\\smash":
                stream.accept("*")
                stream.optional()
            for _ in range(count):
                stream.argument()
            if keeps:
                kept += _unwrapped(plain(stream.argument(), depth + 1), kept, token)
        elif text == "{":
            stream.push([token])
            inside = plain(stream.argument(), depth + 1)
            is_bare = (_is_sign(inside) or _is_text(inside)) and not _wants_argument(kept)
            kept += inside if is_bare else _group(inside, token)
        elif text in _FONTS:
            stream.rest, rest = [], plain(stream.rest[::-1], depth + 1)
            kept += [token._replace(text=_FONTS[text]), *_group(rest, token)]
        elif text in _INFIX:
            below = plain(stream.rest[::-1], depth + 1)
            return [token._replace(text=_INFIX[text]), *_group(kept, token), *_group(below, token)]
        elif text in ("\\eqno", "\\leqno"):
            break
        else:
            kept += _command(token, stream, kept, depth)
    return _with_angles(kept)


def _is_gap_before_note(kept: Sequence[Token], stream: Stream) -> bool:
    """Whether one more space and a bracket follow, as in `\\ \\ (\\text{by Jensen})` or `, ~~ (t > 0)`."""
    after = [_respelled(token).text for token in stream.rest[:-8:-1] if token.text != " "]
    is_apart = len(after) > 2 and after[0] in _SPACES and after[1] == "("
    return is_apart and (after[2] in ("\\text", "\\because") or texts(kept[-1:]) == (",",))


def _with_angles(tokens: list[Token]) -> list[Token]:
    """`<x, y>` is an inner product if a sign has no operand on the outside, or as in `+ 2<x, y> -`."""
    marks, opened = ["=", *texts(tokens), "="], 0
    commas = depth = 0
    for at, mark in enumerate(marks):
        if mark == ">" and opened and (commas, depth) == (1, 0):
            before, after = marks[opened - 1], marks[at + 1]
            is_scaled = before.isdigit() and marks[opened - 2] in "+-" and after in "+-"
            if before in _BEFORE_TERM or after in _AFTER_TERM or is_scaled:
                tokens[opened - 1] = tokens[opened - 1]._replace(text="\\langle")
                tokens[at - 1] = tokens[at - 1]._replace(text="\\rangle")
        if mark in RELATIONS or mark in (GAP, "&", "\\\\", "\\text", "\\forall"):
            opened, commas, depth = at * (mark == "<" and marks[at - 1] != "\\left"), 0, 0
        depth += (mark in ("(", "[", "{")) - (mark in (")", "]", "}"))
        commas += mark == "," and not depth
    return tokens


def _command(token: Token, stream: Stream, kept: list[Token], depth: int) -> Sequence[Token]:
    text = token.text
    if text in ("\\text", "\\intertext", "\\label"):
        return _words(token, stream.argument(), kept, depth)
    if text in ("\\overset", "\\stackrel", "\\underset"):
        note, base = plain(stream.argument(), depth + 1), plain(stream.argument(), depth + 1)
        return _annotated(token, note, base)
    if text in ("\\underbrace", "\\overbrace", "\\underbracket", "\\overbracket"):
        inside = plain(stream.argument(), depth + 1)
        stream.accept("\\limits")
        if stream.accept("_" if text.startswith("\\under") else "^"):
            _script(stream)
        return inside if _is_sign(inside) else _group(inside, token)
    if text in ("\\cancel", "\\bcancel", "\\xcancel", "\\cancelto"):
        if text == "\\cancelto":
            stream.argument()
        return _group(plain(stream.argument(), depth + 1), token)
    if text in "^_" and kept and kept[-1].text in RELATIONS:
        label = stream.argument()
        if _LABEL.fullmatch(spell(label)):
            return []
        return [token, *_group(plain(label, depth + 1), token)]
    if text in ("\\xrightarrow", "\\xlongequal"):
        stream.optional()
        stream.argument()
        return [token._replace(text="\\to" if text == "\\xrightarrow" else "=")]
    if text == "\\hspace":
        stream.accept("*")
        return [] if _SMALL.fullmatch(stream.name()) else [token._replace(text=GAP)]
    if text in ("\\mskip", "\\mkern", "\\kern", "\\hskip"):
        stream.skip_spaces()
        while stream.peek() and stream.peek() in "-+. 0123456789":
            stream.rest.pop()
        del stream.rest[-1 if stream.peek().startswith("\\") else -2 :]
        return []
    if text == "\\\\":
        stream.accept("*")
        length = stream.optional()
        if length is not None and not _LENGTH.fullmatch(spell(length)):
            stream.push([token._replace(text="["), *length, token._replace(text="]")])
    elif text == "." and texts(stream.rest[-2:]) == (".", ".") and texts(kept[-1:]) != ("\\right",):
        del stream.rest[-2:]
        return [token._replace(text="\\dots")]
    elif text == "\\operatorname":
        stream.accept("*")
    elif text in (":", "\\not") and stream.accept("="):
        return [token._replace(text="\\coloneqq" if text == ":" else "\\ne")]
    elif text == "\\not":
        return [token._replace(text=text + stream.name().removeprefix("\\"))]
    elif text == "=" and stream.accept(":"):
        return [token._replace(text="\\eqqcolon")]
    elif text in ("<", ">") and stream.peek() == "=":
        stream.rest.pop()
        return [token._replace(text="\\le" if text == "<" else "\\ge")]
    return [token]


def _words(token: Token, inside: Tokens, kept: list[Token], depth: int) -> Sequence[Token]:
    """Text keeps its spaces, and a box that holds only mathematics is that mathematics."""
    marks = texts(inside)
    if token.text == "\\text" and (
        (marks[:1] == marks[-1:] == ("$",) and marks.count("$") == 2) or marks[:1] == ("\\ensuremath",)
    ):
        return _unwrapped(plain(inside, depth + 1), kept, token)
    if token.text == "\\text" and not "".join(marks).strip(" .,;~"):
        return [mark for mark in inside if mark.text in ".,;"]
    return [token, *_group(inside, token)]


def _annotated(token: Token, note: list[Token], base: list[Token]) -> Sequence[Token]:
    if len(base) == 1 and base[0].text in RELATIONS | ARROWS:
        said = spell(note)
        if base[0].text == "=" and _DEFINING.search(said) and "ref" not in said:
            return [base[0]._replace(text="\\coloneqq")]
        if base[0].text == "=" and re.fullmatch(r"(\\[a-z]+\{)?([dDL]|law)\}?", said):
            return [base[0]._replace(text="\\sim")]  # equal in law only
        return base
    if token.text == "\\underset" and base and base[0].is_command:
        return [*base, token._replace(text="_"), *_group(note, token)]
    if token.text == "\\underset" and _SIZES.fullmatch(spell(note)):
        return base
    return [token, *_group(note, token), *_group(base, token)]


def _script(stream: Stream) -> None:
    """Drops a script, which may be a command with its argument and no braces of its own."""
    stream.skip_spaces()
    is_command = stream.peek().startswith("\\")
    stream.argument()
    if is_command and stream.peek() == "{":
        stream.argument()


def _respelled(token: Token) -> Token:
    if token.text in _SPELLING:
        return Token(_SPELLING[token.text], token.place)
    if len(token.text) == 1 and not token.text.isascii():
        if token.text.isspace():
            return Token(" ", token.place)
        if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(token.text, "")):
            name = greek[2].lower().replace("lamda", "lambda")
            return Token("\\" + (name if greek[1] == "SMALL" else name.title()), token.place)
    return token


def _is_sign(tokens: Sequence[Token]) -> bool:
    return not tokens or (len(tokens) == 1 and tokens[0].text in RELATIONS | ARROWS)


def _is_text(tokens: Sequence[Token]) -> bool:
    """Whether it is one `\\text` with several words."""
    marks = texts(tokens)
    return marks[:2] == ("\\text", "{") and group_end(tokens, 1) == len(marks) and " " in marks


def _wants_argument(kept: Sequence[Token]) -> bool:
    last = kept[-1].text if kept else "&"
    is_command = last[0] == "\\" and last not in RELATIONS | ARROWS | {"\\\\", GAP}
    return last in "^_" or is_command


def _unwrapped(inside: list[Token], kept: Sequence[Token], at: Token) -> Sequence[Token]:
    return _group(inside, at) if kept and kept[-1].text in "^_" else inside


def _group(inside: Sequence[Token], at: Token) -> list[Token]:
    return [Token("{", at.place), *inside, Token("}", (inside[-1] if inside else at).place)]
