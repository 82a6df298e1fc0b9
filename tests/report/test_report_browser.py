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
DESKTOP = {"viewport": {"width": 1360, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
on_a_phone = pytest.mark.parametrize("open_report", [PHONE], ids=["phone"], indirect=True)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (chromium and sync_playwright):
        (pytest.fail if os.environ.get("BOWSQL_TEST_BROWSER") else pytest.skip)("This needs playwright and Chromium.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def open_report(browser, corpus, tmp_path, request):
    """Opens the corpus's report. The test fails if the page logs an error, opens a dialog or asks for anything."""
    path, faults = tmp_path / "report.html", []
    page = browser.new_page(**getattr(request, "param", DESKTOP), offline=True)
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
    for labels in ("#map .annotation-text", "#heat-map .ytick", "#legend bdi"):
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


def is_on_map(page, label):
    (x, y), box = page.evaluate(WHERE_IS, label), page.locator("#map").bounding_box()
    return 0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"]


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def move_fingers(page, *strokes):
    """Real touches, which the browser may take for scrolling. Each stroke is a finger's start and end."""
    device = page.context.new_cdp_session(page)
    for step in range(11):
        points = [
            {"x": x + (to_x - x) * step / 10, "y": y + (to_y - y) * step / 10} for (x, y), (to_x, to_y) in strokes
        ]
        device.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points})
    # A finger that rests before it lifts does not fling the page.
    page.wait_for_timeout(200)
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_large_group_is_named_counted_listed_whole_and_searchable(corpus, open_report):
    rows = [{"body": f"red fox den{i} cub{i} fox", "kind": "foxes", "title": f"Fox {i}"} for i in range(119)]
    rows.append({"body": "red fox fox", "kind": "foxes", "title": "Plain"})
    rows += [{"body": f"blue hen egg{i} hen", "kind": "hens", "title": f"Hen {i}"} for i in range(9)]
    corpus.build(rows, keep="kind")
    page = open_report(color="kind")
    listed = page.locator("#panel li .link")
    expect(page.locator("#legend button")).to_have_text(["foxes120", "hens9"])
    page.click("#legend >> text=foxes")
    expect(page.locator("#panel")).to_contain_text("kind: foxes120 documents")
    expect(listed.first).to_have_text("Plain")
    page.click("text=Show all 120")
    expect(listed).to_have_count(120)
    page.fill("#search", "8")
    expect(listed.first).to_have_text("Fox 7")
    assert "Hen 8" not in listed.all_text_contents()
    page.click("text=← All documents")
    expect(page.locator("#panel")).to_contain_text("Hen 8")


def test_every_near_copy_is_listed_and_opens_side_by_side(corpus, open_report):
    text = " ".join(f"word{letter}x word{letter}y" for letter in "abcdefghijklmnop")
    corpus.build(["red fox fox"] * 7 + [f"{text} {text} alpha", f"{text} {text} omega"])
    page = open_report()
    page.evaluate("document.querySelector('#pairs details').open = true")
    page.click("text=Show all 22")
    compare = page.locator("#pairs details button[data-pair]:visible")
    expect(compare).to_have_count(22)
    compare.last.click()
    expect(page.locator("#pair-score")).to_have_text(f"Similarity {corpus.similar(8)[0].similarity:.3f}")
    expect(page.locator("#pair-sides p")).to_have_text(["alpha", "omega"])
    left, right = (each.bounding_box() for each in page.locator("#pair-sides blockquote").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
    page.keyboard.press("Escape")
    expect(compare.last).to_be_focused()
    until(page, lambda: "pair" not in page.url)
    page.go_forward()
    page.locator("#pair-sides .link").last.click()
    expect(page.locator("#pair")).to_be_hidden()
    expect(page.locator("#panel h3")).to_have_text("9")


def test_the_browser_goes_back_and_an_address_restores_the_view(corpus, open_report):
    corpus.build(COMPANIES, keep="sector")
    page = open_report(color="sector")
    page.click("#legend >> text=Industrials")
    page.click("#panel >> text=Boeing")
    page.locator(".neighbors .link").first.click()
    page.click("nav >> text=Vocabulary")
    page.go_back()
    expect(page.locator("#panel h3")).to_have_text("Boeing")
    page.click("#zoom-in")
    address, width = page.url, page.evaluate(MAP_WIDTH)
    page.go_back()
    expect(page.locator("#panel h3")).to_have_text("sector: Industrials")

    page.goto(address)
    page.reload()
    expect(page.locator("#panel h3")).to_have_text("Boeing")
    expect(page.locator("#legend [aria-pressed=true]")).to_contain_text("Industrials")
    assert page.evaluate(MAP_WIDTH) == pytest.approx(width)
    page.goto(address.split("#")[0] + "#color=99&group=-1&document=none&pair=length&map=1_0_x&search=iphone")
    expect(page.locator("#panel li .link")).to_have_text(["Apple"])


def test_the_map_keeps_what_was_picked_in_view_and_titles_answer(corpus, open_report):
    corpus.build(COMPANIES, keep="sector")
    page = open_report(color="sector")
    page.mouse.click(*middle_of(page.locator("#map .annotation-text", has_text="Boeing")))
    expect(page.locator("#panel h3")).to_have_text("Boeing")
    page.click("#legend >> text=Energy")
    for _ in range(4):
        page.click("#zoom-in")
    assert is_on_map(page, "Chevron") and not is_on_map(page, "Apple")
    page.click("text=← All documents")
    page.fill("#search", "iphone")
    until(page, lambda: is_on_map(page, "Apple"))


def test_search_reads_punctuation_and_phrases_and_says_what_it_covers(corpus, open_report):
    bodies = {"McDonald's": "burgers", "Crude": "the oil price rose", "Olives": "the price of oil", "C++": "compilers"}
    corpus.build([{"title": title, "body": f"{body}. " + "More text. " * 9} for title, body in bodies.items()])
    page = open_report()
    for query, titles in [
        ("McDonald’s", ["McDonald's"]),
        ("oil, price", ["Crude", "Olives"]),
        ('"oil price"', ["Crude"]),
        ("“price of oil”", ["Olives"]),
        ("c++", ["C++"]),
        ("?", []),
    ]:
        page.fill("#search", query)
        page.keyboard.press("Enter")
        assert sorted(page.locator("#panel li .link").all_text_contents()) == titles
        expect(page.locator("#panel")).to_contain_text("not whole texts")


def test_a_colour_has_one_meaning_and_the_keyboard_keeps_its_place(corpus, open_report):
    corpus.build(COMPANIES, keep="sector")
    page = open_report(color="sector")

    def colors(where):
        return page.locator(f"{where} .swatch").evaluate_all("all => all.map(each => each.style.background)")

    assert set(colors("#clusters") + colors("#topics")) == {""}
    page.select_option("#coloring", "Cluster")
    assert colors("#clusters") == colors("#legend") and set(colors("#topics")) == {""}

    key = page.locator("#legend button").first
    key.press("Enter")
    expect(key).to_be_focused()
    entry = page.locator("#panel li .link").nth(1)
    title = entry.inner_text()
    entry.press("Enter")
    expect(page.locator("#panel h3:focus")).to_have_text(title)
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#panel li .link:focus")).to_have_text(title)


def test_groups_and_rising_words_lead_to_the_map(corpus, open_report):
    rows = [
        {"body": f"{animal} den {animal} den", "year": 2020 + i // 2}
        for i, animal in enumerate(["fox"] * 4 + ["owl"] * 4)
    ]
    corpus.build([row | {"kind": row["body"][0]} for row in rows], keep=["year", "kind"])
    page = open_report(color="kind", time="year")
    owl = page.locator("#over-time figure", has=page.locator("[data-word=owl]"))
    heights = [bar.bounding_box()["height"] for bar in owl.locator("rect").all()]
    assert heights[0] == heights[1] < heights[2] / 10 and heights[2] == heights[3]
    owl.locator("button").click()
    expect(page.locator("#panel li .link")).to_have_text(list("5678"))
    expect(page.locator("#search")).to_be_in_viewport()
    page.locator("#marks .chip").first.click()
    expect(page.locator("#panel")).to_contain_text("kind: f4 documentsMarked by fox")


@on_a_phone
def test_a_swipe_scrolls_a_pinch_zooms_and_a_tap_opens(corpus, open_report):
    corpus.build(COMPANIES, keep="sector")
    page = open_report(color="sector")
    for chart in ("#heat-map", "#zipf", "#frequencies", "#map"):
        page.locator(chart).evaluate("chart => chart.scrollIntoView({block: 'center'})")
        (x, y), before = middle_of(page.locator(chart)), page.evaluate("scrollY")
        move_fingers(page, ((x, y), (x, y - 80)))
        until(page, lambda before=before: page.evaluate("scrollY") > before + 40)
    assert "#" not in page.url

    page.locator("#map").evaluate("chart => chart.scrollIntoView({block: 'center'})")
    whole, (x, y) = page.evaluate(MAP_WIDTH), middle_of(page.locator("#map"))
    move_fingers(page, ((x - 30, y), (x - 90, y)), ((x + 30, y), (x + 90, y)))
    until(page, lambda: page.evaluate(MAP_WIDTH) == pytest.approx(whole / 3, rel=0.05))
    assert page.evaluate("visualViewport.scale") == 1
    page.tap("#reset")
    page.touchscreen.tap(*page.evaluate(WHERE_IS, "Visa"))
    expect(page.locator("#panel h3")).to_have_text("Visa")
    expect(page.locator("#panel h3")).to_be_in_viewport()
    page.locator("#heat-map .nsewdrag").first.tap(position={"x": 60, "y": 4}, force=True)
    expect(page.locator("#panel h3")).to_have_text(page.locator("#heat-map .ytick").first.text_content().rstrip("…"))


@on_a_phone
def test_a_phone_shows_every_number_and_name(corpus, open_report):
    corpus.build(COMPANIES, keep="sector")
    page = open_report(color="sector")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    for part, fewest in (("td.number", 20), ("#heat-map .ytick", 30)):
        boxes = page.locator(part).evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")
        assert len(boxes) >= fewest and all(0 < box["left"] < box["right"] <= 390 for box in boxes)
    assert page.locator("#pairs td").first.bounding_box()["width"] > 200
