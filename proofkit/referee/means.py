"""The formula behind the words "where x̄ is the mean"."""

from __future__ import annotations

import re

from ..read.latex.document import Display, Inline
from ..read.latex.tokens import Tokens, spell, tokenize

_BARRED = re.compile(r"\\(?:bar|overline)\{? ?([A-Za-z])\}?")
_MEAN = re.compile(r"\b(sample|empirical|arithmetic) (means?|averages?)\b")


def names_mean(item: Inline, following: str) -> bool:
    """`following` is the prose after the next formula, as in "x̄ and ȳ are the sample means"."""
    after = following if item.after.strip() == "and" else item.after
    is_named = _MEAN.search(after[:40]) or _MEAN.search(item.before[-25:])
    return bool(is_named and _BARRED.fullmatch(spell(item.tokens)))


def mean_in(display: Display, name: Inline) -> Tokens:
    """Over the range of a sum in the display that has the same letter under it. Empty if there is none."""
    barred, text = spell(name.tokens), spell(display.tokens)
    letter = _BARRED.sub(r"\1", barred)
    sums = re.findall(rf"\\sum_\{{([a-z])=1\}}\^\{{?([A-Za-z])[^=]*?{letter}_\{{?\1", text)
    if barred not in text or len({count for _, count in sums}) != 1:
        return ()
    index, count = sums[0]
    formula = rf"{barred} = \frac{{1}}{{{count}}} \sum_{{{index}=1}}^{{{count}}} {letter}_{index}"
    return tuple(token._replace(place=name.place) for token in tokenize(formula))
