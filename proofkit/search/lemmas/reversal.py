"""A sum or a product is the same when it is read backwards."""

from __future__ import annotations

from .argument import Argument, Lemma, lemma, plainly


def _reversal(op: str) -> Lemma:
    def backwards(stop: str) -> str:
        return f"{op}(a[n - i] for i in range(l, {stop}))"

    def forwards(start: str) -> str:
        return f"{op}(a[i] for i in range({start}, n - l + 1))"

    @lemma("k >= 0", f"{backwards('l + k')} == {forwards('n - l - k + 1')}", base=plainly)
    def of_length(here: Argument) -> None:
        here.have(
            f"{backwards('l + k + 1')} == {forwards('n - l - k')}",
            here.have(f"{backwards('l + k')} == {forwards('n - l - k + 1')}"),
            here.axiom("last_term", backwards("l + k + 1")),
            here.axiom("split", forwards("n - l - k"), "n - l - k + 1"),
        )

    conclusion = f"{backwards('h')} == {forwards('n - h + 1')}"

    @lemma("True", conclusion)
    def reversal(here: Argument) -> None:
        with here.supposing("h >= l", conclusion) as case:
            case.use(of_length, k="h - l")
        with here.supposing("h < l", conclusion) as case:
            case.have(conclusion, *(case.axiom("empty", f) for f in (backwards("h"), forwards("n - h + 1"))))

    return reversal


REVERSALS = {op: _reversal(op) for op in ("sum", "prod")}
