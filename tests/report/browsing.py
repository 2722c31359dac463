"""Opens reports in Chromium."""

import shutil
from contextlib import contextmanager

import pytest

DESK, PHONE = {"width": 1280, "height": 900}, {"width": 390, "height": 844}
# Playwright's own engine for CSS takes seconds on a large page.
NATIVE = """({
  query: (root, css) => root.querySelector(css),
  queryAll: (root, css) => [...root.querySelectorAll(css)],
})"""


def chromium():
    """The body of a module's `browser` fixture."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not on PATH; on Debian, `apt-get install chromium`")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        playwright.selectors.register("dom", NATIVE)
        yield playwright.chromium.launch(executable_path=program)


@contextmanager
def opened(browser, file, anchor="", viewport=DESK, **options):
    """Whatever a test does, the page asks for no other file and logs no error."""
    context, events = browser.new_context(offline=True, viewport=viewport, **options), set()
    page = context.new_page()
    page.set_default_timeout(60_000)
    page.on("request", lambda request: events.add(request.url.partition("#")[0]))
    page.on("console", lambda message: events.add(message.text))
    page.on("pageerror", lambda error: events.add(str(error)))
    try:
        page.goto(file.as_uri() + anchor)
        yield page
    finally:
        context.close()
    assert events == {file.as_uri()}
