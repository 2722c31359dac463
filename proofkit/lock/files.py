"""Lock files: one beside each script, a line for each lemma and for each certificate."""

from __future__ import annotations

import base64
import json
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..atomic import write_atomically
from ..errors import InputError

SUFFIX = ".prooflock"
FORMAT = 1
MAX_BYTES = 64 * 2**20  # of one unpacked entry
REDO = "restore it from version control, or write it anew with `proofkit lock --fresh`"


class Entry(NamedTuple):
    kind: str  # proof, witness or number
    key: str  # a digest of the claim
    packed: str

    @staticmethod
    def of(kind: str, key: str, data: Any) -> Entry:
        text = json.dumps(data, separators=(",", ":"))
        return Entry(kind, key, base64.b64encode(zlib.compress(text.encode(), 9)).decode())

    def unpacked(self) -> bytes:
        reader = zlib.decompressobj()
        text = reader.decompress(base64.b64decode(self.packed, validate=True), MAX_BYTES)
        if not reader.eof or reader.unused_data:
            raise ValueError("the entry is cut short or too large")
        return text

    @property
    def data(self) -> Any:
        return json.loads(self.unpacked())


@dataclass
class Record:
    """What a lemma was when it was locked. It serves to name regressions, and decides no verdict."""

    name: str
    label: str
    verdict: str
    conclusion: str  # a digest
    hypotheses: list[str]  # digests
    cites: list[str]
    entries: list[Entry] = field(default_factory=list)


def lock_path(source: str | Path) -> Path:
    """A document keeps its suffix, since its draft as a script may lie beside it."""
    path = Path(source)
    return path.with_suffix(SUFFIX) if path.suffix in (".py", SUFFIX) else path.with_name(path.name + SUFFIX)


def format_of(line: str) -> int | None:
    found = re.fullmatch(r"proofkit-lock (\d{1,6})", line.strip())
    return int(found[1]) if found else None


def _record(text: str) -> Record:
    record = Record(**json.loads(text))
    lists = (record.hypotheses, record.cites)
    texts = (
        record.name,
        record.label,
        record.verdict,
        record.conclusion,
        *(t for items in lists for t in items),
    )
    if (
        record.entries
        or not all(isinstance(items, list) for items in lists)
        or not all(isinstance(t, str) for t in texts)
    ):
        raise ValueError("a field has the wrong type")
    return record


def read_lock(path: Path) -> list[Record]:
    try:
        lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError as error:
        raise InputError(f"the lock cannot be read: {error.strerror}", str(path)) from None
    for number, line in enumerate(lines, start=1):
        if line.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
            raise InputError(f"the lock has a merge conflict; {REDO}", str(path), number)
    version = format_of(lines[0]) if lines else None
    if version is None:
        raise InputError(f"the lock is {'corrupt' if lines else 'empty'}; {REDO}", str(path), 1)
    if version > FORMAT:
        raise InputError(
            f"the lock has format {version}, newer than this proofkit's {FORMAT}; upgrade proofkit",
            str(path),
            1,
        )
    *body, last = [(n, line.strip()) for n, line in enumerate(lines, start=1) if line.strip()]
    if last[1] != "end":
        raise InputError(f"the lock is truncated; {REDO}", str(path), last[0])
    records: list[Record] = []
    for number, line in body[1:]:
        kind, _, rest = line.partition(" ")
        try:
            if kind == "lemma":
                records.append(_record(rest))
                continue
            entry = Entry(kind, *rest.split(" "))
            if kind not in ("proof", "witness", "number") or not entry.unpacked():
                raise ValueError("unknown kind of line")
            records[-1].entries.append(entry)
        except (ValueError, TypeError, IndexError, RecursionError, zlib.error):
            raise InputError(f"the lock is corrupt; {REDO}", str(path), number) from None
    return records


def _lines(records: Sequence[Record]) -> Iterable[str]:
    yield f"proofkit-lock {FORMAT}"
    for record in sorted(records, key=lambda r: (r.name, r.label)):  # so that moving a lemma changes nothing
        yield ""
        yield "lemma " + json.dumps({key: value for key, value in vars(record).items() if key != "entries"})
        yield from (" ".join(entry) for entry in record.entries)
    yield ""
    yield "end"


def write_lock(path: Path, records: Sequence[Record]) -> bool:
    """Replace the file at one stroke, and say whether it changed."""
    data = ("\n".join(_lines(records)) + "\n").encode()
    try:
        if path.exists():
            old = path.read_bytes()
            if old.replace(b"\r\n", b"\n") == data:
                return False
            if (format_of(old.decode("utf-8-sig", "replace").partition("\n")[0]) or 0) > FORMAT:
                raise InputError(
                    "the lock is from a newer proofkit, and was left as it is; upgrade proofkit", str(path), 1
                )
        write_atomically(path, data)
    except OSError as error:
        raise InputError(f"the lock cannot be written: {error.strerror}", str(path)) from None
    return True
