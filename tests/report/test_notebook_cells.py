"""Lemmas in IPython's cells, and how they are displayed and plotted."""

import sys

import pytest
from conftest import PRELUDE

import proofkit
from proofkit import InputError

InteractiveShell = pytest.importorskip("IPython.core.interactiveshell").InteractiveShell
pytest.importorskip("matplotlib")


@pytest.fixture
def cells(worker, tmp_path, monkeypatch):
    """Run cells, some of which may fail, and give the value of the last."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance()

    def cells(*sources):
        results = [shell.run_cell(source, store_history=True) for source in sources]
        results[-1].raise_error()
        return results[-1].result

    cells(PRELUDE)
    yield cells
    InteractiveShell.clear_instance()


def lemma(claim, name="claim"):
    return f"@lemma\ndef {name}():\n    return {claim}"


def verdict(cells, *sources):
    return cells(*sources, "check(claim)").lemmas[0].verdict


def markdown(shown):
    return shown._repr_mimebundle_()["text/markdown"]


def test_a_rerun_cell_replaces_its_lemma(cells, capsys):
    assert verdict(cells, lemma("x**2 > 0")) == "refuted"
    assert verdict(cells, lemma("x**2 >= 0")) == "proved"
    capsys.readouterr()
    cells("main()")
    assert capsys.readouterr().out.strip() == "claim: proved"


def test_a_lemma_sees_the_latest_symbols_definitions_and_lemmas(cells):
    assert verdict(cells, "t = sp.Symbol('t')", lemma("t > 0")) == "refuted"
    assert verdict(cells, "t = sp.Symbol('t', positive=True)") == "proved"
    define = "@definition\ndef f():\n    return {}".format
    assert verdict(cells, define("-t"), lemma("f > 0", "used"), lemma("used()")) != "proved"
    assert verdict(cells, define("2*t")) == "proved"
    assert verdict(cells, lemma("f > 1", "used")) != "proved"


def test_an_erratum_sees_its_latest_repair(cells):
    cells(lemma("x**2 > 0", "fixed"), "@erratum('E', repair=fixed)\ndef claim():\n    return x > 0")
    assert cells("check(claim)").exit_status == 1
    assert cells(lemma("x**2 >= 0", "fixed"), "check(claim)").exit_status == 0


def test_a_rerun_generator_replaces_the_old_one(cells):
    generator = "@large.instances\ndef one(rng):\n    return {{x: {}}}".format
    cells("@setting\ndef large():\n    assume(x > 9)", generator("'wrong'"))
    assert verdict(cells, "@lemma\ndef claim():\n    assume(large)\n    return x > 0") == "error"
    assert verdict(cells, generator(10)) == "proved"


@pytest.mark.parametrize(
    "history",
    [
        ["t = x*y/y"],
        ["t = sp.Symbol('t')", "t = x/x"],
        ["u = x*y/y", "t = u"],
        ["u = x/x", "t = u", "u = sp.Symbol('u')"],
        ["t = x/x", "1/0\nt = sp.Symbol('t')"],
        ["t = sp.Symbol('t')", "%time t = x/x"],
        ["t = sp.Symbol('t')", "globals()['t'] = x/x"],
        ["v = [x]", "v[0] = x*y/y", "t, = v"],
    ],
)
def test_what_was_computed_in_a_cell_is_refused(cells, history):
    (result,) = cells(*history, lemma("t == t"), "check(claim)").lemmas
    assert result.verdict == "error" and "built outside a lemma" in markdown(result)


@pytest.mark.parametrize(
    "history",
    [
        ["t = x/x", "t = sp.Symbol('t')"],
        ["t = sp.Symbol('t')", "this is not ( Python", "from . import *"],
        ["from proofs.nonrobust.setting import p as t"],
        ["v = [x]", "v[0] = x/x", "v = [y]", "t, = v"],
    ],
)
def test_what_was_declared_in_a_cell_is_accepted(cells, history):
    assert verdict(cells, *history, lemma("t == t")) == "proved"


def test_declarations_and_results_are_typeset(cells):
    cells("@definition\ndef eta1(a):\n    return norm(a)", lemma("eta1(a) + 2 > eta1(a) + 1 > 0"))
    assert r"\eta _{1}(a) = \lVert a\rVert" in markdown(cells("eta1"))
    assert "statement only" in markdown(cells("claim"))
    report = cells("check(claim)")
    assert r"& > 0 && \text{(2) ✓ proved" in markdown(report)
    assert "proved" in markdown(report.lemmas[0].steps[0])
    assert "the left side is" in markdown(proofkit.prove("x > 1"))
    assert "not declared" in cells(lemma("q > 0"), "claim")._repr_mimebundle_()["text/plain"]


def test_a_plot_marks_the_witness_and_where_the_step_fails(check_lemma):
    result = check_lemma("assume(0 < x < 2, y == x + 1)\nreturn x**2 >= x")
    figure = result.plot("x", between=(-1, 3))
    sides, slack = figure.axes
    (witness,) = (line for line in sides.lines if line.get_label() == "witness")
    assert 0 < witness.get_xdata()[0] < 1
    (region,) = (patch for patch in sides.patches if patch.get_label() == "the step fails")
    assert (region.get_x(), region.get_width()) == pytest.approx((0, 1), abs=0.03)
    (failing,) = (line for line in slack.lines if line.get_label().startswith("fails"))
    assert max(failing.get_ydata()) < 0
    assert figure._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("claim", ["all(a[i] >= 0 for i in range(n))", "x/x == 1", "n**2 >= n", "a == b"])
def test_a_plot_chooses_its_own_variable(check_lemma, claim):
    assert check_lemma(f"return {claim}").plot()._repr_png_()


@pytest.mark.parametrize("options", [{"against": "q"}, {"step": 2}, {"between": (1, 1)}, {"between": 3}])
def test_a_plot_refuses_what_it_cannot_draw(check_lemma, options):
    with pytest.raises(InputError):
        check_lemma("return x**2 >= 0").plot(**options)


def test_without_the_extra_the_message_says_what_to_install(check_lemma, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    monkeypatch.delitem(sys.modules, "proofkit.report.plot", raising=False)
    with pytest.raises(ImportError, match=r"proofkit\[notebook\]"):
        check_lemma("return x**2 >= 0").plot()


def test_a_displayed_report_says_what_it_does_not_vouch_for(check):
    report = check('@cited("C", source="a book")\ndef c1():\n    return any(t**3 > x for t in reals)\n')
    assert all("nothing evaluated" in text for text in report._repr_mimebundle_().values())
