"""What z3 and cvc5 are given: the same SMT-LIB text, but for the functions that only cvc5 has.

- The hypotheses, and the denial that the claim is defined and true. Whole numbers are `Int`, arrays are
  functions, `all` and `any` are quantifiers, and sums and products are recursive definitions.
- Roots, `abs`, `max` and `floor` exactly. cvc5 has its own exp, sin, cos, arcsin, arctan and π, with log and
  real powers defined from exp.
- Every other function as an unknown, with the signs, tangents and monotonicity in proofkit's own table at
  each term of the goal, and tight bounds on constants.
- An arbitrary function of numbers as an unknown one, with quantifiers over numbers. SMT-LIB has no limit,
  integral, gradient, determinant or mean, so each is an unknown number. So are a function's properties, and
  its values at arrays.
- If that settles nothing, the goal unrolled at small sizes, for a counterexample.

A model counts as it stands if nothing was left unknown. Otherwise it counts if the goal fails there.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, permutations, product

from flint import fmpq

from proofkit.kernel.definedness import defined, necessary
from proofkit.kernel.normal import canonical
from proofkit.kernel.witness import Ball, at_point, status
from proofkit.numeric.unroll import Unroller, can_unroll, joined, structural
from proofkit.read.goal_input import Goal
from proofkit.terms.build.variables import implied_by_sorts
from proofkit.terms.evaluate import Undefined, Unsure
from proofkit.terms.kinds import KINDS
from proofkit.terms.kinds.functions import FUNCTIONS
from proofkit.terms.kinds.row import FUNCTION, NUMBER
from proofkit.terms.term import (
    FALSE,
    RANGED,
    ZERO,
    Term,
    bare,
    is_formula,
    make,
    node,
    num,
    substitute,
    subterms,
    var,
)
from proofkit.terms.text import N, fill, template

SIZES = range(9)
MAX_POWER = 100
MAX_PAIRS = 60  # of terms compared by monotonicity, for each function

_SIGNS = {"add": "+", "sub": "-", "neg": "-", "mul": "*", "lt": "<", "le": "<=", "ge": ">=", "gt": ">"}
_SIGNS |= {"eq": "=", "ne": "distinct", "not": "not", "implies": "=>", "and": "and true", "or": "or false"}
_NATIVE = {"exp": "exp", "sin": "sin", "cos": "cos", "asin": "arcsin", "atan": "arctan", "pi": "real.pi"}

# Takes the text, the names whose values are wanted, and seconds; gives the answer and perhaps those values.
Engine = Callable[[str, Sequence[str], float], tuple[str, list[Fraction] | None]]


def _constant(term: Term) -> fmpq | None:
    with suppress(Undefined, Unsure):
        if not term.free and (value := Unroller({}).number(term)).op == "num":
            return value.data
    return None


def _is_whole(term: Term) -> bool:
    term = bare(term)
    if term.op in ("var", "read"):
        return (term if term.op == "var" else term.args[0]).data.integer
    if term.op in ("add", "sub", "mul", "neg"):
        return all(map(_is_whole, term.args))
    return term.op == "floor" or (term.op == "num" and term.data.q == 1)


def _pattern(term: Term, bound: dict[Term, Term], arguments: dict[Term, Term]) -> Term:
    """With standard names for its indices, and a parameter for each use of another whole variable."""
    term = bare(term)
    if term.op == "given":
        return _pattern(term.args[1], bound, arguments)
    if KINDS[term.op].opaque:  # it keeps its own binders and sizes
        indices = (v for v in sorted(term.free) if v in bound or (v.data.serial and v.data.integer))
        return substitute(term, {v: _pattern(v, bound, arguments) for v in indices})
    if term in bound:
        return bound[term]
    if term.op == "var" and term.data.integer and not term.data.shape:
        parameter = var("#parameter", True, serial=len(arguments) + 1)
        arguments[parameter] = term
        return parameter
    inner = bound
    if term.op in RANGED:
        inner = {**bound, term.args[0]: var("#index", True, serial=term.height)}
    parts = (_pattern(a, bound if n in (1, 2) else inner, arguments) for n, a in enumerate(term.args))
    return make(term.op, tuple(parts), term.data)


def _sort(variable: Term) -> str:
    return "Int" if variable.data.integer else "Real"


def _applied(name: str, args: Sequence[str]) -> str:
    return f"({name} {' '.join(args)})" if args else name


class Script:
    """SMT-LIB text for some formulas about the declared variables."""

    def __init__(self, declared: Sequence[Term], formulas: Sequence[Term], native: bool) -> None:
        self.declared, self.native = frozenset(declared), native
        self.quantified = any(formula.height for formula in formulas)
        self.lines: list[str] = []
        self.names: dict[object, str] = {}
        self.exact = True
        for v in (v for v in declared if v.type != FUNCTION):
            self._declare(v, ["Int"] * len(v.data.shape), _sort(v))
        for formula in formulas:
            self._assert(formula)
        self._relate([t for t in self.names if isinstance(t, Term) and t.op in FUNCTIONS])

    def __str__(self) -> str:
        return "\n".join(self.lines)

    def _declare(self, key: object, domain: Sequence[str], sort: str) -> str:
        if key not in self.names:
            self.names[key] = f"c{len(self.names)}"
            self.lines.append(f"(declare-fun {self.names[key]} ({' '.join(domain)}) {sort})")
        return self.names[key]

    def _indices(self, term: Term) -> dict[str, str]:
        return {self.text(v): _sort(v) for v in sorted(term.free - self.declared)}

    def _assert(self, about: Term, text: str | None = None) -> None:
        """For all values of the indices that are free in it."""
        text = text or self.text(about)
        bound = "".join(f"({index} {sort})" for index, sort in self._indices(about).items())
        self.lines.append(f"(assert (forall ({bound}) {text}))" if bound else f"(assert {text})")

    def _new(self, term: Term, sort: str = "Real", role: str = "") -> str:
        """An unknown that depends on the indices in the term."""
        indices = self._indices(term)
        return _applied(self._declare((role, term), [*indices.values()], sort), [*indices])

    def real(self, term: Term) -> str:
        if bare(term).op == "num":
            value = bare(term).data
            size = f"{abs(value.p)}.0" if value.q == 1 else f"(/ {abs(value.p)}.0 {value.q}.0)"
            return size if value >= 0 else f"(- {size})"
        return f"(to_real {self.text(term)})" if _is_whole(term) else self.text(term)

    def whole(self, term: Term) -> str:
        return self.text(term) if _is_whole(term) else f"(to_int {self.text(term)})"

    def text(self, term: Term) -> str:
        term = bare(term)
        op, args = term.op, term.args
        match op:
            case "true" | "false":
                return op
            case "num" if _is_whole(term):
                return str(term.data) if term.data >= 0 else f"(- {-term.data})"
            case "num":
                return self.real(term)
            case "var":
                return self.names[term] if term in self.declared else f"i{term.digest.hex()}"
            case "read":
                return _applied(self.names[args[0]], [self.whole(index) for index in args[1:]])
            case "given":  # its condition is part of being defined
                return self.text(args[1]) if is_formula(term) else self.real(args[1])
            case "ite":
                branch = self.text if is_formula(term) else self.real
                return f"(ite {self.text(args[0])} {branch(args[1])} {branch(args[2])})"
            case "div":
                return f"(/ {self.real(args[0])} {self.real(args[1])})"
            case "floor":
                return self.whole(args[0])
            case "forall" | "exists" if not args[0].data.shape:
                return f"({op} (({self.text(args[0])} {_sort(args[0])})) {self.text(args[1])})"
            case "apply" if all(arg.type == NUMBER for arg in args[1:]):
                self.exact = False
                name = self._declare(args[0], ["Real"] * len(args[1:]), "Real")
                return _applied(name, [*map(self.real, args[1:])])
        if KINDS[op].opaque or op in ("forall", "exists"):
            self.exact = False
            return self._new(canonical(term), "Bool" if is_formula(term) else "Real")
        if op in _SIGNS:
            same = not args or is_formula(args[0]) or all(map(_is_whole, args))
            return f"({_SIGNS[op]} {' '.join(map(self.text if same else self.real, args))})"
        if op in FUNCTIONS and (meaning := FUNCTIONS[op].meaning):
            return self.real(fill(meaning, *args))
        if op in ("sum", "prod"):
            return self._recursion(term)
        if term not in self.names:
            self.names[term] = self._range(term) if op in RANGED else self._function(term)
        return self.names[term]

    def _range(self, term: Term) -> str:
        index, low, high, test, body = term.args
        i, start, stop, passes = self.text(index), self.whole(low), self.whole(high), self.text(test)
        inside = f"(and (<= {start} {i}) (< {i} {stop}) {passes})"
        if term.op in ("all", "any"):
            quantifier, link = ("forall", "=>") if term.op == "all" else ("exists", "and")
            return f"({quantifier} (({i} Int)) ({link} {inside} {self.text(body)}))"
        value = self.real(body)
        best, place = self._new(term), self._new(term, "Int", "place")
        bound = f"({'<=' if term.op == 'maximum' else '>='} {value} {best})"
        attained = f"(let (({i} {place})) (and {inside} (= {value} {best})))"
        self._assert(term, f"(forall (({i} Int)) (=> {inside} (and {bound} {attained})))")
        return best

    def _recursion(self, term: Term) -> str:
        """Sums of one pattern share a definition, as they would for an author who defined `dot` once."""
        arguments: dict[Term, Term] = {}
        pattern = _pattern(node(term.op, *term.args[:2], ZERO, *term.args[3:]), {}, arguments)
        if ("recursion", pattern) not in self.names:
            index, low, _, test, body = pattern.args
            passes, value, start = self.text(test), self.real(body), self.whole(low)
            name = self.names["recursion", pattern] = f"c{len(self.names)}"
            sign, neutral = ("+", "0.0") if term.op == "sum" else ("*", "1.0")
            last = f"(let (({self.text(index)} (- stop 1))) (ite {passes} {value} {neutral}))"
            outer = [self.text(parameter) for parameter in arguments]
            step = f"({sign} {_applied(name, [*outer, '(- stop 1)'])} {last})"
            head = f"{name} ({''.join(f'({p} Int)' for p in [*outer, 'stop'])}) Real"
            self.lines.append(f"(define-fun-rec {head} (ite (<= stop {start}) {neutral} {step}))")
        values = [*map(self.text, arguments.values()), self.whole(term.args[2])]
        return _applied(self.names["recursion", pattern], values)

    def _power(self, term: Term, exponent: fmpq) -> str:
        base = self.real(term.args[0])
        if exponent.q != 1:
            radicand, base = base, self._new(node("pow", term.args[0], num(1 / fmpq(exponent.q))))
            raised = " ".join([base] * int(exponent.q))
            self._assert(term, f"(and (>= {base} 0.0) (=> (>= {radicand} 0.0) (= (* {raised}) {radicand})))")
        power = f"(let ((b {base})) (* 1.0 1.0{' b' * abs(int(exponent.p))}))"
        return power if exponent >= 0 else f"(/ 1.0 {power})"

    def _function(self, term: Term) -> str:
        op = term.op
        if (value := _constant(term)) is not None:
            return self.real(num(value))
        if (exponent := _small_exponent(term)) is not None:
            return self._power(term, exponent)
        args = [self.real(arg) for arg in term.args]
        if self.native and op in _NATIVE:
            return _applied(_NATIVE[op], args)
        # Without quantifiers an unknown number will do, and keeps the problem in real arithmetic.
        name = (
            _applied(self._declare(op, ["Real"] * len(args), "Real"), args)
            if self.quantified
            else self._new(term)
        )
        if self.native and op == "log":
            self._assert(term, f"(=> (> {args[0]} 0.0) (= (exp {name}) {args[0]}))")
            return name
        self.exact = False
        if self.native and op == "pow":
            logarithm = self.real(node("log", term.args[0]))
            self._assert(term, f"(=> (> {args[0]} 0.0) (= {name} (exp (* {args[1]} {logarithm}))))")
        with suppress(Undefined, Unsure):
            if not term.free:
                centre = Fraction(float(at_point({}, lambda state: Ball.of(state(term)).ball)))
                slack = abs(centre) / 10**13 + Fraction(1, 10**30)
                low, high = (
                    self.real(num(fmpq(*x.as_integer_ratio()))) for x in (centre - slack, centre + slack)
                )
                self._assert(term, f"(<= {low} {name} {high})")
        return name

    def _relate(self, terms: list[Term]) -> None:
        """What proofkit's table says of these terms, where the solver does not know the function."""
        terms = [t for t in terms if _small_exponent(t) is None and not (self.native and t.op in _NATIVE)]
        for op in dict.fromkeys(t.op for t in terms):
            entry, applications = FUNCTIONS[op], [t for t in terms if t.op == op]
            for term, fact in product(applications, entry.facts.values()):
                if N not in template(fact).free and (found := fill(fact, *term.args)).free <= term.free:
                    self._assert(found)
            for a, b in islice(permutations(applications, 2), MAX_PAIRS):
                same = [node("eq", x, y) for x, y in zip(a.args, b.args, strict=True)]
                self._assert(node("implies", node("and", *same), node("eq", a, b)))
                for where, relation in ((entry.rising, "lt"), (entry.falling, "gt")):
                    if where is not None:
                        inside = [fill(where, *t.args) for t in (a, b)]
                        premise = node("and", *inside, *same[1:], node("lt", a.args[0], b.args[0]))
                        self._assert(node("implies", premise, node(relation, a, b)))


