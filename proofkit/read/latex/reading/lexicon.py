"""What is known of each symbol, and the names and sorts that it gets in the language of goals."""

from __future__ import annotations

import keyword
import re
from copy import copy
from dataclasses import dataclass, field
from itertools import count

from ....terms.build import words
from ....terms.text import ALIASES
from .symbols import ATOM, GRADIENT, HESSIAN
from .syntax import Misfit, Node

Shape = tuple[int, ...]  # the sizes, by their numbers

_RESERVED = {*words.WORDS, *words.CONSTANTS, *words.DOMAINS, *ALIASES, *keyword.kwlist}
_RESERVED |= set(
    "sp lemma definition setting assume suppose induction main proofkit describe declare".split()
)
_SUFFIXES = {"hat": "hat", "tilde": "tilde", "bar": "bar", "dot": "dot", "underline": "low", "mathcal": "cal"}
_SPOKEN = {
    "'": "_prime",
    "*": "_star",
    "+": "_plus",
    "-": "_minus",
    r"\lambda": "lam",
    GRADIENT: "grad_",
    HESSIAN: "hess_",
}


def identifier(key: str) -> str:
    r"""`\hat{\theta}_{#}^{*}` as `theta_hat_star`."""
    text = re.sub(r"\([@,;|]*\)$", "", key)
    for sign, word in _SPOKEN.items():
        text = text.replace(sign, word)
    while found := re.search(r"\\([A-Za-z]+)\{([^{}]*)\}", text):
        suffix = f"_{_SUFFIXES[found[1]]}" if found[1] in _SUFFIXES else ""
        text = text[: found.start()] + found[2] + suffix + text[found.end() :]
    name = "_".join(re.findall(r"[A-Za-z0-9]+", text))[:40] or "u"
    return name if name[0].isalpha() else f"u_{name}"


class Names:
    """A symbol keeps its name, and has another for each further sort."""

    def __init__(self) -> None:
        self.stems: dict[str, str] = {}
        self.sorted: dict[tuple[str, str], str] = {}
        self.taken = set(_RESERVED)

    def fresh(self, name: str) -> str:
        candidates = (name, f"{name}_", *(f"{name}_{letter}" for letter in "bcdefgh"))
        numbered = (f"{name}_v{n}" for n in count(1))
        found = next(c for options in (candidates, numbered) for c in options if c not in self.taken)
        self.taken.add(found)
        return found

    def stem(self, key: str) -> str:
        if key not in self.stems:
            atoms = sum(other.startswith(ATOM) for other in self.stems)
            self.stems[key] = self.fresh(f"atom{atoms + 1}" if key.startswith(ATOM) else identifier(key))
        return self.stems[key]

    def of(self, key: str, sort: str) -> str:
        if (key, sort) not in self.sorted:
            stem = self.stem(key)
            self.sorted[key, sort] = self.fresh(stem) if stem in self.sorted.values() else stem
        return self.sorted[key, sort]


@dataclass
class Sizes:
    """Sizes that are found to be equal share a root, which may have a text such as `n + 1`."""

    parents: list[int] = field(default_factory=list)
    texts: dict[int, str] = field(default_factory=dict)

    def new(self) -> int:
        self.parents.append(len(self.parents))
        return self.parents[-1]

    def written(self, text: str) -> int:
        found = next((size for size, other in self.texts.items() if other == text), None)
        if found is None:
            self.texts[found := self.new()] = text
        return found

    def root(self, size: int) -> int:
        while self.parents[size] != size:
            size = self.parents[size]
        return size

    def text(self, size: int) -> str | None:
        return self.texts.get(self.root(size))

    def unify(self, left: int, right: int) -> None:
        left, right = self.root(left), self.root(right)
        if left != right and left in self.texts and right in self.texts:
            raise Misfit(f"one side has size {self.texts[left]}, the other {self.texts[right]}")
        self.parents[right if left in self.texts else left] = left if left in self.texts else right


@dataclass
class Lexicon:
    """Each table goes by the symbols' keys."""

    names: Names
    is_declared: bool = False
    ranks: dict[str, str] = field(default_factory=dict)
    shapes: dict[str, Shape] = field(default_factory=dict)
    sizes: Sizes = field(default_factory=Sizes)
    whole: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    dimensions: set[str] = field(default_factory=set)  # the names that stand in sizes
    positive: set[str] = field(default_factory=set)  # those that are a size by themselves
    from_zero: set[str] = field(default_factory=set)  # the letters whose subscripts a sum starts at 0
    ties: set[tuple[str, str]] = field(
        default_factory=set
    )  # an equation makes the first depend on the second
    # The rest only declarations fill.
    ranges: dict[str, tuple[tuple[Node, Node], ...]] = field(default_factory=dict)  # of each index
    versions: dict[str, int] = field(default_factory=dict)
    defined: dict[str, str] = field(default_factory=dict)  # the name of each definition
    mentioned: dict[str, set[str]] = field(default_factory=dict)  # by each definition, at any depth
    filtration: str = ""  # its key

    def copy(self) -> Lexicon:
        """One in which a formula can be tried."""
        twin = copy(self)
        vars(twin).update(
            {name: copy(part) for name, part in vars(self).items() if isinstance(part, dict | set)}
        )
        twin.sizes = Sizes([*self.sizes.parents], {**self.sizes.texts})
        return twin

    def bound_name(self, key: str) -> str:
        """It hides no size, and nothing that is declared."""
        is_taken = key in self.ranges or self.names.stem(key) in self.dimensions
        return self.names.stem(f"{key}~" if is_taken else key)

    def size_text(self, size: int) -> str:
        """A size that the text does not give is named here."""
        if (text := self.sizes.text(size)) is None:
            names = (self.names.of(f"dim{n}", "int") for n in count(1))
            text = self.sizes.texts[self.sizes.root(size)] = next(
                n for n in names if n not in self.dimensions
            )
            self.dimensions.add(text)
            self.positive.add(text)
        return text
