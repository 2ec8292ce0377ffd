"""The passages that the document encoder reads."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver import Resolver
from resolver.reader.passages import passages_of
from resolver.reader.pretrained import TOKENIZER, pretrained
from resolver.reader.sizes import SIZES
from resolver.reader.tokens import WINDOW, Tokeniser
from resolver.syntax.parser import parse_text

PIECES = [
    "Ann didn't go. ",
    "Thackeray's dog barked, ",
    "and ",
    "\n\n",
    "żółć ",
    "字" * 30 + " ",
    "x" * 90 + " ",
]


@pytest.fixture(scope="module")
def encode():
    return Tokeniser(pretrained(SIZES["base"]) / TOKENIZER).encode


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.integers(1, 120)), max_size=5))
def test_every_word_is_in_one_passage_that_fits(encode, runs):
    parse = parse_text("".join(piece * count for piece, count in runs))
    passages = list(passages_of(parse, encode))
    assert [word for passage in passages for word in passage.words] == list(range(len(parse)))
    for tokens, _, places in passages:
        assert len(tokens) <= WINDOW and places.min() > 0 and places.max() < len(tokens) - 1


def test_a_chain_crosses_passages_and_threads_change_nothing(monkeypatch):
    text = (
        "Greta ran the mill. "
        + "Rain fell on the roofs. Carts came up the lane. She weighed the flour. " * 60
    )
    results = []
    for threads in "12":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        results.append(Resolver(evidence=False).resolve(text))
    assert results[0] == results[1]
    assert {pronoun.antecedents[0].text for pronoun in results[0].pronouns} == {"Greta"}
