"""Bad input gets one clear message with its file and line, and the other lemmas are still checked."""

import json

import pytest

GOOD = """
@lemma
def good():
    return x**2 >= 0
"""


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("return nowhere > 0", "`nowhere` is not declared"),
        ("return sp.nowhere(x) > 0", "`sp.nowhere` does not exist"),
        ("return dot(a, c) >= 0", "shape mismatch"),
        ("return a + c == c + a", "shape mismatch"),
        ("return A @ c == c", "shape mismatch"),
        ("return a + 1 == a", "shape mismatch"),
        ("return a[0, 0] > 0", "indices"),
        ("return x[0] > 0", "more indices than dimensions"),
        ("return x ^ 2 >= 0", "**"),
        ("return x + 1", "expected a formula"),
        ("return (x > 0) + 1 > 0", "expected a number"),
        ("return 1j * x == 0", "not a real number"),
        ("return sp.zeta(x) > 0", "`zeta` is not supported"),
        ("return math.sqrt(x) >= 0", "use sympy's"),
        ("return x < sp.oo", "∞"),
        ("return sp.series(sp.exp(x), x, 0, 2) == 1 + x", "removeO"),
        ("while x > 0: pass", "not supported"),
        ("if x > 0: assert x >= 0", "with suppose"),
        ("raise ValueError('later')", "not supported"),
        ("x**2 >= 0", "is an `assert` or a call missing?"),
        ("assert x**2 >= 0, x > 0", "join claims with `and`"),
        ("assume(x=1)", "equality is written `==`"),
        ("unproved(x > 0)", "the reason"),
        ("good(1)", "replaced by name"),
        ("good(w=1)", "`good` has no symbol `w`"),
        ("good(x=a)", "shape mismatch"),
    ],
)
def test_a_lemma_that_cannot_be_read(write, command, statement, message):
    script = write(f"import math\n@lemma\ndef bad():\n    {statement}  # here\n{GOOD}")
    run = command("check", script, "--json")
    bad, good = json.loads(run.stdout)["lemmas"]
    assert (run.exit_code, bad["verdict"], good["verdict"]) == (2, "error", "proved")
    (note,) = bad["notes"]
    assert f"paper.py:{script.line_of('# here')}: " in note
    assert message in note and "\n" not in note


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def broken(:  # here", "syntax error"),
        ("t = nowhere  # here", "NameError: name 'nowhere' is not defined"),
        ("import no_such_module  # here", "No module named 'no_such_module'"),
        ("raise RuntimeError('not today')  # here", "RuntimeError: not today"),
        ("def f():\n    return 1 / 0  # here\nf()", "ZeroDivisionError"),
        ("raise SystemExit(0)  # here", "SystemExit"),
        ("t = sp.sympify('1 +')  # here", "SympifyError"),
        ("t = eval('1 +')  # here", "SyntaxError"),
        ("assume(x > 0)  # here", "only inside a @lemma"),
        ("@lemma(3)  # here\ndef f(): pass", "a label is text"),
        ("@cited('Theorem 1', source='')  # here\ndef f(): pass", "needs its source"),
        ("@erratum  # here\ndef f(): return x > 0", "label"),
        ("from .sibling import t  # here", "__init__.py"),
    ],
)
def test_a_script_that_cannot_be_loaded(write, command, source, message):
    script = write(source + "\n", "bad.py")
    write(GOOD, "good.py")
    run = command("check", ".")
    assert run.exit_code == 2
    (line,) = (line for line in run.output.splitlines() if line.startswith("! error"))
    assert line.startswith(f"! error  bad.py:{script.line_of('# here')}: ")
    assert message in line
    assert "good — proved" in run.output and "Traceback" not in run.output


def test_an_error_in_an_imported_file_is_reported_there_once(write, command):
    shared = write("t = 1 / 0", "shared.py")
    write("import shared\n" + GOOD, "first.py")
    write("import shared\n" + GOOD, "second.py")
    (error,) = json.loads(command("check", ".", "--json").stdout)["errors"]
    assert (error["file"], error["line"]) == ("shared.py", shared.line_of("1 / 0"))


def test_an_error_in_a_definition_is_reported_there(write, check_lemma):
    shared = write("@definition\ndef t():\n    return nowhere + 1", "shared.py")
    result = check_lemma("return t > 0", "from shared import t")
    assert result.notes == [f"{shared}:{shared.line_of('nowhere')}: `nowhere` is not declared"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("@lemma\ndef f(t):\n    return t > 0", "a lemma takes no parameters"),
        ("@lemma\ndef f():\n    assume(x > 0)", "the lemma claims nothing"),
        ("def f():\n    return x > 0", "no lemmas were found"),
    ],
)
def test_a_script_that_claims_nothing_does_not_pass(write, command, source, message):
    run = command("check", write(source))
    assert run.exit_code == 2 and message in run.output


@pytest.mark.parametrize(
    ("name", "message"), [("missing.py", "no such file or folder"), ("goals.jsonl", "use `proofkit prove`")]
)
def test_a_path_that_is_no_script(write, command, name, message):
    write("{}", "goals.jsonl", prelude="")
    run = command("check", name, write(GOOD))
    assert run.exit_code == 2
    assert f"{name}: " in run.output and message in run.output and "good — proved" in run.output


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("not json", "not valid JSON"),
        ("[1, 2]", "a JSON object"),
        ('{"vars": {}}', "`claim`"),
        ('{"claim": "u > 0"}', "`u` is not declared"),
        ('{"claim": "1 >"}', "syntax error"),
        ('{"claim": "1 + 1"}', "expected a formula"),
        ('{"claim": "1 > 0", "assume": "1 > 0"}', "`assume` must be a list"),
        ('{"claim": "1 > 0", "vars": ["u"]}', "`vars` must be an object"),
        ('{"claim": "u > 0", "vars": {"u": "complex"}}', "expected real, int"),
        ('{"claim": "1 > 0", "vars": {"u": "real[q]"}}', "`q` is not declared"),
        ('{"claim": "dot(u, v) > 0", "vars": {"u": "real[2]", "v": "real[3]"}}', "shape mismatch"),
    ],
)
def test_a_goal_that_cannot_be_read(write, command, line, message):
    goals = write(f'\n{line}\n{{"id": "good", "claim": "1 < 2"}}\n', "goals.jsonl", prelude="")
    run = command("prove", goals, "--json")
    bad, good = map(json.loads, run.stdout.splitlines())
    assert (run.exit_code, bad["verdict"], good["verdict"]) == (2, "error", "proved")
    assert "goals.jsonl:2: " in bad["message"] and message in bad["message"]


@pytest.mark.parametrize(
    "text",
    [
        "open('marker', 'w') == 0",
        "__import__('pathlib').Path('marker').touch() == 0",
        "(lambda: open('marker', 'w'))() == 0",
        "sum(open('marker', 'w') for i in range(1)) == 0",
    ],
)
def test_goal_text_is_never_executed(write, command, text):
    records = [
        {"claim": text},
        {"claim": "1 > 0", "assume": [text]},
        {"claim": "1 > 0", "vars": {"u": f"real[{text}]"}},
    ]
    goals = write("\n".join(map(json.dumps, records)), "goals.jsonl", prelude="")
    output = command("prove", goals, "--json").stdout + command("prove", text, "--json").stdout
    assert [json.loads(line)["verdict"] for line in output.splitlines()] == ["error"] * 4
    assert not (goals.parent / "marker").exists()
