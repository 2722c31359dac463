"""The formula behind the words "where x̄ is the mean"."""

from __future__ import annotations

import re

from ..read.latex.document import Display, Inline
from ..read.latex.tokens import Tokens, spell, tokenize

_BARRED = re.compile(r"\\(?:bar|overline)\{? ?([A-Za-z])\}?")
_MEAN = r"the (?:sample|empirical|arithmetic) (?:mean|average)"
_END = r"\s*(?:[.,;:)]|and\b)"  # any other word may say of what it is the mean, or how it is weighted


def names_mean(item: Inline, following: str) -> bool:
    """`following` is the prose after the next formula, as in "x̄ and ȳ are the sample means"."""
    before, after, following = (" ".join(text.split()) for text in (item.before, item.after, following))
    is_named = (
        re.match(rf"(?:is|are|be|denotes?) {_MEAN}s?(?: respectively)?{_END}", after)
        or (after == "and" and re.match(rf"(?:are|be|denote) {_MEAN}s(?: respectively)?{_END}", following))
        or (re.search(rf"\b{_MEAN}$", before, re.IGNORECASE) and re.match(_END, after))
    )
    return bool(is_named and _BARRED.fullmatch(spell(item.tokens)))


def mean_in(display: Display, name: Inline) -> Tokens:
    """Over 1 to n or to N, if every sum of the display is, and one has that letter under it. Or else empty.

    A sum that ends elsewhere is as likely to be a partial one.
    """
    barred, text = spell(name.tokens), spell(display.tokens)
    letter = _BARRED.sub(r"\1", barred)
    sums = re.findall(r"\\sum_\{([a-z])=1\}\^(?:\{([nN])\}|([nN]))", text)
    counts = {braced or plain for _, braced, plain in sums}
    indices = [i for i, _, _ in sums if re.search(rf"{letter}_(?:{i}|\{{{i}\}})", text)]
    if barred not in text or len(sums) != text.count(r"\sum") or len(counts) != 1 or not indices:
        return ()
    index, count = indices[0], counts.pop()
    formula = rf"{barred} = \frac{{1}}{{{count}}} \sum_{{{index}=1}}^{{{count}}} {letter}_{index}"
    return tuple(token._replace(place=name.place) for token in tokenize(formula))
