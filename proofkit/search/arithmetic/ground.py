"""Arithmetic on the facts as they stand: linear with chosen products, and then z3's nlsat."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import combinations_with_replacement

from ...kernel import solver
from ...kernel.certificate import Certificate, Have, Product, conclusion
from ...kernel.logic import LITERALS, negate, side
from ...kernel.poly import Monomial, Poly, times
from ...numeric.engine import Context, Engine, LinearEngine
from ...numeric.isolation import isolated
from ...terms.term import FALSE, TRUE, Term, conjuncts
from ..algebra import PIECEWISE, atoms, deep_atoms, literals, quotient, root_degree
from ..notes import Note
from ..scope import Scope
from .signs import monomial_sign, sign

MAX_FACTS = 150
MAX_PRODUCTS = 250
LINEAR_EFFORT = 400_000
NLSAT_EFFORT = 15_000  # times four for each further level of effort
SAFE_POWER = 2
NLSAT_ATOMS = 9  # plus three for each level

_ANSWERS: Note[dict[tuple[tuple[Term, ...], str, int], list[Term] | None]] = Note(dict)


@cache
def _leaves(formula: Term) -> frozenset[Term]:
    """The atoms that are not determined, algebraically, by the others."""
    return frozenset(a for a in deep_atoms(formula) if a.op not in PIECEWISE and not root_degree(a))


def neighbourhoods(scope: Scope, goal: Term) -> list[list[Term]]:
    """Growing sets of facts: on the goal's atoms alone, one step further, and all that are connected."""
    facts = [f for f in scope.facts() if f is FALSE or atoms(f)]
    reach = _leaves(goal) if goal is not FALSE else _leaves(scope.given)
    touching = [_leaves(f) for f in facts if _leaves(f) & reach]
    near = reach.union(*(leaves for leaves in touching if len(leaves - reach) <= 2 or reach <= leaves))
    far = near
    while far != (wider := far.union(*(_leaves(f) for f in facts if _leaves(f) & far))):
        far = wider
    levels: list[list[Term]] = []
    for allowed in (reach, near, far):
        levels.append(
            list(
                dict.fromkeys([*(levels[-1] if levels else ()), *(f for f in facts if _leaves(f) <= allowed)])
            )
        )
    return [level[:MAX_FACTS] for level in levels]


class Linearised(solver.Encoding):
    """Each monomial is an unknown. A name tells its sort, so that all queries can share declarations."""

    def __init__(self) -> None:
        super().__init__()
        self.sorts: dict[str, str] = {}

    def unknown(self, key: object, sort: str) -> str:
        if (name := self.names.get(key)) is None:
            name = self.names[key] = f"{sort[0]}{len(self.names)}"
            self.sorts[name] = sort
            self.declarations.append(f"(declare-const {name} {sort})")
        return name

    def monomial(self, monomial: Monomial) -> str:
        return self.unknown(monomial, "Real")

    def satisfiable(self, facts: Iterable[Term]) -> bool | None:
        """With those before them in this query of the shared engine."""
        text = "".join(f"(assert {self.formula(fact)})" for fact in facts)
        shared_engine().declare(self.sorts.items())
        return shared_engine().satisfiable(text)


@cache
def shared_engine() -> LinearEngine:
    return LinearEngine(Context(), LINEAR_EFFORT)


def forget() -> None:
    """What z3 answers can depend on what its context has seen."""
    shared_engine.cache_clear()


def _core(
    facts: Sequence[Term], mode: str, effort: int, seconds: float, context: Context
) -> list[int] | None:
    if mode == "linear":  # most have no conflict, and only a solver of their own can name one
        with shared_engine().query():
            if Linearised().satisfiable(facts) is not False:
                return None
    encoding = Linearised() if mode == "linear" else solver.Encoding()
    form = "(assert {0})" if mode == "nlsat" else "(assert (! {0} :named a{1}))"
    text = "".join(form.format(encoding.formula(fact), n) for n, fact in enumerate(facts))
    engine = Engine(context, mode == "linear", effort, seconds, cores=mode != "nlsat")
    if engine.satisfiable("".join(encoding.declarations) + text) is not False:
        return None
    if mode == "nlsat":
        return list(range(len(facts)))
    return sorted(int(name[1:]) for name in engine.core())


