import json
import random
import tomllib
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import load_file

from indexing.errors import InputError
from resolver.evaluation.documents import Document
from resolver.evaluation.items import Item
from resolver.reader import files
from resolver.reader.model import Reader
from resolver.reader.pretrained import CHECKPOINT, pretrained
from resolver.reader.second_look import FIT
from resolver.reader.sizes import SIZES
from resolver.syntax.questions import make_question
from resolver.training import attention, questions, questions_data
from resolver.training.encoder import Encoder
from resolver.training.loop import Checkpoint, Group, train
from resolver.training.questions_excerpts import questions_in
from resolver.training.questions_loss import batch_loss
from resolver.training.questions_model import QuestionModel
from resolver.training.questions_plan import Portion, plan_stage
from resolver.training.questions_recipe import ReaderRecipe, RecipeFile
from resolver.training.questions_variants import Varier

RECIPES = Path(__file__).parents[2] / "scripts" / "training" / "recipes"
NAMES = ["Mia", "Zoe", "Omar", "Felix", "Ines", "Ravi", "Przemysl", "Lena"]


def twins(number):
    names = random.Random(number).sample(NAMES, 2)
    texts = [
        f"On day {number} {names[0]} paid {names[1]} as _ was {cue}{number}." for cue in ("rich", "poor")
    ]
    return [
        Item(f"{number}-{n}", make_question(text, "_", names), n, str(number)) for n, text in enumerate(texts)
    ]


GROUPS = [twins(number) for number in range(60)]


def test_twins_stay_together_and_overlaps_are_dropped(shared):
    split = questions_data.split("dpr", shared / "benchmarks")
    trained = [item for group in split.train for item in group]
    assert {item.group for item in trained}.isdisjoint(item.group for item in split.held_out)
    assert {"28", "29", "384", "385"}.isdisjoint(item.id for item in trained + split.held_out)
    assert (len(trained), len(split.held_out)) == (1154, 160)


def test_ungrouped_neighbours_are_found_to_be_twins():
    items = [replace(item, group=item.id) for item in (*twins(1), twins(2)[0], *twins(3))]
    assert [len(group) for group in questions_data.twins_of(items)] == [2, 1, 2]


def test_a_plan_keeps_twins_together_and_makes_the_passes_asked_for(prompter):
    plan = plan_stage([Portion(GROUPS[:20], 3), Portion(GROUPS[20:], 0.5)], prompter, "1")
    days = [Counter(e.prompt.tokens[3] for e in batch if len(e.answers) == 1) for batch in plan]
    assert all(count % 2 == 0 for batch in days for count in batch.values())
    uses = sum(days, Counter())
    counts = [uses[prompter.encode(f" {number}")[0][0]] // 2 for number in range(60)]
    assert counts[:20] == [3] * 20 and sorted(counts[20:]) == [0] * 20 + [1] * 20
    assert plan == plan_stage([Portion(GROUPS[:20], 3), Portion(GROUPS[20:], 0.5)], prompter, "1")


def test_variants_keep_the_right_answer():
    varier, generator, kinds = Varier(GROUPS), random.Random(0), Counter()
    for group in GROUPS * 10:
        for side, (question, answers) in enumerate(varier.draw(group, generator)):
            offered = [candidate.text for candidate in question.candidates]
            assert all(question.text[c.start : c.end] == c.text for c in question.candidates)
            people = question.text.split()[3:6:2]
            if len(answers) == 2:
                kinds["undecided"] += 1
            elif answers == (len(offered),):
                assert question.allow_none and offered == [people[1 - side]]
                kinds["none"] += 1
            else:
                assert offered[answers[0]] == people[side]
                kinds["same" if question.text == group[side].question.text else "renamed"] += 1
    assert len(kinds) == 4


def test_a_document_gives_questions_with_rivals_that_agree():
    words = tuple("Ann met Bea and Tom . She waved , he left and Bea hid her hat".split())
    chains = (((0, 1), (6, 7)), ((2, 3), (12, 13), (14, 15)), ((4, 5), (9, 10)))
    found = list(questions_in(Document("story", words, (" ",) * len(words), (0, 6), chains)))
    assert [(i.question.pronoun, [c.text for c in i.question.candidates], i.answer) for i in found] == [
        ("She", ["Ann", "Bea"], 0),
        ("her", ["Ann", "Bea"], 1),
    ]


@settings(max_examples=5)
@given(st.integers(0, 11))
def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path_factory, stop):
    def run(checkpoint, stop=None):
        weight = torch.ones(5, requires_grad=True)

        def loss(step):
            if step == stop:
                raise KeyboardInterrupt
            return (weight - torch.randn(5) * step).square().sum()

        train([Group({"weight": weight}, 0.1)], 12, loss, checkpoint=checkpoint, reports=4)
        return weight

    checkpoint = Checkpoint(tmp_path_factory.mktemp("run") / "checkpoint", "data")
    with pytest.raises(KeyboardInterrupt):
        run(checkpoint, stop)
    assert torch.equal(run(checkpoint), run(None))
    with pytest.raises(InputError, match="other data or settings"):
        run(replace(checkpoint, stamp="other data"))


