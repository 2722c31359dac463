"""`proofkit report` in its three formats, with the page in a real browser."""

import re
import shutil
import subprocess
from contextlib import nullcontext

import pytest
from browsing import chromium, opened
from click.testing import CliRunner
from conftest import PRELUDE
from markdown_it import MarkdownIt

from proofkit import api, cli

LABEL = r"<img src=x onerror=alert(1)> \input{nothing} $x$ 100% #1 a_b & *c* [d](e) `f` ^~ Erdős η₁ θ̂ 中"
DOCSTRING = r"</p><script>document.title = 'changed'</script> \end{document} {{ 7 * 7 }}"

SCRIPT = f'''
@definition("<i>$%}}")
def odd():
    return x + 1


@cited("Squares", source="A. Author, <Book> & more")
def squares():
    return x**2 >= 0


@lemma("Lemma 1")
def chain():
    assume(x > 1)
    return x**3 > x**2 > x > 0


@erratum("Lemma 1, as printed", repair=chain)
def printed():
    """It needs x > 1."""
    assume(x > 0)
    return x**2 > x


@lemma("Lemma 2")
def user():
    assume(y > 1)
    chain(x=y)
    squares(x=y)
    return y**3 > 0


@lemma(r"{LABEL}")
def awkward():
    r"""{DOCSTRING}"""
    return odd > x


θ, μ, w = sp.symbols([r"\\hat{{\\theta}}_{{t+1}}", r"\\bm\\mu", r"\\vec{{w}}^*"], real=True)


@lemma("Lemma 3")
def sums():
    assume(all(a[i] > 0 for i in range(n)))
    for i in range(n):
        assert abs(a[i]) == a[i]
    with suppose(x > 0):
        assert sp.sqrt(x) * sp.floor(x) >= 0
    assert sp.expand((x + y + z + 1) ** 4) == (x + y + z + 1) ** 4
    assert sp.expand((x + y + z) ** 6) / 2 == (x + y + z) ** 6 / 2
    assert (sp.expand((x + y + z) ** 6) + 1 / 2) ** 2 >= 0
    assert x > 0 or x <= 0
    assert θ**2 + μ**2 + w**2 >= 0
    return dot(a, a) == norm(a) ** 2


@lemma("Lemma 4")
def gap():
    unproved(sp.exp(x) > 0, "left to the reader")
'''


