import sys
import textwrap
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver.text.layout import PLACEHOLDER, read_layout


def blocks(text):
    """The prose with a bar between blocks, and "_" for an object."""
    layout = read_layout(text)
    edges = [*layout.prose.offsets(layout.blocks), None]
    found = (layout.prose.text[start:end].strip() for start, end in pairwise(edges))
    return " | ".join(filter(None, found)).replace(PLACEHOLDER, "_")


NOT_PROSE = {
    "fence": ("Run this:\n```js\nlet it = 1\n\nit++\n```\nDone.", "Run this: | Done."),
    "fence in a list": ("1. Type\n   ~~~\n   cat it\n   ~~~\n2. Wait", "Type | Wait"),
    "indented": ("Like so:\n\n    for it in rows:\n        go(it)\n\nDone.", "Like so: | Done."),
    "indented command": ("Like so:\n\n\tmake it\n", "Like so:"),
    "indented sentence in Markdown": ("# Log\n\n    It failed again.\n", "Log"),
    "inline": ("Call `it` or <code>them</code> twice.", "Call _ or _ twice."),
    "code as an aside": ("The loop (`it`) ends. `it.next()` Then stop.", "The loop ends. Then stop."),
    "link": ('See [the *old* map](http://a.example/it "it").', "See the old map."),
    "reference link": ("See [the map][it].\n\n[it]: http://a.example/it", "See the map."),
    "image": ("A cat ![he sleeps](it.png) purrs.", "A cat purrs."),
    "addresses": ("Try https://a.example/it?x=he, he@a.example or /srv/it/x.", "Try _, _ or _."),
    "front matter": ("---\ntitle: it\n---\nHello.", "Hello."),
    "comment": ("Before <!-- is it?\n so --> after.", "Before after."),
    "terminal codes": ("The \x1b[1;31mpump\x1b[0m failed.", "The pump failed."),
    "literal block": ("Use::\n\n  run it\n\n  stop it\n\nDone.", "Use:: | Done."),
    "directive": (".. code-block:: sh\n\n   run it\n\nSee :func:`it`.", "See _."),
    "doctest": ("So:\n\n>>> it\n'he'\n\nDone.", "So: | Done."),
    "bare code": ("So:\nconst it = make();\n$ rm it\nDone.", "So: | Done."),
    "template": ("Dear {{ it }}, welcome.", "Dear _, welcome."),
    "citations": (
        "The mill[3] shut [4, 5].[citation needed] It fell.² Go[^a].",
        "The mill shut. It fell. Go.",
    ),
    "list of citations": ("Mills [1], [2]–[4] shut.", "Mills shut."),
    "defined citation": ("The mill[1] shut.\n\n[1]: http://a.example", "The mill shut."),
    "page": (
        "<!doctype html><title>Tom &amp; Bo</title><style>it {}</style><script>if (a<b) it()</script>\n"
        '    <p class="it">The <b>mill</b><sup><a href="#he">1</a></sup>\n\n    Road shut.'
        "<pre>it</pre><li>Caf&eacute;",
        "Tom & Bo | The mill Road shut. | Café",
    ),
    "page cut short": ('<html><p>Hello.<a href="it', "Hello."),
}
PROSE = [
    "If a <b and c> d, then 3 < 4 and it holds.",
    "R&D costs rose; AT&T paid $5 and $6.",
    "Bring your child(ren) and/or friend(s) at 5 p.m. to the U.S.A. stand.",
    "He won't pay [sic] for 5 m² of it.",
    "1984. He left.",
    "I don`t think it`s late.",
]
LINES = {
    "heading": ("Our Team\nPriya leads sales.", "Our Team | Priya leads sales."),
    "heading in lower case": ("Early years\nPriya grew up here.", "Early years | Priya grew up here."),
    "byline": ("By Omar Reyes\nLena Voss said no.", "By Omar Reyes | Lena Voss said no."),
    "subject": (
        "Subject: a word about the new rota\nlena said no.",
        "Subject: a word about the new rota | lena said no.",
    ),
    "underlined": ("Set-up\n~~~~~~\n\nIt is quick.", "Set-up | It is quick."),
    "scene break": ("He left.\n\n~~~\n\nShe stayed.", "He left. | She stayed."),
    "table": ("|Name|Job|\n|-|-|\n|Ann Lee|cook|", "Name | Job | Ann Lee | cook"),
    "tabbed table": ("Name\tJob\nann\tcook", "Name | Job | ann | cook"),
    "bullets": ("Bring\n• a tent\n• a stove\na) and pegs", "Bring | a tent | a stove | a) and pegs"),
    "wrapped name": (
        "The inquiry heard evidence from the engineer Omar\nReyes, who had built the dam.",
        "The inquiry heard evidence from the engineer Omar Reyes, who had built the dam.",
    ),
    "wrapped title": ("She wrote to Mr.\nReyes.", "She wrote to Mr. Reyes."),
    "indented novel": (
        '    It was late, and the\nfire was out.\n    "Go," he said.',
        'It was late, and the fire was out. | "Go," he said.',
    ),
    "old quotes": ("``Go,'' he said. ``Now.''", '"Go," he said. "Now."'),
    "missing spaces": (
        "It rained!We left;they stayed (alas).He sulked.",
        "It rained! We left; they stayed (alas). He sulked.",
    ),
    "quoted mail": ("> It broke and\n> we left.\n\nSorry.", "It broke and we left. | Sorry."),
}
STORY = (
    "The ferry left Oban at noon with Captain Ross Muir at the wheel. He had made the crossing for "
    "twenty years, and the Sound of Mull held no surprises. Near Duart Castle a fog came down, so "
    "Muir slowed the engines and sent Flora Munro to the bow."
)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "expected"), [*NOT_PROSE.values(), *LINES.values()], ids=[*NOT_PROSE, *LINES]
)
def test_prose_and_its_blocks(text, expected, line_end):
    assert blocks(text.replace("\n", line_end)) == blocks("\ufeff" + text) == expected