def refuted(scope: Scope, facts: Sequence[Term], mode: str, effort: int) -> Sequence[Term] | None:
    """The facts, if z3 finds them contradictory; in the modes `linear` and `core`, a subset that is."""
    answers, key = _ANSWERS.of(scope.session), (tuple(facts), mode, effort)
    if key not in answers:
        scope.session.spend(len(facts) // 4 + (0 if mode == "linear" else effort // 1000))
        seconds = scope.session.time_left()
        compute = partial(_core, facts, mode, effort, seconds, shared_engine().context)
        # nlsat can crash when its limit stops it among roots of high degree; a copy costs several calls.
        is_risky = mode == "nlsat" and any(n > SAFE_POWER for m in _monomials(facts) for _, n in m)
        core = isolated(compute, seconds) if is_risky else compute()
        answers[key] = None if core is None else [facts[n] for n in core]
    return answers[key]


def _close(denied: Scope, core: Sequence[Term]) -> bool:
    """Finish a proof by contradiction, without z3 in the certificate if that is possible."""
    if not denied.follows(FALSE, *core):
        if not solver.unsatisfiable(tuple(core)):
            return False
        denied.derive(Have(FALSE, Certificate((), tuple(core), needs_solver=True)), core)
    denied.discharge(FALSE)
    return True


def _monomials(facts: Iterable[Term]) -> dict[Monomial, None]:
    return dict.fromkeys(m for fact in facts for part in literals(fact) for m in side(part).terms if m)


def _products(
    scope: Scope, denial: Sequence[Term], near: Sequence[Term], facts: Sequence[Term]
) -> dict[Term, Product | None]:
    """Signs of monomials, and products of facts that say something about the monomials in sight."""
    rows = [f for f in (*denial, *facts) if f.op in ("gt", "ge", "eq") and len(side(f).terms) <= 16]
    by_atom: dict[Term, list[tuple[Term, Monomial]]] = defaultdict(list)
    for row in rows:
        for monomial in side(row).terms:
            if monomial:
                by_atom[monomial[0][0]].append((row, monomial))
    found: dict[Term, Product | None] = {}
    targets = list(_monomials([*denial, *(f for f in near if len(_monomials([f])) <= 8)]))
    seen, first_round = set(targets), set(_monomials(denial))

    def add(step: Product) -> None:
        found.setdefault(conclusion(step), step)

    for target in targets:
        if sum(power for _, power in target) > 1 and (known := monomial_sign(scope, target)):
            found[known.fact] = None
    for target in targets:
        if len(found) > MAX_PRODUCTS:
            break
        if sum(power for _, power in target) < 2:
            continue
        if known := monomial_sign(scope, target):
            found[known.fact] = None
        for row, monomial in (pair for atom, _ in target for pair in by_atom[atom]):
            rest = quotient(target, monomial)
            if not rest or (len(side(row).terms) == 1 and row.op != "eq" and row not in denial and known):
                continue
            if row.op == "eq":
                add(Product((row,), Poly.monomial(rest).term))
            elif multiplier := monomial_sign(scope, rest):
                add(Product((row, multiplier.factor)))
            else:
                continue
            if target in first_round:
                fresh = [m for own in side(row).terms if (m := times(own, rest)) not in seen]
                seen.update(fresh)
                targets += fresh
    small = [row for row in rows if row.op != "eq" and len(side(row).terms) <= 3][:24]
    for a, b in combinations_with_replacement(small, 2):
        new = [times(m, n) for m in side(a).terms for n in side(b).terms if m and n]
        if len(found) <= 2 * MAX_PRODUCTS and sum(m in seen for m in new) >= max(1, len(new) - 1):
            add(Product((a, b)))
    found.pop(TRUE, None)
    return found


@cache
def _floors(fact: Term) -> frozenset[tuple[Monomial, bool]]:
    """The monomials that the fact may keep from falling (True), and those that it may keep from rising."""
    return frozenset(
        (monomial, from_below)
        for part in literals(fact)
        for monomial, c in side(part).terms.items()
        if monomial
        for from_below in ((c > 0,) if part.op in ("ge", "gt") else (True, False))
    )


@cache
def _escapes(fact: Term) -> frozenset[tuple[Monomial, bool]]:
    """If any of these limits is missing, a monomial can run off and so meet the fact."""
    options = fact.args if fact.op == "or" else (fact,)
    own = (floor for option in options if option.op in ("ge", "gt") for floor in _floors(option))
    return frozenset((monomial, not from_below) for monomial, from_below in own)


def _limits(facts: Iterable[Term]) -> frozenset[tuple[Monomial, bool]]:
    return frozenset[tuple[Monomial, bool]]().union(*map(_floors, facts))


def _binding(facts: Iterable[Term]) -> list[Term]:
    """Those that can take part in a linear conflict."""
    kept = list(dict.fromkeys(facts))
    while True:
        limits = _limits(kept)
        if len(fewer := [fact for fact in kept if _escapes(fact) <= limits]) == len(kept):
            return kept
        kept = fewer


def _is_loose(goal: Term, facts: Sequence[Term]) -> bool:
    """Whether a monomial is free to run off and break the goal, so that only a conflict can prove it."""
    if goal.op != "eq":
        return set(conjuncts(negate(goal))).isdisjoint(facts)
    return not _floors(goal) <= _limits(fact for fact in facts if fact is not negate(goal))


def by_linear(scope: Scope, goal: Term, effort: int) -> bool:
    if effort > 1:
        for atom in deep_atoms(goal):
            if not atom.height and (found := sign(scope, Poly.atom(atom), 1)):
                scope.offer(found.fact)
    denial = conjuncts(negate(goal))
    _, near, far = neighbourhoods(scope, goal)
    products = _products(scope, denial, near, far) if len(_monomials(denial)) <= 24 else {}
    facts = _binding([*denial, *far, *products])
    if not facts or (scope.models and denial and _is_loose(goal, facts)):
        return False
    core = refuted(scope, facts, "linear", LINEAR_EFFORT)
    if core is None:
        return False
    denied = scope.assuming(*denial)
    for fact in core:
        if (step := products.get(fact)) is not None:
            denied.derive(step)
    return _close(denied, core)


def by_nlsat(scope: Scope, goal: Term, effort: int) -> bool:
    denial, limit = conjuncts(negate(goal)), NLSAT_EFFORT * 4 ** min(effort - 1, 4)
    own, near, far = neighbourhoods(scope, goal)
    if any(f.op in LITERALS and len(side(f).terms) > 40 * effort for f in denial):
        return False

    def small(facts: list[Term]) -> list[Term]:
        return [f for f in facts if all(len(side(part).terms) <= 8 for part in literals(f))]

    for facts in (small(own), own, small(near), near, far)[: 2 * effort + 1]:
        query = (*denial, *facts)
        if len({a for f in query for a in atoms(f)}) > NLSAT_ATOMS + 3 * effort:
            continue
        if by_solver(scope, goal, facts, limit):
            return True
    return False


def by_solver(scope: Scope, goal: Term, facts: Sequence[Term], limit: int) -> bool:
    """One call of nlsat, on these known facts."""
    denial = conjuncts(negate(goal))
    if not refuted(scope, query := (*denial, *facts), "nlsat", limit):
        return False
    return _close(scope.assuming(*denial), refuted(scope, query, "core", limit) or query)
