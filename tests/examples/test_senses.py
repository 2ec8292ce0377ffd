from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.examples.clauses import close_synonyms
from resolver.examples.senses import path_similarity, senses
from resolver.syntax import wordnet

WORDS = {
    "n": "i he outlaw sheriff glass paris entity 'hood zyrian",
    "v": "shoot hit inhibit restrain aah zoom",
}


@pytest.mark.parametrize("pos", WORDS)
def test_path_similarity_is_nltks(pos):
    def synsets(word):
        return [lemma.synset() for lemma in wordnet.reader().lemmas(word, pos)]

    for one, other in product(WORDS[pos].split(), repeat=2):
        best = max(a.path_similarity(b) for a, b in product(synsets(one), synsets(other)))
        assert path_similarity(one, other, pos) == pytest.approx(best), (one, other)


@given(word=st.text(max_size=8), pos=st.sampled_from("nva"))
def test_any_word_is_like_itself_or_has_no_sense(word, pos):
    assert path_similarity(word, word, pos) == bool(senses(word, pos))


def test_a_synonym_needs_both_a_shared_sense_and_like_use():
    assert "purchase" in close_synonyms("buy", "v") and "mad" in close_synonyms("angry", "a")
    assert "sell" not in close_synonyms("buy", "v") and "miss" not in close_synonyms("escape", "v")
