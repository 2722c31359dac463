"""Hoeffding's lemma: at each outcome the exponential lies below a line, whose mean is the bound."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from flint import fmpq

from ...kernel.axioms.averages import spread
from ...kernel.logic import literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Poly
from ...terms.space import OUTCOME, Frame
from ...terms.term import Term, node, subterms
from ..algebra import cofactor, is_closed
from ..lemmas.argument import Argument, lemma, plainly
from ..scope import Scope
from .bounds import bounds
from .existence import exists
from .factors import exponential
from .facts import pointwise, sure_facts
from .frames import PLAIN, closed, opened, parted
from .moments import Found, concluded, dominated, mean_sign
from .outcomes import same, surely
from .premises import use
from .rewriting import simplified

_SHARE = "0 <= p <= 1"
_RISE = "(exp(x*v) - exp(x*u))"


@lemma(_SHARE, "exp(u + p*(v - u)) <= exp(u) + p*(exp(v) - exp(u))")
def _chord(here: Argument) -> None:
    middle, facts = "u + p*(v - u)", []
    for end, share in (("u", "1 - p >= 0"), ("v", "p >= 0")):
        rest = f"{end} - ({middle})"
        here.axiom("exp.tangent", rest)
        line = here.product(
            here.have(f"exp({middle}) > 0", here.axiom("exp.positive", middle)),
            _known(here, f"exp({rest}) >= 1 + {rest}"),
        )
        above = here.have(
            f"exp({end}) >= exp({middle})*(1 + {rest})", line, here.axiom("exp.add", middle, rest)
        )
        facts.append(here.product(_known(here, share), above))
    here.have(_chord.conclusion, *facts)


def _known(here: Argument, text: str) -> Term:
    return normal(here.read(text))


_rising = lemma(f"{_SHARE} and x >= 0", "log(1 - p + p*exp(x)) <= p*x + x**2/8")(plainly)


@lemma(f"{_SHARE} and u <= v", "exp(u) + p*(exp(v) - exp(u)) <= exp(u + p*(v - u) + (v - u)**2/8)")
def _ordered(here: Argument) -> None:
    mixed, roof = "1 - p + p*exp(v - u)", "p*(v - u) + (v - u)**2/8"
    positive = here.have(f"{mixed} > 0")
    logarithms = here.use(_rising, p="p", x="v - u")
    rises = here.axiom("exp.rising", f"log({mixed})", roof)
    small = here.have(f"{mixed} <= exp({roof})", positive, logarithms, rises, here.axiom("log.exp", mixed))
    scaled = here.product(here.axiom("exp.positive", "u"), small)
    here.have(
        _ordered.conclusion,
        scaled,
        here.times(here.axiom("exp.add", "u", "v - u"), "p"),
        here.axiom("exp.add", "u", roof),
    )


@lemma(_SHARE, _ordered.conclusion)
def _roof(here: Argument) -> None:
    with here.supposing("u <= v", _roof.conclusion) as case:
        case.use(_ordered, p="p", u="u", v="v")
    with here.supposing("u > v", _roof.conclusion) as case:
        case.use(_ordered, p="1 - p", u="v", v="u")


@lemma("u <= y <= v and u <= w <= v", f"exp(x*y) <= exp(x*w + x**2*(v - u)**2/8) + (y - w)*{_RISE}/(v - u)")
def below_line(here: Argument) -> None:
    """At the outcome y, for a variable between u and v whose mean is w."""
    with here.supposing("u < v", below_line.conclusion) as case:
        unit, facts = case.have("(v - u)/(v - u) == 1", case.axiom("inverse", "v - u")), []
        for name, result, more in (("y", _chord, "0"), ("w", _roof, "x**2*(v - u)**2/8")):
            share = f"({name} - u)/(v - u)"
            case.have(f"0 <= {share} <= 1", unit)
            facts += [case.use(result, p=share, u="x*u", v="x*v"), case.times(unit, f"x*({name} - u)")]
            facts.append(
                case.axiom("equals", "q", "exp(q)", f"x*u + {share}*x*(v - u) + {more}", f"x*{name} + {more}")
            )
        case.have(below_line.conclusion, *facts)
    with here.supposing("u >= v", below_line.conclusion) as case:
        facts = [case.times(case.have("y == w"), factor) for factor in ("x", f"{_RISE}/(v - u)")]
        facts += [
            case.times(case.have("u == v"), "x**2*(v - u)"),
            case.axiom("equals", "q", "exp(q)", "x*y", "x*w + x**2*(v - u)**2/8"),
        ]
        case.have(below_line.conclusion, *facts)


def _multiples(scope: Scope, frame: Frame, u: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Ways to write u as a fixed factor times a term that the facts bound, or a plain one."""
    said = (
        opened(t)[1]
        for f in sure_facts(scope)
        for t in subterms(f)
        if t.op == "almost" and is_closed(t) and opened(t)[0] == frame
    )
    stated = [parted(side(s), frame.x)[1] for s in said if s.op == "ge"]
    first, c = u.ordered[0]
    weight = tuple(f for f in first if frame.x not in f[0].free)
    for term in (*stated, cofactor(u, weight).scaled(1 / c)):
        if (
            term.terms
            and ((factor := cofactor(u, term.ordered[0][0]).scaled(1 / term.leading)) * term).term is u.term
        ):
            yield factor, term


def by_hoeffding(scope: Scope, frame: Frame, u: Poly) -> Found:
    for factor, y in islice(_multiples(scope, frame, u), 3):
        ends = [
            next(
                (
                    b
                    for b in bounds(scope, frame, y, upper)
                    if pointwise(scope, frame, literal("ge", b - y if upper else y - b))
                ),
                None,
            )
            for upper in (False, True)
        ]
        low, high = ends
        if low is None or high is None or frame.x in factor.term.free:
            continue
        if not exists(scope, frame, y):
            use(
                scope,
                "domination",
                *frame,
                y.term,
                node("add", node("abs", low.term), node("abs", high.term)),
            )
        own = polynomial(spread(frame, y)[0])
        w = simplified(scope, own) if frame.is_conditional else own
        facts, link = [], same(PLAIN, own, w)
        for gap, inside in ((y - low, w - low), (high - y, high - w)):
            sign = mean_sign(scope, frame, gap)
            if (
                sign is None
                or OUTCOME in w.term.free
                or not surely(scope, PLAIN, literal("ge", inside), [sign, link])
            ):
                return None
            facts += [closed(literal("ge", gap), frame), literal("ge", inside)]
        values = {"x": factor.term, "y": y.term, "u": low.term, "v": high.term, "w": w.term}
        v, slope = (
            factor * w + (factor * (high - low)) ** 2 * Poly.constant(fmpq(1, 8)),
            exponential(factor * high) - exponential(factor * low),
        )
        line = exponential(v) + (y - w) * slope * polynomial(node("inv", (high - low).term))

        def steps(inside: Scope, values: dict[str, Term] = values) -> list[Term] | None:
            return None if (fact := below_line.use(inside, 0, **values)) is None else [fact]

        if surely(scope, frame, literal("ge", line - exponential(u)), facts, steps):
            return concluded(scope, frame, u, v, dominated(scope, frame, u, line), link)
    return None
