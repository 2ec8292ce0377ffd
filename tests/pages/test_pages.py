"""The pages as text."""

import re
from html.parser import HTMLParser

from hypothesis import given
from hypothesis import strategies as st

from resolver.results import Pronoun, Resolution, Scored, Span
from tests.pages.samples import comparison_page, evaluation_page, resolution, resolutions_page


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
    for page in (resolutions_page(resolution()), evaluation_page(), comparison_page(), resolutions_page()):
        assert (
            "\x1b" not in page and "\u202b" not in page and "<img" not in page and page.count("<script") == 1
        )
        assert set(re.findall(r'href="(\w*)', page)) <= {"https", "data", ""}


def test_the_page_says_when_the_starter_index_was_used():
    assert "starter index" in resolutions_page(resolution(), starter_index=True)
    assert "starter index" not in resolutions_page(resolution())