@pytest.mark.parametrize("text", PROSE)
def test_prose_is_not_taken_for_markup(text):
    assert (blocks(text), read_layout(text).markup) == (text, [])


@pytest.mark.parametrize("indent", ["", "    ", "\t", "> "])
def test_wrapping_at_any_width_changes_nothing(indent):
    for width in range(36, 100):
        assert blocks(textwrap.indent(textwrap.fill(STORY, width), indent)) == STORY, width


def test_offsets_count_code_points():
    text = "🎉 Zoë’s «café» — *très* `naïve` — <b>ouvert</b>"
    layout = read_layout(text)
    assert [text[start:end] for start, end in layout.markup] == ["*", "*", "`naïve`", "<b>", "</b>"]
    assert [text[start:end] for start, end in layout.objects] == ["`naïve`"]


PIECES = [
    *"ab A*_`[]()<>#-|:\"'&;\n\r\t\\~é🎉\0\ud800\ufffc\u2029",
    "```",
    "<p>",
    "</p>",
    "<code>",
    "</code>",
    "<!--",
]
PIECES += [
    "    ",
    "[1]",
    "Ann: ",
    "&amp;",
    "&#0;",
    "http://a.b",
    "<html>",
    "<script>",
    "::",
    ">>> ",
    "1:10 ",
    "<![",
    "\x1b[m",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_maps_back_in_order(text):
    layout = read_layout(text)
    prose = layout.prose
    assert len(prose.starts) == len(prose.ends) == len(prose.text)
    assert sorted(prose.starts) == list(prose.starts)
    assert all(0 <= start < end <= len(text) for start, end in zip(prose.starts, prose.ends, strict=True))
    assert sorted(edges := [edge for span in layout.markup for edge in span]) == edges


@pytest.mark.parametrize("unit", ["> ", "- ", "[", "*a ", "<div>", "<a ", "<code>", "(", "Ann: "])
def test_work_is_linear_in_the_depth_of_nesting(unit):
    def calls(depth):
        counted = []
        sys.setprofile(lambda *_: counted.append(None))
        try:
            read_layout(unit * depth + "it")
        finally:
            sys.setprofile(None)
        return len(counted)

    calls(1)
    assert calls(8_000) <= 4.2 * calls(2_000)
