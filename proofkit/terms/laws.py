"""Everything proofkit knows about each probability law.

A law is one of the table's, `sphere(d)`, `iid(m, law)` for m independent rows, or `ordered(m, law)` for m
independent numbers sorted upwards. Entries are formulas in the parameters x and y and the outcome z.
"""

from __future__ import annotations

from dataclasses import dataclass

from ..errors import Rejected
from .build.values import new_index
from .term import ONE, TRUE, ZERO, Term, conjunction, entry, implication, node, num, whole
from .text import fill


@dataclass(frozen=True)
class Law:
    arity: int
    domain: str
    support: str = "True"
    distribution: str | None = None  # the chance of at most z, and also of less than z


LAWS = {
    "bernoulli": Law(1, "0 <= x <= 1", "z == 0 or z == 1"),
    "uniform": Law(2, "x < y", "x < z < y", "0 if z < x else 1 if z > y else (z - x)/(y - x)"),
    "exponential": Law(1, "x > 0", "z > 0", "1 - exp(-x*z) if z >= 0 else 0"),
    "gaussian": Law(2, "y > 0", distribution="(1 + erf((z - x)/(y*sqrt(2))))/2"),
}
OF_ROWS = ("iid", "ordered")
ALL_LAWS = (*LAWS, "sphere", *OF_ROWS)


def shape_of(law: Term) -> tuple[Term, ...]:
    if law.op in LAWS and len(law.args) == LAWS[law.op].arity:
        return ()
    if (law.op, len(law.args)) == ("sphere", 1):
        return law.args
    if law.op in OF_ROWS and len(law.args) == 2 and (law.op == "iid" or not shape_of(law.args[1])):
        return (law.args[0], *shape_of(law.args[1]))
    raise Rejected("expected a law")


def stated(law: Term, text: str, outcome: Term = ZERO) -> Term:
    """A formula of the table, for this law."""
    return fill(text, law.args[0], law.args[-1], outcome)


def domain(law: Term) -> Term:
    """What the parameters have to meet, apart from those of the law of a row."""
    if law.op in LAWS:
        return stated(law, LAWS[law.op].domain)
    size = law.args[0]
    is_whole = TRUE if size.op == "var" and size.data.integer else whole(size)
    return conjunction([is_whole, node("ge", size, ONE if law.op == "sphere" else ZERO)])


def support(law: Term, x: Term, row: tuple[Term, ...] = ()) -> Term:
    """What holds of almost every outcome x."""
    if law.op in LAWS:
        return implication(domain(law), stated(law, LAWS[law.op].support, entry(x, row)))
    size, i = law.args[0], new_index(law, x, *row)
    if law.op == "sphere":
        squares = node("sum", i, ZERO, size, TRUE, node("pow", entry(x, (*row, i)), num(2)))
        return implication(node("ge", size, ONE), node("eq", squares, ONE))
    each = node("all", i, ZERO, size, TRUE, support(law.args[1], x, (*row, i)))
    if law.op == "iid":
        return each
    rising = node("le", entry(x, (*row, i)), entry(x, (*row, node("add", i, ONE))))
    return node("and", each, node("all", i, ZERO, node("sub", size, ONE), TRUE, rising))


def layers(law: Term) -> list[Term]:
    """The law, that of a row, and so on."""
    return [law, *(layers(law.args[1]) if law.op in OF_ROWS else ())]


def is_finite(law: Term) -> bool:
    """Whether it has finitely many outcomes."""
    return layers(law)[-1].op == "bernoulli"
