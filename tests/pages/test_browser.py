"""The pages in headless Chromium."""

import pytest

from tests.pages.samples import MARKUP, SOURCE, comparison_page, evaluation_page, resolution, resolutions_page

webdriver = pytest.importorskip("selenium.webdriver")
Keys = webdriver.Keys
HEIGHT = 700


@pytest.fixture(scope="module")
def chromium():
    from scripts.tables import browser

    if not browser.installed():
        pytest.skip("chromium and chromedriver are not installed")
    with browser.start() as window:
        yield browser, window


@pytest.fixture
def show(chromium, tmp_path):
    """Open a page on a screen of some width. Afterwards the browser must have logged no error."""
    browser, window = chromium

    def open_page(page, width=1200, forced_colours=False):
        (tmp_path / "page.html").write_text(page, "utf-8")
        browser.set_screen(window, width, HEIGHT)
        browser.force_colours(window, forced_colours)
        window.get((tmp_path / "page.html").as_uri())
        return window

    yield open_page
    assert window.title.startswith("Precedent")
    assert window.get_log("browser") == []


def find(window, selector):
    return window.find_elements("css selector", selector)


def visible(window, selector):
    script = """return [...document.querySelectorAll(arguments[0])]
        .filter(e => e.checkVisibility()).map(e => e.innerText)"""
    return [" ".join(text.split()) for text in window.execute_script(script, selector)]


def press(window, *keys):
    webdriver.ActionChains(window).send_keys(*keys).perform()
    return window.switch_to.active_element.text


def boxes(window, *elements):
    return window.execute_script("return [...arguments].map(e => e.getBoundingClientRect())", *elements)


def fits(window, width):
    """Whether neither the page nor a table or source in it has to be scrolled sideways."""
    script = """return [...document.querySelectorAll("html, .table, .source")]
        .every(e => e.scrollWidth <= e.clientWidth)"""
    return window.execute_script(script) and window.execute_script("return innerWidth") == width


def test_the_keyboard_chooses_steps_and_closes(show):
    window = show(resolutions_page(resolution()))
    assert visible(window, ".answer") == []
    press(window, Keys.TAB, Keys.ENTER)
    assert visible(window, ".answer :is(h3, .summary)") == ["she → Zoe", "Sure: Zoe."]
    assert visible(window, ".answer .bars") == ["Zoe 0.93 Mia 0.07"]
    assert visible(window, ".for q") == ["I thanked him = Zoe because he helped."]
    assert visible(window, ".against q") == [MARKUP]
    assert visible(window, ".antecedent") == ["Zoe"]
    assert visible(window, "a") == [SOURCE] and fits(window, 1200)
    press(window, Keys.ARROW_RIGHT)
    assert visible(window, ".answer h3") == ["It → refers to nothing"]
    assert (press(window, Keys.ESCAPE), visible(window, ".answer")) == ("It", [])


def test_tab_and_escape_keep_the_readers_place(show):
    window = show(resolutions_page(resolution()))
    assert press(window, Keys.TAB, Keys.ENTER, Keys.TAB) == SOURCE
    assert press(window, Keys.ESCAPE) == "she"
    assert press(window, Keys.ENTER, Keys.TAB, Keys.TAB, Keys.TAB) == "It"
    assert (press(window, Keys.ESCAPE), visible(window, ".answer")) == ("It", [])


def test_doubtful_pronouns_are_counted_and_stepped_through_with_the_panel_in_view(show):
    window = show(resolutions_page(*[resolution()] * 4))
    assert visible(window, "nav .tally") == ["2 pronouns, 1 doubtful"] * 4
    for keys, number in (("n", 1), ("nn", 3), ("p", 2), ("pp", 4)):
        assert press(window, keys) == "It" and visible(window, "#position") == [f"{number} of 4 doubtful"]
        for box in boxes(window, window.switch_to.active_element, *find(window, "aside")):
            assert 0 <= box["top"] < box["bottom"] <= HEIGHT
    mark = "return getComputedStyle(document.activeElement, '::after').content"
    assert "?" in window.execute_script(mark)


