"""What a lemma uses is locked with it, and no record is lost on its way to another lock."""

from pathlib import Path

import pytest

from proofkit.lock.files import read_lock


def script(*names):
    return "".join(f"@lemma\ndef {name}():\n    return x**2 + {len(name)} > x\n" for name in names)


def names(lock):
    return [record.name for record in read_lock(Path(lock))]


@pytest.mark.parametrize("fresh", [[], ["--fresh"]])
@pytest.mark.parametrize(
    ("base", "given"), [("_base", "p"), ("base", "p/top.py"), ("_lib.base", "p"), ("lib.base", "p/top.py")]
)
def test_a_used_lemma_is_locked_with_its_user(write, command, base, given, fresh):
    write(script("claim", "other"), f"p/{base.replace('.', '/')}.py")
    write(f"from {base} import claim as used\n@lemma\ndef claim():\n    return used(x=y)\n", "p/top.py")
    assert command("lock", given, *fresh).exit_code == 0
    assert list(Path().rglob("*.prooflock")) == [Path("p/top.prooflock")]
    assert command("check", "--locked", given).exit_code == 0
    assert "wrote" not in command("lock", given).output


def test_a_used_lemma_is_stored_once_when_it_has_its_own_lock(write, command):
    write(script("base"), "base.py")
    write("from base import base\n@lemma\ndef top():\n    return base(x=y)\n", "top.py")
    for args in (["top.py"], ["."], ["top.py", "--fresh"]):
        assert command("lock", *args).exit_code == 0
        assert names("top.prooflock") == (["base.base", "top"] if args == ["top.py"] else ["top"])


@pytest.mark.parametrize("fresh", [[], ["--fresh"]])
@pytest.mark.parametrize("kept", [["kept"], []])
@pytest.mark.parametrize(
    ("fault", "given"),
    [("def broken(:\n", "."), ("@lemma\ndef bad():\n    return x > 0\n", "."), ("", "a.py")],
)
def test_a_record_stays_until_it_has_a_new_home(write, command, fault, given, kept, fresh):
    write(script(*kept, "moved"), "a.py")
    write(script("other"), "b.py")
    assert command("lock", ".").exit_code == 0
    write(script(*kept), "a.py")
    write(script("other", "moved") + fault, "b.py")
    command("lock", given, *fresh)
    assert names("a.prooflock") == [*kept, "moved"]
    write(script("other", "moved"), "b.py")
    assert command("check", "--locked", ".").exit_code == 0
    assert command("lock", ".").exit_code == 0
    assert names("b.prooflock") == ["moved", "other"]
    assert names("a.prooflock") == kept if kept else not Path("a.prooflock").exists()


@pytest.mark.parametrize("args", [["."], ["a.py"], [".", "--fresh"]])
def test_a_script_that_was_emptied_keeps_its_lock(write, command, args):
    write(script("other"), "b.py")
    assert command("lock", write(script("lost"), "a.py"), "b.py").exit_code == 0
    write("", "a.py", prelude="")
    run = command("lock", *args)
    assert run.exit_code == 2 and "delete this lock" in run.output and names("a.prooflock") == ["lost"]


def test_locking_accepts_that_a_lemma_is_gone(write, command):
    assert command("lock", write(script("kept", "gone"))).exit_code == 0
    run = command("lock", write(script("kept")))
    assert run.exit_code == 0 and "gone: the locked lemma disappeared" in run.output
    assert names("paper.prooflock") == ["kept"]
