"""From how a formula is written to what it means, as far as that needs no shapes."""

from __future__ import annotations

from collections.abc import Sequence

from . import signs
from .binders import ZERO, Binders, conjunction, enumerated, space, whole_range
from .dots import without_dots
from .grammar import bound_by
from .products import ONE, function, is_derivative, names_event
from .syntax import (
    DOTS,
    INFINITY,
    NOTHING,
    Node,
    Unread,
    factors,
    listed,
    quoted,
    scripted,
    scripts,
    spelled,
    walk,
)
from .usage import head_of, linear_parts, look

_FENCED = {r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
_NORMS = {"": "", "2": "2", "1": "1", r"\infty": "oo", "F": "F", r"\mathrm{F}": "F", r"\mathrm{op}": "op"}
_CONNECTIVES = {r"\land": "and", r"\lor": "or", r"\implies": "implies", r"\iff": "iff"}
_OF_EVENTS = {r"\cap": "and", r"\cup": "or", r"\wedge": "and", r"\vee": "or", r"\land": "and", r"\lor": "or"}
_ENTRY = Node("letter", r"\mathit{entry}")


def compare(relation: str, left: Node, right: Node) -> Node:
    return Node("compare", relation, (left, right))


def distributed(parts: Sequence[Node]) -> list[Node]:
    """`a, b > 0` is two relations, and `i = 1, \\dots, n` one."""
    found: list[Node] = []
    waiting: list[Node] = []
    for position, part in enumerate(parts):
        if part.kind == "chain" and part.text == "=" and enumerated([part.args[1], *parts[position + 1 :]]):
            members = Node("fence", r"\{ \}", (Node("list", "", (part.args[1], *parts[position + 1 :])),))
            return [*found, *(Node("chain", r"\in", (v, members)) for v in (*waiting, part.args[0]))]
        if head_of(part):
            waiting.append(part)
        elif waiting and (
            part.kind != "chain" or part.text == "=" or " " in part.text or not head_of(part.args[0])
        ):
            break
        else:
            found += [*(Node("chain", part.text, (v, part.args[1])) for v in waiting), part]
            waiting = []
    if waiting:
        raise Unread(f"{quoted(waiting[0])} is part of no relation")
    return found


class Meaning(Binders):
    def statement(self, node: Node) -> Node:
        self.root = node
        if complex_letters := node.letters & self.usage.complex:
            raise Unread(f"`{min(complex_letters)}` is complex, and only real numbers are read")
        return self.formula(node)

    def formula(self, node: Node) -> Node:
        match node.kind:
            case "chain":
                pairs = zip(node.text.split(), node.args, node.args[1:], strict=False)
                return conjunction([self._relation(*pair) for pair in pairs])
            case "list":
                return conjunction([*map(self.formula, distributed(node.args))])
            case "binary" if len(kinds := set(node.text.split())) == 1 and kinds <= _CONNECTIVES.keys():
                kind, parts = _CONNECTIVES[kinds.pop()], [*map(self.formula, node.args)]
                if kind in ("and", "or"):
                    return Node(kind, "", tuple(parts))
                return conjunction([Node(kind, "", pair) for pair in zip(parts, parts[1:], strict=False)])
            case "command" if node.text == r"\neg":
                return Node("not", "", (self.formula(node.args[0]),))
            case "fence" if node.is_fence("(", "[", r"\{"):
                return self.formula(node.args[0])
            case "quantified":
                clauses = self.clauses(node.args[0])
                with self.binding(bound_by(node.args[0])):
                    body = self.formula(node.args[1])
                return Node("fold", "all" if node.text == r"\forall" else "any", (*clauses, body))
            case "split" if node.text == ":" and node.args[1].text == r"\to" and head_of(node.args[0]):
                return self.mapping(node.args[0], *node.args[1].args)
        raise Unread(f"{quoted(node)} is not a relation")

    def mentioned(self, node: Node) -> Node:
        """A formula, or else a term that shows how its letters are used."""
        try:
            return self.statement(node)
        except Unread:
            sides = node.args if node.kind in ("chain", "list") else (node,)
            return Node("mention", "", tuple(self.value(side) for side in sides if side.kind != "sign"))

    def mapping(self, name: Node, source: Node, target: Node) -> Node:
        """`f : A \\to B` says that a value is in B wherever its arguments are in A."""
        parts = [part for part in source.args if not part.is_sign(r"\times")]
        sets = parts if source.kind == "product" else [source]
        places = [Node("symbol", f"{spelled(name)} argument {n}") for n in range(len(sets))]
        value = self.symbol(name, places, f"({','.join('@' * len(places))})")
        return Node("mapping", "", tuple(map(self._space, [*places, value], [*sets, target])))

    def _space(self, element: Node, members: Node) -> Node:
        letter, sizes, _ = space(members) or ("R" * (members.kind == "fence"), (), "")
        return Node("space", letter, (element, *map(self.value, sizes)))

    def _relation(self, relation: str, left: Node, right: Node) -> Node:
        if relation == "=" and right.kind == "big" and right.text.startswith(r"\arg"):
            return self._membership(left, right)
        if relation in signs.ORDERS or relation in signs.LOEWNER:
            return compare(relation, self.value(left), self.value(right))
        if relation in (r"\in", r"\notin"):
            member = self._membership(left, right)
            return member if relation == r"\in" else Node("not", "", (member,))
        if relation == r"\sim":
            return self._distributed(left, right)
        raise Unread(f"the relation `{relation}` is not read")

    def _distributed(self, left: Node, right: Node) -> Node:
        """The second parameter of a normal law is its variance."""
        name, *rest = factors(right)
        law = signs.LAWS.get(name.text, "")
        if len(rest) != 1 or not rest[0].is_fence("(", "[") or not law:
            raise Unread(f"the law {quoted(right)} is not read")
        if factors(left)[0] == name and self.declared is None:  # one law is rewritten as another
            return compare("=", self.value(left), self.value(right))
        parameters = [*map(self.value, listed(rest[0].args[0]))]
        if len(parameters) != (2 if law in ("gaussian", "uniform") else 1) or rest[0].args[0].kind == "split":
            raise Unread(f"the law {quoted(right)} is not read")
        return Node("distributed", law, (Node("mean", "law", (NOTHING, self.value(left))), *parameters))

    def _membership(self, left: Node, members: Node) -> Node:
        if members.kind == "big" and members.text in (r"\argmin", r"\argmax") and members.args[0]:
            clauses = self.clauses(members.args[0])
            with self.binding(bound_by(members.args[0])):
                body = self.value(members.args[2])
            return Node("optimum", "", (self.value(left), Node("fold", members.text[1:], (*clauses, body))))
        element, (base, _, above) = self.value(left), scripts(members)
        found = space(members)
        if (above and base.kind == "fence" and linear_parts(above) is not None) or (
            found and found[1] and (found[2] or found[0] == "N")
        ):
            with self.binding([_ENTRY]):
                inside = self._membership(_ENTRY, scripted(base, scripts(members)[1], NOTHING))
            sizes = map(self.value, found[1] if found else [above])
            return Node("entrywise", "", (element, Node("symbol", _ENTRY.text), inside, *sizes))
        if ends := whole_range(members):
            is_vague = self.declared is None and spelled(members).endswith("{N}")  # many start it at 0
            low = compare(r"\le", ZERO if is_vague else self.value(ends[0]), element)
            high = compare(r"\le", element, self.value(ends[1])) if ends[1] != INFINITY else NOTHING
            return conjunction([Node("space", "Z", (element,)), low, high])
        if found:
            sign = compare(found[2], element, ZERO) if found[2] else NOTHING
            return conjunction([self._space(element, members), sign])
        items = listed(members.args[0]) if members.kind == "fence" else ()
        if members.is_fence("(", "[") and len(items) == 2:
            (opener, closer), (low, high) = members.text.split(), map(self.value, items)
            above = compare("<" if opener == "(" else r"\le", low, element)
            under = compare("<" if closer == ")" else r"\le", element, high)
            return conjunction([c for c, end in ((above, low), (under, high)) if INFINITY not in walk(end)])
        if members.is_fence(r"\{") and members.args[0].kind != "split" and DOTS not in items:
            options = tuple(compare("=", element, self.value(item)) for item in items)
            return Node("or", "", options) if len(options) > 1 else options[0]
        text = Node("chain", r"\in", (Node("sign", r"\cdot"), members))
        name = self.atom(text, Unread(f"the set {quoted(members)} is not read"))
        return compare(">", Node("symbol", name.text + "(@)", (*name.args, element)), ZERO)

    def event(self, node: Node) -> Node:
        base, below, above = scripts(node)
        if node.is_fence("(", "[", r"\{") and node.args[0].kind != "split":
            return self.event(node.args[0])
        if node.kind == "binary" and len(kinds := set(node.text.split())) == 1 and kinds <= _OF_EVENTS.keys():
            return Node(_OF_EVENTS[kinds.pop()], "", tuple(map(self.event, node.args)))
        if node.kind == "list" and names_event(node):
            return Node("and", "", tuple(map(self.event, node.args)))
        if above.text in ("c", r"\mathrm{c}", "C"):
            return Node("not", "", (self.event(scripted(base, below, NOTHING)),))
        try:
            return self.formula(node)
        except Unread as error:
            return compare(">", self.atom(Node("event", "", (node,)), error), ZERO)

    def mean(self, name: str, operator: Node, operand: Node) -> Node:
        _, below, above = scripts(operator)
        if above:
            raise Unread(f"{quoted(operator)} is not read")
        given = NOTHING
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
        below = scripts(operator)[1]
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
