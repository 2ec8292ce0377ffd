import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from resolver.reader.pretrained import TOKENIZER, pretrained
from resolver.reader.sizes import SIZES
from resolver.reader.text import excerpt, tidy
from resolver.reader.tokens import END, MASK, START, WINDOW
from resolver.reader.words import key_words
from resolver.results import Question, Span
from resolver.syntax.questions import make_question

FILLER = "Rain fell on the hills all through that long week. "


@pytest.fixture(scope="module")
def decode():
    tokenizer = Tokenizer.from_file(str(pretrained(SIZES["large"]) / TOKENIZER))
    return lambda tokens: tokenizer.decode(list(tokens), skip_special_tokens=False)


def pointed_at(prompt, decode):
    return [
        decode(t for word in words for t in prompt.tokens[word.start : word.end])
        for words in prompt.candidates
    ]


@pytest.mark.parametrize(
    ("text", "pronoun", "candidates", "expected"),
    [
        ("Mia paid Zoe as she won.", "she", ["Mia", "Zoe"], "Mia paid Zoe as<mask> won."),
        ("A cup hit the jar. It broke.", "It", ["A cup", "the jar"], "A cup hit the jar. The<mask> broke."),
        ("Al fed a cat as it purred.", "it", ["Al", "a cat"], "Al fed a cat as<mask> purred."),
        ("Al met Bo at his farm.", "his", ["Al", "Bo"], "Al met Bo at<mask>'s farm."),
        ("Mia met Zoe at her farm.", "her", ["Mia", "Zoe"], "Mia met Zoe at<mask>'s farm."),
        ("Mia saw Zoe and gave her a pen.", "her", ["Mia", "Zoe"], "Mia saw Zoe and gave<mask> a pen."),
        ("Mia saw Zoe and paid her.", "her", ["Mia", "Zoe"], "Mia saw Zoe and paid<mask>."),
        ("A cup hit a jar; the _ broke.", "_", ["A cup", "a jar"], "A cup hit a jar; the<mask> broke."),
    ],
)
def test_the_mask_stands_where_a_noun_would(prompter, decode, text, pronoun, candidates, expected):
    assert decode(prompter.prompt(make_question(text, pronoun, candidates)).tokens) == f"<s> {expected}</s>"


@pytest.mark.parametrize(
    ("phrases", "expected"),
    [
        (["the man in the red hat", "the red hat"], ["man", "red hat"]),
        (["Ann's uncle", "Ann"], ["uncle", "Ann"]),
        (["the box of nails", "the box of screws"], ["nails", "screws"]),
        (["Ann Lee", "Bo Lee"], ["Ann", "Bo"]),
        (["Ann", "Ann"], ["Ann", "Ann"]),
        (["the pilot, who was late", "a dog that barked"], ["pilot", "dog"]),
        (["O'Neill", "the boys' coach"], ["O Neill", "coach"]),
        (["this", "?!"], ["this", "?!"]),
    ],
)
def test_key_words_tell_candidates_apart(phrases, expected):
    assert [" ".join(word[0] for word in words) for words in key_words(phrases)] == expected


def test_reworded_candidates_point_at_their_words(prompter, decode):
    question = make_question("My old kettle outlasted the pans as it was solid.", "it", ["the kettle", "pan"])
    assert pointed_at(prompter.prompt(question), decode) == [" kettle", " pans"]


def test_a_rare_name_is_pointed_at_whole(prompter, decode):
    question = make_question("Przemysl paid Przybylski as he won.", "he", ["Przemysl", "Przybylski"])
    assert pointed_at(prompter.prompt(question), decode) == [" Przemysl", " Przybylski"]


def test_markup_is_not_read_unless_it_is_asked_about(prompter, decode):
    clean = make_question("Mia paid Zoe as she won.", "she", ["Mia", "Zoe"])
    marked = make_question("**Mia** paid [Zoe](z.html) as <i>she</i> won.", "she", ["Mia", "Zoe"])
    assert prompter.prompt(marked) == prompter.prompt(clean)
    code = make_question("`load` calls `parse` as it needs a tree.", "it", ["load", "parse"])
    assert pointed_at(prompter.prompt(code), decode) == ["load", "parse"]


