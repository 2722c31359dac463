"""What Hoeffding's lemma says at one outcome: the exponential lies below a line, whose mean is the bound."""

from __future__ import annotations

from ...kernel.normal import normal
from ...terms.term import Term
from ..lemmas.argument import Argument, lemma, plainly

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
