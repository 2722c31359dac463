"""The few results about entries on which every argument about matrices rests. They add no axiom."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from ...caching import once
from ...kernel.certificate import Certificate, General, Have, Instance, Product
from ...kernel.logic import negate
from ...kernel.normal import normal, polynomial
from ...terms.term import FALSE, TRUE, Term, along_axes, conjuncts, implication, node, substitute
from ...terms.text import declare
from ..lemmas.argument import BUDGET, Gap, read
from ..scope import Scope, Session
from ..sums.sums import Limits

_NAMES = declare(
    dict.fromkeys("lhpqij", "int")
    | {"w": "real[h]", "Q": "real[h][h]"}
    | dict.fromkeys("YZ", "real[h][q]")
    | dict.fromkeys("st", "real")
)
_ROWS, _COLUMNS = "range(l, h)", "range(p, q)"


@dataclass(frozen=True)
class Result:
    """Rows run from l to h, and columns from p to q. The proof gives the facts that the conclusion needs."""

    premise: str
    conclusion: str
    proof: Callable[[Scope], list[Term]]

    @once
    def _parts(self) -> tuple[Term, Term]:
        return _read(self.premise), _read(self.conclusion)

    @once
    def _certificate(self) -> Certificate:
        session = Session(lambda *_: False, inf, (), {})
        session.budget = BUDGET
        root = Scope(session, None, TRUE)
        premise, conclusion = map(normal, self._parts)
        inner, goal = root.assuming(premise), normal(implication(*self._parts))
        concluded(inner, conclusion, *self.proof(inner))
        return root.certificate(concluded(root, goal, inner.discharge(conclusion)))[0]

    def at(self, **values: Term) -> tuple[Term, Term]:
        """The premise and the conclusion, as written."""
        premise, conclusion = (substitute(t, {_NAMES[n]: v for n, v in values.items()}) for t in self._parts)
        return premise, conclusion

    def use(self, scope: Scope, **values: Term) -> Term:
        """The conclusion. The premise has to be known."""
        premise, conclusion = map(normal, self.at(**values))
        if not scope.knows(premise):
            raise Gap(self.premise)
        pairs = tuple((_NAMES[name], value) for name, value in values.items())
        instance = scope.derive(General(implication(*self._parts), self._certificate, pairs))
        return concluded(scope, conclusion, instance, premise)


def over(rows: Limits, columns: Limits | None) -> dict[str, Term]:
    return dict(zip("lhpq", (*rows, *(columns or (_read("0"), _read("1")))), strict=True))


def _read(text: str, **names: Term) -> Term:
    return read(text, _NAMES | names)


def concluded(scope: Scope, goal: Term, *facts: Term) -> Term:
    if not scope.follows(goal, *facts):
        raise Gap(repr(goal))
    return goal


def _summed(
    scope: Scope, total: Term, op: str, each: Callable[[Scope, Term, Term], list[Term]]
) -> list[Term]:
    """That a sum is `eq` or `ge` 0. `each` gives the facts for that at an index in range, with its term."""
    while total.op != "sum":
        total = total.args[total.op == "given"]
    index, low, high, _, body = total.args
    arbitrary = scope.arbitrary(index)
    assert (at := arbitrary.variable) is not None
    inside = arbitrary.assuming(normal(_read("l <= i < h", l=low, h=high, i=at)))
    term = substitute(body, {index: at})
    sign = concluded(inside, normal(node(op, term, _read("0"))), *each(inside, at, term))
    inside.discharge(sign)
    arbitrary.generalize(every := normal(node("all", index, low, high, TRUE, node(op, body, _read("0")))))
    return [every, scope.axiom("sum_zero" if op == "eq" else "sum_sign", total)]


def _instance(scope: Scope, fact: Term, value: Term) -> Term:
    """What a fact about each index in a range says at one."""
    found = scope.derive(Instance(fact, value))
    return concluded(scope, max(found.args, key=lambda option: option.size), found, *conjuncts(scope.given))


def _vanishing(scope: Scope) -> list[Term]:
    def row(outer: Scope, i: Term, total: Term) -> list[Term]:
        zeros = _instance(outer, scope.given, i)

        def cell(inner: Scope, j: Term, _: Term) -> list[Term]:
            return [inner.derive(Product((_instance(inner, zeros, j),), _entry("Z[i][j]", i=i, j=j)))]

        return _summed(outer, total, "eq", cell)

    return _summed(scope, _read(_WEIGHTED), "eq", row)


def _entry(text: str, **names: Term) -> Term:
    return polynomial(_read(text, **names)).term


def _weighted_squares(scope: Scope) -> list[Term]:
    arbitrary = scope.arbitrary(_NAMES["w"])
    assert (x := arbitrary.variable) is not None

    def cell(inner: Scope, i: Term, _: Term) -> list[Term]:
        square = normal(_read("x[i]**2 >= 0", x=x, i=i))
        concluded(inner, square, inner.axiom("square", _entry("x[i]", x=x, i=i)))
        return [inner.derive(Product((_instance(inner, scope.given, i), square)))]

    total = f"sum(w[k]*x[k]**2 for k in {_ROWS})"
    facts = _summed(arbitrary, _read(total, x=x), "ge", cell)
    concluded(arbitrary, normal(_read(f"{total} >= 0", x=x)), *facts)
    arbitrary.generalize(goal := normal(_read(WEIGHTED_SQUARES.conclusion)))
    return [goal]


def _by_columns(scope: Scope) -> list[Term]:
    def column(inner: Scope, j: Term, _: Term) -> list[Term]:
        value = node("array", _NAMES["i"], _NAMES["h"], _read("Y[i][j]", j=j))
        return [inner.derive(Instance(scope.given, value))]

    return _summed(scope, _read(_form("Y", "Y")), "ge", column)


def _discriminant(scope: Scope) -> list[Term]:
    """The form is at least 0 at each sY + tZ, and these six are enough to bound its discriminant."""
    a, c = (_entry(_form(y, y)) for y in "YZ")
    b = _entry(f"{_form('Y', 'Z')} + {_form('Z', 'Y')}")
    facts = []
    for pair in ("1, 0", "0, 1", "1, 1", "1, -1", "2*c, -b", "b, -2*a"):
        s, t = (_read(text, a=a, b=b, c=c) for text in pair.split(", "))
        entries = _read("s*Y[i][j] + t*Z[i][j]", s=s, t=t)
        mixed = along_axes("array", (_NAMES["i"], _NAMES["j"]), (_NAMES["h"], _NAMES["q"]), entries)
        facts.append(NONNEGATIVE.use(scope, Y=mixed))
    denied = scope.assuming(denial := negate(normal(_read(CAUCHY_SCHWARZ.conclusion))))
    denied.derive(Have(FALSE, Certificate((), (denial, *facts), needs_solver=True)), (denial, *facts))
    return [denied.discharge(FALSE)]


def _form(left: str, right: str) -> str:
    inner = f"sum(sum({left}[m][c]*Q[m][n]*{right}[n][c] for n in {_ROWS}) for m in {_ROWS})"
    return f"sum({inner} for c in {_COLUMNS})"


_WEIGHTED = f"sum(sum(Y[m][n]*Z[m][n] for n in {_COLUMNS}) for m in {_ROWS})"
_IS_FORM = f"all(sum(sum(x[m]*Q[m][n]*x[n] for n in {_ROWS}) for m in {_ROWS}) >= 0 for x in arrays(h))"

VANISHING = Result(
    f"all(all(Y[m][n] == 0 for n in {_COLUMNS}) for m in {_ROWS})", f"{_WEIGHTED} == 0", _vanishing
)
WEIGHTED_SQUARES = Result(
    f"all(w[k] >= 0 for k in {_ROWS})",
    f"all(sum(w[k]*x[k]**2 for k in {_ROWS}) >= 0 for x in arrays(h))",
    _weighted_squares,
)
NONNEGATIVE = Result(_IS_FORM, f"{_form('Y', 'Y')} >= 0", _by_columns)
CAUCHY_SCHWARZ = Result(
    _IS_FORM,
    f"({_form('Y', 'Z')} + {_form('Z', 'Y')})**2 <= 4*{_form('Y', 'Y')}*{_form('Z', 'Z')}",
    _discriminant,
)
