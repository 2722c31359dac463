"""Properties of would-be terms, as they are made and as they come from a lock."""

import inspect
import json
from contextlib import suppress
from fractions import Fraction

import model
from flint import fmpq
from kernel_samples import VALUES, random_point
from random_scripts import HEADER
from random_trees import ARRAYS, INDEX, SIGNATURES, TYPES, VARIABLES, Grower, Tree, Variable, parts, type_of
from reference import Number, TooClose
from schema_samples import ARGUMENTS
from scripts import Inline, written

from proofkit.errors import IllFormed
from proofkit.kernel.axioms import FORMULAS, SCHEMAS, parameters
from proofkit.kernel.certificate import conclusion
from proofkit.kernel.normal import normal, polynomial
from proofkit.kernel.witness import at_point
from proofkit.lock import shelf
from proofkit.lock.codec import Table
from proofkit.lock.files import Entry, Record, lock_path, write_lock
from proofkit.read.script.suggest import answer
from proofkit.run.checker import Checker
from proofkit.run.discover import discover
from proofkit.terms.evaluate import Undefined, Unsure
from proofkit.terms.term import Sort, make, subterms, variables

STORED = tuple(op for op in SIGNATURES if op not in ("shown", "derived", "label"))
LOGIC = ("true", "false", "not", "not", "and", "or", "implies", "ite", "given") * 4
CONTINUOUS = ("uniform", "exponential", "gaussian", "sphere")
ENTRIES = 25  # in a forged lock


def made(tree):
    data = tree.data
    if isinstance(data, Variable):
        data = Sort(data.name, data.integer, tuple(map(made, data.shape)), data.serial)
    elif isinstance(data, Fraction):
        data = fmpq(data.numerator, data.denominator)
    return make(tree.op, tuple(map(made, tree.args)), data)


def spelt(tree):
    """As a lock has it."""
    data = [] if tree.data is None else [tree.data]
    if isinstance(tree.data, Variable):
        data = [tree.data.name, tree.data.integer, tree.data.serial, *map(spelt, tree.data.shape)]
    return json.loads(json.dumps([tree.op, *map(spelt, tree.args), *data], default=str))


def _points(rng, term):
    for _ in range(3):
        size = rng.randrange(3)
        point = random_point(rng) | {made(INDEX): fmpq(size), made(ARRAYS[-1]): rng.choices(VALUES, k=size)}
        if point.keys() >= {*variables(term)}:
            yield point


def _evaluates_alike(term, rng):
    form = normal(term) if term.type == "formula" else polynomial(term).term
    if any(part.op in CONTINUOUS for part in subterms(term)):
        return False  # the model's averages over these are rough
    for point in _points(rng, term):
        with suppress(Undefined, Unsure, TooClose), model.identities(1e-5):
            value = at_point(point, lambda state: state(term))
            if term.type == "number":
                value = Number(str(value) if isinstance(value, fmpq) else float(value.ball.mid()))
            assert value == model.value(form, point), (term, point)
            return True
    return False


def exactly_what_is_ill_formed_is_refused(rng):
    tree = Grower(rng, rng.choice([0, 0.05, 0.2])).tree(rng.choice("nnnfffla"), rng.randint(1, 3))
    if (expected := type_of(tree)) is None:
        with suppress(IllFormed):
            raise AssertionError(f"{made(tree)} was made of {tree}")
        yield "refused"
        return
    term = made(tree)
    assert term.type == TYPES[expected], tree
    yield "evaluated" if expected in "nf" and _evaluates_alike(term, rng) else "made"


def a_lock_holds_only_well_formed_terms(rng):
    tree = Grower(rng, rng.choice([0, 0.05, 0.2]), STORED).tree(rng.choice("nnnfffla"), rng.randint(1, 3))
    term = None
    with suppress(Exception):  # as for any stored entry
        term = Table().read(spelt(tree))
    if type_of(tree) and all(part.op in STORED for part in parts(tree)):
        assert term is made(tree), tree
    elif term is not None:  # JSON does not tell all data apart, so it may have spelt another term
        assert type_of(_as_tree(term)) == next(key for key in "nfla" if TYPES[key] == term.type), tree
        assert any(part.data is not None for part in parts(tree) if not type_of(part)), tree
    yield "refused" if term is None else "read"


def _as_tree(term):
    data = term.data
    if term.op == "var":
        data = Variable(data.name, data.integer, tuple(map(_as_tree, data.shape)), data.serial)
    return Tree(term.op, tuple(map(_as_tree, term.args)), Fraction(str(data)) if term.op == "num" else data)


# What a schema's parameter is likely to be, by its name: some kinds of term, or a type.
_LIKELY = {
    **dict.fromkeys(("fold", "total", "product", "larger", "largest"), ["sum", "prod", "maximum"]),
    **dict.fromkeys(("integral", "other", "others"), ["integral", "integrable"]),
    **dict.fromkeys(("average", "mean", "chances", "denied", "kept"), ["prob", "expect", "has_mean"]),
    **dict.fromkeys(("test", "claim", "formula", "context"), "f"),
    **dict.fromkeys(("hole", "x"), "R"),
    "index": "I",
    "law": "l",
}


