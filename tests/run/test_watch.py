"""`--watch` in a process of its own, with real edits and a real Ctrl-C."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

GOOD = "@lemma\ndef good():\n    return x**2 >= 0\n"


class Watch(subprocess.Popen):
    def until(self, text="watching for changes"):
        shown = ""
        while text not in shown:
            line = self.stdout.readline()
            assert line, shown
            shown += line
        return shown

    def interrupt(self):
        self.send_signal(signal.SIGINT)
        return self.wait()


@pytest.fixture
def watch(python):
    @contextmanager
    def watch(*args):
        line = [sys.executable, "-m", "proofkit", "check", "--watch", "--jobs", "1", *args]
        listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        with Watch(line, stdout=subprocess.PIPE, encoding="utf-8", preexec_fn=listen) as process:
            (last_resort := threading.Timer(120, process.kill)).start()
            try:
                yield process
            finally:
                last_resort.cancel()
                process.kill()

    return watch


def test_what_a_lemma_uses_is_watched_wherever_it_lies(write, watch):
    near = write("@definition\ndef f():\n    return x**2\n", "p/_defs.py")
    far = write("@definition\ndef g():\n    return y**2\n", "elsewhere/far.py")
    imports = f"import sys\nsys.path.append({str(far.parent)!r})\nfrom _defs import f\nfrom far import g\n"
    write(imports + "@lemma\ndef claim():\n    return f + g >= 0\n", "p/a.py")
    with watch("p") as process:
        assert "1 proved" in process.until()
        for file, old, new, shown in [
            (near, 2, 3, "refuted"),
            (near, 3, 4, "proved"),
            (far, 2, 3, "refuted"),
        ]:
            file.write_text(file.read_text().replace(f"**{old}", f"**{new}"))
            assert f"1 {shown}" in process.until()
        assert process.interrupt() == 1


def test_a_new_lock_is_seen(write, watch, command):
    write(GOOD, "p/good.py")
    with watch("--locked", "p") as process:
        assert "not in the lock" in process.until()
        assert command("lock", "p").exit_code == 0
        assert "1 proved" in process.until()
        assert process.interrupt() == 0


def test_a_check_that_is_interrupted_does_not_pass(write, watch):
    script = write(GOOD)
    with watch(script) as process:
        process.until()
        script.write_text(script.read_text() + "import os, time\nos.write(1, b'busy\\n')\ntime.sleep(3600)\n")
        process.until("busy")
        assert process.interrupt() == 1
    assert not Path("paper.prooflock").exists()


def test_every_file_of_a_paper_is_watched(write, watch):
    style = write(r"\newcommand{\twice}[1]{2 #1}", "macros.sty", prelude="")
    part = write(r"\begin{proof}\[ x + x = \twice{x} \]\end{proof}", "parts/one.tex", prelude="")
    write(r"\usepackage{macros} \input{parts/one} \input{parts/two}", "paper.tex", prelude="")
    with watch("paper.tex") as process:
        assert "1 proved" in process.until()
        style.write_text(style.read_text().replace("2 #1", "3 #1"))
        assert "0 proved" in process.until()
        part.write_text(part.read_text().replace("x + x", "x + 2x"))
        assert "✓ proved" in process.until()
        write(r"\begin{proof}\[ y^2 \ge 0 \]\end{proof}", "parts/two.tex", prelude="")
        assert "2 proved" in process.until()
        assert process.interrupt() == 0
