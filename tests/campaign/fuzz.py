"""Damaged input is read faithfully or refused with an `InputError`, and nothing else happens."""

import json
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from kernel_samples import read
from random_goals import by_name, some_point, some_writer
from reference import TooClose, meaning

from proofkit.errors import InputError
from proofkit.kernel.witness import status
from proofkit.lock.files import read_lock
from proofkit.notation.printer import statement
from proofkit.read.goal_files import read_goals
from proofkit.read.goal_input import Goal, typed_goal
from proofkit.terms.build.sorts import formula

LOCK = (Path(__file__).parents[1] / "data" / "format_1" / "paper.prooflock").read_bytes()
SORTS = {"m": "int", "n": "int", "k": "int", "a": "real[m]", "b": "int[n]", "w": "real[m][n]"}
SCRAPS = [
    *"()[]{},.:;=<>!+-*/^%@&|~'\"\\#_ \n\t\0²⁻ⁿ₁ᵢ½≤−·×√πϵε\u0301\u202e\ud800",
    *"** == and or not if else for in is lambda async await yield := True None ... 1e9 1. 0x 1j 00".split(),
    *"sum max range len dot norm implies a w x i [] () {} a[0] [x,y] {k} range(m) f'{x}' _hidden_".split(),
]
JSON_SCRAPS = [
    *(bytes([c]) for c in b'{}[],:"\\\n\r\0\xff 1'),
    b"null",
    b"NaN",
    b"\\ud800",
    b"[" * 5000,
    b"1e999",
]


def _damaged(pieces, scraps, rng):
    pieces = list(pieces)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(pieces) + 1)
        new = rng.choice([[], [rng.choice(scraps)], [rng.choice(scraps)], rng.choices(pieces or scraps)])
        pieces[start : start + rng.choice([0, 1, 1, 2])] = new
    return pieces


def a_damaged_formula_is_read_or_refused(rng):
    text = "".join(_damaged(re.findall(r"\w+|.", some_writer(rng).formula(rng.randrange(3))), SCRAPS, rng))
    with suppress(InputError):
        goal = typed_goal(text, [], SORTS)
        statement(goal.variables, goal.hypotheses, goal.claim).encode()
    yield
    # What both read must mean the same. Python has other uses for lists and for these signs.
    if re.fullmatch(r"[\w ()\[\],.<>=!+*/-]+", text, re.ASCII) and not re.search(r"(?<![\w\]])\[", text):
        with suppress(InputError, TooClose, TypeError, AttributeError, NameError, SyntaxError):
            term, point = formula(read(text)), some_point(rng)
            expected = {True: "holds", False: "fails", None: "undefined"}[
                meaning(text.strip(), by_name(point))
            ]
            assert status([], term, point) in (expected, "unsure"), (text, point)


def typed_signs_change_nothing(rng):
    text = typed = some_writer(rng).formula(rng.randint(1, 3))
    spellings = {
        r"\*\*2(?![\d*])": "²",
        r"\*\*": "^",
        r"(?<!\*)\*(?!\*)": "·",
        "<=": "≤",
        "!=": "≠",
        "-": "−",
    }
    for pattern, sign in (spellings | {"log": "ln", r"\bpi\b": "π", " ": "\u00a0"}).items():
        typed = re.sub(pattern, lambda old, sign=sign: rng.choice([old[0], sign]), typed)
    assert read(typed) is read(text), typed
    yield


def _read_damaged(data, reader, rng, scraps=JSON_SCRAPS):
    with tempfile.TemporaryDirectory() as folder, suppress(InputError):
        path = Path(folder, "damaged")
        path.write_bytes(b"".join(_damaged(re.findall(rb"[\w+/=]{1,30}|.", data, re.DOTALL), scraps, rng)))
        return list(reader(path))
    return []


def a_damaged_goal_file_is_read_or_refused(rng):
    records = [{"id": n, "vars": SORTS, "assume": ["k > 0"], "claim": "a[k] > 0.5"} for n in range(3)]
    text = rng.choice(
        [json.dumps(records), json.dumps(records, indent=1), "\n".join(map(json.dumps, records))]
    )
    for identity, goal in _read_damaged(
        text.encode(rng.choice(["utf-8", "utf-8", "utf-16"])), read_goals, rng
    ):
        assert isinstance(goal, Goal) or (goal.file and goal.line)
        json.dumps(identity, allow_nan=False)
    yield


def a_damaged_lock_is_read_or_refused(rng):
    for record in _read_damaged(LOCK, read_lock, rng, [*JSON_SCRAPS, b"\nend\n", b"\nlemma ", b"\nproof "]):
        assert isinstance(record.name, str) and all(isinstance(entry.data, list) for entry in record.entries)
    yield


PROPERTIES = [
    a_damaged_formula_is_read_or_refused,
    typed_signs_change_nothing,
    a_damaged_goal_file_is_read_or_refused,
    a_damaged_lock_is_read_or_refused,
]
