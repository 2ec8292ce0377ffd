"""Train the reader on labelled questions, and calibrate it on held-out ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from resolver.evaluation.items import Item
from resolver.evaluation.paired import Change, Measure, accuracy_measures, changes
from resolver.reader.adapters import read_adapter
from resolver.reader.head import check_head
from resolver.reader.pretrained import CHECKPOINT, TOKENIZER
from resolver.reader.prompts import Prompt, Prompter
from resolver.reader.second_look import FIT, finalists, revised
from resolver.reader.sizes import Size
from resolver.training.encoder import Encoder, best_device, quickest_precision, save_tensors
from resolver.training.loop import Checkpoint, Group, train
from resolver.training.questions_loss import batch_loss
from resolver.training.questions_model import QuestionModel
from resolver.training.questions_plan import BATCH_TOKENS, Portion, plan_stage, runs_of

_GLIMPSE_CHARACTERS = 30_000
_TEMPERATURES = np.geomspace(0.5, 4, 43)
_TEMPERATURE_PRIOR = 4.0


@dataclass(frozen=True)
class ReaderOptions:
    """A run's settings. `start` is the adapter to go on from, or None for the plain pretrained model.

    `second_look` adds that head if `start` lacks it. Of the examples that train it, `first_look_share` also
    train the first look.
    """

    size: Size
    start: Path | None
    rank: int = 16
    frozen_share: float = 1 / 3
    rate: float = 3.5e-4
    second_look: bool = False
    first_look_share: float = 1.0
    batch_tokens: int = BATCH_TOKENS
    seed: int = 0
    reports: int = 1


@dataclass(frozen=True)
class ReaderOutcome:
    """What changed on each held-out set, and the new temperature."""

    changes: dict[str, list[Change]]
    temperature: float


def train_reader(
    stages: Sequence[Sequence[Portion]],
    held_out: Mapping[str, Sequence[Item]],
    pretrained: Path,
    output: Path,
    options: ReaderOptions,
    checkpoint: Checkpoint | None = None,
) -> ReaderOutcome:
    """Train on the stages in turn, under one decay of the rate, and write the adapter to `output`.

    `pretrained` is the folder of the published model. A run resumes from `checkpoint` if its file exists.
    """
    prompter = Prompter(pretrained / TOKENIZER)
    model = load_model(pretrained, options)
    before = {name: _accuracy(scores_of(model, prompter, items), items) for name, items in held_out.items()}
    fit(model, prompter, stages, held_out, options, checkpoint)
    scores = {name: scores_of(model, prompter, items) for name, items in held_out.items()}
    temperature = best_temperature(
        [row for rows in scores.values() for row in rows], [i for items in held_out.values() for i in items]
    )
    save_model(model, temperature, output)
    found = {name: changes(before[name], _accuracy(scores[name], items)) for name, items in held_out.items()}
    return ReaderOutcome(found, temperature)


def load_model(pretrained: Path, options: ReaderOptions) -> QuestionModel:
    """The model as training finds it."""
    size, seed, start = options.size, options.seed, None
    if options.start:
        arrays = read_adapter(options.start, size)
        check_head(arrays, size.width, options.start)
        start = {name: torch.from_numpy(array) for name, array in arrays.items()}
    frozen = round(options.frozen_share * size.layers)
    precision = quickest_precision(best_device())
    encoder = Encoder(
        pretrained / CHECKPOINT, size, options.rank, frozen, start, precision=precision, seed=seed
    )
    return QuestionModel(encoder, start, seed, options.second_look)


def save_model(model: QuestionModel, temperature: float, output: Path) -> None:
    """Write the adapter, the head and the temperature."""
    tensors = model.encoder.tensors() | model.head | {"temperature": torch.tensor([temperature])}
    save_tensors(tensors, output)


def fit(
    model: QuestionModel,
    prompter: Prompter,
    stages: Sequence[Sequence[Portion]],
    held_out: Mapping[str, Sequence[Item]],
    options: ReaderOptions,
    checkpoint: Checkpoint | None = None,
) -> None:
    """Train in place. Progress reports score the first part of each held-out set."""
    plan = [
        batch
        for number, stage in enumerate(stages)
        for batch in plan_stage(stage, prompter, f"{options.seed} {number}", options.batch_tokens)
    ]
    mean_items = sum(map(len, plan)) / max(1, len(plan))

    def loss(step: int) -> Tensor:
        return batch_loss(model, plan[step], options.first_look_share) / mean_items

    def report() -> str:
        parts = []
        for name, items in held_out.items():
            first = next(runs_of(items, lambda item: len(item.question.text), _GLIMPSE_CHARACTERS), [])
            right = _right(scores_of(model, prompter, first), first)
            parts.append(f"{name} {sum(right)} of {len(right)}")
        return ", ".join(parts)

    train(
        [Group(model.encoder.adapter | model.head, options.rate)],
        len(plan),
        loss,
        checkpoint=checkpoint,
        report=report if options.reports > 1 else None,
        reports=options.reports,
        label="Training the reader",
        seed=options.seed,
    )


@torch.no_grad()
def scores_of(model: QuestionModel, prompter: Prompter, items: Sequence[Item]) -> list[Tensor]:
    """Each item's log-probabilities, before any temperature."""
    prompts = [prompter.prompt(item.question) for item in items]
    order = sorted(range(len(items)), key=lambda n: len(prompts[n].tokens))
    scores: dict[int, Tensor] = {}
    for run in runs_of(order, lambda n: len(prompts[n].tokens), 2 * BATCH_TOKENS):
        scores |= zip(run, _both_looks(model, [prompts[n] for n in run]), strict=True)
    return [scores[n] for n in range(len(items))]


def _both_looks(model: QuestionModel, prompts: Sequence[Prompt]) -> Iterator[Tensor]:
    table = model(prompts)[0].cpu().numpy()
    rows = [row[[*range(len(prompt.fillers)), -1]] for row, prompt in zip(table, prompts, strict=True)]
    pairs = [finalists(*each) if FIT in model.head else [] for each in zip(prompts, rows, strict=True)]
    filled = [prompt.filled(n) for prompt, pair in zip(prompts, pairs, strict=True) for n in pair]
    fits = iter(model([], filled)[1].tolist() if filled else [])
    for row, pair in zip(rows, pairs, strict=True):
        yield torch.from_numpy(revised(row, pair, np.array([next(fits) for _ in pair])))


def _place(item: Item) -> int:
    return len(item.question.candidates) if item.answer is None else item.answer


def _right(scores: Sequence[Tensor], items: Sequence[Item]) -> list[bool]:
    return [int(row.argmax()) == _place(item) for row, item in zip(scores, items, strict=True)]


def _accuracy(scores: Sequence[Tensor], items: Sequence[Item]) -> list[Measure]:
    return accuracy_measures([item.group for item in items], _right(scores, items))


def best_temperature(scores: Sequence[Tensor], items: Sequence[Item]) -> float:
    """The divisor of the scores under which the answers are likeliest. A few items leave it near 1."""

    def cost(temperature: float) -> float:
        pairs = zip(scores, items, strict=True)
        likelihood = sum(float((row / temperature).log_softmax(0)[_place(item)]) for row, item in pairs)
        return _TEMPERATURE_PRIOR * float(np.log(temperature)) ** 2 - likelihood

    return min(map(float, _TEMPERATURES), key=cost)
