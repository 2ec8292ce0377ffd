"""Both pages, as text and in headless Chromium."""

import io
import re
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.evaluation.benchmarks import parse_benchmark
from resolver.evaluation.document_metrics import score_document
from resolver.evaluation.question_metrics import Outcome
from resolver.evaluation.runs import Run, report
from resolver.pages import write_evaluation, write_resolutions
from resolver.results import Evidence, Pronoun, Resolution, Scored, Span
from tests.evaluation.samples import CONLLU, DPR, resolution_of

MARKUP = "</div></script><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"
TEXT = f"Mia thanked Zoe because she helped.\n\nIt rained. {MARKUP} \x1b[2J {'w' * 200}"


def answer(start, end, text, chosen, other):
    evidence = (
        Evidence(
            "I thanked him because he helped.", "https://corpus.example/a?b=1&c=2", chosen, 1.4, "exact"
        ),
        Evidence(MARKUP, "javascript:document.title='ran'", other, 0.3),
    )
    candidates = (Scored(other, 0.07), Scored(chosen, 0.93))
    return Pronoun(start, end, text, (chosen,), 0.93, "evidence", "entity", candidates, evidence, (MARKUP,))


def resolution():
    mia, zoe, she = Span.of(TEXT, 0, 3), Span.of(TEXT, 12, 15), Span.of(TEXT, 24, 27)
    it = Pronoun(37, 39, "It", (), 0.99, "grammar", "expletive")
    return Resolution(TEXT, (answer(*she, zoe, mia), it), ((zoe, she),), TEXT.replace("she", "Zoe"))


def resolutions_page(*resolutions):
    stream = io.StringIO()
    write_resolutions(((MARKUP, one) for one in resolutions), stream)
    return stream.getvalue()


def evaluation_page():
    questions = parse_benchmark(DPR.replace("tasty", MARKUP), "<b>mine.txt")
    outcomes = []
    for item in questions.items[:2]:
        question = item.question
        outcomes.append(
            Outcome.of_answer(item, answer(question.start, question.end, "it", *question.candidates))
        )
    abstained = Pronoun(34, 36, "he", (), 0.0, "paper", "abstained", trace={"stage": "in_scope"})
    outcomes.append(Outcome.of_answer(questions.items[2], abstained))
    documents = parse_benchmark(CONLLU, "story.conllu")
    score = score_document(
        documents.documents[0], resolution_of(documents.documents[0], [[(5, 6), (12, 13)]])
    )
    runs = [Run(questions, "given", tuple(outcomes), ()), Run(documents, "found", (), (score,))]
    figures = report(
        SimpleNamespace(fingerprint="abc123", uses_starter_index=False), runs, {"method": "paper"}
    )
    stream = io.StringIO()
    write_evaluation(figures, (record for run in runs for record in run.records()), stream)
    return stream.getvalue()


class ShownText(HTMLParser):
    """The text inside `<div class="text">`, checking that its tags nest."""

    def __init__(self, page):
        super().__init__()
        self.text, self.opened = "", []
        self.feed(re.search(r'<div class="text">(.*?)</div>', page, re.DOTALL)[1])
        self.close()

    def handle_starttag(self, tag, attrs):
        self.opened.append(tag)

    def handle_endtag(self, tag):
        assert self.opened.pop() == tag

    def handle_data(self, data):
        self.text += data


@given(
    st.text("ab <&>\"'\n😀", min_size=12, max_size=12),
    st.lists(st.tuples(st.integers(0, 8), st.integers(1, 4))),
)
def test_any_overlapping_mentions_leave_the_text_whole(text, places):
    spans = [Span.of(text, start, start + length) for start, length in places]
    pronouns = tuple(Pronoun(*span, (), 0.5, "test", "none") for span in spans[:2])
    shown = ShownText(
        resolutions_page(Resolution(text, pronouns, (tuple(spans[::2]), tuple(spans[1::2])), text))
    )
    assert (shown.text, shown.opened) == (text, [])


