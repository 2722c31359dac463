"""Seeded random lemmas in the whole script language. A name keeps one sort, so any may shadow another."""

import re
from dataclasses import dataclass, replace

import numpy as np
import sympy as sp
from plain_values import Array
from script_forms import FORMS, VARIANTS, WORDS

HEADER = """\
import sympy as sp
from proofkit import *

x, y, s, t = sp.symbols("x y s t", real=True)
p = sp.Symbol("p", positive=True)
i, j, k, l, n = sp.symbols("i j k l n", integer=True)
a, b = sp.IndexedBase("a", shape=(n,)), sp.IndexedBase("b", shape=(n,))
A = sp.IndexedBase("A", shape=(n, n))
M = sp.MatrixSymbol("M", 2, 2)
"""
REALS, WHOLES = "xyst", "ijk"
NUMBERS = [sp.Rational(text) for text in "0 0 1 1 -1 2 3 1/2 1/2 1/3 -3/2 5/3".split()]


def some_point(rng, size=None):
    def array(*shape, form="plain"):
        return Array(np.reshape(np.array(rng.choices(NUMBERS, k=np.prod(shape)), dtype=object), shape), form)

    n = rng.choice([0, 1, 2, 2, 2, 3, 3]) if size is None else size
    return {
        **{name: rng.choice(NUMBERS) for name in REALS},
        **{name: sp.Integer(rng.choice([-1, 0, 0, 0, 1, 1, 1, 2, 3])) for name in (*WHOLES, "l")},
        "p": rng.choice([value for value in NUMBERS if value > 0]),
        "n": sp.Integer(n),
        **{"a": array(n), "b": array(n), "A": array(n, n), "M": array(2, 2, form="symbol")},
    }


def _options(text):
    return [
        form.strip() for line in text.strip("\n").splitlines() if line.strip() for form in line.split(";")
    ]


@dataclass(frozen=True)
class Scope:
    bound: tuple = ()  # the names that hide the module's, latest last
    unset: frozenset = frozenset()  # those of the function that have no value yet
    indices: tuple = ()  # those that run over range(n)
    calls: tuple = ()  # each function as it is called, with the names that it needs

    def binding(self, *names, is_index=False):
        indices = (*(i for i in self.indices if i not in names), *names * is_index)
        return replace(self, bound=(*self.bound, *names), unset=self.unset - {*names}, indices=indices)

    def visible(self, names):
        """Local names come up most often."""
        own = [name for name in self.bound[-3:] if name in names]
        return [
            name for name in [*names, *own * 3] if name not in self.unset and name in (*self.bound, *_MODULE)
        ]


_MODULE = (*REALS, *WHOLES, *"pnab")