def _axiom(grower):
    name = grower.pick(
        [*ARGUMENTS, *["computed"] * 8, *grower.rng.sample(sorted(SCHEMAS), 8), grower.pick(sorted(FORMULAS))]
    )
    names = inspect.signature(SCHEMAS[name]).parameters if name in SCHEMAS else parameters(name)
    likely = [_LIKELY.get(key, "n") if grower.rng.random() < 0.9 else grower.pick("nfla") for key in names]
    args = (
        grower.tree(kind, 2) if isinstance(kind, str) else grower.node(grower.pick(kind), 2)
        for kind in likely
    )
    return ["axiom", name, *map(spelt, args)]


def an_axiom_holds_whatever_a_lock_gives_it(rng):
    step, formula = _axiom(Grower(rng, rng.choice([0, 0.1]), STORED)), None
    with suppress(Exception):
        formula = conclusion(Table().read_certificate([[step], [], 0]).steps[0])
    # The model tries a quantifier on a grid, and takes every mean to exist.
    if formula is None or any(
        t.op in ("forall", "exists", "has_mean") or t.type == "law" or t.op not in SIGNATURES
        for t in subterms(formula)
    ):
        return
    for point in _points(rng, formula):
        with suppress(TooClose), model.identities():
            assert model.value(formula, point), (step, point)
            yield


def _certificate(grower, depth=1):
    def term(type_):
        return grower.rng.randrange(12) if grower.rng.random() < 0.2 else spelt(grower.tree(type_, 2))

    def step():
        match grower.pick(["axiom"] * 4 + ["instance", "choose", "product"] + ["have", "general"] * depth):
            case "axiom":
                return _axiom(grower)
            case "have":
                return ["have", term("f"), _certificate(grower, 0)]
            case "general":
                return ["general", term("f"), [[term("V"), term("e")]], _certificate(grower, 0)]
            case "product":
                return ["product", [term("f"), term("f")]]
            case kind:
                return [kind, grower.rng.randrange(12), term("e" if kind == "instance" else "V")]

    conflict = grower.pick([[["false"]], [["false"]], [term("f")], [term("f"), term("f")]])
    return [[step() for _ in range(grower.pick([0, 1, 1, 1, 2]))], conflict, grower.pick([0, 0, 1])]


def _witness(grower, outline):
    def value(rank):
        if grower.rng.random() < 0.1:
            rank = grower.pick([0, 1, 2])
        if rank:
            return [value(rank - 1) for _ in range(grower.pick([0, 1, 2]))]
        return grower.pick([str(grower.pick(VALUES)), {"term": spelt(grower.tree(grower.pick("nnnfa"), 1))}])

    names = [
        *map(_as_tree, variables(*outline.statement)),
        *grower.rng.sample(VARIABLES, grower.pick([0, 0, 1])),
    ]
    return [[spelt(name), value(len(name.data.shape))] for name in names]


# The false ones need a proof and the true ones a witness, so only the kernel stands in the way.
FALSE = [
    "any(t**2 < 0 for t in reals)",
    "any(2 * i == 1 for i in integers)",
    "any(all(v[i] > v[i] for i in range(n + 1)) for v in arrays(n + 1))",
    "any(E(z for z in bernoulli(1 / 2)) > 1 + t**2 for t in reals)",
]
TRUE = [
    "k * (k - 1) >= 0",
    "p + x**2 > 0",
    "all(a[i] ** 2 >= 0 for i in range(n))",
    "sp.sqrt(n) >= 0 * norm(a)",
]


def no_forged_lock_gives_a_wrong_verdict(rng):
    claim, grower = (
        rng.choice([*FALSE, *FALSE, *TRUE]),
        Grower(rng, rng.choice([0, 0.1, 0.3]), rng.choice([STORED, LOGIC])),
    )
    with written(f"{HEADER}\n@lemma\ndef claim():\n    return {claim}\n") as path:
        (outline,) = discover([path], answer).outlines
        key = shelf._key(outline.conclusion[0].formulas[0])
        forged = [
            ("proof", [[], [], _certificate(grower)])
            if claim in FALSE
            else ("witness", _witness(grower, outline))
            for _ in range(ENTRIES)
        ]
        entries = [Entry.of(kind, key, data) for kind, data in forged]
        write_lock(lock_path(path), [Record("claim", "claim", "proved", "", [], [], entries)])
        report = Checker([Inline()], 5, locked=True).check([path])
    allowed = ("unknown", "tested", *["refuted"] * (claim in FALSE))
    assert not report.errors and report.lemmas[0].verdict in allowed, (claim, str(report))
    yield


PROPERTIES = [
    exactly_what_is_ill_formed_is_refused,
    a_lock_holds_only_well_formed_terms,
    an_axiom_holds_whatever_a_lock_gives_it,
    no_forged_lock_gives_a_wrong_verdict,
]
