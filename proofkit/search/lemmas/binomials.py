"""Binomial coefficients, from their definition as a product."""

from __future__ import annotations

from .argument import Argument, lemma, plainly


@lemma("k >= 0", "(k + 1)*binomial(x, k + 1) == (x - k)*binomial(x, k)")
def ratio(here: Argument) -> None:
    here.have(
        ratio.conclusion,
        here.axiom("binomial.product", "x", "k"),
        here.axiom("binomial.product", "x", "k + 1"),
        here.axiom("last_term", "prod((x - i)/(i + 1) for i in range(k + 1))"),
        here.axiom("inverse", "k + 1"),
    )


@lemma("k >= 0", "(k + 1)*binomial(x + 1, k + 1) == (x + 1)*binomial(x, k)", base=plainly)
def absorption(here: Argument) -> None:
    facts = here.use(ratio), here.use(ratio, x="x + 1", k="k + 1"), here.have(absorption.conclusion)
    here.have("(k + 2)*binomial(x + 1, k + 2) == (x + 1)*binomial(x, k + 1)", *facts)


@lemma("k >= 0", "binomial(x + 1, k + 1) == binomial(x, k) + binomial(x, k + 1)")
def pascal(here: Argument) -> None:
    here.have(pascal.conclusion, here.use(ratio), here.use(absorption))


@lemma("0 <= k <= n", "binomial(n, k)*factorial(k)*factorial(n - k) == factorial(n)", base=plainly)
def by_factorials(here: Argument) -> None:
    steps = (here.axiom("gamma.successor", text) for text in ("k + 1", "n - k"))
    before = here.have(by_factorials.conclusion), here.use(ratio, x="n"), *steps
    here.have("binomial(n, k + 1)*factorial(k + 1)*factorial(n - k - 1) == factorial(n)", *before)


@lemma("0 <= k <= n", "binomial(n, k) > 0", base=plainly)
def positive(here: Argument) -> None:
    here.have("binomial(n, k + 1) > 0", here.have(positive.conclusion), here.use(ratio, x="n"))


def _just_past(here: Argument) -> None:
    here.have("binomial(n, n + 1) == 0", here.use(ratio, x="n", k="n"))


@lemma("k >= 0 and n >= 0", "binomial(n, n + 1 + k) == 0", base=_just_past)
def past_the_end(here: Argument) -> None:
    facts = here.have(past_the_end.conclusion), here.use(ratio, x="n", k="n + 1 + k")
    here.have("binomial(n, n + 2 + k) == 0", *facts)


@lemma("k >= 0 and n >= 0", "binomial(n, k) >= 0 and (k <= n or binomial(n, k) == 0)")
def signed(here: Argument) -> None:
    with here.supposing("k <= n", signed.conclusion) as case:
        case.use(positive)
    with here.supposing("k > n", signed.conclusion) as case:
        case.use(past_the_end, k="k - n - 1")


@lemma("k >= 0 and n >= 0", "binomial(n, k)*factorial(k) <= n**k", base=plainly)
def below_power(here: Argument) -> None:
    here.have(
        "binomial(n, k + 1)*factorial(k + 1) <= n**(k + 1)",
        here.have(below_power.conclusion),
        here.use(ratio, x="n"),
        here.use(signed),
        here.axiom("gamma.successor", "k + 1"),
        here.axiom("gamma.positive", "k + 1"),
        here.axiom("pow.successor", "n", "k"),
    )


def _term(row: str, degree: str, at: str) -> str:
    return f"binomial({row}, {at})*x**({at})*y**({degree} - ({at}))"


def _without_first(here: Argument, term: str, stop: str) -> None:
    """The sum over i below `stop`, with its first term apart and the others counted from 0."""
    whole, rest = (f"sum({term.format('i')} for i in range({start}, {stop}))" for start in "01")
    shifted = f"sum({term.format('(i + 1)')} for i in range({stop} - 1))"
    facts = here.axiom("split", whole, "1"), here.axiom("shift", rest, "-1")
    here.have(f"{whole} == {term.format('0')} + {shifted}", *facts)


_EXPANSION = f"sum({_term('k', 'k', 'i')} for i in range(k + 1))"


@lemma("k >= 0", f"{_EXPANSION} == (x + y)**k", base=plainly)
def theorem(here: Argument) -> None:
    new, old = (_term(row, "k + 1", "{0}") for row in ("k + 1", "k"))
    gap = f"{new.format('j + 1')} - {old.format('j + 1')} - x*{_term('k', 'k', 'j')}"
    with here.termwise(gap, "==", "k + 1") as at:
        at.have(f"{gap} == 0", at.use(pascal, x="k", k="j"), at.axiom("pow.successor", "x", "j"))
    gap = f"{old.format('j')} - y*{_term('k', 'k', 'j')}"
    with here.termwise(gap, "==", "k + 1") as at:
        at.have(f"{gap} == 0", at.axiom("pow.successor", "y", "k - j"))
    for term, row in ((new, "k + 1"), (old, "k")):
        _without_first(here, term, "k + 2")
        first = here.have(f"binomial({row}, 0) == 1", here.axiom("binomial.product", row, "0"))
        here.scope.offer(here.times(first, "y**(k + 1)"))
    last = here.times(here.use(past_the_end, n="k", k="0"), "x**(k + 1)")
    here.have(
        f"sum({new.format('i')} for i in range(k + 2)) == (x + y)**(k + 1)",
        *(fact for fact in here.scope.facts() if fact.op == "eq"),
        last,
        here.axiom("last_term", f"sum({old.format('i')} for i in range(k + 2))"),
        here.times(here.have(theorem.conclusion), "x + y"),
        here.axiom("pow.successor", "x + y", "k"),
    )


@lemma("k >= 1", f"sum(i*{_term('k', 'k', 'i')} for i in range(k + 1)) == k*x*(x + y)**(k - 1)")
def mean(here: Argument) -> None:
    term = "({0})*" + _term("k", "k", "{0}")
    gap = f"{term.format('j + 1')} - k*x*{_term('k - 1', 'k - 1', 'j')}"
    with here.termwise(gap, "==", "k") as at:
        at.have(f"{gap} == 0", at.use(absorption, x="k - 1", k="j"), at.axiom("pow.successor", "x", "j"))
    _without_first(here, term, "k + 1")
    facts = [fact for fact in here.scope.facts() if fact.op == "eq"]
    here.have(mean.conclusion, *facts, here.times(here.use(theorem, k="k - 1"), "k*x"))


@lemma("0 <= k <= n", "binomial(n, k) <= 2**n")
def below_total(here: Argument) -> None:
    term = "binomial(n, j)*1**j*1**(n - j)"
    gap = f"{term} - (binomial(n, j) if j == k else 0)"
    with here.termwise(gap, ">=", "n + 1") as at:
        ones = (at.axiom("pow.one", "1", exponent) for exponent in ("j", "n - j"))
        at.have(f"{gap} >= 0", at.use(positive, k="j"), *ones, at.axiom("indicator", "j == k"))
    here.use(theorem, k="n", x="1", y="1")
