"""The page for all of proofs/, used as a referee would, on a desk and on a phone."""

import re
from collections import Counter
from pathlib import Path

import pytest
from browsing import DESK, PHONE, chromium, opened
from conftest import ROOT, Credulous

from proofkit.judge.lemmas import LemmaCheck
from proofkit.report.links import Links
from proofkit.report.page import render
from proofkit.report.papers import papers
from proofkit.run import checker

browser = pytest.fixture(scope="module")(chromium)

OTHER_LEMMAS = "article:not(.erratum, [hidden])"
# Where a place is once some frames have passed, in which the browser may lay out more.
BELOW_THE_BAR = """async (element) => {
  for (let frame = 0; frame < 6; frame++) await new Promise(requestAnimationFrame);
  return element.getBoundingClientRect().top - document.querySelector("nav").getBoundingClientRect().bottom;
}"""

TRAVEL = """(steps) => new Promise((done) => {
  addEventListener("popstate", () => done(), { once: true });
  history.go(steps);
})"""


@pytest.fixture(scope="module")
def report(_worker):
    """Errata are checked, so that they have their counterexamples. All other steps are granted."""

    def lemma_check(outline, others, worker, *rest):
        return LemmaCheck(outline, others, worker if outline.lemma.erratum else Credulous(), *rest)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checker, "LemmaCheck", lemma_check)
        report = checker.Checker([_worker], 20, locked=True).check([ROOT / "proofs"])
    report.paths = [ROOT / "proofs"]
    assert not report.errors
    return report


@pytest.fixture(scope="module")
def file(report, tmp_path_factory):
    path = tmp_path_factory.mktemp("full") / "report.html"
    path.write_text(render(report), encoding="utf-8")
    return path


@pytest.fixture(params=[DESK, PHONE], ids=["desk", "phone"])
def page(request, browser, file):
    with opened(browser, file, viewport=request.param) as page:
        yield page


@pytest.fixture(scope="module")
def desk(browser, file):
    """For tests that only look."""
    with opened(browser, file) as page:
        yield page


def find(scope, css):
    return scope.locator(f"dom={css}")


def depth(place):
    return place.evaluate(BELOW_THE_BAR)


def anchor_of(page):
    """Asked of the page once it has drawn, since `page.url` lags behind a change of the address."""
    return page.evaluate("() => new Promise(requestAnimationFrame).then(() => location.hash)")


def arrived(page):
    """The target of the address, which must be just below the bar."""
    target = find(page, anchor_of(page))
    assert target.is_visible() and 0 <= depth(target) <= 12
    return target


def follow(page, link):
    """Gives a check that the link is again where it was."""
    link.scroll_into_view_if_needed()
    before, anchor = depth(link), link.get_attribute("href")
    link.click()
    assert anchor_of(page) == anchor
    arrived(page)
    return lambda: link.is_visible() and abs(depth(link) - before) <= 2


def travel(page, steps):
    """Back or forward. Playwright's own calls return at any write to the history, and the page makes many."""
    page.evaluate(TRAVEL, steps)


def pressed(page):
    return find(page, "button[aria-pressed=true]").get_attribute("data-kind")


def overfitting(report):
    return f"#paper-{[paper.folder.name for paper in papers(report)].index('overfitting') + 1}"


def test_it_opens_with_the_findings(desk, report):
    links = Links(report.lemmas)
    for paper, finding in zip(papers(report), find(desk, ".finding").all(), strict=True):
        linked = find(finding, "li a").evaluate_all("links => links.map(link => link.hash.slice(1))")
        errors = [lemma for lemma in paper.errata if lemma.severity == "error"]
        assert {links.anchor(lemma) for lemma in [*paper.main_results, *errors]} <= set(linked)
        for lemma in paper.main_results:
            row = find(finding, f".results li:has(b [href='#{links.anchor(lemma)}'])")
            assert f"proved, {paper.form(lemma).words}" in row.text_content()
        for severity, n in Counter(lemma.severity for lemma in paper.errata if lemma.severity).items():
            assert f" {n} {severity}" in find(finding, ".headline").text_content()
    assert depth(find(desk, ".results li").first) < DESK["height"] / 2


def test_every_link_has_one_target(desk):
    ids = find(desk, "[id]").evaluate_all("found => found.map(element => element.id)")
    links = find(desk, "a").evaluate_all("found => found.map(link => link.getAttribute('href').slice(1))")
    assert len(ids) == len(set(ids)) and set(links) <= set(ids)


def test_the_paths_of_the_graphs_are_exactly_the_dependencies(desk, report):
    def closure(start, arrows):
        reached = list(arrows.get(start, ()))
        for anchor in reached:
            reached += set(arrows.get(anchor, ())).difference(reached)
        return set(reached)

    links = Links(report.lemmas)
    uses = {links.anchor(lemma): list(map(links.anchor, lemma._formal.uses)) for lemma in report.lemmas}
    cites = {links.anchor(lemma): set(map(links.anchor, lemma.cites)) for lemma in report.lemmas}
    cited = {links.anchor(lemma) for lemma in report.lemmas if lemma.verdict == "cited"}
    written = find(desk, "article").evaluate_all(
        "cards => cards.map(c => [c.id, [...c.querySelectorAll('.uses a')].map(a => a.hash.slice(1))])"
    )
    assert dict(written) == uses
    for graph in find(desk, ".graph").all():
        nodes = set(find(graph, ".node").evaluate_all("all => all.map(node => node.href.baseVal.slice(1))"))
        arrows = {}
        for ends in find(graph, ".edge").evaluate_all("edges => edges.map(edge => edge.dataset.ends)"):
            arrows.setdefault(ends.split()[1], []).append(ends.split()[0])
        assert arrows
        for node in nodes & uses.keys():
            drawn, needed = closure(node, arrows), closure(node, uses)
            assert drawn & uses.keys() == needed & nodes and needed & cited <= nodes
            sources = (drawn - uses.keys()).union(*(cites[other] for other in drawn & cited))
            assert node in cited or sources == cites[node]


