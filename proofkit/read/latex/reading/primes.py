"""Some texts write a transpose as a prime, as in `(X'X)^{-1} X'y`."""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache

from .syntax import NOTHING, Node, scripted, scripts, spelled, walk
from .usage import FUNCTION_LIKE, look

_TOP = Node("row", "", (Node("sign", r"\top"),))


def _unprimed(node: Node) -> Node:
    """Nothing, unless it has one prime and no other superscript."""
    base, below, above = scripts(node)
    if base.kind == "letter" and not above and base.text.endswith("'") and base.text.count("'") == 1:
        is_function = look(base.text).letter in FUNCTION_LIKE
        return NOTHING if is_function else scripted(Node("letter", base.text[:-1]), below, NOTHING)
    return base if base.is_fence("(") and spelled(above) == "'" and not below else NOTHING


def are_transposes(formulas: Collection[Node]) -> bool:
    return any(map(_shows_transposes, formulas)) and not any(map(_shows_copies, formulas))


@lru_cache(maxsize=20_000)
def _shows_copies(formula: Node) -> bool:
    """Whether it is a lone `X'`, or has a difference such as `X - X'`."""
    differences = (node.args for node in walk(formula) if node.kind == "sum" and node.text == "+-")
    is_lone = bool(_unprimed(formula))
    return is_lone or any(_unprimed(b) == a or _unprimed(a) == b for a, b in differences)


@lru_cache(maxsize=20_000)
def _shows_transposes(formula: Node) -> bool:
    """Whether it has a product such as `X'X` or `x'Ax`."""
    for parts in (node.args for node in walk(formula) if node.kind == "product"):
        for at, stem in enumerate(map(_unprimed, parts)):
            if stem and stem in parts[at + 1 :]:
                between = parts[at + 1 : parts.index(stem, at + 1)]
                bases = [scripts(part)[0] for part in between or (stem,)]
                if all(base.kind == "letter" and look(base.text).is_capital for base in bases):
                    return True
    return False


@lru_cache(maxsize=20_000)
def with_transposes(node: Node) -> Node:
    """Only a factor is taken to be transposed, and none that is applied, as in `u'(t)`."""
    args = [*map(with_transposes, node.args)]
    for at, part in enumerate(args if node.kind == "product" else ()):
        after = args[at + 1] if at + 1 < len(args) else NOTHING
        if (stem := _unprimed(part)) and not (after.is_fence("(") and after.args[0].kind == "letter"):
            args[at] = scripted(*scripts(stem)[:2], _TOP)
    return Node(node.kind, node.text, tuple(args))
