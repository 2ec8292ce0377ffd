import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.syntax.parser import parse_text
from resolver.text.layout import read_layout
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