def test_pointing_marks_all_that_a_theorem_rests_on(desk, report):
    (theorem,) = (
        lemma
        for lemma in report.lemmas
        if lemma.label == "Theorem 4.1" and Path(lemma.file).parent.name == "overfitting"
    )
    figure = find(desk, f"{overfitting(report)} figure")
    find(figure, ".node[data-name='Theorem 4.1']").hover()
    marked = find(figure, ".node.near.cited").count()
    assert marked >= len(theorem.cites) > 0
    assert find(figure, ".pointed").inner_text().count("(cited)") == marked
    assert not find(figure, ".node.near[data-name='Theorem 3.1']").count()
    desk.evaluate("scrollTo(0, 0)")


def test_a_filter_leads_to_its_errata_and_outlasts_a_link_and_back(page, report):
    find(page, "button[data-kind=erratum]").click()
    assert "erratum" in arrived(page).get_attribute("class")
    repairs = find(page, f"{overfitting(report)} .repair > a:first-of-type")
    for link in (repairs.last, repairs.nth(5)):
        is_back = follow(page, link)
        assert pressed(page) == "erratum" and find(page, OTHER_LEMMAS).count() == 1
        travel(page, -1)
        assert is_back() and pressed(page) == "erratum"
        assert not find(page, OTHER_LEMMAS).count()
    page.reload()
    assert is_back() and pressed(page) == "erratum"
    travel(page, 1)
    assert "erratum" not in arrived(page).get_attribute("class")


def test_taking_the_filter_off_keeps_the_place(page):
    find(page, "button[data-kind=cited]").click()
    card = find(page, "article.cited").last
    card.evaluate("card => card.scrollIntoView()")
    before = depth(card)
    find(page, "button[data-kind='']").click()
    assert abs(depth(card) - before) <= 2 and find(page, "article.proved").first.is_visible()
    travel(page, -1)
    assert abs(depth(card) - before) <= 2 and pressed(page) == "cited"


def test_back_retraces_a_trail_of_links(page):
    trail = [follow(page, find(page, ".coverage a[href='#of-lemma-d-9']"))]
    trail.append(follow(page, find(page, "#of-lemma-d-9 .uses a[href='#of-lemma-d-9-chain']")))
    trail.append(follow(page, find(page, "#of-lemma-d-9-chain .uses a[href='#of-lemma-d-5']")))
    trail.append(follow(page, find(page, "#of-lemma-d-5 .up")))
    trail.append(follow(page, find(page, ".results b a").last))
    for is_back in reversed(trail):
        travel(page, -1)
        assert is_back()


@pytest.mark.parametrize("viewport", [DESK, PHONE], ids=["desk", "phone"])
def test_an_address_and_a_reload_land_in_their_place(browser, file, viewport):
    with opened(browser, file, "#of-theorem-4-3", viewport) as page:
        card = arrived(page)
        page.reload()
        arrived(page)
        find(card, "summary").click()
        page.mouse.wheel(0, 700)
        page.wait_for_function("() => history.state.offset < -300 || history.state.id !== 'of-theorem-4-3'")
        before = depth(find(card, ".closing"))
        while before != (before := depth(find(card, ".closing"))):
            pass  # the wheel is still turning
        page.reload()
        assert abs(depth(find(card, ".closing")) - before) <= 2
        page.goto(f"{file.as_uri()}#of-lemma-d-9")
        page.wait_for_function("() => document.querySelector('#of-lemma-d-9.current')")
        arrived(page)


def test_the_keyboard_follows_links_and_returns_to_the_contents(page):
    theorem = find(page, ".results b a").first
    theorem.press("Enter")
    arrived(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert "finding" in arrived(page).get_attribute("class")
    travel(page, -1)
    travel(page, -1)
    depth(theorem)
    assert theorem.evaluate("link => link === document.activeElement")


def test_all_controls_are_in_reach_and_formulas_fit(page):
    width = page.viewport_size["width"]
    for control in find(page, "nav a, nav button").all():
        box = control.bounding_box()
        assert 0 <= box["x"] <= width - box["width"] and 0 <= box["y"] < 110
    page.add_style_tag(content="article { content-visibility: visible !important }")
    backgrounds = page.evaluate(
        """[...document.querySelectorAll("article > p, article > div > *")]
           .filter(block => block.scrollWidth > block.clientWidth + 1)
           .map(block => getComputedStyle(block).backgroundImage)"""
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert len(backgrounds) <= 20 and all("gradient" in shadow for shadow in backgrounds)


def test_no_source_code_is_left_in_the_prose_or_the_formulas(file):
    body = file.read_text(encoding="utf-8").partition("<main>")[2].partition("</main>")[0]
    assert not re.findall(r".{0,40}[`\\].{0,40}", re.sub("<[^>]*>", "", body))
