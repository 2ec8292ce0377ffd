"""Train a linker: the coreference head, on an encoder with an adapter or on static vectors."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from resolver.discourse.head import PREFIX, numbered
from resolver.training import loop
from resolver.training.encoder import Encoder
from resolver.training.head import link_loss, new_head, shape_loss
from resolver.training.lessons import Lesson
from resolver.weights import label_names

STEP_TOKENS = 800
_OPEN_LESSONS = 8
# The mean of the weights over the end of a run is less overconfident than the last step's.
_AVERAGED, _FEWEST_AVERAGED = 0.6, 100
_LOWER_DROPOUT = 0.1
_LEAST_LABEL_COUNT = 12
_MOST_CACHED_TOKENS = 2_000_000

type Step = list[tuple[Lesson, int]]


def plan_of(
    sources: Sequence[tuple[Sequence[Sequence[Lesson]], float]], seed: int, tokens: int = STEP_TOKENS
) -> list[Step]:
    """Steps in which each source's passes (perhaps a fraction of one) are spread over the whole run.

    A text takes its forms in turn, from pass to pass. A step mixes passages of several texts.
    Each text's passages come in order.
    """
    generator = random.Random(seed)
    timed = []
    for texts, passes in sources:
        count = round(passes * len(texts))
        order = [
            texts[n][(n + turn) % len(texts[n])]
            for turn in range(int(passes) + 1)
            for n in generator.sample(range(len(texts)), len(texts))
        ]
        timed += [((n + generator.random()) / count, lesson) for n, lesson in enumerate(order[:count])]
    waiting = [lesson for _, lesson in sorted(timed, key=lambda pair: -pair[0])]
    steps: list[Step] = []
    opened: Step = []
    size = tokens
    while waiting or opened:
        while waiting and len(opened) < _OPEN_LESSONS:
            opened.append((waiting.pop(), 0))
        lesson, number = opened.pop(generator.randrange(len(opened)))
        if size >= tokens:
            steps.append([])
            size = 0
        steps[-1].append((lesson, number))
        size += len(lesson.pieces[number].passage.tokens)
        if number + 1 < len(lesson.pieces):
            opened.append((lesson, number + 1))
    return steps


class LinkerTrainer:
    """A linker's weights while they change. `start` has saved weights to go on from.

    A mention of an earlier passage keeps the vector that it had when that passage was trained on, so a step
    encodes only its own passages and still compares their mentions with the whole text before.
    """

    def __init__(
        self, encoder: Encoder | None, lessons: Sequence[Lesson], start: Mapping[str, Tensor] | None
    ) -> None:
        self.encoder = encoder
        self._lower: dict[tuple[Lesson, int], Tensor] = {}
        self._cached_tokens = 0
        self._memory: dict[Lesson, dict[int, Tensor]] = {}
        self._labels: dict[Lesson, np.ndarray] = {}
        saved = {
            key.removeprefix(PREFIX): value for key, value in (start or {}).items() if key.startswith(PREFIX)
        }
        saved = saved or self._untrained(lessons)
        self._names = saved.pop("names")
        self._numbers = label_names(self._names.numpy().astype(np.uint8))
        self._device = encoder.device if encoder else torch.device("cpu")
        saved = {name: value.to(self._device, torch.float32) for name, value in saved.items()}
        self._scaling = {name: saved.pop(name) for name in ("mean", "scale") if name in saved}
        self.head = {name: value.requires_grad_() for name, value in saved.items()}

    def _untrained(self, lessons: Sequence[Lesson]) -> dict[str, Tensor]:
        counts = Counter(label for lesson in lessons for row in lesson.labels for label in row)
        names = sorted(label for label, count in counts.items() if count >= _LEAST_LABEL_COUNT)
        width = self.encoder.size.width if self.encoder else lessons[0].vectors.shape[1]
        head = new_head(len(names) + 1, width, self.encoder is not None)
        head["names"] = torch.tensor(list("\n".join(names).encode()), dtype=torch.uint8)
        if self.encoder:
            with torch.no_grad():
                sample = [(lesson, 0) for lesson in lessons[:: len(lessons) // 30 + 1]]
                states = torch.cat(self._encode(self.encoder, sample)).cpu()
            head |= {"mean": states.mean(0).half(), "scale": (1.5 * states.std(0)).half()}
        return head

    def tensors(self) -> dict[str, Tensor]:
        """Everything that a linker's file holds."""
        head = self.head | self._scaling | {"names": self._names}
        adapter = self.encoder.tensors() if self.encoder else {}
        return {PREFIX + name: value for name, value in head.items()} | adapter

    def _encode(self, encoder: Encoder, step: Step) -> list[Tensor]:
        """The vector of each word of each passage."""
        passages = [lesson.pieces[number].passage for lesson, number in step]
        lower = {key: self._lower[key] for key in step if key in self._lower}
        if new := {
            key: passage.tokens for key, passage in zip(step, passages, strict=True) if key not in lower
        }:
            states = encoder.lower(list(new.values())).half()
            lower |= zip(new, states.split(list(map(len, new.values()))), strict=True)
            if self._cached_tokens < _MOST_CACHED_TOKENS:
                self._cached_tokens += len(states)
                self._lower |= {key: lower[key].cpu() for key in new}
        lengths = [len(passage.tokens) for passage in passages]
        states = torch.cat([lower[key].to(encoder.device) for key in step]).float()
        states = functional.dropout(states, _LOWER_DROPOUT, torch.is_grad_enabled())
        upper = encoder.upper(states, lengths).split(lengths)
        return [rows[torch.from_numpy(p.places)].mean(1) for rows, p in zip(upper, passages, strict=True)]

    def _words(self, encoder: Encoder, step: Step) -> list[Tensor]:
        return [
            (words - self._scaling["mean"]) / self._scaling["scale"] for words in self._encode(encoder, step)
        ]

    def _earlier(self, encoder: Encoder, lesson: Lesson, stop: int) -> list[Tensor]:
        """The vectors of the mentions of the pieces before `stop`. A resumed run has to make them again."""
        memory = self._memory.setdefault(lesson, {})
        for number in range(stop):
            if number not in memory:
                with torch.no_grad():
                    memory[number] = self._words(encoder, [(lesson, number)])[0][
                        lesson.pieces[number].anchors
                    ]
        return [memory[number] for number in range(stop)]

    def _loss(self, step: Step, dropout: float) -> Tensor:
        step = sorted(step, key=lambda key: len(key[0].pieces[key[1]].passage.tokens))
        words = dict(zip(step, self._words(self.encoder, step), strict=True)) if self.encoder else {}
        for (lesson, number), states in words.items():
            self._memory.setdefault(lesson, {})[number] = states[lesson.pieces[number].anchors].detach()
        losses = []
        for lesson, number in step:
            piece = lesson.pieces[number]
            earlier = np.unique(piece.pairs.columns[piece.pairs.columns < piece.mentions.start])
            involved = np.concatenate([earlier, piece.mentions])
            if self.encoder:
                states = words[lesson, number]
                before = self._earlier(self.encoder, lesson, number) if len(earlier) else []
                remembered = torch.cat([states[:0].detach(), *before])[torch.from_numpy(earlier)]
                vectors = torch.cat([remembered, states[piece.anchors]])
                if piece.shapes:
                    losses.append(shape_loss(self.head, piece.shapes, functional.dropout(states, dropout)))
            else:
                vectors = torch.from_numpy(lesson.vectors[involved]).float()
            if lesson not in self._labels:
                self._labels[lesson] = numbered(lesson.labels, self._numbers)
            losses.append(
                link_loss(
                    self.head, lesson, piece, involved, self._labels[lesson][involved], vectors, dropout
                )
            )
        for lesson, number in step:
            if number + 1 == len(lesson.pieces):
                self._memory.pop(lesson, None)
        return torch.stack(losses).sum() / 100

    def train(
        self,
        plan: Sequence[Step],
        rate: float,
        checkpoint: loop.Checkpoint | None = None,
        report: Callable[[], str] | None = None,
        reports: int = 1,
    ) -> None:
        """Take the steps of a plan. `rate` is the peak learning rate."""
        tables = {
            name: value
            for name, value in self.head.items()
            if name == "pair" or name.endswith(("labels", "cues"))
        }
        maps = {name: value for name, value in self.head.items() if name not in tables}
        adapter = self.encoder.adapter if self.encoder else {}
        trained = self.head | adapter
        # The means have no gradient. As a group they are only saved and restored with the rest.
        means = {f"mean of {name}": value.detach().clone() for name, value in trained.items()}
        groups = [
            loop.Group(tables, rate * (3 if self.encoder else 1), 0.1),
            loop.Group(maps, rate * (0.7 if self.encoder else 1), 0.1),
            loop.Group(adapter | means, rate),
        ]
        first = round((1 - _AVERAGED) * len(plan))

        def loss(step: int) -> Tensor:
            for mean, value in zip(means.values(), trained.values(), strict=True) if step >= first else ():
                mean.lerp_(value.detach(), 1 / (1 + step - first))
            return self._loss(plan[step], 0.15 if self.encoder else 0.1)

        loop.train(groups, len(plan), loss, checkpoint=checkpoint, report=report, reports=reports)
        for mean, value in (
            zip(means.values(), trained.values(), strict=True) if len(plan) >= _FEWEST_AVERAGED else ()
        ):
            value.detach().copy_(mean)
