"""What relations, connectives, memberships and events mean."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from . import signs
from .binders import ZERO, Binders, conjunction, enumerated, space, whole_range
from .grammar import bound_by
from .operators import names_event
from .products import is_derivative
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
from .usage import evidence, head_of, linear_parts

_CONNECTIVES = {r"\land": "and", r"\lor": "or", r"\implies": "implies", r"\iff": "iff"}
_OF_EVENTS = {r"\cap": "and", r"\cup": "or", r"\wedge": "and", r"\vee": "or", r"\land": "and", r"\lor": "or"}
_OVER_EVENTS = {r"\bigcup": "any", r"\bigcap": "all"}
# Sets whose members need not commute. A group stands as one of matrices.
_MATRIX_SETS = re.compile(r"G|(\\mathrm\{)?(GL|SL|SO|SU).*|M_.*\(.*|\\mathbb\{S\}(_\{\++\})?\^\{[a-z]\}")
_D = Node("letter", "d")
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


class Relations(Binders):
    def statement(self, node: Node) -> Node:
        self.root = node
        if complex_letters := node.letters & self.usage.complex:
            raise Unread(f"`{min(complex_letters)}` is complex, and only real numbers are read")
        if self.declared is None and (letter := self._misused(node)):
            raise Unread(f"`{letter}` may be {'a differential' if letter == 'd' else 'the imaginary unit'}")
        return self.formula(node)

    def _misused(self, node: Node) -> str:
        """An `i` that is no index in an exponent of e, or a `d` that only ever stands as in `x \\, dy`."""
        parts, shown = [*walk(node)], evidence(node)
        exponents = [
            p.args[2] for p in parts if p.kind == "script" and p.args[0].text in ("e", r"\mathrm{e}")
        ]
        is_index = "i" in shown.bound or any("i" in part.letters for part in shown.subscripts)
        is_index |= any(part.is_fence("(") and Node("letter", "i") in listed(part.args[0]) for part in parts)
        if not is_index and any(
            f.text in ("i", r"\mathrm{i}") for e in exponents for t in walk(e) for f in factors(t)
        ):
            return "i"
        if any(part.kind == "big" or is_derivative(part) for part in parts) or _D in self.usage.whole:
            return ""
        ends = [part.args[-2:] for part in parts if part.kind == "product" and part.args[-2] == _D]
        starts = [p for p in parts if p.kind == "product" and p.args[0] == _D and p.args[1].is_fence("(")]
        return "d" * (
            any(head_of(last) for _, last in ends)
            and len(ends) + len(starts) > 1
            and parts.count(_D) <= len(ends) + len(starts)
        )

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
                clauses = self.clauses(node.args[0], body=node.args[1])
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
        for side in (left, right):
            if side.is_fence("[", r"\{") and side.args[0].kind in ("product", "command"):
                raise Unread(f"{quoted(side)} may be a whole or a fractional part")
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
            clauses = self.clauses(members.args[0], body=members.args[2])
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
            has_low, has_high = low != Node("sum", "-", (INFINITY,)), high != INFINITY
            return conjunction([above] * has_low + [under] * has_high) or Node("space", "R", (element,))
        if members.is_fence(r"\{") and members.args[0].kind != "split" and DOTS not in items:
            options = tuple(compare("=", element, self.value(item)) for item in items)
            return Node("or", "", options) if len(options) > 1 else options[0]
        element = Node("square", "", (element,)) if _MATRIX_SETS.fullmatch(spelled(members)) else element
        text = Node("chain", r"\in", (Node("sign", r"\cdot"), members))
        name = self.atom(text, Unread(f"the set {quoted(members)} is not read"))
        return compare(">", Node("symbol", name.text + "(@)", (*name.args, element)), ZERO)

    def event(self, node: Node) -> Node:
        base, below, above = scripts(node)
        if node.is_fence("(", "[", r"\{") and node.args[0].kind != "split":
            return self.event(node.args[0])
        if node.kind == "binary" and len(kinds := set(node.text.split())) == 1 and kinds <= _OF_EVENTS.keys():
            return Node(_OF_EVENTS[kinds.pop()], "", tuple(map(self.event, node.args)))
        if node.kind == "binary" and node.text == r"\setminus":
            return Node("and", "", (self.event(node.args[0]), Node("not", "", (self.event(node.args[1]),))))
        if node.kind == "big" and node.text in _OVER_EVENTS and node.args[0]:
            with suppress(Unread):
                clauses = self.clauses(node.args[0], node.args[1], is_counted=True, body=node.args[2])
                with self.binding(bound_by(node.args[0])):
                    return Node("fold", _OVER_EVENTS[node.text], (*clauses, self.event(node.args[2])))
        if node.kind == "list" and names_event(node):
            return Node("and", "", tuple(map(self.event, node.args)))
        if above.text in ("c", r"\mathrm{c}", "C"):
            return Node("not", "", (self.event(scripted(base, below, NOTHING)),))
        try:
            return self.formula(node)
        except Unread as error:
            return compare(">", self.atom(Node("event", "", (node,)), error), ZERO)
