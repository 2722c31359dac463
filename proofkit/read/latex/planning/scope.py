"""What `let`, `define` and `assume` have said so far."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import copy

from ..reading.binders import space, whole_range
from ..reading.lexicon import Lexicon, Names
from ..reading.ranks import NUMBER, RANKS, slot
from ..reading.relations import compare, distributed
from ..reading.syntax import (
    DOTS,
    NOTHING,
    Node,
    Unread,
    factors,
    listed,
    numeral,
    quoted,
    scripted,
    scripts,
    spelled,
    walk,
)
from ..reading.translation import Translation
from ..reading.usage import head_of, linear_parts
from ..reading.variables import written
from .declarations import Adjective, Sentence
from .properties import Properties
from .statements import Definition, Ranges, Statement

_ARGUMENTS = [Node("letter", rf"\mathit{{{letter}}}") for letter in "uvwxyz"]


def ranges_of(sentence: Sentence) -> Ranges:
    return Ranges(
        sentence.ranges, True if sentence.by_induction else False if sentence.is_universal else None
    )


def sizes_in(sentence: Sentence) -> Iterator[Node]:
    """The letters that are the size of an array, or the end of an index's range."""
    for part in (part for tree in (*sentence.formulas, *sentence.ranges) for part in walk(tree)):
        base, _, above = scripts(part)
        if above and (space(part) or (sentence.verb == "let" and base.is_fence("[", r"\{"))):
            yield from linear_parts(above) or ()
    for tree in sentence.ranges:
        ends = (
            [*listed(tree)[-1:]] if DOTS in tree.args else whole_range(tree.args[-1]) if tree.args else None
        )
        if tree.kind == "chain" and len(tree.args) == 3 and sentence.verb == "let":
            ends = [tree.args[-1]]
        yield from (symbol for end in ends or () for symbol in linear_parts(end) or ())


