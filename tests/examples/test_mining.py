from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.examples import tables
from resolver.examples.frames import frames_in, may_hold_frame
from resolver.examples.mining import mine_shard, read_frames
from resolver.syntax.parser import parse_sentences


def frames(sentence):
    return list(frames_in(next(parse_sentences([sentence]))))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("I thanked him because he helped.", ("thank", "o", "cause", "help", "s", False)),
        ("I thanked him because I was grateful.", ("thank", "s", "cause", "grateful", "s", False)),
        (
            "We invited the girls, but they did not show up.",
            ("invite", "o", "contrast", "show_up", "s", True),
        ),
        ("When I pushed her, she got angry.", ("push", "o", "time", "angry", "s", False)),
        (
            "She was fired by the men although she worked hard.",
            ("fire", "o", "concession", "work", "s", False),
        ),
    ],
)
def test_a_settled_pronoun_gives_a_frame(sentence, expected):
    (frame,) = frames(sentence)
    first, second = frame.first, frame.second
    assert (first.lemma, first.side, frame.relation, second.lemma, second.side, second.negated) == expected
    assert may_hold_frame(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "The farmer thanked the miller because he helped.",
        "I took the bus because it was raining.",
        "His brother left because he was bored.",
        "We left early because she was tired.",
    ],
)
def test_an_unsettled_pronoun_gives_none(sentence):
    assert frames(sentence) == []


def test_the_filter_passes_over_hopeless_sentences():
    assert not any(
        map(may_hold_frame, ["The rain stopped.", "The rain stopped, so we left.", "I like tea and cake."])
    )


def test_frames_are_stored_whole(tmp_path):
    sentence = "I blamed him because he lied."
    mine_shard([(3, "Nothing here."), (7, sentence)], tmp_path / "part")
    assert list(read_frames(tmp_path / "part")) == [(7, frame) for frame in frames(sentence)]


@given(parts=st.lists(st.lists(st.sampled_from("abcdefghij"), max_size=12), max_size=4))
def test_merged_counts_equal_a_counter(tmp_path_factory, parts):
    stored = [tables.summed(tables.hashed(part), np.ones(len(part))) for part in parts]
    target = tmp_path_factory.mktemp("merge") / "counts"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "ROWS_IN_MEMORY", 5)
        tables.merge_tables(stored.__getitem__, range(len(parts)), tables.summed, target)
    expected = Counter(key for part in parts for key in part)
    assert tables.CountTable.open(target).counts(tables.hashed("abcdefghijz")).tolist() == [
        expected[k] for k in "abcdefghijz"
    ]
