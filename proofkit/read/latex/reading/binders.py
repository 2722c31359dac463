"""The ranges of sums, extremes and quantifiers, and integrals and limits.

A `clause` holds its variable, a condition, and then the limits, sizes or members that its text calls for.
"""

from __future__ import annotations

from collections.abc import Sequence

from . import signs
from .grammar import bound_by, differential, is_free
from .letters import ONE
from .products import Products
from .symbols import ATOM
from .syntax import (
    DOTS,
    INFINITY,
    NOTHING,
    Node,
    Unread,
    factors,
    listed,
    product,
    quoted,
    replaced,
    scripted,
    scripts,
    spelled,
    walk,
)
from .usage import evidence

_EXTREMES = (r"\max", r"\min", r"\sup", r"\inf")
_COUNTERS = (*"ijkl", r"\ell")
_MEASURES = (r"\mu", r"\nu", "P", "Q", r"\mathbb{P}")
ZERO = Node("number", "0")
_FIRST_NATURAL = dict.fromkeys(("", "+", ">0", r"\ge1"), ONE) | dict.fromkeys(("0", r"\ge0"), ZERO)


def conjunction(parts: Sequence[Node]) -> Node:
    parts = [part for part in parts if part]
    return Node("and", "", tuple(parts)) if len(parts) > 1 else parts[0] if parts else NOTHING


def _shifted(node: Node, sign: str) -> Node:
    return Node("sum", "+" + sign, (node, ONE))


def enumerated(parts: Sequence[Node]) -> tuple[Node, Node] | None:
    """The ends of `1, \\dots, n`, `1, 2, \\dots, n` or `0, 1, \\dots`."""
    if DOTS not in parts or not 0 < (dots := parts.index(DOTS)) >= len(parts) - 2:
        return None
    first = parts[:dots]
    if len(first) > 1 and [part.text for part in first] != [
        str(int(first[0].text) + n) if first[0].text.isdigit() else "" for n in range(dots)
    ]:
        return None
    start, end = first[0], parts[-1] if dots < len(parts) - 1 else INFINITY
    if end.text.isdigit() and (start.letters or (start.text.isdigit() and int(start.text) > int(end.text))):
        return (end, start) if not start.letters or int(end.text) <= 1 else None  # it counts down
    return start, end


def whole_range(members: Node) -> tuple[Node, Node] | None:
    """The ends of a set of consecutive whole numbers."""
    if members.is_fence("[") and members.args[0].kind != "list":
        return ONE, members.args[0]
    if members.is_fence(r"\{"):
        return enumerated(listed(members.args[0]))
    base, below, _ = scripts(members)
    if signs.NUMBER_SETS.get(base.text.partition("^")[0]) == "N" and not scripts(members)[2]:
        start = _FIRST_NATURAL.get(spelled(below).replace(" ", ""))
        return (start, INFINITY) if start else None
    return None


def space(members: Node) -> tuple[str, tuple[Node, ...], str] | None:
    """For a set such as `\\mathbb{R}_+^{n \\times d}`: its letter, its sizes, and its relation to 0."""
    base, below, above = scripts(members)
    letter, _, mark = base.text.partition("^")
    if letter not in signs.NUMBER_SETS:
        return None
    limit = (mark.strip("{}") + spelled(below)).replace(" ", "")
    relation = {"": "", "+": r"\ge", r"\ge0": r"\ge", "++": ">", ">0": ">", "*": r"\ne"}.get(limit)
    parts = factors(above) if above else ()
    cuts = [-1, *(n for n, part in enumerate(parts) if part.is_sign(r"\times")), len(parts)]
    sizes = tuple(product(parts[a + 1 : b]) for a, b in zip(cuts, cuts[1:], strict=False) if parts)
    return None if relation is None or len(sizes) > 2 else (signs.NUMBER_SETS[letter], sizes, relation)