class Scope(Properties):
    def __init__(self, names: Names) -> None:
        super().__init__(Lexicon(names, is_declared=True))
        self.sizes: set[str] = set()  # letters that are whole, unless they are declared real
        self.implicit: set[str] = set()  # those that no `let` has named yet
        self.entered: list[str] = []  # by the latest declaration
        self.replaced: set[str] = set()  # by the latest declaration
        self.restricted: frozenset[str] = frozenset()  # something is assumed or supposed of them
        self.has_steps = False

    def copy(self) -> Scope:
        twin = copy(self)
        for name in ("lexicon", "functions", "labels", "implicit", "definitions"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    def _forget(self, key: str) -> None:
        lexicon = self.lexicon
        is_size = not lexicon.dimensions.isdisjoint(self.names_of([key]))
        if key in lexicon.ranges and key not in self.implicit:
            self.replaced.add(key)
            self.restricted -= {key}
            lexicon.versions[key] = lexicon.versions.get(key, 0) + (self.has_steps or is_size)
            for other in [k for k, found in self.definitions.items() if key in found.body.keys]:
                self._forget(other)
        for table in (lexicon.ranks, lexicon.shapes, lexicon.ranges, lexicon.defined, self.definitions):
            for own in [other for other in table if other == key or other.startswith(f"{key} ")]:
                del table[own]
        for members in (lexicon.whole, lexicon.random, self.implicit):
            members -= {other for other in members if other == key or other.startswith(f"{key} ")}

    def _enter(self, subject: Node, ranges: Ranges, arguments: int = 0) -> Node:
        """A new symbol, which is a real number so far."""
        base, below, above = scripts(subject)
        if base.kind != "letter":
            raise Unread(f"{quoted(subject)} is not a name")
        meaning = self.meaning([subject], ranges, is_naming=True)
        clauses = {clause.args[0]: clause for clause in self.interpreted(meaning, ranges)}
        meaning.usage.raised.add(base.text)
        key, indices = meaning.key(base, below, above, "letters")
        if any(
            index not in clauses or clauses[index].text != "range" or clauses[index].args[1]
            for index in indices
        ):
            raise Unread(
                f"each index of {quoted(subject)} is one letter, with a range of whole numbers after `for`"
            )
        limits = tuple((clauses[index].args[2], clauses[index].args[3]) for index in indices)
        if any(part in clauses for limit in limits for end in limit for part in walk(end)):
            raise Unread(f"the range of an index of {quoted(subject)} depends on another")
        implied = self.implicit & self.lexicon.whole  # as in `let $d \ge 2$` after its use as a size
        for other in (key, *(f"{key}({','.join('@' * n)})" for n in range(1, len(_ARGUMENTS) + 1))):
            self._forget(other)
        (self.functions.add if arguments else self.functions.discard)((base.text, bool(below)))
        key += f"({','.join('@' * arguments)})" if arguments else ""
        self.labels |= (below.letters | above.letters) - {v.text for v in ranges.variables}
        self.lexicon.ranges[key], self.lexicon.ranks[key] = limits, NUMBER
        self.lexicon.whole |= {key} & (self.sizes | implied)
        self.entered.append(key)
        return Node("symbol", key, tuple(indices))

    def names_of(self, keys: Iterable[str]) -> set[str]:
        """Of the variables that these symbols have been given so far."""
        versioned = {key + " " * self.lexicon.versions.get(key, 0) for key in keys}
        return {name for (key, _), name in self.lexicon.names.sorted.items() if key in versioned}

    def _imply(self, letter: Node) -> None:
        """A size or a constant needs no `let` of its own."""
        if head_of(letter) and not self.is_declared(letter, Ranges()):
            self.implicit.add(key := self._enter(letter, Ranges()).text)
            self.lexicon.positive.update([self.lexicon.names.of(key, "int")] if key in self.sizes else ())

    def is_declared(self, subject: Node, ranges: Ranges) -> bool:
        return self.meaning([subject], ranges).symbol(subject).text in self.lexicon.ranges

    def restrict(self, statements: Iterable[Statement]) -> None:
        keys = {key for statement in statements if statement.text != "True" for key in statement.keys}
        self.restricted = self.restricted.union(keys, *(self.lexicon.mentioned.get(key, ()) for key in keys))

    def is_restricted(self, subject: Node, ranges: Ranges) -> bool:
        return self.meaning([subject], ranges).symbol(subject).text in self.restricted

    def _is_member(self, subject: Node) -> bool:
        """Whether it is one of a declared family, as x_0 is."""
        key = self.meaning([subject], Ranges()).key(*scripts(subject), "all")[0]
        return scripts(subject)[1].kind == "number" and key in self.lexicon.ranges

    def _shape(self, key: str, members: Node) -> None:
        base, _, above = scripts(members)
        letter, sizes, _ = space(members) or (
            "Z" if whole_range(base) else "R",
            (above,) if above else (),
            "",
        )
        translation, meaning = Translation(self.lexicon), self.meaning([members], Ranges())
        self.lexicon.ranks[key] = RANKS[len(sizes)]
        self.lexicon.shapes[key] = tuple(translation.size(translation.piece(meaning.value(s))) for s in sizes)
        (self.lexicon.whole.discard if letter == "R" else self.lexicon.whole.add)(key)

    def prepare(self, sentence: Sentence) -> None:
        self.replaced, self.entered = set(), []
        own = ranges_of(sentence).variables
        self.sizes |= {spelled(size) for size in sizes_in(sentence) if not self.is_declared(size, Ranges())}
        for letter in (
            *sizes_in(sentence),
            *(a.parameter for a in sentence.adjectives if a.name != "measurable"),
        ):
            if letter not in own:
                self._imply(letter)

    def let(self, sentence: Sentence) -> list[Statement]:
        ranges, adjectives = ranges_of(sentence)._replace(are_whole=True), sentence.adjectives
        if Adjective("filtration") in adjectives:
            return self._filtration(sentence.formulas[0], ranges)
        subjects: dict[Node, Node] = {}
        conditions: list[Node] = []
        for tree in sentence.formulas:
            if tree.kind == "split" and tree.text == ":" and tree.args[1].text == r"\to":
                for name in listed(tree.args[0]):
                    subjects[name] = self._function(name, tree.args[1], ranges, conditions)
                continue
            parts = listed(tree) if all(map(head_of, listed(tree))) else distributed(listed(tree))
            for part in parts:
                if head_of(part) and not adjectives and not self._is_member(part):
                    subjects[part] = self._enter(part, ranges)
                self._variable(part, ranges, subjects)
                conditions += [part] * (part.kind == "chain")
        if Adjective("random") in adjectives:
            if any("@" in symbol.text for symbol in subjects.values()):
                raise Unread("a function cannot be random; give it a random argument")
            self.lexicon.random |= {symbol.text for symbol in subjects.values()}
        found = [self.statement(condition, self.ranges_for(condition, ranges)) for condition in conditions]
        found += self._first_members()
        return found + self.properties([*subjects], [a for a in adjectives if a.name != "random"], ranges)

    def _variable(self, part: Node, ranges: Ranges, subjects: dict[Node, Node]) -> None:
        sides = part.args if part.kind == "chain" else (part,)
        sets = {
            left: right
            for r, left, right in zip(part.text.split(), sides, sides[1:], strict=False)
            if r == r"\in"
        }
        names = [
            side
            for side in (*sides[1:-1], sides[0], sides[-1])
            if head_of(side) and side not in sets.values()
        ]
        bases = (
            scripted(n.args[0], n.args[1], NOTHING) if scripts(n)[2].text == "2" else n for n in names
        )  # σ² > 0
        names = [name for name in dict.fromkeys(bases) if name not in ranges.variables]
        if not names:
            raise Unread(f"{quoted(part)} names no symbol; for a hypothesis write `assume`")
        for name in names:
            is_new = name not in subjects and not self._is_member(name)
            if is_new and ((name is names[0] and part.kind == "chain") or not self.is_declared(name, ranges)):
                subjects[name] = self._enter(name, ranges)
            elif name is names[0]:
                subjects.setdefault(name, self.meaning([name], ranges).symbol(name))
            if name in sets and not self._is_member(name):
                self._shape(subjects[name].text, sets[name])

    def _function(self, name: Node, arrow: Node, ranges: Ranges, conditions: list[Node]) -> Node:
        source, target = arrow.args
        sets = [part for part in factors(source) if not part.is_sign(r"\times")]
        if len(sets) > len(_ARGUMENTS) or any(not (found := space(part)) or found[2] for part in sets):
            raise Unread(
                f"a function is declared on all of a set such as \\mathbb{{R}}^d, not on {quoted(source)}"
            )
        symbol = self._enter(name, ranges, len(sets))
        for position, members in enumerate(sets, len(symbol.args)):
            self._shape(slot(symbol, position), members)
        self._shape(symbol.text, target)
        if spelled(target).endswith("{N}") or not (found := space(target)) or found[2]:
            arguments = Node("list", "", tuple(_ARGUMENTS[: len(sets)]))
            condition = Node(
                "chain", r"\in", (Node("product", "", (name, Node("fence", "( )", (arguments,)))), target)
            )
            for argument, members in zip(_ARGUMENTS, sets, strict=False):
                condition = Node(
                    "quantified", r"\forall", (Node("chain", r"\in", (argument, members)), condition)
                )
            conditions.append(condition)
        return symbol

    def _first_members(self) -> list[Statement]:
        """An x_0 that was declared before the family x_t is one of it."""
        found = []
        for key in self.lexicon.ranges:
            stem, _, index = key.removesuffix("}").partition("_{")
            if index.isdigit() and (family := f"{stem}_{{#}}") in self.entered:
                member = Node("symbol", family, (numeral(int(index)),))
                found.append(self.written(compare("=", Node("symbol", key), member)))
        return found

    def _filtration(self, name: Node, ranges: Ranges) -> list[Statement]:
        index = scripts(name)[1]
        if index.kind != "letter":
            raise Unread("a filtration is declared with its index, as in $\\mathcal{F}_t$")
        ranges = ranges if ranges.formulas else Ranges((Node("chain", r"\ge", (index, numeral(0))),), True)
        symbol = self._enter(name, ranges)
        self.lexicon.filtration = symbol.text
        times = (symbol.args[0], Node("sum", "++", (symbol.args[0], numeral(1))))
        return [
            self.written(Node("growing", "", tuple(Node("symbol", "filtration", (time,)) for time in times)))
        ]

    def define(self, tree: Node, ranges: Ranges) -> list[Statement]:
        """It is put in wherever it is used. Only for one of a declared family is it a hypothesis."""
        if tree.kind != "chain" or tree.text != "=":
            raise Unread(f"a definition is one equation, and {quoted(tree)} is not")
        (name, *bracket), right = factors(tree.args[0]), tree.args[1]
        if self._is_member(name):
            return [self.statement(tree, ranges)]
        arguments = listed(bracket[0].args[0]) if len(bracket) == 1 and bracket[0].is_fence("(") else ()
        if (bracket and not arguments) or any(argument.kind != "letter" for argument in arguments):
            raise Unread(f"{quoted(tree.args[0])} is not a name, with perhaps letters as its arguments")
        unstated = [a for a in arguments if a not in ranges.variables]
        meaning = self.meaning([tree], every := ranges._replace(formulas=(*ranges.formulas, *unstated)))
        clauses = self.interpreted(meaning, every)
        body = meaning.value(right)
        indexed = self.ranges_for(name, ranges)._replace(are_whole=True)
        trial = self.copy()
        symbol = trial._enter(name, indexed, len(arguments))
        if any(part.text == symbol.text for part in walk(body)):
            raise Unread(f"`{written(symbol.text)}` is defined by itself; state a recurrence with `assume`")
        parameters = [*symbol.args, *map(meaning.variable, arguments)]
        if {clause.args[0] for clause in clauses} != {*parameters} or any(
            c.args[1] or (c.text == "range" and c.args[0] not in symbol.args) for c in clauses
        ):
            raise Unread(f"in {quoted(tree.args[0])}, an index needs a range and an argument a whole space")
        translation = self.translation(body, clauses)
        translation.count_like(parameters, trial.lexicon.ranges[symbol.text])
        value = translation.piece(body)
        if value.is_row:
            raise Unread("a row cannot be defined; define its transpose")
        statement, lexicon = self.finished(translation, value.text), self.lexicon
        self._enter(name, indexed, len(arguments))
        lexicon.sizes = translation.sizes
        shapes = {
            slot(symbol, n): translation.bound[p.text].shape
            for n, p in enumerate(parameters)
            if p not in symbol.args
        }
        for key, shape in (shapes | {symbol.text: value.shape}).items():
            lexicon.ranks[key], lexicon.shapes[key] = RANKS[len(shape)], shape
        lexicon.whole |= {symbol.text} if value.is_whole else set()
        names = tuple(translation.lexicon.bound_name(parameter.text) for parameter in parameters)
        lexicon.defined[symbol.text] = own = lexicon.names.of(symbol.text, f"{names} = {statement.text}")
        inner = (lexicon.mentioned[key] for key in statement.keys if key in lexicon.defined)
        lexicon.mentioned[symbol.text] = {*statement.keys}.union(*inner)
        self.definitions[symbol.text] = Definition(own, names, statement)
        return self._first_members()
