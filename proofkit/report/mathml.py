"""LaTeX as MathML, which browsers typeset with no script and no network."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from ..notation.latex import pieces
from ..notation.spelling import in_font
from .breaks import fragments, width

WIDE, NARROW = 44, 15  # letters on a line, on a desk and on a phone

_CLOSING = set(")]}⟩⌋⌉|‖!")
_FENCES = _CLOSING | set("([{⟨⌊⌈")
# The converter takes these for letters, or picks a glyph that fonts lack.
_OPERATORS = {":": ":", "⟹": "⟹", "⟺": "⟺", "⧵": "∖", "∣": "∣"}
_SIZE = re.compile(r"\\big[lr](?![a-z])")


def _tidy(element: Element) -> None:
    """Entities become characters, so that serialising escapes them; signs get TeX's spacing."""
    if element.text:
        element.text = re.sub(r"&#x([0-9A-Fa-f]+);", lambda match: chr(int(match[1], 16)), element.text)
    if element.text and element.get("mathvariant", "").startswith("bold"):  # browsers ignore it
        element.text = "".join(in_font("BOLD", char) for char in element.text)
    before = None
    for child in element:
        _tidy(child)
        if child.tag != "mtext" and child.text in _OPERATORS:
            child.tag, child.text = "mo", _OPERATORS[child.text]
            child.attrib |= {"lspace": "0.25em", "rspace": "0.25em", "stretchy": "false"}
        elif child.text in _FENCES or child.text == "/":
            child.tag = "mo" if child.tag == "mi" else child.tag
            child.attrib |= {"lspace": "0", "rspace": "0", "stretchy": child.get("stretchy", "false")}
        elif child.text == "−" and before is not None and before.tag == "mo" and before.text not in _CLOSING:
            child.set("form", "prefix")
        elif child.tag == "mo" and child.text in ("′", "+", "−") and len(element) == 1:
            child.attrib |= {"lspace": "0", "rspace": "0"}
        before = child
    if element.tag == "msup" and set("".join(element[1].itertext())) == {"′"}:
        element.tag = "mrow"  # the glyph is raised already


@lru_cache(maxsize=8192)
def _piece(formula: str, display: bool) -> str:
    root = convert_to_element(formula, display="block" if display else "inline")
    root.attrib = {"displaystyle": "true"} if display else {}
    _tidy(root)
    if formula.startswith(" ") and root[0][0].tag == "mo":
        root[0][0].set("form", "infix")
    written = tostring(root, encoding="unicode", short_empty_elements=False)
    return written.replace("\xa0", "&#160;")  # or it would be made a plain space, which MathML trims


def _run(parts: Iterable[str], display: bool) -> str:
    # The converter does not know all brackets in a fixed size.
    return "<wbr>".join(_piece(_SIZE.sub("", part), display) for part in parts if part.strip())


def _fitted(piece: str, display: bool) -> str:
    """The style sheet shows the form that suits the screen."""
    wide, narrow = (
        _run(fragments(piece, room) if width(piece) > room else [piece], display) for room in (WIDE, NARROW)
    )
    return wide if wide == narrow else f'<span class="wide">{wide}</span><span class="narrow">{narrow}</span>'


def _phrases(formula: str) -> list[str]:
    """Its pieces, but short ones stay together, and no line begins with a colon."""
    found = [""]
    for piece in pieces(formula):
        if piece.startswith(" : "):
            found[-1:] = [f"{found[-1]} :", piece.removeprefix(" : ")]
        elif width(found[-1] + piece) <= 14 or width(found[-1]) <= 2:
            found[-1] += piece
        else:
            found.append(piece)
    return found


@lru_cache(maxsize=8192)
def mathml(formula: str, display: bool = False) -> Markup:
    """One element for each piece, since a browser never breaks a line inside one."""
    parts = _phrases(formula)
    return Markup("<wbr>".join(_fitted(piece, display) for piece in parts if piece.strip()))