class Binders(Products):
    root = NOTHING  # the whole formula
    body = NOTHING  # of the binder whose range is being read

    def big(self, node: Node) -> Node:
        below, above, body = node.args
        if node.text == r"\int":
            return self._integral(below, above, body)
        if node.text == r"\lim" and below.text == r"\to" and not above:
            return self._limit(below.args[0], below.args[1], body)
        if node.text not in (r"\sum", r"\prod", *_EXTREMES) or not below:
            raise Unread(f"{quoted(Node('big', node.text, (below, above, NOTHING)))} is not read")
        if self._is_over_pairs(node):
            below = Node("list", "", (*below.args, below))
        variables = bound_by(below)
        if body.kind == "sum" and len(body.args) > 1 and any(self._is_also_free(v, node) for v in variables):
            raise Unread(f"it is not clear where {quoted(node)} ends; use brackets")
        if node.text in _EXTREMES and self.declared is None and not _shows(body, variables):
            raise Unread(f"{quoted(node)} does not show its variable")
        if below.kind == "split" and self.declared is None and not _shows(below.args[-1], variables):
            raise Unread(f"the condition in {quoted(below)} does not show its variable")
        heads = below.args[:1] if below.text in ("<", r"\le") else listed(below)
        is_finite = node.text in (r"\max", r"\min") and all(part.text in _COUNTERS for part in heads)
        clauses = self.clauses(below, above, is_finite or node.text not in _EXTREMES, body)
        with self.binding(variables):
            return Node("fold", node.text[1:], (*clauses, self.value(body)))

    def _is_also_free(self, variable: Node, binder: Node) -> bool:
        is_declared = self.declared is not None and spelled(variable) in self.declared
        return is_declared or is_free({scripts(variable)[0].text}, replaced(self.root, binder, NOTHING))

    def _is_whole(self, variable: Node) -> bool:
        """Of the variable of an extreme or a quantifier, which need not be what its letter is elsewhere."""
        if variable not in self.usage.whole or not self.body or variable.text in signs.COUNTERS:
            return variable in self.usage.whole
        shown = evidence(self.body)
        return variable in shown.whole or any(variable in walk(part) for part in shown.subscripts)

    def _is_over_pairs(self, node: Node) -> bool:
        """`\\sum_{i \\ne j}` runs over j too, if j means nothing outside such sums."""
        if not _compares_counters(node) or self.is_bound((other := node.args[0].args[1]).text):
            return False
        rest = self.root
        for part in filter(_compares_counters, walk(self.root)):
            rest = replaced(rest, part, NOTHING)
        is_declared = self.declared is not None and other.text in self.declared
        return other.text in node.args[2].letters and not is_free({other.text}, rest) and not is_declared

    def _integral(self, low: Node, high: Node, body: Node) -> Node:
        terms = body.args if body.kind == "sum" else (body,)
        parts = factors(terms[-1])
        if not (found := differential(parts)) or found[1] < len(parts):
            raise Unread("an integral is read only with its differential last")
        measure = parts[found[0] + 1 :]
        variable = measure[-1].args[0] if len(measure) > 1 else measure[0]
        last = product(parts[: found[0]]) if found[0] else ONE
        integrand = Node("sum", body.text, (*terms[:-1], last)) if body.kind == "sum" else last
        if space(low) == ("R", (), "") and not high:
            low, high = Node("sum", "-", (INFINITY,)), INFINITY
        if not (low and high and len(measure) == 1):
            return self._weighted_sum(
                variable,
                Node("row", "", (scripted(Node("sign", r"\int"), low, high), parts[found[0]], *measure)),
                integrand,
            )
        limits = self.value(low), self.value(high)
        with self.binding([variable], are_scalars=True):
            return Node("integral", "", (self.variable(variable), self.value(integrand), *limits))

    def _weighted_sum(self, variable: Node, measure: Node, integrand: Node) -> Node:
        """Any measure gives finitely many functions the integrals that some finite one does (Richter)."""
        if self.declared is not None:
            raise Unread("an integral is read with both its limits, or over \\mathbb{R}")
        if variable.text in _MEASURES or variable.text not in integrand.letters:
            raise Unread("the variable of the integral is not shown")
        clause = self._counted(variable, measure)
        with self.binding([variable]):
            point = clause.args[0]
            weight = Node(
                "symbol",
                clause.args[2].text.replace("finite number", "weights", 1) + "[#]",
                (*clause.args[2].args, point),
            )
            return Node(
                "fold",
                "sum",
                (clause, Node("product", "", (Node("mass", "", (weight,)), self.value(integrand)))),
            )

    def integrated(self, bracket: Node, low: Node) -> Node:
        """The variable of `[F]_a^b`: the one that a limit names, or else the only one that is integrated."""
        found = {low.args[0].text} if low.text == "=" else bracket.letters & self.usage.integrated
        return Node("letter", min(found)) if len(found) == 1 and min(found) else NOTHING

    def evaluated(self, body: Node, variable: Node, low: Node, high: Node) -> Node:
        ends = [self.value(end.args[1] if end.text == "=" else end) for end in (high, low)]
        with self.binding([variable], are_scalars=True):
            symbol, term = self.variable(variable), self.value(body)
        if any(part.kind in ("clause", "integral", "limit", "derivative") for part in walk(term)):
            raise Unread(f"{quoted(body)} binds a variable of its own")
        values = (
            Node("limit", "", (symbol, term, end)) if INFINITY in walk(end) else replaced(term, symbol, end)
            for end in ends
        )
        return Node("sum", "+-", tuple(values))

    def _limit(self, variable: Node, target: Node, body: Node) -> Node:
        base, below, above = scripts(target)
        side = spelled(above) if spelled(above) in ("+", "-") and not below else ""
        if target.kind == "letter" and target.text.endswith(("^{+}", "^{-}")):
            base, side = Node("letter", target.text[:-4]), target.text[-2]
        end = self.value(base if side else target)
        if variable in self.usage.whole:
            if end not in (INFINITY, Node("sum", "+", (INFINITY,))):
                raise Unread(f"{quoted(variable)} is whole, so it can only tend to ∞")
            side = "whole"
        with self.binding([variable], are_scalars=True):
            return Node("limit", side, (self.variable(variable), self.value(body), end))

    def clauses(
        self, below: Node, above: Node = NOTHING, is_counted: bool = False, body: Node = NOTHING
    ) -> list[Node]:
        """`is_counted` asks for finite or countable sets."""
        outer, self.body = self.body, body
        try:
            return self._clauses(below, above, is_counted)
        finally:
            self.body = outer

    def _clauses(self, below: Node, above: Node, is_counted: bool) -> list[Node]:
        variables = bound_by(below)
        heading, *conditions = below.args if below.kind == "split" else (below,)
        parts = listed(heading)
        if not variables:
            raise Unread(f"{quoted(below)} names no variable")
        if parts[0].text == "=" and (ends := enumerated([parts[0].args[1], *parts[1:]])):
            parts, above = parts[:1], ends[1]
        clauses: list[Node] = []
        waiting: list[Node] = []  # as in `i, j \in S`
        with self.binding(variables):
            for part in parts:
                if part.kind != "chain" and part in variables:
                    waiting.append(part)
                    continue
                own = [v for v in bound_by(part) if all(c.args[0] != self.variable(v) for c in clauses)]
                if not own or part.kind != "chain":
                    conditions.append(part)
                elif part.text in ("=", r"\in") and part.args[0] == own[0]:
                    clauses += [self._member(v, part, above, is_counted) for v in (*waiting, own[0])]
                    waiting = []
                elif ranges := self._between(part, own, is_counted):
                    clauses += ranges
                else:
                    waiting += [v for v in own if v not in waiting]
                    conditions.append(part)
            if above and waiting and self.declared is not None:
                raise Unread(f"{quoted(below)} gives no first value")
            clauses += [self._unstated(variable, waiting, above, is_counted) for variable in waiting]
            last = clauses[-1]
            test = conjunction([last.args[1], *map(self.formula, conditions)])
        found = [*clauses[:-1], Node("clause", last.text, (last.args[0], test, *last.args[2:]))]
        for position, clause in enumerate(found):
            later = {other.args[0].text for other in found[position:]}
            if any(
                part.text in later
                for limit in clause.args[2:]
                for part in walk(limit)
                if part.kind == "symbol"
            ):
                raise Unread(f"the range in {quoted(below)} depends on its own variable")
        return found

    def _clause(self, kind: str, variable: Node, *limits: Node, test: Node = NOTHING) -> Node:
        return Node("clause", kind, (self.variable(variable), test, *limits))

    def _range(self, variable: Node, low: Node, high: Node, test: Node = NOTHING) -> Node:
        return self._clause("range", variable, self.value(low), self.value(high), test=test)

    def _member(self, variable: Node, part: Node, above: Node, is_counted: bool) -> Node:
        members = part.args[1]
        if part.text == "=":
            if not above:
                raise Unread(f"{quoted(part)} has no last value")
            return self._range(variable, members, above)
        if above:
            raise Unread(f"{quoted(above)} was not expected above {quoted(part)}")
        if ends := whole_range(members):
            return self._range(variable, *ends)
        items = listed(members.args[0]) if members.is_fence(r"\{") else ()
        if items and all(not item.letters and item != DOTS for item in items) and len({*items}) == len(items):
            return self._clause("listed", variable, *map(self.value, items))
        if is_counted:
            return self._counted(variable, members)
        test = self.formula(Node("chain", r"\in", (variable, members)))
        found = space(members)
        is_interval = members.is_fence("(", "[")
        has_index = self.declared is not None and any(
            variable in walk(s) for s in evidence(self.body or self.root).subscripts
        )
        is_whole = found[0] == "Z" if found else has_index if is_interval else self._is_whole(variable)
        kind = "integers" if is_whole else "reals"
        kind = "any" if kind == "reals" and not (found or is_interval) else kind
        above = scripts(members)[2] if scripts(members)[0].kind == "fence" else NOTHING
        kind, sizes = "reals" if above else kind, map(self.value, found[1] if found else listed(above))
        return self._clause(kind, variable, *sizes, test=NOTHING if found and not found[2] else test)

    def _counted(self, variable: Node, members: Node) -> Node:
        """A set of which nothing is known is taken to be finite, and is run through by number."""
        if self.declared is not None:
            raise Unread(f"give {quoted(variable)} a range")
        text, indices = self.template(members)
        keys = f"{ATOM} finite number of points in {text}", f"{ATOM} points of {text}"
        return self._clause("members", variable, *(Node("symbol", key, tuple(indices)) for key in keys))

    def _between(self, chain: Node, own: list[Node], is_counted: bool) -> list[Node]:
        """`1 \\le i < j \\le n`, or `t \\ge 0`."""
        relations, sides = chain.text.split(), list(chain.args)
        if all(relation in (">", r"\ge") for relation in relations):
            relations, sides = [{">": "<"}.get(r, r"\le") for r in reversed(relations)], sides[::-1]
        if not (is_counted or all(map(self._is_whole, own))) or not {*relations} <= {"<", r"\le"}:
            return []
        if sides[-1] in own and len(sides) == 2 and (not is_counted or sides[-1] in self.usage.whole):
            relations, sides = [*relations, r"\le"], [*sides, INFINITY]
        is_partial = len(chain.args) == 2 and is_counted and sides[0].letters and sides[-1] == INFINITY
        if sides[1:-1] != own or (is_partial and (sides[0] in self.bound or own[0] in self.usage.ranges)):
            return []
        high = _shifted(sides[-1], "-") if relations[-1] == "<" and sides[-1] != INFINITY else sides[-1]
        return [
            self._range(variable, _shifted(low, "+") if relation == "<" else low, high)
            for low, relation, variable in zip(sides, relations, own, strict=False)
        ]

    def _unstated(self, variable: Node, together: list[Node], above: Node, is_counted: bool) -> Node:
        """With no range given, an index has the one that it has in the nearest sum."""
        if self.declared is not None and (is_counted or self._is_whole(variable)):
            return self._clause("own", variable)
        model = next(filter(None, map(self.usage.ranges.get, (variable, *together))), None)
        if above:
            is_same = model and model.args[1] == above
            return self._range(variable, model.args[0].args[1] if model and is_same else ONE, above)
        if model and model.args[1] != INFINITY and model.args[1].letters.isdisjoint(self.usage.bound):
            return self._range(variable, model.args[0].args[1], model.args[1])
        if is_counted and variable in self.usage.whole:
            shared = variable.text.rstrip("'") in _COUNTERS
            name = "an index" if shared else spelled(variable)
            ends = (
                Node("symbol", f"{ATOM} {end} of the finitely many values of {name}")
                for end in ("first", "last")
            )
            return self._clause("own", variable, *ends)
        if is_counted:
            return self._counted(variable, Node("sign", f"the range of {spelled(variable)}"))
        return self._clause("integers" if self._is_whole(variable) else "any", variable)


def _shows(body: Node, variables: Sequence[Node]) -> bool:
    return any(scripts(variable)[0].text in body.letters for variable in variables)


def _compares_counters(node: Node) -> bool:
    if node.kind != "big" or node.args[0].text not in (r"\ne", "<", ">", r"\le", r"\ge"):
        return False
    return all(side.text.rstrip("'") in _COUNTERS for side in node.args[0].args)
