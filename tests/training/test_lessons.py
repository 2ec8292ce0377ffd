"""What a labelled text teaches, under each set's conventions."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.discourse.network import KINDS
from resolver.models import DOCUMENTS
from resolver.training.calibration import fit_confidence
from resolver.training.documents import lessons_of
from resolver.training.labels import SCHEMES, Labelled
from resolver.training.linker import plan_of
from resolver.training.variants import as_transcript, excerpts

TEXT = "Ann bought a lamp. She likes it."
ANN, LAMP, SHE, IT = range(4)
PEOPLE = (((0, 3), (19, 22)),)


def lesson(*arguments, **options):
    return lessons_of([[Labelled(*arguments, **options)]], DOCUMENTS, "texts")[0][0]


def right_antecedents(found, number):
    (piece,) = found.pieces
    return piece.pairs.columns[(piece.pairs.rows == number) & piece.right].tolist()


def test_a_link_is_right_and_having_no_antecedent_is_not():
    found = lesson(TEXT, PEOPLE)
    assert right_antecedents(found, SHE) == [ANN] and not found.kinds[SHE].any()


@pytest.mark.parametrize(
    ("scheme", "allowed", "taught"),
    [("chains", [], True), ("listed kinds", [LAMP], True), ("flat phrases", [], False)],
)
def test_what_a_set_does_not_annotate_is_not_taught_as_wrong(scheme, allowed, taught):
    found = lesson(TEXT, PEOPLE, SCHEMES[scheme])
    assert (right_antecedents(found, IT), found.weights[IT] > 0) == (allowed, taught)


def test_an_abstention_teaches_nothing():
    assert lesson(TEXT, PEOPLE, unsure=((29, 31),)).weights[IT] == 0


def test_a_split_antecedent_teaches_its_members():
    found = lesson("Ann met Tom in Rome. They ate.", (), members={(21, 25): ((0, 3), (8, 11))})
    (piece,) = found.pieces
    assert found.kinds[3].tolist() == [kind == "split" for kind in KINDS]
    assert piece.pairs.columns[piece.members == 1].tolist() == [1, 0]


def test_a_pronoun_in_the_chain_of_a_verb_is_for_a_clause():
    found = lesson("Ann resigned. That surprised everyone.", (((4, 12), (14, 18)),))
    verbs = found.pieces[0].shapes.choices["verb"]
    assert found.kinds[1].tolist() == [kind == "clause" for kind in KINDS]
    assert verbs.edges.words[0, verbs.places[0]] == 1


def test_a_transcript_puts_each_label_in_its_speakers_chain():
    spoken = Labelled("I won. I lost.", (((0, 1),), ((7, 8),)), speakers=((0, 6, "AnnLee"), (7, 14, "Tom")))
    written = as_transcript(spoken)
    assert [[written.text[slice(*span)] for span in chain] for chain in written.clusters] == [
        ["Ann Lee", "I"],
        ["Tom", "I"],
    ]


def test_excerpts_keep_their_labels_on_their_words():
    sentence = "The old porter locked the gate and he went home. "
    starts = range(0, 20 * len(sentence), len(sentence))
    chain = tuple(span for start in starts for span in ((start, start + 14), (start + 35, start + 37)))
    found = list(excerpts(Labelled(sentence * 20, (chain,)), [(s, s + 48) for s in starts], random.Random(0)))
    assert {short.text[slice(*span)] for short in found for span in short.clusters[0]} == {
        "The old porter",
        "he",
    }


@pytest.fixture(scope="module")
def texts():
    return [[lesson("The porter locked the gate and he went home. " * size, ())] for size in (1, 2, 40, 90)]


@given(st.integers(1, 3), st.integers(0, 99))
def test_a_plan_takes_every_passage_in_order_in_every_pass(texts, passes, seed):
    taken = [key for step in plan_of([(texts, passes)], seed) for key in step]
    for (one,) in texts:
        numbers = [number for found, number in taken if found is one]
        assert sorted(numbers) == sorted(list(range(len(one.pieces))) * passes)
        assert all(numbers.index(n - 1) < numbers.index(n) for n in range(1, len(one.pieces)))


def test_confidence_follows_many_samples_and_resists_few():
    samples = [({"bias": 1.0}, number % 4 == 0) for number in range(4000)]
    assert fit_confidence(samples, {"bias": 2.0})["bias"] == pytest.approx(-1.06, abs=0.05)
    assert fit_confidence(samples[:4], {"bias": 2.0})["bias"] > 1.7