def test_a_name_lights_its_chain_and_the_resolved_text_marks_its_edits(show):
    window = show(resolutions_page(resolution(), resolution()))
    find(window, ".entities button")[0].click()
    assert visible(window, ".lit") == ["Zoe", "she"]
    find(window, ".edited summary")[0].click()
    assert visible(window, "del, ins") == ["she", "Zoe"]


def test_a_right_to_left_line_keeps_its_marks_and_starts_at_the_right(show):
    window = show(resolutions_page(resolution()))
    script = """const text = document.querySelector(".text"), last = text.lastChild, line = new Range();
        line.setStart(last, last.length - 6); line.setEnd(last, last.length);
        return [last.data.slice(-7),
            text.getBoundingClientRect().right - line.getBoundingClientRect().right]"""
    words, gap = window.execute_script(script)
    assert words == "\u202bשלום\u202c!" and gap < 2


def test_a_phone_shows_the_answer_below_its_pronoun(show):
    window = show(resolutions_page(*[resolution()] * 3), width=360)
    pronoun = find(window, "[data-pronoun]")[4]
    window.execute_script("scrollBy(0, arguments[0].getBoundingClientRect().top - 600)", pronoun)
    pronoun.click()
    word, panel = boxes(window, pronoun, *find(window, "aside"))
    assert 0 <= word["top"] < word["bottom"] <= panel["top"] < panel["bottom"] <= HEIGHT
    assert fits(window, 360)


def test_bars_survive_forced_colours(show):
    window = show(evaluation_page(), forced_colours=True)
    card, bar = (
        find(window, one)[0].value_of_css_property("background-color") for one in (".card", ".bar i")
    )
    assert card != bar and bar.endswith(("1)", "0.8)"))


@pytest.mark.parametrize("width", [360, 1200])
def test_the_evaluation_page_shows_its_figures_and_filters_errors(show, width):
    window = show(evaluation_page(), width)
    assert fits(window, width) and "abc123" in visible(window, "header")[0]
    assert visible(window, ".funnel .bars")[0].startswith("all 3 in scope 1")
    assert "33.3%" in visible(window, ".intervals")[0] and visible(window, ".scale")[0] == "0 50 100%"
    assert len(find(window, ".curve circle")) == 2
    assert visible(window, ".row mark") == ["it", "he", "he", "her"]
    window.find_element("id", "verdict").send_keys("no")
    assert visible(window, ".row mark") == ["he", "her"]
    window.find_element("id", "words").send_keys("listened")
    find(window, ".row summary:has(.sentence)")[1].send_keys(Keys.ENTER)
    assert (visible(window, "#shown"), visible(window, ".row h3")) == (["1"], ["he → no decision"])


def test_an_errors_summary_and_panel_give_the_same_answer(show):
    window = show(evaluation_page())
    find(window, ".row > summary")[2].click()
    assert "answer Leeds (judged by Zoé, in its chain)" in visible(window, ".row[open] > summary")[0]
    assert visible(window, ".row h3") == ["he → Leeds"]


def test_search_reads_only_the_sentence_and_survives_going_back(show):
    window = show(evaluation_page())
    window.find_element("id", "words").send_keys("expected")
    assert visible(window, ".row") == []
    window.find_element("id", "words").send_keys(Keys.BACKSPACE * 8, "listened")
    window.get("about:blank")
    window.back()
    assert (visible(window, "#shown"), visible(window, ".row mark")) == (["1"], ["he"])


@pytest.mark.parametrize("width", [360, 1200])
def test_a_comparison_lists_only_the_items_that_differ(show, width):
    window = show(comparison_page(), width)
    assert window.execute_script("return document.documentElement.scrollWidth") <= width
    assert visible(window, ".row mark") == ["it", "it"]
    window.find_element("id", "right").send_keys("first")
    (summary,) = visible(window, ".row > summary")
    assert "first ✓" in summary and "✗" in summary