@pytest.mark.parametrize("second_look", [False, True])
def test_training_learns_and_the_runtime_gives_the_trainers_scores(
    tiny, published, prompter, tmp_path, second_look
):
    groups = [[item] for item, _ in GROUPS]  # The first name is always right.
    held = [item for (item,) in groups[40:]]
    options = questions.ReaderOptions(tiny, None, rank=4, rate=0.02, second_look=second_look)
    output = tmp_path / "reader.safetensors"
    outcome = questions.train_reader([[Portion(groups[:40], 20)]], {"own": held}, published, output, options)
    (change,) = outcome.changes["own"]
    assert change.before.value < 0.8 < change.after.value
    assert load_file(output).get(FIT, torch.zeros(1)).any() == second_look

    files.install("tiny", published)
    held = [replace(item, question=replace(item.question, allow_none=True)) for item in held]
    model = questions.load_model(published, replace(options, start=output, rank=8, frozen_share=0))
    expected = (torch.stack(questions.scores_of(model, prompter, held)) / outcome.temperature).softmax(1)
    found = np.exp(Reader("tiny", output).score(item.question for item in held))
    assert np.abs(found - expected.numpy()).max() < 0.05


def test_the_adapter_of_a_frozen_layer_still_counts_and_is_saved_unchanged(
    tiny, published, prompter, monkeypatch
):
    monkeypatch.setattr(questions, "quickest_precision", lambda device: torch.float32)
    options = questions.ReaderOptions(tiny, tiny.adapter, rank=4, frozen_share=1)
    frozen, free = (questions.load_model(published, replace(options, frozen_share=n)) for n in (1, 0))
    torch.testing.assert_close(*(questions.scores_of(m, prompter, GROUPS[0]) for m in (frozen, free)))
    assert not frozen.encoder.adapter
    assert torch.equal(frozen.encoder.tensors()["1.qkv.widen"], load_file(tiny.adapter)["1.qkv.widen"])


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="integers are used only on x86")
def test_integers_give_nearly_the_gradients_of_fp32(prompter):
    def gradient(precision):
        size, cpu = SIZES["base"], torch.device("cpu")
        start = load_file(size.adapter)
        encoder = Encoder(pretrained(size) / CHECKPOINT, size, 0, 8, start, device=cpu, precision=precision)
        batch_loss(QuestionModel(encoder, start), batch, 1).backward()
        return torch.cat([factor.grad.flatten() for factor in encoder.adapter.values()])

    (batch,) = plan_stage([Portion(GROUPS[:6], 1)], prompter, "0")
    assert torch.cosine_similarity(gradient(torch.int8), gradient(torch.float32), 0) > 0.9


@settings(max_examples=20)
@given(st.lists(st.integers(1, 5), min_size=1, max_size=6))
def test_a_gpus_padded_attention_equals_a_cpus(lengths):
    joined = torch.randn(
        sum(lengths), 3 * 128, generator=torch.Generator().manual_seed(0), requires_grad=True
    )
    found, expected = attention.padded(lengths, joined.device)(joined), attention.in_runs(lengths)(joined)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(
        *(torch.autograd.grad(each.square().sum(), joined) for each in (found, expected))
    )


def test_the_temperature_undoes_overconfidence():
    items = [GROUPS[0][n % 4 == 0] for n in range(200)]
    scores = [torch.tensor([3 * np.log(3), 0, -np.inf])] * len(items)
    assert questions.best_temperature(scores, items) == pytest.approx(3, rel=0.15)
    assert questions.best_temperature([], []) == pytest.approx(1)


def test_a_recipe_splits_a_file_by_the_twins_that_another_has(tmp_path):
    def write(name, items):
        rows = (
            {"qID": item.id, "sentence": item.question.text, "answer": str(item.answer + 1)}
            | {f"option{n}": span.text for n, span in enumerate(item.question.candidates, 1)}
            for item in items
        )
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))

    write("all.jsonl", GROUPS[1] + GROUPS[2])
    write("some.jsonl", GROUPS[2][:1])
    for option, expected in (("only", GROUPS[2]), ("without", GROUPS[1])):
        (group,) = RecipeFile("all.jsonl", **{option: "some.jsonl"}).groups(tmp_path, [])
        assert [item.question.text for item in group] == [item.question.text for item in expected]


def test_the_shipped_recipes_are_sound_and_a_bad_one_is_refused():
    tables = [tomllib.loads(path.read_text()) for path in RECIPES.glob("reader-*.toml")]
    assert {ReaderRecipe.of(table).options.size.name for table in tables} == {"large", "base"}
    with pytest.raises(InputError, match="'typo' must be one of its sources"):
        ReaderRecipe.of(tables[0] | {"stages": [{"passes": {"typo": 1}}]})
    with pytest.raises(InputError, match="not a reader's recipe"):
        ReaderRecipe.of(tables[0] | {"options": {"speed": 1}})
