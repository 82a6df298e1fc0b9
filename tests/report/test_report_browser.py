"""The report in Chromium. With BOWSQL_TEST_BROWSER set, a missing browser is a failure and not a skip."""

import os
import shutil

import pytest
from reference import COMPANIES

try:
    from playwright.sync_api import expect, sync_playwright
except ImportError:
    sync_playwright = None

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
MARKUP = ["<b>bold</b> &amp; <br> %{x} $a$", "</script><!--<img src=x onerror=alert(1)>", "<a href='x'>\"link\"</a>"]
MARKUP_ELEMENTS = "img, b, main a, main br, svg a"
WHERE_IS = """label => {
    const {documents} = JSON.parse(document.getElementById("data").textContent);
    const index = documents.filter(doc => doc.at).findIndex(doc => doc.label === label);
    const box = document.querySelectorAll("#map .trace:first-child .point")[index].getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
}"""
MAP_WIDTH = "(([low, high]) => high - low)(document.getElementById('map').layout.xaxis.range)"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (chromium and sync_playwright):
        (pytest.fail if os.environ.get("BOWSQL_TEST_BROWSER") else pytest.skip)("This needs playwright and Chromium.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def open_report(browser, corpus, tmp_path):
    """Opens the corpus's report. The test fails if the page logs an error, opens a dialog or asks for anything."""
    path, faults = tmp_path / "report.html", []
    page = browser.new_page(viewport={"width": 1360, "height": 900}, offline=True)
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda sent: sent.url.startswith((path.as_uri(), "data:")) or faults.append(sent.url))

    def open(**options):
        corpus.report(path, **options)
        page.goto(path.as_uri())
        page.wait_for_selector("body.ready")
        return page

    yield open
    page.close()
    assert faults == []


def until(page, condition):
    """The page's policy forbids the `eval` that playwright's own waiting needs."""
    for _ in range(100):
        if condition():
            return
        page.wait_for_timeout(50)
    pytest.fail("The page did not get there.")


def test_a_reader_clicks_searches_recolours_and_zooms(corpus, open_report):
    corpus.build(COMPANIES, keep="sector")
    page = open_report(color="sector")
    listed = page.locator("#panel li .link")
    expect(page.locator("#map .point")).to_have_count(30)
    expect(page.locator("#heat-map .ytick")).to_have_count(30)

    page.mouse.click(*page.evaluate(WHERE_IS, "Visa"))
    expect(page.locator("#panel h3")).to_have_text("Visa")
    expect(listed).to_have_text([row.title for row in corpus.similar("V", 8)])
    expect(page.locator("#panel li").first).to_contain_text(corpus.explain("V", "AXP")[0].word)
    listed.first.click()
    expect(page.locator("#panel h3")).to_have_text("American Express")
    page.click("text=← Back")
    expect(page.locator("#panel h3")).to_have_text("Visa")

    page.fill("#search", "IPHONE")
    expect(listed).to_have_text(["Apple"])
    page.fill("#search", "zzz")
    expect(page.locator("#panel")).to_contain_text("Nothing found")

    page.click("#legend >> text=Energy")
    expect(listed).to_have_text(["Chevron"])
    size = int(page.locator("#clusters td.number").first.inner_text())
    page.locator("#clusters .chip").first.click()
    expect(page.locator("#coloring")).to_have_value("Cluster")
    expect(listed).to_have_count(size)

    whole = page.evaluate(MAP_WIDTH)
    page.click("#zoom-in")
    assert page.evaluate(MAP_WIDTH) == pytest.approx(whole / 2)
    page.click("#reset")
    page.hover("#map")
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    until(page, lambda: page.evaluate(MAP_WIDTH) < whole)
    before = page.evaluate("scrollY")
    page.mouse.wheel(0, 300)
    until(page, lambda: page.evaluate("scrollY") > before)


def test_markup_stays_text(corpus, open_report):
    column = "<b>kind</b>"
    rows = [{"id": text, "title": text, "body": f"{text} red fox " * 9, column: text} for text in MARKUP]
    corpus.build(rows, keep=column, keep_words=["<b>bold</b>"])
    page = open_report(color=column, heading=MARKUP[1])
    assert page.title() == page.inner_text("h1") == MARKUP[1]
    assert sorted(page.locator("#legend button").evaluate_all("all => all.map(key => key.title)")) == sorted(MARKUP)
    for labels in ("#map .annotation-text", "#heat-map .ytick", "#legend button"):
        assert {text[:28] for text in page.locator(labels).all_text_contents()} == {text[:28] for text in MARKUP}
    for text in MARKUP:
        page.mouse.move(*page.evaluate(WHERE_IS, text))
        expect(page.locator("#map .hovertext")).to_contain_text(f"{column}: {text}")
        page.mouse.click(*page.evaluate(WHERE_IS, text))
        expect(page.locator("#panel h3")).to_have_text(text)
        expect(page.locator("#panel dd").first).to_have_text(text)
        expect(page.locator("#panel blockquote")).to_contain_text(text)
        expect(page.locator(MARKUP_ELEMENTS)).to_have_count(0)
    cells = page.locator("#heat-map .nsewdrag").first
    cells.hover(position={"x": cells.bounding_box()["width"] / 2, "y": 10}, force=True)
    for text in page.locator("#heat-map .ytick").all_text_contents()[:2]:
        expect(page.locator("#heat-map .hovertext")).to_contain_text(text[:28])


@pytest.mark.parametrize(
    ("bodies", "weighting", "dots"), [(["fox"], "tfidf", 0), (["fox"], "tf", 1), (["red fox", "red hen"], "tf", 2)]
)
def test_the_smallest_corpora(corpus, open_report, bodies, weighting, dots):
    corpus.build(bodies, weighting=weighting)
    page = open_report()
    expect(page.locator("#map .point")).to_have_count(dots)
    page.locator("#panel .link").first.click()
    expect(page.locator("#panel h3")).to_have_text("1")


def test_chinese_long_ids_and_a_numeric_column(corpus, open_report):
    bodies = ["这家酒店的房间很干净", "酒店的早餐很好吃", "手机的电池很耐用"]
    corpus.build([{"id": 2**62 + i, "body": body, "stars": i} for i, body in enumerate(bodies)], keep="stars")
    page = open_report(color="stars")
    page.fill("#search", "电池")
    expect(page.locator("#panel li .link")).to_have_text([str(2**62 + 2)])
    expect(page.locator("#legend .scale")).to_be_visible()


def test_a_neighbor_outside_the_sample_leads_back(corpus, open_report):
    corpus.build(COMPANIES)
    page = open_report(sample=1)
    page.click("#map")
    sampled = page.inner_text("#panel h3")
    page.locator(".neighbors .link").first.click()
    expect(page.locator("#panel")).to_contain_text("outside the sample")
    expect(page.locator(".neighbors .link")).to_have_text([sampled])
