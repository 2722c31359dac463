"""Properties of whole proofs. The spot checks are left out, since they would hide a false proof."""

import copy
import random
from contextlib import suppress
from functools import cache
from itertools import pairwise

import model
from kernel_samples import NAMES, Writer, read
from random_goals import PLAIN, TRUTHS, from_truth, some_goal, some_point, some_truth
from reference import TooClose
from schema_samples import claim_about_averages

from proofkit.errors import Rejected
from proofkit.kernel import theorem
from proofkit.kernel.axioms import FORMULAS, SCHEMAS
from proofkit.kernel.definedness import sufficient
from proofkit.kernel.normal import normal, polynomial
from proofkit.kernel.theorem import certify
from proofkit.kernel.witness import status
from proofkit.lock import shelf
from proofkit.search.rounds import Search, forget
from proofkit.settle.claims import Question, settle
from proofkit.settle.hypotheses import find_instances
from proofkit.terms.build.sorts import quantity
from proofkit.terms.term import Term

SECONDS = 20  # a safeguard; the search stops at its allowance of work
ALLOWANCE = 400
SIZES = ("m >= 0", "n >= 0")
POINTS = [some_point(random.Random(seed)) for seed in range(150)]


def _facts(goal):
    return [*map(read, (*SIZES, *goal.hypotheses))]


def _found(goal, misleading=()):
    forget()
    search = Search([_facts(goal)] * 2, read(goal.claim), misleading, SECONDS)
    search.session.allowance = ALLOWANCE
    return search.up_to(2)


def no_goal_is_both_proved_and_false(rng):
    """The search sees only points at which the claim holds, so it tries in earnest for a false one too."""
    goal = some_goal(rng)
    favourable = [point for point, truth in goal.outcomes(rng.sample(POINTS, 30)) if truth]
    if found := _found(goal, favourable[: rng.choice([0, 3, 10])]):
        certify(found.used, read(goal.claim), found.certificate, found.granted)
        assert goal.counterexample([*POINTS, *(some_point(rng) for _ in range(50))]) is None, goal
    yield "proved" if found else "false" if goal.counterexample(POINTS[:50]) else "open"


def no_claim_about_averages_is_both_proved_and_false(rng):
    forget()
    facts = [
        *map(read, [*SIZES, *rng.sample(["0 <= x <= 1", "0 <= k < m", "2 <= m <= 3"], rng.randint(2, 3))])
    ]
    claim = claim_about_averages(rng)
    search = Search([facts] * 2, claim, [], SECONDS)
    search.session.allowance = ALLOWANCE
    if found := search.up_to(2):
        certify(found.used, claim, found.certificate, found.granted)
        for point in POINTS:
            if all(model.value(normal(fact), point) for fact in facts):
                assert model.value(normal(sufficient(claim)), point), (facts, claim, point)
    yield "proved" if found else "open"


def _number(item):
    if isinstance(item, list):
        return [*map(_number, item)]
    return model.value(polynomial(item).term, {}) if isinstance(item, Term) else item


def python_confirms_each_verdict(rng):
    """The worker's jobs as the commands run them."""
    forget()
    goal, declared = some_goal(rng), tuple(NAMES.values())
    facts, claim = _facts(goal), read(goal.claim)
    *_, instances = find_instances(facts, [claim, *declared], [], 1, shelf.Shelf())
    if instances.contradiction:
        assert not list(goal.outcomes(POINTS)), goal
        yield "vacuous"
        return
    *_, outcome = settle(Question(facts, claim, [facts] * 2, instances.points, 1, declared), shelf.Shelf())
    if outcome.theorem:
        assert goal.counterexample(POINTS) is None, goal
        yield "proved"
    elif found := outcome.counterexample:
        with suppress(TooClose):
            point = POINTS[0] | {variable: _number(item) for variable, item in found.point.items()}
            assert goal.at(point) == (True, False if found.verdict == "refuted" else None), (goal, found)
            yield found.verdict


# Certificates


@cache
def stored_proof(goal):
    """The goal's entry in a lock, with its certificate."""
    if found := _found(goal):
        store = shelf.Shelf(keeping=True)
        store.certify(found, read(goal.claim))
        return found, store.used[0].data
    return None


def parts_of(data):
    """Each list in the JSON, with each position in it."""
    for position, item in enumerate(data):
        yield data, position
        yield from parts_of(item) if isinstance(item, list) else ()


_WORDS = [
    ["gt", "ge", "eq", "ne"],
    ["and", "or"],
    ["forall", "exists"],
    ["true", "false"],
    ["instance", "choose"],
    ["sum", "prod", "maximum"],
    [*FORMULAS, *SCHEMAS],
]


