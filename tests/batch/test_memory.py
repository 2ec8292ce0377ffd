"""What a process keeps from one text to the next is bounded."""

import weakref

from resolver import Resolver
from resolver.syntax import pipeline

STORY = "The bakers hated the ovens because they were smoking."


def test_a_full_vocabulary_is_dropped_and_no_answer_changes(monkeypatch):
    resolver = Resolver("sieve")
    before = resolver.resolve(STORY)
    old = weakref.ref(pipeline.load())
    monkeypatch.setattr(pipeline, "MOST_WORDS", len(pipeline.load().vocab) + 200)
    pipeline.load().make_doc(" ".join(f"unheard{number}" for number in range(300)))
    assert resolver.resolve(STORY) == before
    assert old() is None and "unheard7" not in pipeline.load().vocab
