"""What may stand for the constant or threshold that an asymptotic claim leaves open."""

from __future__ import annotations

from ..terms.term import Term, make


def quantified(claim: Term) -> Term:
    while claim.op in ("implies", "and"):
        claim = claim.args[1]
    return claim


def is_admissible(claim: Term, unknown: Term, guess: Term) -> bool:
    """A constant that depended on the variables would make any O-claim true."""
    if unknown.data.name == "?tends_to":
        return guess.free <= {quantified(claim).args[0]}
    return guess.op == "num"


def put(term: Term, unknown: Term, guess: Term) -> Term:
    """Unlike `substitute`, this lets a threshold mention the ε under whose binder it stands."""
    if unknown not in term.free or term is unknown:
        return guess if term is unknown else term
    return make(term.op, tuple(put(part, unknown, guess) for part in term.args), term.data)