def corrupted(data, rng):
    data = copy.deepcopy(data)
    for _ in range(rng.randint(1, 2)):
        places = list(parts_of(data))
        (parent, position), (donor, place) = rng.choice(places), rng.choice(places)
        item, roll = parent[position], rng.random()
        if isinstance(item, bool):
            parent[position] = not item
        elif isinstance(item, int):
            parent[position] = rng.choice([item + 1, item - 1, -item, 0, -1, rng.randrange(abs(item) + 9)])
        elif words := [group for group in _WORDS if item in group]:
            parent[position] = rng.choice(words[0])
        elif roll < 0.4:
            del parent[position]
        elif roll < 0.6:
            parent.insert(rng.randrange(len(parent)), copy.deepcopy(item))
        else:
            parent[position] = copy.deepcopy(donor[place])
    return data


def _replays(data, goal, used):
    """With the digests of the facts forged, so that it is the kernel that has to object."""
    with suppress(Exception):  # as for any stored entry
        return shelf._replay([[*map(shelf._fact_key, used)], *data[1:]], used, read(goal.claim))
    return None


def certificate_proves_no_false_neighbour(goal, rng):
    if not (proof := stored_proof(goal)):
        return
    found, data = proof
    used = sorted(found.used, key=shelf._fact_key)
    assert _replays(data, goal, used), goal
    for other in (goal.altered(rng) for _ in range(4)):
        if other.counterexample(POINTS[:50]) is None:
            continue
        facts = _facts(other)
        with suppress(Rejected):
            certify(facts, read(other.claim), found.certificate, found.granted)
            raise AssertionError((goal, other))
        changed = [fact for fact in facts if fact not in _facts(goal)] or facts
        like = [fact if fact in facts else changed[0] for fact in used]
        for forged in (data, *([*data[:2], corrupted(data[2], rng)] for _ in range(8))):
            assert not _replays(forged, other, like), (other, forged)
            yield


def no_certificate_proves_a_false_neighbour(rng):
    goal = some_truth(rng) if rng.random() < 0.4 else from_truth(rng.choice(TRUTHS), PLAIN)
    return certificate_proves_no_false_neighbour(goal, rng)


# Theorems from theorems. Python cannot read these terms; another property tests the evaluator that can.

_VALUES = {
    "x": ["y", "k", "1/y", "a[k]", "sum(b[i] for i in range(n))"],
    "k": ["m", "x", "k - 1", "m/2", "floor(y)", "b[0]", "1/n"],
    "m": ["n", "m - 1", "m + 1", "k", "2"],
    "a": ["b", "-a", "w[0]", "[1/a[i] for i in range(m)]", "[i*x for i in range(k)]", "[x, y]"],
}


def _derived_theorem(rng):
    writer, roll = Writer(rng), rng.random()
    if roll < 0.2:
        limits = rng.choice(["m", "1, n", "k, m", "x", "-1, m/2"])
        return theorem.induction(read(f"all({writer.formula(1, ('i',))} for i in range({limits}))"))
    if roll < 0.3:
        sides = [writer.number(0) for _ in range(4)]
        signs = (rng.choice(["<", "<=", "==", "!=", ">="]) for _ in range(3))
        return theorem.transitivity([read(f"{a} {next(signs)} {b}") for a, b in pairwise(sides)])
    goal = from_truth(rng.choice(TRUTHS), PLAIN)
    if not (proof := stored_proof(goal)):
        raise Rejected
    result = certify(_facts(goal), read(goal.claim), proof[0].certificate, proof[0].granted)
    values = {NAMES[name]: read(rng.choice(_VALUES[name])) for name in rng.sample(sorted(_VALUES), 2)}
    values = {
        v: value if isinstance(value, Term) else quantity(value).as_term() for v, value in values.items()
    }
    result = theorem.instantiate(result, [*result.hypotheses, result.claim], values)
    guard = rng.choice([*sorted(result.hypotheses), read(writer.formula(1))])
    return theorem.discharge(result, guard) if roll < 0.6 else result


def a_derived_theorem_holds(rng):
    with suppress(Rejected):
        result = _derived_theorem(rng)
        for point in rng.sample(POINTS, 20):
            found = status(sorted(result.hypotheses), result.claim, point)
            assert found not in ("fails", "undefined"), (result, point)
            if found == "holds":
                yield


PROPERTIES = [
    a_derived_theorem_holds,
    no_goal_is_both_proved_and_false,
    no_claim_about_averages_is_both_proved_and_false,
    python_confirms_each_verdict,
    no_certificate_proves_a_false_neighbour,
]