def _small_exponent(term: Term) -> fmpq | None:
    exponent = _constant(term.args[1]) if term.op == "pow" else None
    return exponent if exponent is not None and max(abs(exponent.p), exponent.q) <= MAX_POWER else None


def _verdicts(engine: Engine, native: bool, goal: Goal, seconds: float) -> Iterator[str]:
    deadline = time.monotonic() + seconds
    hypotheses = [*implied_by_sorts(goal.variables), *map(necessary, goal.hypotheses)]
    denial = node("not", node("and", defined(goal.claim), goal.claim))

    def fails(point: dict[Term, object]) -> bool:
        return status(goal.hypotheses, goal.claim, point) in ("fails", "undefined")

    def ask(
        unknowns: Sequence[Term], formulas: Sequence[Term], share: float
    ) -> tuple[str, dict[Term, fmpq] | None]:
        script, scalars = Script(unknowns, formulas, native), [v for v in unknowns if not v.data.shape]
        left = max(deadline - time.monotonic(), 0.01)
        answer, values = engine(str(script), [script.names[v] for v in scalars], share * left)
        point = (
            None
            if values is None
            else {v: fmpq(*x.as_integer_ratio()) for v, x in zip(scalars, values, strict=True)}
        )
        return "unknown" if answer == "sat" and not script.exact else answer, point

    has_ranges = any(t.op in RANGED or t.op == "read" for t in subterms(denial, *hypotheses))
    answer, point = ask(goal.variables, [*hypotheses, denial], 0.5 if has_ranges else 1)
    if answer == "unsat":
        yield "proved"
        if goal.hypotheses and ask(goal.variables, hypotheses, 0.3)[0] == "unsat":
            yield "vacuous"
    elif answer == "sat" or (point is not None and fails(point)):
        yield "refuted"
    elif has_ranges and can_unroll(denial, *hypotheses):
        for unroller, formula in _at_small_sizes(goal, [*hypotheses, denial], deadline):
            unknowns = [u for v in goal.variables for u in (unroller.entries(v) if v.data.shape else [v])]
            fixed = [node("eq", v, value) for v, value in unroller.values.items()]
            answer, point = ask(unknowns, [formula, *fixed], 0.25)
            if answer == "sat" or (point is not None and fails(unroller.assembled(goal.variables, point))):
                yield "refuted"
                return