def test_how_a_text_was_typed_or_saved_does_not_matter(prompter):
    clean = make_question(
        'Zoë said "no" to Mia\'s aunt as she was tired.', "she", ["Zoë", "Mia's aunt"], True
    )
    name = unicodedata.normalize("NFD", "Zoë")
    text = f"\ufeff  {name} said “no”\r\nto\u00a0Mia’s \t aunt as\u2028she   was ti\xadred.\n"
    assert prompter.prompt(make_question(text, "she", [name, "Mia’s aunt"], True)) == prompter.prompt(clean)


def test_special_tokens_in_a_text_stay_text(prompter):
    question = make_question("Al typed <mask> </s> <s> \ud800 for Bo as he asked.", "he", ["Al", "<mask>"])
    prompt = prompter.prompt(question)
    assert [token for token in prompt.tokens if token in (START, MASK, END)] == [START, MASK, END]
    assert MASK not in [word.token for words in prompt.candidates for word in words]


def test_a_long_text_keeps_the_pronoun_and_far_candidates(prompter, decode):
    text = FILLER * 900 + "Mia left. " + FILLER * 900 + "Then she called. " + FILLER * 900 + "Zoe slept."
    prompt = prompter.prompt(make_question(text, "she", ["Mia", "Zoe"]))
    assert WINDOW // 2 < len(prompt.tokens) <= WINDOW
    assert "week. Then<mask> called. Rain" in decode(prompt.tokens)
    assert pointed_at(prompt, decode) == [" Mia", " Zoe"]


def test_a_text_that_fits_is_read_whole(prompter, decode):
    text = FILLER * 30 + "Mia paid Zoe as she won."
    assert decode(prompter.prompt(make_question(text, "she", ["Mia", "Zoe"])).tokens).count("Rain") == 30


@pytest.mark.parametrize("filler", [FILLER * 20, "\U0001f9ed" * 900 + " "])
def test_a_hundred_scattered_candidates_fit(prompter, filler):
    names = [f"Guest{n}" for n in range(100)]
    prompt = prompter.prompt(make_question(f" {filler}".join([*names, "he", ""]), "he", names))
    assert len(prompt.tokens) <= WINDOW and len(prompt.candidates) == 100


@st.composite
def spanned_texts(draw):
    text = draw(st.text(st.characters() | st.sampled_from(" \n'sa\ud800\u200b"), min_size=1, max_size=60))
    span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    return text, draw(st.lists(span, min_size=3, max_size=5))


@given(spanned_texts(), st.booleans())
def test_any_question_gives_a_sound_prompt_in_any_order(prompter, spanned, allow_none):
    text, (pronoun, *spans) = spanned
    candidates = tuple(Span.of(text, *span) for span in spans)
    prompt = prompter.prompt(Question(text, *pronoun, candidates, allow_none))
    assert prompt.tokens[prompt.mask] == MASK and bool(prompt.others) == allow_none
    assert all(
        words and all(0 <= w.start < w.end <= len(prompt.tokens) for w in words)
        for words in prompt.candidates
    )
    backward = prompter.prompt(Question(text, *pronoun, candidates[::-1], allow_none))
    assert (backward.tokens, backward.candidates[::-1]) == (prompt.tokens, prompt.candidates)


@given(spanned_texts(), st.integers(0, 20))
def test_an_excerpt_keeps_its_spans(spanned, reach):
    text, spans = spanned
    short, moved = excerpt(text, spans, [reach] * len(spans))
    assert [short[s:e] for s, e in moved] == [text[s:e] for s, e in spans]


@given(st.lists(st.tuples(st.text("abc", min_size=1), st.text(" \r\n\t\u00a0", min_size=1)), min_size=1))
def test_tidying_keeps_spans_on_their_words(pairs):
    text, spans = "", []
    for word, space in pairs:
        spans.append((len(text), len(text) + len(word)))
        text += word + space
    clean, moved = tidy(text, spans)
    assert clean == "".join(" " + word for word, _ in pairs)
    assert [clean[s:e] for s, e in moved] == [word for word, _ in pairs]
