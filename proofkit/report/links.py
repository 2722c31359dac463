"""Where each thing is on the page, and prose in which the names of lemmas lead there."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from markupsafe import Markup

from ..judge.formal import names_of
from ..judge.results import LemmaResult
from ..notation.spelling import spelled
from .dependencies import is_whole, uses_of, with_grounds
from .document import Label, Math
from .mathml import mathml

_QUOTED = re.compile(r"(?<!`)`([^`]+)`(?!`)")


class Links:
    def __init__(self, lemmas: Sequence[LemmaResult]) -> None:
        repairs = [lemma._formal.repair for lemma in lemmas if lemma._formal and lemma._formal.repair]
        written = set(map(id, lemmas))
        others = {id(repair): repair for repair in repairs if id(repair) not in written}
        self.lemmas = with_grounds([*lemmas, *others.values()])
        self.elsewhere = self.lemmas[len(lemmas) :]  # checked, but outside the given paths
        self.sources = sorted({source for lemma in self.lemmas for source in lemma.cites})
        self._anchors: dict[int | str, str] = {}
        self._users: dict[int, list[LemmaResult]] = {}
        for lemma in self.lemmas:
            self._name(id(lemma), "of", lemma.label)
            for used in uses_of(lemma):
                self._users.setdefault(id(used), []).append(lemma)
        for source in self.sources:
            self._name(source, "source", source[:40])

    def _name(self, key: int | str, kind: str, label: str) -> None:
        """From the label, so that a link to a lemma survives edits to the others."""
        anchor = "-".join([kind, *re.findall(r"[a-z0-9]+", label.lower())])
        while anchor in self._anchors.values():
            anchor += "-again"
        self._anchors[key] = anchor

    def anchor(self, subject: LemmaResult | str) -> str:
        return self._anchors[subject if isinstance(subject, str) else id(subject)]

    def link(self, subject: LemmaResult | str) -> Markup:
        words = subject.rstrip(".") if isinstance(subject, str) else subject.label
        return Markup('<a href="#{}">{}</a>').format(self.anchor(subject), words)

    def users(self, lemma: LemmaResult) -> list[LemmaResult]:
        return self._users.get(id(lemma), [])

    def _called(self, name: str, beside: LemmaResult) -> LemmaResult | None:
        """The lemma that `function`, `script.function` or `script` means, if it can be only one."""
        folder = [other for other in self.lemmas if Path(other.file).parent == Path(beside.file).parent]
        for candidates in (
            [other for other in folder if other.name == name and other.file == beside.file],
            [other for other in folder if name in (other.name, f"{Path(other.file).stem}.{other.name}")],
            [o for o in folder if Path(o.file).stem == name and is_whole(o) and not o.erratum],
        ):
            if len(candidates) == 1:
                return candidates[0]
        return None

    def _quoted(self, name: str, lemma: LemmaResult) -> Markup:
        symbols = lemma._formal.statement.variables if lemma._formal else ()
        if any(symbol.data.name == name for symbol in symbols):
            return mathml(spelled(names_of(lemma._formal).of_symbol(name)))
        other = self._called(name, lemma)
        return self.link(other) if other else Markup("<code>{}</code>").format(name)

    def _parts(self, parts: Iterable[str], lemma: LemmaResult) -> Iterator[str]:
        for part in parts:
            if isinstance(part, Math):
                yield mathml(part)
            elif isinstance(part, Label):
                named = [used for used in uses_of(lemma) if used.label == part]
                yield self.link(named[0]) if len(named) == 1 else part
            else:
                for position, words in enumerate(_QUOTED.split(part)):
                    yield self._quoted(words, lemma) if position % 2 else words

    def prose(self, parts: str | Iterable[str], lemma: LemmaResult) -> Markup:
        """Words about this lemma. All but our own formulas and links is escaped."""
        return Markup().join(self._parts([parts] if isinstance(parts, str) else parts, lemma))