@pytest.fixture(scope="module")
def folder(tmp_path_factory, _worker):
    """One check, written in every format."""
    folder = tmp_path_factory.mktemp("report")
    (folder / "paper.py").write_text(PRELUDE + SCRIPT, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(api, "workers", lambda count: nullcontext([_worker]))
        patch.chdir(folder)
        line = "report paper.py -o r.html -o r.tex -o r.md".split()
        result = CliRunner().invoke(cli.cli, line, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return folder


browser = pytest.fixture(scope="module")(chromium)


@pytest.fixture
def page(browser, folder):
    with opened(browser, folder / "r.html") as page:
        yield page


def visible_lemmas(page):
    return page.locator("article:visible h4").all_text_contents()


def test_a_chain_is_typeset_and_aligned(page):
    links = page.locator("#of-lemma-1 .formula")
    assert links.count() == 3
    assert len({link.bounding_box()["x"] for link in links.all()}) == 1
    base, exponent = (part.bounding_box() for part in links.first.locator("msup > *").all())
    assert exponent["y"] < base["y"] and exponent["x"] > base["x"]
    assert "from the hypotheses" in page.text_content("#of-lemma-1 .verdict")


def test_latex_names_are_typeset(page):
    assert page.locator("#of-lemma-3 mover").count() and "𝛍" in page.text_content("#of-lemma-3")
    assert "\\" not in page.text_content("#of-lemma-3")


def test_an_erratum_has_its_counterexample_and_repair(page):
    assert "Counterexample to step 1" in page.text_content(".erratum")
    assert page.get_attribute(".erratum .repair a", "href") == "#of-lemma-1"


def test_a_lemma_names_what_it_rests_on(page):
    assert "Rests on A. Author, <Book> & more" in page.text_content("#of-lemma-2")
    assert "Lemma 1" in page.text_content("#of-lemma-2 .verdict >> nth=-1")


def test_the_filter_and_the_graph(page):
    everything = visible_lemmas(page)
    assert page.locator(".node").count() == len(everything) == 7
    assert page.locator(".edge").count() == 2
    page.click("button[data-kind=refuted]")
    assert visible_lemmas(page) == ["Lemma 1, as printed"]
    page.click("button[data-kind=tested]")
    assert visible_lemmas(page) == ["Lemma 4"]
    page.click("button[data-kind='']")
    assert visible_lemmas(page) == everything
    page.click(".node[href='#of-lemma-2']")
    assert 0 <= page.locator("#of-lemma-2").bounding_box()["y"] < page.viewport_size["height"]


def test_it_reads_without_its_script(browser, folder):
    with opened(browser, folder / "r.html", java_script_enabled=False) as page:
        assert len(visible_lemmas(page)) == 7 and not page.is_visible("#filter button")
        page.click(".node[href='#of-lemma-2']")
        assert 0 <= page.locator("#of-lemma-2").bounding_box()["y"] < 100


def test_words_in_a_formula_keep_their_spaces(page):
    assert "\xa0or\xa0" in page.text_content("#of-lemma-3")


def test_verdicts_are_not_told_by_colour_alone(page):
    assert all(re.fullmatch(r"\S \w.*", text) for text in page.locator("article .badge").all_text_contents())
    assert page.text_content(".node.refuted text").startswith("✗")


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_it_prints_unfolded_and_without_the_filter(page):
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert not page.is_visible("nav") and page.is_visible(".notation")
    assert page.pdf().startswith(b"%PDF")


def test_users_words_stay_text_on_the_page(page):
    assert LABEL in visible_lemmas(page)
    assert DOCSTRING in page.locator(".description").all_text_contents()
    assert page.title() == "paper"
    assert page.locator("img, i").count() == 0 and page.locator("script").count() == 1


def test_users_words_stay_text_in_markdown(folder):
    tokens = MarkdownIt().parse((folder / "r.md").read_text(encoding="utf-8"))
    for words in (LABEL, DOCSTRING):
        texts = {"".join(c.content for c in t.children if c.type == "text"): t for t in tokens if t.children}
        (token,) = (token for text, token in texts.items() if words in text)
        assert {c.content for c in token.children if c.type != "text"} <= {"<span>", "</span>"}


def test_the_latex_compiles(folder):
    source = (folder / "r.tex").read_text(encoding="ascii")
    assert source.count(r"\end{document}") == 1 and r"\input" not in source
    assert r"x^{3} & > x^{2}" in source
    if shutil.which("pdflatex") is None:
        pytest.skip("pdflatex is not on PATH; on Debian, `apt-get install texlive-latex-base`")
    line = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "r.tex"]
    run = subprocess.run(line, cwd=folder, capture_output=True, errors="replace", timeout=120)
    assert run.returncode == 0, run.stdout
    assert "Overfull" not in run.stdout


@pytest.mark.parametrize("output", ["r.pdf", "r", "missing/r.html", "."])
def test_a_bad_output_is_refused(command, write_lemma, output):
    result = command("report", write_lemma("return x == x"), "-o", output)
    assert result.exit_code == 2 and "-o" in result.output


def test_a_mistyped_path_keeps_the_old_report(command, write):
    old = write("old", "r.html", prelude="")
    assert command("report", "missing.py", "-o", old).exit_code == 2
    assert old.read_text() == "old"


@pytest.mark.parametrize(
    ("body", "status", "words"), [("return x > 0", 1, "refuted"), ("return q", 2, "declared")]
)
def test_a_failed_check_is_reported_too(command, write_lemma, tmp_path, body, status, words):
    outputs = ["r.html", "r.tex", "r.md"]
    assert command("report", write_lemma(body), *(f"-o{name}" for name in outputs)).exit_code == status
    assert all(words in (tmp_path / name).read_text(encoding="utf-8") for name in outputs)
