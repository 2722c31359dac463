"""What the row of a law says, for given parameters and outcomes."""

from __future__ import annotations

from .kinds import KINDS
from .kinds.chance import ON_THE_SPACE
from .kinds.laws import LAWS
from .term import ONE, TRUE, ZERO, Term, conjunction, entry, implication, new_index, node, num
from .text import fill


def stated(law: Term, text: str, outcome: Term = ZERO) -> Term:
    """A formula of its row, for this law."""
    x, y, *_ = *(law.args if law.op in LAWS else law.args[:1]), ZERO, ZERO
    return fill(text, x, y, outcome)


def domain(law: Term) -> Term:
    """What the parameters have to meet, apart from those of the law of a row."""
    return TRUE if (text := KINDS[law.op].domain) == "True" else stated(law, text or "False")


def chances(law: Term) -> list[tuple[Term, Term]]:
    """Each value of a law on the line that has only a few, with its chance."""
    return [(num(value), stated(law, chance)) for value, chance in KINDS[law.op].outcomes]


def support(law: Term, x: Term, row: tuple[Term, ...] = (), sharp: bool = False) -> Term:
    """What holds of almost every outcome x. If `sharp`, that also rules out a value whose chance is 0."""
    if law.op in ON_THE_SPACE:
        return TRUE
    if law.op in LAWS:
        z, listed = entry(x, row), chances(law)
        inside = node("or", *(node("eq", z, value) for value, _ in listed))
        inside = inside if listed else stated(law, LAWS[law.op].support or "True", z)
        possible = (node("or", node("ne", z, value), node("gt", chance, ZERO)) for value, chance in listed)
        return implication(domain(law), conjunction([inside, *(possible if sharp else ())]))
    size, i = law.args[0], new_index(law, x, *row)
    if law.op == "sphere":
        squares = node("sum", i, ZERO, size, TRUE, node("pow", entry(x, (*row, i)), num(2)))
        return implication(node("ge", size, ONE), node("eq", squares, ONE))
    each = node("all", i, ZERO, size, TRUE, support(law.args[1], x, (*row, i), sharp))
    if law.op == "iid":
        return each
    rising = node("le", entry(x, (*row, i)), entry(x, (*row, node("add", i, ONE))))
    return node("and", each, node("all", i, ZERO, node("sub", size, ONE), TRUE, rising))