class Writer:
    """It keeps to a few subjects, so that they meet one another."""

    def __init__(self, rng):
        self.rng, self.pick = rng, rng.choice
        self.subjects = ["arithmetic", *rng.sample(sorted(FORMS["number"]), rng.choice([1, 2, 3]))]

    def write(self, sort, depth, scope):
        if depth <= 0:
            return self.leaf(sort, scope)
        subject = self.pick([*self.subjects, *self.subjects[1:]])
        forms = FORMS[sort][subject] if sort == "number" else FORMS[sort]
        hidden = {*scope.bound, *scope.unset} & {*"xyk"}  # a form that names one of these means the symbol
        fitting = [form for form in _options(forms) if hidden.isdisjoint(re.findall(r"\w+", form))]
        form = self.pick(fitting or _options(forms))
        if "{pole}" not in form:
            return self.filled(form, depth - 1, scope)
        name = self.leaf(
            "integer" if re.search(r"range|Sum", form) else self.pick(["real", "real", "integer"]), scope
        )
        return self.filled(form, depth - 1, scope).replace("#", name)

    def filled(self, form, depth, scope):
        loop = re.search(r"\{(loops|axis|items|draws|filtered|subsets|turns)}", form)
        clause, inner = getattr(self, loop[1])(depth, scope) if loop else ("", scope)

        def hole(found):
            if loop and found[0] == loop[0]:
                return clause
            if found[2]:
                return self.leaf(found[2], inner)
            if found[1] not in FORMS:
                return getattr(self, found[1])(depth, inner)
            return self.write(found[1], depth - (self.rng.random() < 0.3), inner)

        form = form.replace("«@", "«" + inner.bound[-1]) if "«@" in form else form
        return re.sub(r"\{(\w+)}|<(\w+)>", hole, form)

    def leaf(self, sort, scope):
        pick = self.pick
        match sort:
            case "real" | "integer":
                names = "xxxys" if sort == "real" else "kkj"
                free = [v for v in names if v not in (*scope.bound, *scope.unset)]
                return pick(free or ["p" if sort == "real" else "l"])
            case "whole":
                return pick([*scope.visible([*WHOLES, "n"]), "0", "1", "2"])
            case "index":
                return pick([*scope.indices * 6, "0", "0", "(n - 1)", self.leaf("whole", scope)])
            case "vector":
                return pick(scope.visible("abv"))
            case "set":
                return pick([*scope.visible("S"), "range(n)", "range(n)", "range(3)", "range(1, n)"])
            case "list":
                return pick([*scope.visible("L"), self.filled("[<number>, <number>]", 0, scope)])
            case "number":
                others = ["<constant>", "<constant>", "<whole>", "<whole>", *["<vector>[<index>]"] * 2]
                calls = ["{call}"] * 3 if scope.calls and self.rng.random() < 0.4 else []
                return self.filled(pick([*scope.visible([*REALS, "p"]), *others, *calls]), 0, scope)
        return self.filled(pick(_options(WORDS[sort])), 0, scope)

    # Each of these gives the clauses of a comprehension, and the scope of its element.

    def _filter(self, depth, scope, share):
        return f" if {self.write('formula', depth - 1, scope)}" if self.rng.random() < share else ""

    def loops(self, depth, scope):
        clauses, names = [], self.rng.sample(WHOLES, self.pick([1, 1, 2]))
        for name in names:
            over = self.pick(["range(n)"] * 4 + ["range(<whole>)", "range(<whole>, 3)", "range(2)", "{set}"])
            text = self.filled(over, depth, scope)
            scope = replace(scope, unset=scope.unset | {*names} if not clauses else scope.unset)
            scope = scope.binding(name, is_index=over == "range(n)")
            clauses.append(f"for {name} in {text}{self._filter(depth, scope, 0.35)}")
        return " ".join(clauses), scope

    def axis(self, depth, scope):
        name = self.pick(WHOLES)
        return f"for {name} in range(n)", scope.binding(name, is_index=True)

    def turns(self, depth, scope):
        name = self.pick(WHOLES)
        return f"for {name} in range({self.pick(['2', 'n + 1'])})", scope.binding(name)

    def filtered(self, depth, scope):
        clause, scope = self.axis(depth, scope)
        return clause + self._filter(depth, scope, 1), scope

    def subsets(self, depth, scope):
        return "for S in subsets(range(n))", scope.binding("S")

    def items(self, depth, scope):
        (u, v), index = self.rng.sample(REALS, 2), self.pick(WHOLES)
        names, over = self.pick(
            [
                ([u], "{list}"),
                ([u], "(<number>, {number})"),
                ([u, v], "zip({list}, <list>)"),
                ([index, u], "enumerate({list})"),
                ([u, v], "[(<number>, <number>), (<number>, {number})]"),
            ]
        )
        return f"for {', '.join(names)} in {self.filled(over, depth, scope)}", scope.binding(*names)

    def draws(self, depth, scope):
        clauses, names = [], self.rng.sample([*REALS, "v"], self.pick([1, 1, 2]))
        for name in names:
            law = self.pick(["iid(n, {})"] * 5 + ["ordered(n, {})"]) if name == "v" else "{}"
            text = self.filled(law.format("bernoulli(<chance>)"), depth, scope)
            scope = replace(scope, unset=scope.unset | {*names} if not clauses else scope.unset).binding(name)
            clauses.append(f"for {name} in {text}{self._filter(depth, scope, 0.3)}")
        return " ".join(clauses), scope

    # Numbers and matrices that bind names of their own

    def table(self, depth, scope):
        rows, scope = self.axis(depth, scope)
        columns, scope = self.axis(depth, scope)
        return f"[[{self.write('number', depth, scope)} {columns}] {rows}]"

    def applied(self, depth, scope):
        u, v = self.rng.sample(REALS, 2)
        body = self.write("number", depth, scope.binding(u, v))
        forms = ["(lambda U, V: B)({number}, <number>)", "(lambda U: lambda V: B)(<number>)({number})"]
        form = self.pick([*forms, "(lambda U, V: B)(V={number}, U=<number>)"])
        return self.filled(form.replace("U", u).replace("V", v).replace("B", body), depth, scope)

    def late(self, depth, scope):
        """The functions share their variable, so each sees its last value."""
        clause, inner = self.items(depth, scope)
        return f"[lambda: {self.write('number', depth, inner)} {clause}][{self.leaf('position', scope)}]()"

    def call(self, depth, scope):
        if not scope.calls:
            return self.applied(depth, scope)
        return self.filled(self.pick(scope.calls)[0], depth, replace(scope, calls=()))


