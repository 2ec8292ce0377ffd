"""Train the two models of the mined corpus: resolver/data/association.npz and selection.npz."""

import argparse
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from indexing import Index
from resolver.examples.association import event_logits, labels_of, place_vectors, vector_of
from resolver.examples.frames import Actor, Frame
from resolver.examples.mining import read_arguments
from resolver.examples.vectors import vectors
from scripts.training.corpus import frequent, packed, save
from scripts.training.counts import mined_frames, mined_parts
from scripts.training.destination import training_run

WIDTH, BATCH = 32, 1024
UNCONTESTED_WEIGHT = 0.5
type Factors = dict[str, torch.Tensor]


def _optimise(
    weights: Factors, rows: int, epochs: int, loss_of: Callable[[torch.Tensor], torch.Tensor]
) -> None:
    optimiser = torch.optim.AdamW(
        [w.requires_grad_() for w in weights.values()], weight_decay=0.05, fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-2, epochs * -(-rows // BATCH), pct_start=0.1)
    for _ in range(epochs):
        for batch in torch.randperm(rows).split(BATCH):
            optimiser.zero_grad()
            loss_of(batch).backward()
            optimiser.step()
            schedule.step()


def _dropout(*shape: int) -> torch.Tensor:
    return (torch.rand(shape) > 0.15) / 0.85


def _kind(actor: Actor) -> str:
    return actor.head if actor.form == "pronoun" else f"{actor.form} {actor.being}"


def train_events(frames: list[Frame], epochs: int = 4) -> dict[str, np.ndarray]:
    """Learn to tell each frame's antecedent from its rival.

    "I" is picked up more often than a noun, and a thing is seldom hungry. A separate term absorbs such facts
    about the actors, and is thrown away, so that the model is left with what the predicates say.
    """
    frames = [frame for frame in frames if frame.rival]
    rows = [[labels_of(f.relation, e, f.second) for e in (f.first, f.rival_event) if e] for f in frames]
    numbers = frequent((label for pair in rows for label in {*pair[0], *pair[1]}), 25)
    labels = torch.tensor([[[numbers.get(label, 0) for label in row] for row in pair] for pair in rows])
    number_of_kind = cache(lambda _: number_of_kind.cache_info().currsize)
    kinds = torch.tensor([[number_of_kind(_kind(a)) for a in (f.antecedent, f.rival) if a] for f in frames])
    first = torch.from_numpy(np.array([vector_of(frame.first) for frame in frames], dtype=np.float16))
    second = torch.from_numpy(np.array([vector_of(frame.second) for frame in frames], dtype=np.float16))
    emphasis = torch.tensor([1.0 if frame.contested else UNCONTESTED_WEIGHT for frame in frames])
    is_mode = torch.tensor([False, *(not name.startswith(("first", "second")) for name in numbers)])
    weights = {
        "words": torch.zeros(len(numbers) + 1, WIDTH),
        "modes": 0.1 * torch.randn(len(numbers) + 1, 3, WIDTH) * is_mode[:, None, None],
        "first": 0.05 * torch.randn(first.shape[1], WIDTH),
        "second": 0.05 * torch.randn(first.shape[1], WIDTH),
        "actors": torch.zeros(int(kinds.max()) + 1, first.shape[1]),
    }

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        one, two = (side[batch].float() * _dropout(len(batch), first.shape[1]) for side in (first, second))
        shown = torch.rand(len(batch), 1, labels.shape[2]) > torch.tensor([0.5, 0, 0.5, *[0] * 6])
        right, wrong = (
            sum(event_logits(weights, side, one, two)) for side in (labels[batch] * shown).unbind(1)
        )
        lean = ((weights["actors"][kinds[batch, 0]] - weights["actors"][kinds[batch, 1]]) * two).sum(1)
        return (functional.softplus(wrong - right - lean) * emphasis[batch]).mean()

    _optimise(weights, len(frames), epochs, loss_of)
    del weights["actors"]
    return packed(weights, list(numbers))


def train_selection(arguments: Counter[str], epochs: int = 2) -> dict[str, np.ndarray]:
    """Learn to pick each place's own noun from the other nouns of a batch."""
    found = ((key.split(" ")[1:], count) for key, count in sorted(arguments.items()) if key.startswith("A "))
    triples = [
        t
        for t, count in found
        if len(t) == 3 and t[0].isalpha() and t[1] != "*"
        for _ in range(round(count**0.5))
    ]
    numbers = frequent((f"{predicate} {side}" for _, predicate, side in triples), 100)
    labels = torch.tensor([numbers.get(f"{predicate} {side}", 0) for _, predicate, side in triples])
    words = {word: number for number, word in enumerate(sorted({word for t in triples for word in t[:2]}))}
    table = torch.from_numpy(vectors(words))
    rows = torch.tensor([[words[noun], words[predicate], side == "s"] for noun, predicate, side in triples])
    weights = {name: 0.1 * torch.randn(table.shape[1], 2 * WIDTH) for name in ("noun", "subject", "object")}
    weights["places"] = torch.zeros(len(numbers) + 1, 2 * WIDTH)

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        nouns, predicates, sides = rows[batch].unbind(1)
        places = place_vectors(weights, labels[batch], table[predicates], sides[:, None])
        nouns = table[nouns] @ weights["noun"]
        logits = torch.cat([(places * nouns).sum(1, keepdim=True), places @ nouns[:64].T], 1)
        return -logits.log_softmax(1)[:, 0].mean()

    _optimise(weights, len(triples), epochs, loss_of)
    return packed(weights, list(numbers))


def main() -> None:
    """Train and save."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path, help="a mined index of ../shared/corpus")
    with training_run(parser, "association.npz", "selection.npz") as options:
        index = Index.open(options.index)
        torch.manual_seed(0)
        save("association", train_events([frame for _, frame in mined_frames(index)]), options.output)
        arguments: Counter[str] = Counter()
        for part in mined_parts(index):
            arguments.update(read_arguments(part))
        save("selection", train_selection(arguments), options.output)


if __name__ == "__main__":
    main()
