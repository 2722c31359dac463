"""Goes through the declarations and displays of a declared proof, and makes its plan."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ..document import Block, Chain, Declaration, Display, Document, Fault, Link, Passage
from ..formulas import syntax_of
from ..passages import passages
from ..reading.grammar import bound_by
from ..reading.lexicon import Names
from ..reading.loops import Loop
from ..reading.pieces import names_in
from ..reading.syntax import Node, Unread, listed, quoted, spelled
from ..reading.variables import written
from ..tokens import Place, Token, spell
from .declarations import Sentence, sentence
from .existence import Existence
from .order import row_by_row
from .plans import Calculation, Inductive, Nested, Omitted, Plan, Step, Using, flattened, inside
from .scope import Scope, ranges_of, sizes_in
from .statements import Ranges, Statement

LINKS_ALONE = "It has no `conclude`, so its verdict covers its links alone."
ASSUMES_MORE = "At line {} its proof assumes what its statement does not."
MEANS_EXIST = "The expectations that its links mention are taken to exist."


class Plans:
    """Those of one document. A symbol has one name in all of them."""

    def __init__(self, document: Document) -> None:
        self.document, self.names = document, Names()
        self.made: dict[object, Plan] = {}
        self.making: list[object] = []
        self.declarations = [item for item in document.items if isinstance(item, Declaration)]
        self.displays = [item for item in document.items if isinstance(item, Display)]
        self.positions = {item: position for position, item in enumerate(document.items)}

    @cached_property
    def passages(self) -> list[Passage]:
        return passages(self.document)

    @cached_property
    def cited_chains(self) -> set[Chain]:
        uses = (found for found in self.declarations if found.parts[:1] == ("use",))
        labels = (
            self.document.labels.get(str(part)[len("\\ref{") : -1]) for use in uses for part in use.parts
        )
        return {target for target in labels if isinstance(target, Chain)}

    def of(self, passage: Passage) -> Plan:
        key = passage.block, passage.displays
        if key in self.making:
            raise Unread(f"the argument is circular: {passage.label} rests on itself")
        if key not in self.made:
            self.making.append(key)
            self.made[key] = _Planner(self, passage).plan()
            self.making.pop()
        return self.made[key]

    def target(self, label: str) -> Block | Chain:
        if label not in self.document.labels:
            raise Unread(f"no statement or equation has the label `{label}`")
        return self.document.labels[label]

    def chains(self, target: Block | Chain) -> list[Chain]:
        if isinstance(target, Chain):
            return [target]
        return [chain for display in self.displays if display.block is target for chain in display.chains]

    def used(self, label: str) -> Plan:
        """That of the proof which establishes it. What has no declared proof is checked as it stands."""
        target = self.target(label)
        if isinstance(target, Chain):
            display = next((d for d in self.displays if any(k in d.links for k in target.links)), None)
            if display is None:
                raise Unread(f"`{label}` labels no display")
            block, displays = display.block, [display]
        else:
            block, displays = target, [display for display in self.displays if display.block is target]
        for passage in (passage for passage in self.passages if passage.declared):
            is_proof = block is not None and passage.block is not None and passage.block.statement is block
            if is_proof or (displays and displays[0] in passage.displays):
                return self.of(passage)
        place = displays[0].place if displays else block.place if block else Place(self.document.file, 1)
        title = block.title if block is target and block else f"Equation {label}"
        return self.of(Passage(label, title, place, block, tuple(displays), True))


class _Planner:
    def __init__(self, plans: Plans, passage: Passage) -> None:
        self.plans, self.passage = plans, passage
        self.made = Plan(passage.name, passage.label, passage.place)
        chains = (chain for display in passage.displays for chain in display.chains)
        self.made.is_cited_in_part = not plans.cited_chains.isdisjoint(chains)
        self.local: list[str] = []  # the keys that its statement or its proof declares
        self.redeclared: set[str] = set()  # after the statement
        self.latest: set[str] = set()  # the keys of the latest assumptions
        self.borrowed: set[str] = set()  # the sizes in the lemmas that it uses
        self.own: set[str] = set()  # the keys that its proof declares
        self.added: dict[str, Place] = {}  # what its proof assumes of other symbols than those
        self.assumed: list[Statement] = []
        self.open: list[Nested] = []  # the conditions that are supposed
        self.case: tuple[Scope, int] | None = None  # as things were before it
        self.scope = Scope(plans.names)

    def _items(self) -> list[Declaration | Display]:
        block, positions = self.passage.block, self.plans.positions
        seen = [d for d in self.plans.declarations if (block.within(d.scope) if block else d.scope is None)]
        own: list[Display | Declaration] = [
            *self.passage.displays,
            *(found for found in seen if found.block is block),
        ]
        is_whole = any((p.block, p.displays) == (block, self.passage.displays) for p in self.plans.passages)
        if self.passage.displays and not is_whole:
            own = [*self.passage.displays]  # only a part is asked for
        end = max((positions[item] for item in own), default=-1)
        earlier = (found for found in seen if positions[found] <= end)
        return row_by_row(sorted([*earlier, *self.passage.displays], key=positions.__getitem__))

    def plan(self) -> Plan:
        made, items, place = self.made, self._items(), self.passage.place
        try:
            sentences = {}
            for item in items:
                place = item.place
                if isinstance(item, Declaration):
                    sentences[item] = sentence(item)
            sizes = {
                item: {*map(spelled, sizes_in(said))}
                for item, said in sentences.items()
                if said.verb == "let"
            }
            for item in items:
                place = item.place
                if made.conclusion:
                    raise Unread("`conclude` comes last in a proof")
                if isinstance(item, Display):
                    for chain in item.chains:
                        self._chain(chain)
                else:
                    self.scope.sizes = set().union(*sizes.values())  # of this one and the later ones
                    sizes.pop(item, None)
                    before = {*map(id, self.assumed)}
                    self._declaration(item, sentences[item])
                    self._note_additions(item, [new for new in self.assumed if id(new) not in before])
                    self._note_changes(item, sentences[item])
        except Unread as error:
            made.fault = Fault(error.message, place)
        except RecursionError:
            made.fault = Fault("the formula is nested too deeply", place)
        self._finish()
        return made

    def _note_changes(self, declaration: Declaration, said: Sentence) -> None:
        """What follows the statement, such as another section's `let`, must not change what it says."""
        block, positions = self.passage.block, self.plans.positions
        stated = (d for d in self.plans.displays if block and block.statement and d.block is block.statement)
        if self.case is None and (first := next(stated, None)) and positions[first] < positions[declaration]:
            self.redeclared |= self.scope.replaced
            if said.verb == "assume" and declaration.scope is None:
                self.redeclared |= self.latest

    def _note_additions(self, declaration: Declaration, new: Sequence[Statement]) -> None:
        if declaration.block is self.passage.block:
            self.own |= {*self.scope.entered}
            self.added |= {found.closed: declaration.place for found in new if not found.keys <= self.own}

    def _finish(self) -> None:
        made = self.made
        for statement in self.assumed:
            self._note(statement)
        made.hypotheses = self._hypotheses()
        made.local = sorted(self.scope.names_of(self.local) & made.sorts.keys())
        made.sizes = {*self._sizes()}
        made.means = [*dict.fromkeys(made.means)]
        if not made.fault and all(isinstance(step, Nested) for step in flattened(made.steps)):
            made.fault = Fault("there is nothing to check: it has no link, `have` or `conclude`", made.place)
        if not made.fault:
            made.notes += [LINKS_ALONE] * (not made.conclusion) + [MEANS_EXIST] * bool(made.means)

    def _sizes(self) -> list[str]:
        """A lemma that it uses says nothing of a letter that it declares itself."""
        lexicon = self.scope.lexicon
        sizes = lexicon.positive | (self.borrowed - self.scope.names_of(lexicon.ranges))
        return [name for name in self.made.sorts if name in sizes]

    def _hypotheses(self) -> list[str]:
        sizes = [f"{name} >= 1" for name in self._sizes()]
        stated = (statement.closed for statement in self.assumed if statement.text != "True")
        return [*dict.fromkeys([*sizes, *(re.sub(r"^1 <= (\w+)$", r"\1 >= 1", text) for text in stated)])]

    def _note(self, statement: Statement) -> None:
        """Its symbols and definitions are the plan's."""
        for definition in statement.definitions:
            if definition.name not in self.made.definitions:
                self._note(definition.body)
                self.made.definitions[definition.name] = definition
        self.made.sorts |= statement.sorts

    def _assume(self, statements: Sequence[Statement], place: Place) -> None:
        """After a step, it holds only for those that follow."""
        self.latest = {key for statement in statements for key in statement.keys}
        self.scope.restrict(statements)
        for keys in (statement.keys for statement in statements if " == " in statement.text):
            self.scope.lexicon.ties |= {(key, other) for key in keys for other in keys - {key}}
        if not self.scope.has_steps and self.case is None:
            self.assumed = [old for old in self.assumed if old.keys.isdisjoint(self.scope.replaced)]
            self.assumed += statements
        elif texts := [self._noted(s).closed for s in statements if s.text != "True"]:
            self._suppose(texts, place, is_hypothesis=True)

    def _noted(self, statement: Statement) -> Statement:
        self._note(statement)
        return statement

    def _take_means(self, statement: Statement) -> None:
        """They need exist only under the conditions of the step."""
        tests, existence = (
            [block.loop.test for block in self.open],
            Existence(self.made.sorts, self.made.definitions),
        )
        for mean in filter(None, map(existence.hypothesis, statement.means)):
            self.made.means.append(f"implies({conjunction(tests)}, {mean})" if tests else mean)

    @property
    def _steps(self) -> list[Step]:
        """Those that take the next one."""
        return self.open[-1].steps if self.open else self.made.steps

    def _suppose(self, texts: Sequence[str], place: Place, is_hypothesis: bool = False) -> None:
        self._steps.append(block := Nested(place, Loop("", "", conjunction(texts)), [], is_hypothesis))
        self.open.append(block)

    def _declaration(self, declaration: Declaration, said: Sentence) -> None:
        scope, place, ranges = self.scope, declaration.place, ranges_of(said)
        block = self.passage.block
        is_own = declaration.block is block
        is_local = declaration.block is not None and (
            is_own or (block and declaration.block is block.statement)
        )
        if said.verb in ("have", "conclude") and not is_own:
            return
        scope.prepare(said)
        match said.verb:
            case "let":
                found = scope.let(said)
                self._assume(found, place)
                self.local += scope.entered if is_local else []
            case "define":
                self._assume([s for tree in said.formulas for s in scope.define(tree, ranges)], place)
            case "assume" if said.adjectives:
                subjects = [part for tree in said.formulas for part in listed(tree)]
                self._assume(scope.properties(subjects, said.adjectives, ranges), place)
            case "assume":
                self._assume([scope.statement(tree, ranges) for tree in said.formulas], place)
                for label in said.references:
                    self._assume([*self._stated(self.plans.chains(self.plans.target(label)), ranges)], place)
            case "use":
                for label in said.references:
                    self._use(self.plans.used(label), place)
            case "have" if said.by_induction:
                self._induction(scope.statement(said.formulas[0], ranges), place)
            case "have":
                for tree in said.formulas:
                    self._step(scope.statement(tree, ranges), place, is_continued=False)
            case "case" | "end":
                self._end_case(is_required=said.verb == "end")
                self._begin_case(said, place)
            case "conclude":
                self._conclude(said, place)

    def _end_case(self, is_required: bool = False) -> None:
        if self.case is None and is_required:
            raise Unread("`end` closes a `case`, and none is open")
        if self.case is not None:
            before, depth = self.case
            before.has_steps, before.lexicon.positive = self.scope.has_steps, self.scope.lexicon.positive
            self.scope, self.case = before, None
            del self.open[depth:]

    def _begin_case(self, said: Sentence, place: Place) -> None:
        if said.formulas:
            self.case = self.scope.copy(), len(self.open)
            self.scope.has_steps = True
            statements = [self._noted(self.scope.statement(tree, ranges_of(said))) for tree in said.formulas]
            if any(len(statement.loops) > len(ranges_of(said).variables) for statement in statements):
                raise Unread("a case is about one value of its index, so declare that with `let`")
            self.scope.restrict(statements)
            self._suppose([statement.closed for statement in statements], place)

    def _stated(self, chains: Sequence[Chain], ranges: Ranges) -> Iterator[Statement]:
        links = [link for chain in chains for link in chain.links if not (link.premise or link.skipped)]
        if not links:
            raise Unread("it has no displayed formula")
        return (self._link(link, ranges) for link in links)

    def _link(self, link: Link, ranges: Ranges) -> Statement:
        if link.fault:
            raise Unread(link.fault)
        tree = syntax_of(link.tokens)
        if not link.condition:
            return self.scope.statement(tree, ranges)
        is_marked = link.condition[0].text in (r"\forall", r"\text")
        tree = syntax_of((*link.tokens, *[Token(r"\forall", link.place)] * (not is_marked), *link.condition))
        if tree.kind != "quantified":
            return self.scope.statement(tree, ranges)
        condition, tree = tree.args
        has_range = any(part.kind == "chain" for part in listed(condition))
        is_universal = re.match(r"\\forall|\\text\{\W*for (all|any|each|every)", spell(link.condition))
        is_declared = all(self.scope.is_declared(variable, ranges) for variable in bound_by(condition))
        if not is_declared or (is_universal and has_range):
            return self.scope.statement(tree, ranges._replace(formulas=(*ranges.formulas, condition)))
        for variable in bound_by(condition) if is_universal else ():
            if self.scope.is_restricted(variable, ranges):
                raise Unread(f"something is assumed of {quoted(variable)}, so say over what it ranges")
        # A declared symbol is arbitrary already, and keeps what is assumed of it.
        if has_range:
            tree = Node("binary", r"\implies", (condition, tree))
        return self.scope.statement(tree, ranges)

    def _chain(self, chain: Chain) -> None:
        is_continued = False
        for link in chain.links:
            if link.skipped or link.premise:
                is_continued = False
                continue
            try:
                self._step(self._link(link, Ranges()), link.place, is_continued)
                is_continued = True
            except Unread as error:
                self._steps.append(Omitted(link.place, spell(link.tokens), error.message))
                is_continued = False

    def _step(self, statement: Statement, place: Place, is_continued: bool) -> None:
        self._note(statement)
        self._take_means(statement)
        self.scope.has_steps = True
        text, steps = statement.text, inside(self._steps, place, statement.loops)
        if is_continued and steps and isinstance(steps[-1], Calculation):
            steps[-1].links.append((place, text))
        else:
            steps.append(Calculation([(place, text)]))

    def _induction(self, statement: Statement, place: Place) -> None:
        """Over an endless range, it is done up to an arbitrary point."""
        *outer, loop = statement.loops
        if not loop.over.startswith("range(") or loop.test:
            raise Unread("an induction runs over whole numbers from a first one on")
        self._note(statement)
        self._take_means(statement)
        self.scope.has_steps = True
        steps = inside(self._steps, place, outer)
        if not loop.over.endswith(", oo)"):
            steps.append(Inductive(place, f"{statement.text} {loop}"))
            return
        last = self.plans.names.stem(f"last {loop.name}")
        finite = loop._replace(over=loop.over.removesuffix("oo)") + f"{last} + 1)")
        steps.append(
            Nested(place, loop._replace(name=last), [Inductive(place, f"{statement.text} {finite}")])
        )
        assert isinstance(steps[-1], Nested)
        steps[-1].steps.append(Calculation([(place, _renamed(statement.text, {loop.name: last}))]))

    def _conclude(self, said: Sentence, place: Place) -> None:
        self._end_case()
        self.open.clear()
        block = self.passage.block
        if said.formulas:
            statements = [self.scope.statement(tree, ranges_of(said)) for tree in said.formulas]
        elif block is None or block.statement is None:
            raise Unread("this proof has no statement; give `conclude` a formula")
        else:
            statements = [*self._stated(self.plans.chains(block.statement), Ranges())]
            if changed := self.redeclared & {key for statement in statements for key in statement.keys}:
                raise Unread(f"`{written(min(changed))}` is declared anew or restricted after the statement")
            added = (self.added[found.closed] for found in self.assumed if found.closed in self.added)
            self.made.notes += [ASSUMES_MORE.format(place.line) for place in dict.fromkeys(added)]
        for statement in statements:
            self._take_means(self._noted(statement))
            self.made.conclusion.append(Calculation([(place, statement.closed)]))
        self.made.steps += self.made.conclusion

    def _use(self, used: Plan, place: Place) -> None:
        """It holds at all values of its own symbols that meet what it assumes of them."""
        made, scope = self.made, self.scope
        scope.has_steps = True
        self.borrowed |= used.sizes
        made.sorts |= used.sorts
        made.means += used.means
        hidden = names_in(" ".join([*used.means, *(found.body.text for found in used.definitions.values())]))
        renamable = (name for name in used.local if members(used.sorts, name))
        general = {name: self.plans.names.stem(f"any {name}") for name in renamable}
        own = [hypothesis for hypothesis in used.hypotheses if not names_in(hypothesis).isdisjoint(general)]
        needed = names_in(" ".join([*used.hypotheses, *used.means]))
        if not needed.isdisjoint(used.definitions):
            made.definitions = used.definitions | made.definitions
        if not hidden.isdisjoint(general) and (used.means or not needed.isdisjoint(used.definitions)):
            general = {}  # what it assumes cannot be written for other values
        is_declared = general.keys() <= scope.names_of(scope.lexicon.ranges)
        if not general or (is_declared and {*own} <= {*self._hypotheses()}):
            self._steps.append(Using(place, used))
        if general:
            loops = [Loop(name, members(used.sorts, old)) for old, name in general.items()]
            loops[-1] = loops[-1]._replace(test=conjunction([_renamed(h, general) for h in own]))
            inside(self._steps, place, loops).append(Using(place, used, general))


def conjunction(texts: Sequence[str]) -> str:
    return " and ".join(f"({text})" if re.search(r" (or|else) ", text) else text for text in texts)


def _renamed(text: str, names: dict[str, str]) -> str:
    return re.sub(r"(?<![\w.])[A-Za-z_]\w*", lambda word: names.get(word[0], word[0]), text)


def members(sorts: dict[str, str], name: str) -> str:
    """What a loop over all values of the symbol runs through, if one can."""
    found = re.fullmatch(r"(real|int)((\[[^]]*\])*)", sorts.get(name, ""))
    if not found or any(name in names_in(sort) for sort in sorts.values()):
        return ""
    sizes = ", ".join(re.findall(r"\[([^]]*)\]", found[2]))
    whole = found[1] == "int"
    return f"arrays({sizes}{', of=integers' * whole})" if sizes else "integers" if whole else "reals"
