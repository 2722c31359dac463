"""What the common environments are."""

from __future__ import annotations

DISPLAYS = frozenset(
    "equation align alignat flalign xalignat xxalignat gather multline eqnarray displaymath dmath"
    " IEEEeqnarray empheq dgroup".split()
)
# Inside a display, these only lay out its rows.
ROWS = DISPLAYS | frozenset("aligned alignedat split gathered multlined lgathered rgathered".split())
WITH_COLUMNS = frozenset("alignat xalignat xxalignat alignedat IEEEeqnarray empheq array".split())

_STATEMENTS = {
    "theorem": "thm theo", "lemma": "lem lemm", "proposition": "prop propo", "corollary": "cor coro corol",
    "claim": "clm", "fact": "", "conjecture": "conj", "property": "", "observation": "obs", "exercise": "exo",
    "problem": "", "definition": "def defn defi dfn", "assumption": "assum assump asm ass hypothesis",
    "condition": "", "remark": "rem rmk", "example": "exmp", "notation": "",
}  # fmt: skip
STATEMENTS = {alias: name for name, aliases in _STATEMENTS.items() for alias in (name, *aliases.split())}
# These set the scene, and no proof is about them.
SETTINGS = frozenset("definition assumption condition notation remark example".split())

# These only arrange the text that they hold.
LAYOUTS = frozenset(
    "document itemize enumerate description center flushleft flushright quote quotation minipage frame"
    " subequations appendix appendices small footnotesize scriptsize figure table tabular multicols columns"
    " column widetext abstract algorithm algorithmic sloppypar spacing landscape refsection".split()
)


def is_proof(name: str) -> bool:
    name = name.lower().rstrip("*")
    return "proof" in name or name in ("solution", "pf", "prf", "preuve", "beweis")


def is_structural(name: str) -> bool:
    """Whether the environment means the same however a style makes it look."""
    bare = name.rstrip("*")
    return is_proof(name) or bare in ROWS or bare.lower() in STATEMENTS or bare in LAYOUTS or bare == "cases"
