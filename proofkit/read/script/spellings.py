"""Python reads names in Unicode's NFKC form, so that `ϵ` is `ε` and `xⁿ` is `xn`. That must merge nothing."""

from __future__ import annotations

import io
import tokenize
import unicodedata
from functools import lru_cache

from ...errors import InputError
from ...terms.spelling import is_name
from .declarations import Declared


@lru_cache(maxsize=64)
def _misread(source: str) -> list[tuple[int, str]]:
    """The line of each name that Python does not read as it looks, with the reason."""
    tokens = () if source.isascii() else tokenize.generate_tokens(io.StringIO(source).readline)
    names = [(t.start[0], unicodedata.normalize("NFC", t.string)) for t in tokens if t.type == tokenize.NAME]
    spellings: dict[str, set[str]] = {}
    for _, name in names:
        spellings.setdefault(unicodedata.normalize("NFKC", name), set()).add(name)
    found = []
    for line, name in names:
        read_as = unicodedata.normalize("NFKC", name)
        if read_as != name and not is_name(name):
            found.append((line, f"Python reads `{name}` as the name `{read_as}`; write `**` or `.T`"))
        elif others := spellings[read_as] - {name}:
            found.append((line, f"`{name}` and `{min(others)}` are the same name to Python; rename one"))
    return found


def check_spellings(owner: Declared) -> None:
    for line, message in _misread(owner.source):
        if owner.line <= line <= (owner.tree.end_lineno or line):
            raise InputError(message, owner.file, line)
