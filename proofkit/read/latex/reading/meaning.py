"""From how a formula is written to what it means, as far as that needs no shapes."""

from __future__ import annotations

from collections.abc import Sequence

from . import signs
from .binders import ZERO
from .dots import without_dots
from .letters import ONE, function
from .operators import is_event, names_event
from .products import is_derivative
from .relations import Relations
from .syntax import (
    DOTS,
    NOTHING,
    Node,
    Unread,
    factors,
    listed,
    quoted,
    scripted,
    scripts,
    spelled,
)
from .usage import head_of, law_of, linear_parts, look

_FENCED = {r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
_LAWS = (r"\pi", r"\mu", r"\nu", "P", "Q")
_NORMS = {"": "", "2": "2", "1": "1", r"\infty": "oo", "F": "F", r"\mathrm{F}": "F", r"\mathrm{op}": "op"}


class Meaning(Relations):
    laws: tuple[Node, ...] = ()  # of the means that are open

    def mean(self, name: str, operator: Node, operand: Node) -> Node:
        """One that stands inside a mean under another law may leave a part of its term random."""
        below, outer = law_of(operator), self.laws
        is_past = _is_time(below) and self._is_other_law(below)
        if self.declared is None and below and outer and not is_past and (below != outer[-1] or name == "E"):
            raise Unread(f"{quoted(operator)} may average over only a part")
        self.laws += (below,)
        try:
            return self._mean(name, operator, operand)
        finally:
            self.laws = outer

    def _mean(self, name: str, operator: Node, operand: Node) -> Node:
        above = scripts(operator)[2]  # any other may be a power, or make it a norm
        if above and (self.declared is not None or look(scripts(above)[0].text or "x").letter not in _LAWS):
            raise Unread(f"{quoted(operator)} is not read")
        below, given = law_of(operator), NOTHING
        if operand.kind == "split" and operand.text in (r"\mid", "|"):
            operand, given = operand.args[0], self.condition(operand.args[1])
        if self.declared is None:
            given = self._other_law(operator, given) if self._is_other_law(below) else given
        elif below:
            if given or "filtration" not in self.declared:
                raise Unread(f"{quoted(operator)} needs a declared filtration, and no other condition")
            given = Node("symbol", "filtration", (self.value(below),))
        if name == "Pr":
            return Node("mean", name, (given, self.event(operand)))
        if name == "E" and operand.kind == "split" and operand.text == ";" and is_event(operand.args[1]):
            part = self.value(operand.args[0]), Node("indicator", "", (self.event(operand.args[1]),))
            return Node("mean", name, (given, Node("product", "", part)))
        arguments = listed(operand)
        if len(arguments) != 1 + (name == "Cov"):
            raise Unread(f"{quoted(operator)} of {quoted(operand)} is not read")
        return Node("mean", name, (given, *map(self.value, arguments)))

    def _is_other_law(self, below: Node) -> bool:
        """The first subscript names the law of all, unless it is a time and others have none."""
        laws = self.usage.laws
        usual = NOTHING if not laws or (_is_time(laws[0]) and NOTHING in laws) else laws[0]
        return below != usual or any(map(self.is_bound, below.letters))

    def _other_law(self, operator: Node, given: Node) -> Node:
        """It is conditional on the past, or else has some density."""
        below = law_of(operator)
        if given:
            raise Unread(f"{quoted(operator)} has two conditions")
        if _is_time(below):
            return Node("algebra", "past", (self.value(below),))
        return self.density(scripted(Node("sign", "density"), below, NOTHING))

    def condition(self, node: Node) -> Node:
        parts = listed(node)
        is_named = self.declared is None and names_event(node)
        if is_named or any(part.kind in ("chain", "binary", "quantified") for part in parts):
            return Node("event", "", (self.event(node),))
        values = tuple(map(self.value, parts))
        if self.declared is not None and values[0].text + " is a filtration" in self.declared:
            return Node("symbol", "filtration", values[0].args)
        if (
            self.declared is None
            and len(parts) == 1
            and values[0].text.startswith((r"\mathcal", r"\mathscr"))
        ):
            return Node("algebra", values[0].text, values[0].args)
        return Node("generated", "", values)

    def value(self, node: Node) -> Node:
        try:
            return self._value(node)
        except Unread as error:
            return self.atom(node, error)

    def _value(self, node: Node) -> Node:
        match node.kind:
            case "number" | "constant":
                return node
            case "letter" | "script" if head_of(node) or node.args[0].text == "1" and node.args[1]:
                return self._lone_letter(node)
            case "script":
                return self._scripted(*node.args)
            case "sum" if DOTS in node.args:
                return self._value(without_dots(node))
            case "sum":
                return Node("sum", node.text, tuple(map(self.value, node.args)))
            case "product":
                return self.product(node.args)
            case "big" if self.declared is None and node.text != r"\sum":  # its shape may rule it out
                return Node("either", "", (self.big(node), self.atom(node, Unread(""))))
            case "big":
                return self.big(node)
            case "fence":
                return self._fenced(node)
            case "factorial" if node.args[0].kind != "factorial":
                return function("factorial", self.value(node.args[0]))
            case "command" if node.text == r"\frac" and not is_derivative(node):
                return Node("quotient", "", tuple(map(self.value, node.args)))
            case "command" if node.text == r"\binom":
                return function("binomial", *map(self.value, node.args))
            case "command" if node.text == r"\sqrt":
                radicand, *degree = map(self.value, node.args)
                root = Node("quotient", "", (ONE, *degree))
                if (
                    degree and degree[0].text.isdigit() and int(degree[0].text) % 2
                ):  # also of a negative number
                    size = Node("power", "", (function("abs", radicand), root))
                    return Node("product", "", (function("sign", radicand), size))
                return Node("power", "", (radicand, root)) if degree else function("sqrt", radicand)
            case "binary" if node.text in (r"\wedge", r"\vee") and all(a.kind != "sum" for a in node.args):
                return function("min" if node.text == r"\wedge" else "max", *map(self.value, node.args))
            case "grid" if node.text == "cases":
                return self._cases(node.args)
            case "grid" if node.text in signs.MATRICES and len({len(row.args) for row in node.args}) == 1:
                cells = [self.value(cell) if cell else ZERO for row in node.args for cell in row.args]
                if "dots" in spelled(node):
                    raise Unread(f"the dots in {quoted(node)} are not read")
                found = Node("grid", f"{len(node.args)} {spelled(node)}", tuple(cells))
                return function("det", found) if node.text == "vmatrix" else found
        raise Unread(f"{quoted(node)} is not read")

    def _lone_letter(self, node: Node) -> Node:
        base, below, above = scripts(node)
        if base.text == "1" and below in self.usage.whole:
            return self.raised(Node("ones", "", (self.value(below),)), above)
        if (
            base.text == "1"
            and not (below.kind == "chain" or below.is_fence(r"\{"))
            or base.text in signs.VAGUE
        ):
            raise Unread(f"{quoted(node)} is not read")
        if base.text == "1" and above:
            raise Unread(f"{quoted(node)} is not read")
        return self.factor([node], 0)[0]

    def _scripted(self, base: Node, below: Node, above: Node) -> Node:
        if base.is_fence(r"\lVert"):
            return self.raised(self._norm(base.args[0], below), above)
        if base.is_fence(r"\langle") and len(pair := listed(base.args[0])) == 2 and _may_be_matrix(below):
            return self.raised(self._weighted("inner", pair, below), above)
        if base.is_fence(r"\langle") and base.args[0].kind not in ("list", "split") and self.declared is None:
            return self.raised(self.mean("E", scripted(base, below, NOTHING), base.args[0]), above)
        if base.is_fence("[") and below and above and (variable := self.integrated(base, below)):
            return self.evaluated(base.args[0], variable, below, above)
        indices = factors(below) if below.kind == "product" else listed(below)
        if base.is_fence("(", "[") and 0 < len(indices) < 3 and all(i.text in (*"ijkl12",) for i in indices):
            return self.raised(Node("entry", "#", tuple(map(self.value, (base.args[0], *indices)))), above)
        if base.is_fence("(", "[") and below.kind == "row" and spelled(below) == "+":
            return self.raised(function("relu", self.value(base.args[0])), above)
        if below or (
            above.is_fence("(") and linear_parts(above.args[0]) is not None and base.kind != "number"
        ):
            raise Unread(f"the index of {quoted(scripted(base, below, above))} is not read")
        if above.kind == "row" and spelled(above) not in (r"\top", r"-\top"):
            raise Unread(f"the superscript {quoted(above)} is not read")
        return self.raised(self.value(base), above)

    def _norm(self, inside: Node, below: Node) -> Node:
        if (kind := _NORMS.get(spelled(below))) is not None:
            return Node("norm", kind, (self.value(inside),))
        notation = Node("script", "", (Node("sign", r"\|\cdot\|"), below, NOTHING))
        if _may_be_matrix(below):
            return self._weighted("norm", (inside,), below)
        name = self.atom(notation, Unread(f"the norm with the subscript {quoted(below)} is not read"))
        return Node("norm", name.text, (self.value(inside), *name.args))

    def _weighted(self, kind: str, parts: Sequence[Node], weight: Node) -> Node:
        """A norm or inner product that a matrix gives. Its last argument names it if that is no matrix."""
        notation = scripted(Node("sign", kind), weight, NOTHING)
        name = self.atom(notation, Unread("")) if self.declared is None else NOTHING
        return Node("weighted", kind, (*map(self.value, (*parts, weight)), name))

    def _fenced(self, node: Node) -> Node:
        (opener, closer), inside = node.text.split(), node.args[0]
        if inside.kind not in ("list", "split", "chain", "quantified", "sign"):
            is_group = inside.kind not in ("letter", "number") and (opener == "[" or inside.letters)
            if opener + closer == "()" or (opener + closer in ("[]", r"\{\}") and is_group):
                return self._value(inside)
            if opener in _FENCED and not inside.is_fence(r"\{"):
                is_det = opener == r"\lvert" and self.usage.has_determinants
                return function("abs_or_det" if is_det else _FENCED[opener], self.value(inside))
            if opener == r"\lVert":
                return self._norm(inside, NOTHING)
            if opener == r"\langle" and self.declared is None:
                return self.mean("E", node, inside)
        if opener == r"\langle" and inside.kind == "list" and len(inside.args) == 2:
            return Node("inner", "", tuple(map(self.value, inside.args)))
        raise Unread(f"{quoted(node)} is not read")

    def _cases(self, rows: Sequence[Node]) -> Node:
        """Conditions and values in turn. Where no condition holds there is no value."""
        found: list[Node] = []
        for row in rows:
            if len(row.args) != 2:
                raise Unread("each of the cases needs a value and a condition")
            value, condition = row.args
            if spelled(condition) == r"\otherwise" and row is rows[-1]:
                return Node("cases", "", (*found, self.value(value)))
            found += [self.formula(condition), self.value(value)]
        return Node("cases", "", (*found, Node("quotient", "", (ZERO, ZERO))))


def _is_time(node: Node) -> bool:
    return [part.text for part in linear_parts(node) or ()] in (["t"], ["k"], ["s"])


def _may_be_matrix(node: Node) -> bool:
    return node.kind not in ("row", "list") and any(
        look(letter).is_capital and "cal{" not in letter for letter in node.letters
    )
