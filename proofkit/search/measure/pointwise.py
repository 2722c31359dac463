"""Compares probabilities and expectations by what stands under them, at an arbitrary outcome."""

from __future__ import annotations

from contextlib import suppress

from ...errors import Rejected
from ...kernel import linear
from ...kernel.axioms import axiom
from ...kernel.certificate import Choose, Instance, conclusion
from ...kernel.logic import disjoin, negate, side
from ...kernel.normal import normal
from ...terms.kinds.chance import ON_THE_SPACE
from ...terms.laws import support
from ...terms.term import AVERAGES, Term, conjuncts, num, shape_of
from ..algebra import atoms, closed_parts, halves
from ..axioms import use
from ..scope import Scope
from .outcomes import fails_at_an_outcome


def _is_conclusion(option: Term) -> bool:
    """A bound on an average is what a fact tells, and no condition that an outcome meets."""
    return any(atom.op in AVERAGES for atom in atoms(option))


def _at_an_outcome(scope: Scope, law: Term, premise: Term, effort: int) -> bool:
    """Put the outcome into what is known of all outcomes, and drop the conditions that it surely meets."""
    inner = scope.arbitrary(premise.args[0])
    outcome = inner.variable
    assert outcome is not None
    general = [f for f in scope.facts() if f.op == "forall" and f.args[0].data[1:3] == outcome.data[1:3]]
    if not general or len(outcome.data.shape) != len(shape_of(law)):
        return False
    goal = negate(conclusion(Choose(negate(premise), outcome)))
    supported = inner.assuming(normal(support(law, outcome)))
    claim = disjoin(o for o in (goal.args if goal.op == "or" else (goal,)) if not supported.knows(negate(o)))
    known = [supported.derive(Instance(fact, outcome)) for fact in general]
    if not (supported.follows(claim, *known) or supported.prove(claim, 0)):
        for fact in [part for instance in known for part in conjuncts(instance)]:
            options = fact.args if fact.op == "or" else ()
            open_ = (o for o in options if outcome in o.free and o not in (claim, *claim.args))
            met = [negate(o) for o in open_ if not _is_conclusion(o) and supported.prove(negate(o), 1)]
            rest = disjoin(o for o in options if negate(o) not in met) if met else fact
            if supported.follows(rest, fact, *met):
                supported.offer(rest)
                known.append(rest)
        if not (supported.follows(claim, *known) or supported.prove(claim, effort)):
            return False
    return inner.follows(goal, supported.discharge(claim)) and inner.generalize(premise)


def _surely(scope: Scope, goal: Term, effort: int, law: Term, name: str, *args: Term) -> bool:
    """Conclude the goal from an axiom whose premise is about almost every outcome."""
    with suppress(Rejected):
        written = axiom(name, args).args
        premise, result = map(normal, written)
        if (
            fails_at_an_outcome(scope, law, written[0])
            or linear.contradiction([result, negate(goal)]) is None
        ):
            return False
        for part in conjuncts(premise):
            if part.op == "forall" and not scope.knows(part):
                _at_an_outcome(scope, law, part, effort)
        return use(scope, effort, name, *args) is not None and scope.follows(goal, result)
    return False


def _by_events(scope: Scope, goal: Term, effort: int, law: Term) -> bool:
    """Monotonicity, complements and the union bound are facts of logic about the events."""
    weights = {m[0][0]: c for m, c in side(goal).terms.items() if len(m) == 1 and m[0][1] == 1}
    chances = sorted((a for a in weights if a.op == "prob" and a.args[1] is law), key=lambda a: weights[a])
    lowest = side(goal).offset + sum(weights[a] for a in chances if weights[a] < 0)
    if len(chances) > 0 <= lowest and len(chances) == sum(map(bool, side(goal).terms)):
        return False  # it follows from each chance lying between 0 and 1
    denied = num(sum(weights[a] < 0 for a in chances))
    return bool(chances) and _surely(scope, goal, effort, law, "cover", denied, *chances)


def under_laws(scope: Scope, goal: Term, effort: int, laws: list[Term]) -> bool:
    if goal.op == "eq":
        both = halves(goal)
        return all(under_laws(scope, b, effort, laws) for b in both) and scope.follows(goal, *both)
    own = [atom for atom in side(goal).atoms if atom.op in AVERAGES]
    nested = tuple(a for a in own if any(a in closed_parts(b.args[2]) for b in own))
    return scope.knows(goal) or any(
        _by_events(scope, goal, effort, law)
        or any(
            _surely(scope, goal, effort, law, "expectation", side(goal).term, law, *kept)
            for kept in dict.fromkeys([(), nested])
        )
        for law in (laws if goal.op == "ge" else ())
    )


def by_outcomes(scope: Scope, goal: Term, effort: int) -> bool:
    laws = list(dict.fromkeys(atom.args[1] for atom in side(goal).atoms if atom.op in AVERAGES))
    laws = [law for law in laws if law.op not in ON_THE_SPACE]
    return bool(laws) and under_laws(scope, goal, effort, laws)