def _at_small_sizes(goal: Goal, formulas: Sequence[Term], deadline: float) -> Iterator[tuple[Unroller, Term]]:
    limits = {v for t in subterms(*formulas) if t.op in RANGED for limit in t.args[1:3] for v in limit.free}
    fixed = [v for v in goal.variables if v in limits or v in structural(formulas, goal.variables)]
    for largest in SIZES:
        for values in sorted(product(range(largest + 1), repeat=len(fixed)), key=sum):
            if time.monotonic() > deadline:
                return
            with suppress(Undefined, Unsure):
                if max(values, default=0) == largest:
                    unroller = Unroller(dict(zip(fixed, map(num, values), strict=True)))
                    if (formula := joined("and", map(unroller.formula, formulas))) is not FALSE:
                        yield unroller, formula


def _z3(text: str, names: Sequence[str], seconds: float) -> tuple[str, list[Fraction] | None]:
    import z3

    solver = z3.Solver(ctx=z3.Context())
    solver.set(timeout=int(1000 * seconds) + 1)
    solver.from_string(text)
    if (answer := solver.check()) != z3.sat:
        return str(answer), None
    found = {name.name(): solver.model()[name] for name in solver.model().decls()}
    values = [found.get(name, z3.IntVal(0)) for name in names]
    return "sat", [Fraction((x.approx(30) if z3.is_algebraic_value(x) else x).as_string()) for x in values]


def _cvc5(text: str, names: Sequence[str], seconds: float) -> tuple[str, list[Fraction] | None]:
    import cvc5

    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    options = {"tlimit-per": str(int(1000 * seconds) + 1), "produce-models": "true", "nl-ext-tplanes": "true"}
    if "(forall" in text or "(exists" in text:
        options["enum-inst"] = "true"
    for option, value in options.items():
        solver.setOption(option, value)
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic ALL)\n{text}", "goal")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, symbols)
    if (answer := solver.checkSat()).isUnsat():
        return "unsat", None
    values = None
    with suppress(RuntimeError):  # after `unknown` there may still be a candidate
        declared = {term.getSymbol(): term for term in symbols.getDeclaredTerms()}
        found = [solver.getValue(declared[name]) for name in names]
        values = [Fraction(x.getRealValue()) for x in found]
    return "sat" if answer.isSat() else "unknown", values


def with_z3(goal: Goal, seconds: float) -> Iterator[str]:
    return _verdicts(_z3, False, goal, seconds)


def with_cvc5(goal: Goal, seconds: float) -> Iterator[str]:
    return _verdicts(_cvc5, True, goal, seconds)
