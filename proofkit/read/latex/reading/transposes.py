"""Some texts write a transpose as a prime or a small t, as in `(X'X)^{-1} X'y` or `y^t y`."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import lru_cache

from .syntax import NOTHING, Node, scripted, scripts, spelled, walk
from .usage import FUNCTION_LIKE, look

Stem = Callable[[Node], Node]  # what a node transposes, if it has the mark

_TOP = Node("row", "", (Node("sign", r"\top"),))
_T = Node("letter", "t")


def _unprimed(node: Node) -> Node:
    """Nothing, unless it has one prime and no other superscript."""
    base, below, above = scripts(node)
    if base.kind == "letter" and not above and base.text.endswith("'") and base.text.count("'") == 1:
        is_function = look(base.text).letter in FUNCTION_LIKE
        return NOTHING if is_function else scripted(Node("letter", base.text[:-1]), below, NOTHING)
    return base if base.is_fence("(") and spelled(above) == "'" and not below else NOTHING


def _without_t(node: Node) -> Node:
    base, below, above = scripts(node)
    return scripted(base, below, NOTHING) if above == _T and base.text != "e" else NOTHING


def transposing(formulas: Collection[Node]) -> tuple[Stem, ...]:
    """The marks that transpose in these formulas."""
    return tuple(
        stem
        for stem, is_other in ((_unprimed, _shows_copies), (_without_t, _shows_time))
        if any(_shows_transposes(formula, stem) for formula in formulas) and not any(map(is_other, formulas))
    )


@lru_cache(maxsize=20_000)
def _shows_copies(formula: Node) -> bool:
    """Whether it is a lone `X'`, or has a difference such as `X - X'`."""
    differences = (node.args for node in walk(formula) if node.kind == "sum" and node.text == "+-")
    is_lone = bool(_unprimed(formula))
    return is_lone or any(_unprimed(b) == a or _unprimed(a) == b for a, b in differences)


def _shows_time(formula: Node) -> bool:
    parts = [*walk(formula)]
    return parts.count(_T) > sum(bool(_without_t(part)) for part in parts)


@lru_cache(maxsize=20_000)
def _shows_transposes(formula: Node, stem_of: Stem) -> bool:
    """Whether it has a product such as `X'X` or `x'Ax`."""
    for parts in (node.args for node in walk(formula) if node.kind == "product"):
        for at, stem in enumerate(map(stem_of, parts)):
            if stem and stem in parts[at + 1 :]:
                between = parts[at + 1 : parts.index(stem, at + 1)]
                if all(_is_array(scripts(part)[0], stem_of) for part in between or (stem,)):
                    return True
    return False


def _is_array(base: Node, stem_of: Stem) -> bool:
    if base.kind != "letter":
        return stem_of is _without_t and base.is_fence("(")
    return look(base.text).is_capital or (stem_of is _without_t and look(base.text).is_bold)


@lru_cache(maxsize=20_000)
def with_transposes(node: Node, marks: tuple[Stem, ...]) -> Node:
    """A prime transposes only a factor, and none that is applied, as in `u'(t)`."""
    if not marks:
        return node
    args = [with_transposes(arg, marks) for arg in node.args]
    for at, part in enumerate(args if node.kind == "product" and _unprimed in marks else ()):
        after = args[at + 1] if at + 1 < len(args) else NOTHING
        if (stem := _unprimed(part)) and not (after.is_fence("(") and after.args[0].kind == "letter"):
            args[at] = scripted(*scripts(stem)[:2], _TOP)
    if _without_t in marks and _without_t(node):
        args[2] = _TOP
    return Node(node.kind, node.text, tuple(args))
