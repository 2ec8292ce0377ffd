from collections import Counter

from resolver.reader.prompts import Prompt
from scripts.training import reader_data
from scripts.training.reader import Example, schedule


def test_held_out_items_and_copies_of_test_items_are_not_trained_on(shared):
    split = reader_data.split("dpr", shared / "benchmarks")
    trained = [item for group in split.train for item in group]
    assert {item.group for item in trained}.isdisjoint(item.group for item in split.held_out)
    assert {"28", "29", "384", "385"}.isdisjoint(item.id for item in trained + split.held_out)
    assert len(trained) + len(split.held_out) + split.dropped == 1322


def test_a_schedule_keeps_twins_together_and_makes_the_passes_asked_for():
    def twins(first, count):
        return [[Example(Prompt((n,) * 20, 0, (), ()), side) for side in (0, 1)] for n in range(first, count)]

    plan = schedule([(twins(0, 50), 3), (twins(100, 200), 0.5)], seed=1)
    assert all(Counter(e.answer for e in batch) == {0: len(batch) / 2, 1: len(batch) / 2} for batch in plan)
    uses = Counter(example.prompt.tokens[0] for batch in plan for example in batch if example.answer)
    assert [uses[n] for n in range(50)] == [3] * 50
    assert sorted(uses[n] for n in range(100, 200)) == [0] * 50 + [1] * 50
