"""Proves a goal by quadratic forms, with those that norms, eigenvalues, definiteness and roots bring."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import ONE, ZERO, Term, along_axes, conjuncts, node, substitute
from ..algebra import coefficients, deep_atoms, halves, literals, replace, root_degree
from ..arithmetic.equations import HOLE
from ..arithmetic.roots import by_squaring
from ..arithmetic.signs import quickly, sign
from ..scope import Scope
from ..sums.sums import INDEX, summed
from .comparison import Comparison
from .facts import (
    asserted,
    atoms_of_kind,
    chosen,
    connected,
    consequences,
    has_matrix_kind,
    has_sign,
    holds,
    inverted_in,
)
from .inequalities import Inequalities
from .letters import COLUMN, ROW, is_number, transposed
from .ratios import Ratio
from .results import NONNEGATIVE, over
from .theory import Theory

WORK = 400  # after which no larger set of inequalities is tried, and three times as much at each level
_EXTREMES = {"opnorm": "operator_norm", "lambda_max": "largest_eigenvalue"}


def _may_be_too_large(goal: Term, facts: Sequence[Term], effort: int) -> list[Term]:
    """The norms and eigenvalues for which the goal needs a vector at which they are attained."""
    own = [atom for atom in atoms_of_kind([goal], *_EXTREMES) if not has_sign(goal, atom, 1)]
    for fact in (fact for fact in facts if fact.op in LITERALS and len(side(fact).terms) > 1):
        atoms = atoms_of_kind([fact], *_EXTREMES)
        own += (a for a in atoms if has_sign(fact, a, 1) or (effort > 1 and not has_sign(fact, a, -1)))
    return own


def _is_attained(atom: Term) -> Term:
    return normal(node("ne", atom, ZERO) if atom.op == "opnorm" else node("ge", atom.args[0].args[1], ONE))


def _extremes(scope: Scope, formulas: Sequence[Term], attained: Sequence[Term]) -> Iterator[Term]:
    """What the axioms say of the norms and eigenvalues in these formulas."""
    for atom in atoms_of_kind(formulas, *_EXTREMES):
        rule = scope.axiom(_EXTREMES[atom.op], *atom.args)
        yield from (part for part in conjuncts(rule) if part.op not in ("or", "exists"))
        if atom in attained and quickly(scope, premise := _is_attained(atom)):
            promises = consequences(scope, rule, premise) or (p for p in conjuncts(rule) if p.op == "exists")
            yield from chosen(scope, promises)


def _margins(scope: Scope, facts: Sequence[Term]) -> Iterator[Term]:
    """A definite form is at least a positive multiple of the identity."""
    for fact in facts:
        if (atom := asserted(fact)) is not None and atom.op == "pd":
            promised = consequences(scope, scope.axiom("definite", *atom.args), fact)
            yield from chosen(scope, (f for f in promised if f.op == "exists"))


def _traces(theory: Theory, goal: Term) -> list[list[str]]:
    """Those in each monomial of the goal."""
    words = theory.numbers.words
    monomials = (m for part in literals(goal) for m in theory.numbers.of(side(part)).top.terms)
    return [
        [words[a] for a, n in m if a in words and not is_number(words[a]) for _ in range(n)]
        for m in monomials
    ]


def _below_traces(theory: Theory, words: Iterable[str], effort: int) -> Iterator[Term]:
    """A semidefinite matrix is at most its trace."""
    numbers = theory.numbers
    for word in dict.fromkeys(turn for w in words for turn in numbers.readings(w) if len(w) < 3):
        limits = numbers.rows(word)
        gap = holds("psd", numbers.array({"": numbers.value(word), word: -Ratio(UNIT)}, limits, limits))
        if theory.scope.prove(gap, effort):
            yield gap


def _sums_of_forms(theory: Theory, effort: int) -> Iterator[Term]:
    """For each letter that sums a list of matrices, that it is a form because each of them is."""
    scope = theory.scope
    for letter in [*theory.numbers.letters.values()]:
        if (
            letter.entry.op == "sum"
            and letter.rows == letter.columns
            and letter.rows
            and not transposed(letter).entry < letter.entry
        ):
            index, *limits, _, body = letter.entry.args
            whole, each = (
                NONNEGATIVE.at(
                    Q=along_axes("array", (ROW, COLUMN), (letter.rows[1],) * 2, entries),
                    **over(letter.rows, None),
                )[0]
                for entries in (letter.entry, substitute(body, {index: INDEX}))
            )
            goal, form = normal(whole), normal(each)
            if goal.op == form.op == "forall":
                inner = scope.arbitrary(goal.args[0])
                assert inner.variable is not None
                term = polynomial(substitute(side(form.args[1]).term, {form.args[0]: inner.variable}))
                if scope.knows(goal) or (
                    summed(inner, term, (limits[0], limits[1]), effort) is not None and inner.generalize(goal)
                ):
                    yield goal


def _fact_sets(scope: Scope, goal: Term, effort: int, base: list[Term]) -> Iterator[list[Term]]:
    """Of known facts that the scope does not offer."""
    theory = Theory.of(scope, [goal], base)
    for part in literals(goal):
        theory.numbers.of(side(part))
    base = [*base, *_sums_of_forms(theory, effort)]
    if goal.op in ("gt", "ne", "false") and (margins := [*_margins(scope, theory.facts)]):
        yield [*base, *margins]
    yield base
    traces = _traces(theory, goal)
    factors = max(traces, key=len, default=[])
    if any(len(word) > 1 for words in traces for word in words):  # it needs a root of a factor
        for fact in theory.facts:
            if (atom := asserted(fact)) is not None and atom.op == "psd":
                root = [*chosen(scope, consequences(scope, scope.axiom("square_root", *atom.args), fact))]
                yield [*base, *root]
                if len(factors) > 1:
                    yield [*base, *root, *_below_traces(theory, factors, effort)]
        if len(factors) > 1:
            yield [*base, *_below_traces(theory, factors, effort)]
    inverted = (holds("psd", array) for array in inverted_in([goal]) if effort > 1)
    if definite := [fact for fact in inverted if fact not in theory.facts and scope.prove(fact, effort - 1)]:
        yield [*base, *definite]


def _in_turns(attempts: Iterable[Iterator[bool]]) -> Iterator[bool]:
    """Each has its first try before any has its second."""
    begun = []
    for attempt in attempts:
        yield next(attempt)
        begun.append(attempt)
    yield from (bool(found) for turn in zip_longest(*begun) for found in turn)


def by_forms(scope: Scope, goal: Term, effort: int, extra: Sequence[Term] = ()) -> bool:
    if goal.op == "eq" and atoms_of_kind([goal], *_EXTREMES):
        sides = halves(goal)
        return all(scope.prove(half, effort) for half in sides) and scope.follows(goal, *sides)
    roots = [m for part in literals(goal) for m in side(part).terms if any(root_degree(a) for a, _ in m)]
    if len(roots) > 2 and goal.op in ("ge", "gt") and by_squaring(scope, goal, effort):
        return True  # nlsat is slow among several roots
    for bottom in (atom.args[0] for atom in deep_atoms(goal) if atom.op == "inv"):
        if has_matrix_kind(bottom) and (known := sign(scope, decode(bottom), effort, strict=True)):
            scope.offer(known.fact)
    facts = connected(scope.facts(), [goal, *extra])
    attained = _may_be_too_large(goal, facts, effort)
    for test in (_is_attained(atom) for atom in attained if atom.op == "opnorm"):
        if not (quickly(scope, test) or quickly(scope, negate(test))):
            cases = [scope.assuming(option) for option in (test, negate(test))]
            return all(by_forms(case, goal, effort, extra) for case in cases) and scope.follows(
                goal, *(case.discharge(goal) for case in cases)
            )
    base = [*extra, *_extremes(scope, [goal, *facts], attained)]
    theories = (Theory.of(scope, [goal], own) for own in _fact_sets(scope, goal, effort, base))
    limit = scope.session.spent + WORK * 3 ** (effort - 1)
    for found in _in_turns(Inequalities(Comparison(theory, goal, effort)).attempts() for theory in theories):
        if found or scope.session.spent > limit:
            return found
    return False


def by_every_vector(scope: Scope, goal: Term, effort: int) -> bool:
    """An upper bound on a norm or an eigenvalue, as a claim on every vector that any strategy may prove."""
    for atom in (atom for atom in side(goal).atoms if atom.op in _EXTREMES and goal.op == "ge"):
        rest, slope, *higher = coefficients(side(goal), atom)
        if higher or not slope.is_constant or slope.offset > 0:
            continue
        rule, bound = scope.axiom(_EXTREMES[atom.op], *atom.args), rest.scaled(-1 / slope.offset).term
        for form in (part for part in conjuncts(rule) if part.op == "forall"):
            if scope.prove(wanted := normal(substitute(replace(form, atom, HOLE), {HOLE: bound})), effort):
                return by_forms(scope, goal, effort, [wanted])
    return False


def with_ranges(scope: Scope, goal: Term, effort: int) -> bool:
    """Bounds on a logarithm or an exponential often hold only from 0, or only up to 1."""
    arguments = (decode(atom.args[0]) for atom in deep_atoms(goal) if atom.op in ("log", "exp"))
    for total in dict.fromkeys(atom for poly in arguments for atom in poly.atoms if atom.op == "sum"):
        for bound in (literal("ge", Poly.atom(total)), literal("ge", UNIT - Poly.atom(total))):
            if scope.knows(bound) or (scope.plausible(bound, thoroughly=True) and by_forms(scope, bound, 1)):
                scope.offer(bound)
    return False
