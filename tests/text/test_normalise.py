import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.syntax.parser import parse_text
from resolver.syntax.questions import make_question
from resolver.text.layout import read_layout
from resolver.text.mapped import Mapped, Splice, disjoint
from resolver.text.normalise import normalise, plain

CLEAN = 'Zoé told the "night porter" that she couldn\'t sleep. He brought her a blanket.'
SAVED = {
    "byte-order mark": "\ufeff" + CLEAN,
    "hard-wrapped with CRLF": CLEAN.replace("that ", "that\r\n").replace("a bl", "a\r\nbl") + "\r\n",
    "double-spaced": CLEAN.replace("that ", "that\n\n"),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "curly quotes": CLEAN.replace('"n', "“n").replace('r"', "r”").replace("'", "’"),
    "emphasis and emoji": CLEAN.replace("Zoé", "🎉 **Zoé**"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_saved_forms_clean_alike(text):
    layout = read_layout(text)
    assert (plain(text), layout.prose.text, len(layout.blocks)) == (CLEAN, CLEAN, 1)


def test_paragraphs_and_list_items_are_blocks():
    text = "# Rota\n\nFirst week\n- Ann opens\n- Bo closes"
    assert [text[start:].split()[0] for start in read_layout(text).blocks] == ["Rota", "First", "Ann", "Bo"]


@given(
    st.text(
        st.sampled_from(list("ab *-#1.\n\r\t'`“’é\u0301\u200b\ufeff\u00a0🎉\x00")) | st.characters(),
        max_size=40,
    )
)
def test_every_character_maps_back_in_order(text):
    cleaned = normalise(text)
    assert len(cleaned.starts) == len(cleaned.ends) == len(cleaned.text)
    assert sorted(cleaned.starts) == list(cleaned.starts)
    for character, start, end in zip(cleaned.text, cleaned.starts, cleaned.ends, strict=True):
        assert 0 <= start < end <= len(text)
        assert not character.isascii() or not character.isalnum() or character in text[start:end]


def test_a_text_longer_than_one_piece_keeps_its_offsets():
    text = "The  ferry left\nat noon. " * 700
    parse = parse_text(text)
    assert [text[start:end] for start, end in zip(parse.starts, parse.ends, strict=True)] == parse.words
    assert len(parse.sentences) == 700


@given(st.data())
def test_changes_keep_every_character_s_source(data):
    text = data.draw(st.text("abc", min_size=1, max_size=20))
    edges = st.integers(0, len(text))
    drawn = data.draw(st.lists(st.tuples(edges, edges, st.text("XY", max_size=3)), max_size=4))
    changes = disjoint(Splice(min(a, b), max(a, b), new) for a, b, new in drawn)
    expected, done = [], 0
    for start, end, new in [*changes, Splice(len(text), len(text))]:
        expected += [(text[place], place, place + 1) for place in range(done, start)]
        expected += [(character, start, end) if end > start else None for character in new]
        done = end
    changed = Mapped.of(text).changed(changes)
    found = zip(changed.text, changed.starts, changed.ends, strict=True)
    assert all(wanted in (None, got) for wanted, got in zip(expected, found, strict=True))


def test_a_question_finds_its_words_however_they_are_typed():
    text = unicodedata.normalize("NFD", "Zoë’s\u00a0aunt thanked **Mia** Lund because she helped.")
    first, second = make_question(text, "she", ["Zoë's aunt", "Mia Lund"]).candidates
    assert (first.offsets(), second.text) == ([0, 11], "Mia** Lund")
