"""Words, sentences, the default filter, and reading text files."""

import gzip
import json
import textwrap
import unicodedata
from collections import Counter
from compression import zstd

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexing.errors import InputError
from indexing.patterns import Pattern
from indexing.records import BadRecord, parse_record
from indexing.sentences import MAX_SENTENCE, paragraphs, split_paragraph, split_record
from indexing.sources import ReadOptions, Source
from indexing.textfiles import read_lines, read_text
from indexing.words import split_words, word_lines
from resolver.indexes import PRECEDENTS

STORY = [
    "Dr. Okafor didn't call Mr. Lind, but she wrote to J. R. Hartley of the U.S. Senate on Monday.",
    "It cost $3.50, e.g. one coffee, so they paid.",
    '"Stop!" he said, and it was over.',
    "Was it enough?",
    "The dog barked at Tom... and then it slept.",
    "we left early.",
]


def from_text_file(text):
    return [sentence for part in paragraphs(text.splitlines()) for sentence in split_paragraph(part)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("She DIDN’T, and can't; he won't.", "she did not and can not he will not"),
        ("cannot cannot scannot", "can not can not scannot"),
        ("It's Tom's, 'they'd' say", "it 's tom 's they 'd say"),
        ("the dogs' o'clock 's'", "the dogs o clock s"),
        (unicodedata.normalize("NFD", "Café Zoë"), "café zoë"),
        ("well-known\u00a0co\u00adop—ﬁne", "well known coop fine"),
        ('title:(a OR b)^2 "c"~3', "title a or b 2 c 3"),
        ("a\ud800b\0c", "a b c"),
    ],
)
def test_words(text, words):
    assert split_words(text) == words.split()


@given(st.lists(st.text("ant's’ d.É\u0301w", max_size=14), max_size=5))
def test_words_do_not_depend_on_neighbouring_sentences(lines):
    assert [line.decode().split() for line in word_lines(lines)] == [split_words(line) for line in lines]


def test_sentences():
    assert split_record(" ".join(STORY)) == STORY


@pytest.mark.parametrize("width", range(30, 125, 7))
def test_wrapped_prose_gives_the_same_sentences(width):
    wrapped = textwrap.fill(" ".join(STORY), width).replace("\n", "\r\n")
    assert from_text_file(f"A Title\r\n\r\n{wrapped}\r\n") == ["A Title", *STORY]


def test_a_wrapped_record_is_unwrapped():
    assert split_record(textwrap.fill(" ".join(STORY), 50)) == STORY


@pytest.mark.parametrize(
    "lines",
    [STORY, ["the dog barked", "the cat ran"], ["Chapter One", "Nobody came to the door that night."]],
)
def test_one_sentence_on_each_line(lines):
    assert from_text_file("\n".join(lines)) == lines


@given(st.text(st.sampled_from(list("aB.!?\"') \n\r\t\u00a0\u2028")), max_size=60))
def test_splitting_loses_nothing_but_space(text):
    for sentences in (split_record(text), from_text_file(text)):
        assert "".join("".join(sentences).split()) == "".join(text.split())
        assert all(sentence == " ".join(sentence.split()) != "" for sentence in sentences)


ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=40)
FIELDS = st.dictionaries(st.sampled_from(["text", "url"]), ANY_TEXT | st.none() | st.lists(st.integers()))


@given(FIELDS.map(json.dumps) | ANY_TEXT)
def test_any_line_gives_clean_sentences_or_names_its_place(line):
    try:
        sentences, url = parse_record(Source("a", "a.jsonl", "jsonl"), 7, line, ReadOptions())
    except BadRecord as error:
        assert str(error).startswith("a.jsonl, line 7: ")
    else:
        assert not {*b"\t\n\0\x1b"} & {*"".join([*sentences, url]).encode()}
        assert len(word_lines(sentences)) == len(sentences)


@given(ANY_TEXT.filter(lambda text: "*" not in text))
def test_any_text_is_a_pattern_that_matches_itself(text):
    assert Pattern.parse(f"{text} end").matches(split_words(f"start {text} end"))


def test_an_endless_sentence_is_cut():
    text = "word " * 1000 + "x" * 5000
    sentences = split_record(text)
    assert max(map(len, sentences)) <= MAX_SENTENCE
    assert "".join(sentences).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(
    ("sentence", "dropped"),
    [
        ("Ada paid Bo because he asked.", None),
        ("Ada paid Bo, but, sadly, he left.", None),
        ("Ada wept because Bo left her.", None),
        ("Although the old stone bridge was narrow, the carts crossed it.", None),
        ("Ada paid Bo " + "very " * 30 + "well because he asked.", None),
        ("Ada paid Bo " + "very " * 30 + "well and he left.", "length"),
        ("The band sorted items.", "unwanted"),
        ("We use cookies so you can sign in.", "boilerplate"),
        ("But it is.", "length"),
    ],
)
def test_default_filter(sentence, dropped):
    counts = Counter()
    assert PRECEDENTS.select([sentence], counts) == ([] if dropped else [sentence])
    assert list(+counts) == ([dropped] if dropped else [])


@pytest.mark.parametrize(("suffix", "pack"), [("", bytes), (".gz", gzip.compress), (".ZST", zstd.compress)])
def test_text_files_keep_line_ends_and_lose_the_mark(tmp_path, suffix, pack):
    path = tmp_path / f"a.txt{suffix}"
    path.write_bytes(pack("\ufeffZoë\r\nb\n".encode()))
    assert list(read_lines(path)) == ["Zoë\r\n", "b\n"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_or_refused(tmp_path, encoding):
    path = tmp_path / "a.txt"
    path.write_text("one\ntwo\nZoë\n", encoding=encoding)
    assert read_text(path, encoding) == "one\ntwo\nZoë\n"
    with pytest.raises(InputError, match=r"a\.txt, line \d: .*--encoding"):
        read_text(path)


def test_text_file_limits_and_unknown_encoding(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("ab\nabcdef\n")
    with pytest.raises(InputError, match="line 2: longer than the limit of 5"):
        list(read_lines(path, limit=5))
    with pytest.raises(InputError, match="longer than the limit of 8"):
        read_text(path, limit=8)
    with pytest.raises(InputError, match="not a text encoding"):
        read_text(path, "klingon")
