import shutil

import pytest

from support.browser import CHROMIUM, Browser
from support.sandbox import MEMORY, note_text

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")

VISIBLE = ".note:not([hidden]) .id"
MARKUP = "</pre></script><!-- <script>window.ran = 1</script><img src=x onerror='window.ran = 1'>\" &amp;"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()


def page_of(repo):
    path = repo.machine.home / "report.html"
    repo.floppy("report", "-o", path)
    return path


def assert_quiet(browser, page):
    """It asked for nothing but itself, and nothing failed or was refused."""
    urls = {event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")}
    assert urls - {"data:,"} == {page.as_uri()}
    assert browser.seen("Runtime.exceptionThrown") == browser.seen("Log.entryAdded") == []


def assert_fits(browser):
    browser.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert browser.evaluate(
        "[...document.querySelectorAll('#graph circle')].every(dot => "
        "dot.cx.baseVal.value > 0 && dot.cx.baseVal.value < graph.clientWidth && "
        "dot.cy.baseVal.value > 0 && dot.cy.baseVal.value < graph.clientHeight)"
    )


@pytest.fixture
def page(code):
    code.add_note("hub", "See [[cafe]], [the seeds](seeds.md), `[[alone]]` and [[nothing]].")
    code.add_note("cafe", "The CAFÉ opens on Monday. 数据库 " + "long" * 200)
    code.add_note("seeds", "Seed again on Monday.")
    code.add_note("alone")
    return page_of(code)


def test_search(browser, page):
    browser.open(page)
    for typed, found in {
        "monday": ["cafe", "seeds"],
        "OPENS café": ["cafe"],
        "数据": ["cafe"],
        ".*(": [],
    }.items():
        browser.type("#search", typed)
        assert browser.texts(VISIBLE) == found
        assert browser.texts("#found") == [f"{len(found)} of 4 notes"]
    assert_quiet(browser, page)


def test_the_graph_leads_to_a_note_that_the_search_hides(browser, page):
    browser.open(page)
    assert browser.texts("#graph a") == ["hub", "cafe", "seeds"]
    assert len(browser.texts("#graph line")) == 2
    browser.type("#search", "alone")
    browser.point("#graph a[aria-label=seeds] circle")
    assert browser.texts("#graph a:has(.near)") == ["hub", "seeds"]
    browser.point("#graph a[aria-label=seeds] circle", click=True)
    assert browser.texts(".note[open]:not([hidden]) :is(.id, .incoming)") == ["seeds", "Linked from: hub"]


@pytest.mark.parametrize("width", [320, 1400])
def test_light_and_dark_at_any_width(browser, page, width):
    for scheme in ("light", "dark"):
        browser.open(page, width, scheme)
        back, text = browser.evaluate(
            "(s => [s.backgroundColor, s.color].map(c => +c.match(/\\d+/)))(getComputedStyle(document.body))"
        )
        assert (back - text if scheme == "light" else text - back) > 180
        assert_fits(browser)


def test_note_text_stays_text(browser, code):
    name = "<img src=x onerror=ran=1>\"'"
    code.git("switch", "-qc", "<b>branch</b>")
    code.write(f"{MEMORY}/{name}.md", note_text("odd", f"{MARKUP} [[b]] \x1b", "<i>", f"x {MARKUP}"))
    code.write(f"{MEMORY}/b.md", f"---\nname: x {MARKUP}\n---\n[go](javascript:ran=1) [[<u>]]")
    code.write(f"{MEMORY}/MEMORY.md", MARKUP)
    code.write(f"{MEMORY}/quota.lock", "half_chars_max.<u>=1\n")
    page = page_of(code)
    browser.open(page)
    assert browser.texts(".note pre")[0] == f"{MARKUP} [[b]] \\x1b"
    assert browser.texts("#graph a") == [name, "b"]
    assert browser.texts("img, i, u, header b, a:not([href^='#'])") == []
    assert len(browser.texts("script")) == 1 and browser.evaluate("window.ran") is None
    assert_quiet(browser, page)


@pytest.mark.parametrize("corpus", ["backstop", "compose-envkit", "orchestrator"])
def test_real_memories(browser, code, shared, corpus):
    shutil.copytree(shared / "corpora" / corpus, code / MEMORY)
    page = page_of(code)
    browser.open(page, 390)
    assert browser.texts(VISIBLE) == code.floppy("list", "--ids").out.splitlines()
    assert len(browser.texts("#graph circle")) > 50
    assert_fits(browser)
    assert_quiet(browser, page)