def test_size_is_linear_even_when_every_pronoun_has_every_earlier_candidate():
    def size(count):
        text = "Ada said she won. " * count
        names = [Span.of(text, 18 * n, 18 * n + 3) for n in range(count)]
        shes = [Span.of(text, 18 * n + 9, 18 * n + 12) for n in range(count)]
        pronouns = tuple(
            Pronoun(
                *she,
                (Span.of(text, 0, she.start),),
                0.9,
                "test",
                "clause",
                tuple(Scored(s, 0.1) for s in names[:n]),
            )
            for n, she in enumerate(shes)
        )
        return len(resolutions_page(Resolution(text, pronouns, ((*names, *shes),), text)))

    assert size(300) < 5.5 * size(60)


def test_pages_hold_no_terminal_escape_and_name_no_outside_file():
    for page in (resolutions_page(resolution()), evaluation_page(), resolutions_page()):
        assert "\x1b" not in page and "<img" not in page and page.count("<script") == 1
        assert set(re.findall(r'href="(\w*)', page)) <= {"https", "data", ""}


@pytest.fixture(scope="module")
def chromium():
    pytest.importorskip("selenium")
    from scripts.tables import browser

    if not browser.installed():
        pytest.skip("chromium and chromedriver are not installed")
    with browser.start() as window:
        yield browser, window


@pytest.fixture
def show(chromium, tmp_path):
    """Open a page on a screen of some width. Afterwards the browser must have logged no error."""
    browser, window = chromium

    def open_page(page, width=1200):
        (tmp_path / "page.html").write_text(page, "utf-8")
        browser.set_screen(window, width, 700)
        window.get((tmp_path / "page.html").as_uri())
        return window

    yield open_page
    assert window.title.startswith("Precedent")
    assert window.get_log("browser") == []


def visible(window, selector):
    return [found.text for found in window.find_elements("css selector", selector) if found.is_displayed()]


def test_the_keyboard_chooses_steps_and_closes(show):
    from selenium.webdriver import ActionChains, Keys

    window = show(resolutions_page(resolution()))

    def press(*keys):
        ActionChains(window).send_keys(*keys).perform()

    assert visible(window, ".answer") == []
    press(Keys.TAB, Keys.ENTER)
    assert visible(window, ".answer h3") == ["she → Zoe"]
    assert [row.split() for row in visible(window, ".answer .bars")] == [["Zoe", "0.93", "Mia", "0.07"]]
    assert visible(window, ".for q") == ["I thanked him because he helped."]
    assert visible(window, ".against q") == [MARKUP]
    assert visible(window, ".antecedent") == ["Zoe"]
    assert visible(window, "a") == ["https://corpus.example/a?b=1&c=2"]
    press(Keys.ARROW_RIGHT)
    assert visible(window, ".answer h3") == ["It → refers to nothing"]
    press(Keys.ESCAPE)
    assert (visible(window, ".answer"), window.switch_to.active_element.text) == ([], "It")


def test_a_phone_shows_the_answer_below_its_pronoun(show):
    window = show(resolutions_page(*[resolution()] * 3), width=360)
    pronoun = window.find_elements("css selector", ".text button")[4]
    pronoun.click()
    opened = window.find_element("css selector", ".answer:not([hidden])")
    word, panel = window.execute_script(
        "return [...arguments].map(e => e.getBoundingClientRect())", pronoun, opened
    )
    assert 0 <= word["top"] < word["bottom"] <= panel["top"] < panel["bottom"] <= 700
    assert window.execute_script("return document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("width", [360, 1200])
def test_the_evaluation_page_shows_its_figures_and_filters_errors(show, width):
    window = show(evaluation_page(), width)
    assert window.execute_script("return document.documentElement.scrollWidth") <= width
    assert "abc123" in visible(window, "header")[0]
    assert visible(window, ".funnel .bars")[0].split("\n")[:4] == ["all", "3", "in scope", "1"]
    assert "33.3%" in visible(window, ".intervals")[0]
    assert len(window.find_elements("css selector", ".curve circle")) == 1
    assert visible(window, ".error mark") == ["it", "he", "he"]
    window.find_element("id", "verdict").send_keys("no")
    assert visible(window, ".error mark") == ["he", "he"]
    window.find_element("id", "words").send_keys("listened")
    window.find_elements("css selector", ".error summary")[1].send_keys("\ue007")
    assert (visible(window, "#shown"), visible(window, ".error h3")) == (["1"], ["he → no decision"])