class Author(Writer):
    """Writes a script. `SOME(n)` stands where a value is to be written in."""

    SORTS = {**dict.fromkeys("st", "number"), "j": "whole", "v": "vector", "S": "set", "L": "list"}

    def __init__(self, rng):
        super().__init__(rng)
        self.blanks, self.helpers = 0, []
        self.assigned = rng.sample(sorted(self.SORTS), rng.choice([0, 0, 1, 2]))
        self.loop = "i" if rng.random() < 0.35 else None

    def function(self, name, scope, decorated=False):
        """Its lines, and how it is called."""
        parameters = self.rng.sample([*REALS, "k", "v"], self.pick([0, 1, 1, 2]))
        inner, lines = scope.binding(*parameters), []
        if self.rng.random() < 0.25:
            local = self.pick([v for v in REALS if v not in parameters])
            inner = replace(inner, unset=inner.unset | {local})
            lines.append(f"    {local} = {self.write('number', 1, inner)}")
            inner = inner.binding(local)
        body, listed = self.write("number", self.pick([1, 1, 2]), inner), ", ".join(parameters)
        holes = ", ".join({"k": "<whole>", "v": "{vector}"}.get(v, "{number}") for v in parameters)
        call = name if decorated and not parameters else f"{name}({holes})"
        if not (lines or decorated) and self.rng.random() < 0.5:
            return [f"{name} = lambda {listed}: {body}"], call
        return [*["@definition"] * decorated, f"def {name}({listed}):", *lines, f"    return {body}"], call

    def claim(self, scope):
        depth, roll = self.pick([1, 2, 2, 3]), self.rng.random()
        if roll < 0.15:
            return self.write("formula", depth, scope)
        if roll < 0.18:
            name, over = self.pick([("t", "reals"), ("v", "arrays(n)")])
            inner = scope.binding(name)
            term = self.write("number", depth - 1, inner)
            return f"all({term} == {term} for {name} in {over}{self._filter(2, inner, 0.5)})"
        term = self.write("number", depth, scope)
        if roll > 0.85:
            term = f"(1 if {self.write('formula', depth, scope)} else 0)"
        if scope.calls and self.rng.random() < 0.7:
            term = f"({self.filled(self.pick(scope.calls[-2:])[0], 0, scope)} - {term})"
        if roll < 0.3:
            return self.filled(self.pick(_options(VARIANTS)), 1, scope).replace("#", term)
        self.blanks += 1
        guard = self.pick(["#"] * 8 + ["implies(<formula>, #)", "not <formula> or #"])
        return self.filled(guard, 0, scope).replace("#", f"SOME({self.blanks}) == {term}")

    def with_helpers(self, scope):
        """A helper can be called once the lemma's names that it mentions have values."""
        ready = [(call, needs) for call, needs in self.helpers if scope.unset.isdisjoint(needs)]
        return replace(scope, calls=tuple(ready))

    def block(self, scope):
        if not self.loop or self.rng.random() < 0.2:
            heading = self.filled(
                self.pick(["with suppose({formula}):", "with suppose(<formula>, <formula>):"]), 1, scope
            )
        else:
            over = self.pick(["range(n)"] * 4 + ["range(2)", "{set}", "[0, <whole>]", "range(<whole>, n)"])
            heading = f"for i in {self.filled(over, 1, scope)}:"
            scope = self.with_helpers(scope.binding("i", is_index=over == "range(n)"))
        nested = "i" not in scope.unset and self.rng.random() < 0.15
        self.loop, loop = None, self.loop
        lines = self.block(scope) if nested else [f"assert {self.claim(scope)}"]
        self.loop = loop
        return [heading, *(f"    {line}" for line in lines)]

    def assignment(self, name, scope):
        if name in scope.bound and name in "st" and self.rng.random() < 0.5:
            if {"s", "t"} <= {*scope.bound}:
                return self.filled("s, t = t, s + <number>", 0, scope)
            return self.filled(f"{name} += <number>", 0, scope)
        return f"{name} = {self.write(self.SORTS[name], self.pick([1, 1, 2]), scope)}"

    def script(self):
        rng, above, body = self.rng, [], []
        for name in ["F", "G"][: self.pick([0, 0, 1, 2])]:
            lines, call = self.function(name, self.with_helpers(Scope()), decorated=True)
            above, self.helpers = [*above, *lines, ""], [*self.helpers, (call, ())]
        own = frozenset([*self.assigned, *filter(None, [self.loop])])
        scope = self.with_helpers(Scope(unset=own))
        if rng.random() < 0.15:
            above += ["@setting", "def standing():", f"    assume({self.write('formula', 0, Scope())})", ""]
            body.append("assume(standing)")
        if rng.random() < 0.3:
            body.append(f"assume({self.write('formula', self.pick([0, 1, 2]), scope)})")
        for name in ["f", "g"][: self.pick([0, 0, 1, 1, 2])]:
            lines, call = self.function(name, self.with_helpers(Scope()).binding(*sorted(own)))
            needs = own & {*re.findall(r"\w+", " ".join(lines))}
            needs = needs.union(*(more for other, more in self.helpers if f"{other[0]}(" in " ".join(lines)))
            body, self.helpers = body + lines, [*self.helpers, (call, needs)]
        for name in [*self.assigned, *rng.sample(self.assigned, min(len(self.assigned), self.pick([0, 1])))]:
            if name in scope.bound and rng.random() < 0.5:
                body.append(f"assert {self.claim(scope)}")
            body.append(self.assignment(name, scope))
            scope = self.with_helpers(scope.binding(name))
        scope = self.with_helpers(scope)
        if self.loop or rng.random() < 0.15:
            body += self.block(scope)
        if not body or not body[-1].startswith("    assert") or rng.random() < 0.4:
            body.append(f"{self.pick(['return', 'assert'])} {self.claim(scope)}")
        lines = [HEADER, *above, "@lemma", "def claim():", *(f"    {line}" for line in body), ""]
        return "\n".join(lines).replace("«", "{").replace("»", "}")
