"""Search against brute force, and its ranking against BM25's formula."""

import math
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import indexing.build
import indexing.search
import indexing.shards
from indexing import Index
from indexing.errors import InputError
from indexing.patterns import MAX_GAP, PatternTooBroad
from resolver.indexes import build_index
from tests.indexing.samples import PATTERNS, texts, write_jsonl

WORDS = ["a", "b", "c", "not", "x"]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """Several shards of few words, with long runs of x so that gaps fall on both sides of the bound."""
    generator = random.Random(0)
    lines = [
        " ".join(
            generator.choices(WORDS, [1, 1, 1, 1, generator.choice([1, 30])], k=generator.randint(1, 36))
        )
        for _ in range(900)
    ]
    folder = tmp_path_factory.mktemp("search")
    source = write_jsonl(folder / "a.jsonl", [{"text": line} for line in lines])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(indexing.build, "PIECE_SIZE", 5_000)
        patch.setattr(indexing.shards, "SMALLEST_SHARD", 200)
        build_index(source, folder / "index", keep="all", workers=1)
    with Index.open(folder / "index") as index:
        assert len(index.manifest.shards) > 2
        yield index


def brute_force(pattern, sentences):
    items = re.sub(r"\*( \*)+", "*", " ".join(i if i == "*" else "|".join(i) for i in pattern)).strip("* ")
    regex = "".join(rf"(\w+ ){{1,{MAX_GAP}}}" if item == "*" else f"({item}) " for item in items.split())
    return {number for number, text in enumerate(sentences) if re.search(f" {regex}", f" {text} ")}


slots = st.sets(st.sampled_from(WORDS), min_size=1, max_size=2)
patterns = st.lists(st.just("*") | slots | slots, min_size=1, max_size=7).filter(
    lambda p: p.count("*") < len(p)
)


@settings(max_examples=150)
@given(patterns, st.integers(1, 20))
def test_no_miss_and_no_false_hit(index, pattern, limit):
    hits = index.search(pattern, 1000)
    assert sorted(hit.id for hit in hits) == sorted(brute_force(pattern, texts(index.path)))
    assert hits == sorted(hits, key=lambda hit: (-hit.score, hit.id))
    assert index.search(pattern, limit) == hits[:limit]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(indexing.search, "FREQUENT", 0)
        assert index.search(pattern, limit) == hits[:limit]


@pytest.mark.parametrize("pattern", ["the", "at the", "the * the", [{"he", "she"}, "*", {"not", "the"}]])
def test_skipping_blocks_loses_no_best_hit(built, pattern, monkeypatch):
    """Lucene starts to skip after a thousand hits, unless it is asked for them all."""
    with Index.open(built) as index:
        every = index.search(pattern, len(index))
        assert len(every) > 1500
        assert index.search(pattern, 30) == every[:30]
        monkeypatch.setattr(indexing.search, "FREQUENT", 0)
        assert index.search(pattern, 30) == every[:30]


def test_scores_are_bm25_over_the_whole_index(index):
    sentences = [text.split() for text in texts(index.path)]
    average = sum(map(len, sentences)) / len(sentences)

    def score(word, words):
        having = sum(word in sentence for sentence in sentences)
        idf = math.log(1 + (len(sentences) - having + 0.5) / (having + 0.5))
        return idf * words.count(word) / (words.count(word) + 0.9 * (0.6 + 0.4 * len(words) / average))

    hits = index.search("a * not", 50)
    assert len(hits) == 50
    for hit in hits:
        assert hit.score == pytest.approx(sum(score(word, hit.text.split()) for word in ("a", "not")), 1e-5)


def test_text_is_matched_as_people_type_it(tmp_path):
    lines = ["Zoë DIDN’T pay, but he's rich.", "Ask Bo. Then leave.", "x " + "gap " * MAX_GAP + "y"]
    build_index(write_jsonl(tmp_path / "a.jsonl", [{"text": t} for t in lines]), tmp_path / "i", keep="all")
    with Index.open(tmp_path / "i") as index:
        for pattern in ["zoe\u0308 didn't", "* did not pay but he *", '+"pay"~ *rich^', [{"Didn't"}, "pay"]]:
            assert [hit.text for hit in index.search(pattern)] == lines[:1]
        assert [hit.text for hit in index.search("x * y")] == lines[2:]
        for pattern in ["pay * but", "ask * leave", "pay OR rich", "ric?", "paid"]:
            assert index.search(pattern) == []


@pytest.mark.parametrize("pattern", ["", "  ", "* *", "?!", "a " * 65, [{"two words", "three more words"}]])
def test_bad_patterns(index, pattern):
    with pytest.raises(InputError):
        index.search(pattern)


def test_too_much_work_is_refused_and_a_rare_word_still_searches(index, monkeypatch):
    monkeypatch.setattr(indexing.search, "MAX_CANDIDATES", 30)
    with pytest.raises(PatternTooBroad, match="lower the limit"):
        index.search("a * b", 100)
    monkeypatch.setattr(indexing.search, "MAX_POSTINGS", 500)
    with pytest.raises(PatternTooBroad, match="add a rarer word"):
        index.search("a * b")
    assert index.search("a * b * unheard") == []


def test_threads(built, expected):
    with Index.open(built) as index, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda pattern: index.search(pattern, 40), PATTERNS * 4)) == expected[3] * 4


def test_sentences_come_in_the_order_asked(index):
    every = texts(index.path)
    ids = [len(index) - 1, 0, 400, 0]
    assert [text for text, _ in index.sentences(ids)] == [every[number] for number in ids]
    with pytest.raises(IndexError):
        index.sentences([len(index)])
