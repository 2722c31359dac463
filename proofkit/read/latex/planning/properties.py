"""What adjectives say of declared symbols."""

from __future__ import annotations

from collections.abc import Sequence

from ..reading.meaning import Meaning
from ..reading.ranks import VECTOR
from ..reading.syntax import (
    Node,
    Unread,
    numeral,
    quoted,
    spelled,
    walk,
)
from .declarations import Adjective
from .statements import Ranges, Statement, Statements

_OF_FUNCTIONS = ("convex", "differentiable", "smooth", "lipschitz", "strongly_convex")


class Properties(Statements):
    def ranges_for(self, tree: Node, ranges: Ranges) -> Ranges:
        """Those that bind a letter of it."""
        used = (f for f in ranges.formulas if any(v.letters & tree.letters for v in Ranges((f,)).variables))
        return ranges._replace(formulas=tuple(used))

    def properties(
        self, subjects: Sequence[Node], adjectives: Sequence[Adjective], ranges: Ranges
    ) -> list[Statement]:
        found = []
        for name, parameter in adjectives:
            if name in ("random", "filtration"):
                raise Unread(f"only `let` can say `{name}`")
            if name == "independent":
                found += self._independent(subjects, ranges)
                continue
            for subject in subjects:
                own = self.ranges_for(Node("list", "", (subject, parameter)), ranges)
                meaning = self.meaning([subject, parameter], own)
                clauses = self.interpreted(meaning, own)
                value = (
                    self._named_function(meaning, subject)
                    if name in _OF_FUNCTIONS
                    else meaning.value(subject)
                )
                extra = (
                    meaning.condition(parameter)
                    if name == "measurable"
                    else parameter and meaning.value(parameter)
                )
                found.append(self.written(Node("property", name, (value, *[extra] * bool(extra))), clauses))
        return found

    def _named_function(self, meaning: Meaning, subject: Node) -> Node:
        key = f"{spelled(subject)}(@)"
        if key not in self.lexicon.ranges or key in self.lexicon.defined:
            raise Unread(f"{quoted(subject)} is not one function of one argument that `let` declares")
        return Node("whole", "", (Node("symbol", key, (numeral(0),)),))

    def _independent(self, subjects: Sequence[Node], ranges: Ranges) -> list[Statement]:
        """Mutually, all of them and all their members."""
        meaning = self.meaning(subjects, ranges)
        clauses = self.interpreted(meaning, ranges)
        values = [meaning.value(subject) for subject in subjects]
        limits = {clause.args[0]: clause.args[2:] for clause in clauses}
        parts, found = [], []
        for value in values:
            if not any(part in limits for part in walk(value)):
                parts.append(value)
                continue
            if [limits.get(index) for index in value.args] != [*self.lexicon.ranges.get(value.text, ())][:1]:
                raise Unread("`independent` speaks of a whole family with one index, over its declared range")
            parts.append(Node("whole", "", (Node("symbol", value.text, (limits[value.args[0]][0],)),)))
            found.append(Node("property", "independent", (parts[-1],)))
        if len(parts) == 1 and not found:
            if self.lexicon.ranks.get(parts[0].text) != VECTOR:
                raise Unread("`independent` needs a family, a vector or two variables")
            found.append(Node("property", "independent", (parts[0],)))
        for count, part in enumerate(parts[1:], 1):
            earlier = parts[0] if count == 1 else Node("property", "generated", tuple(parts[:count]))
            found.append(Node("property", "independent", (earlier, part)))
        return [self.written(node) for node in found]
