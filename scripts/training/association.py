"""Train the association network on a mined index's frames: resolver/data/association.npz."""

import argparse
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from indexing import Index
from resolver.examples.association import forward, labels_of, vector_of
from resolver.examples.frames import Actor, Frame
from scripts.training.corpus import DATA, packed
from scripts.training.counts import mined_frames

WIDTH, HIDDEN, BATCH, LEAST_LABEL_COUNT = 48, 96, 512, 25
UNCONTESTED_WEIGHT = 0.3


def _kind(actor: Actor) -> str:
    return actor.head if actor.form == "pronoun" else f"{actor.form} {actor.being}"


def train(frames: list[Frame], epochs: int = 4) -> dict[str, np.ndarray]:
    """Learn to tell each frame's antecedent from its rival.

    "I" is picked up more often than a noun, and a thing is seldom hungry. A separate term absorbs such facts
    about the actors, and is thrown away, so that the network is left with what the predicates say.
    """
    frames = [frame for frame in frames if frame.rival]
    rows = [[labels_of(f.relation, e, f.second) for e in (f.first, f.rival_event) if e] for f in frames]
    seen = Counter(label for pair in rows for label in {*pair[0], *pair[1]})
    names = sorted(label for label, count in seen.items() if count >= LEAST_LABEL_COUNT)
    numbers = {label: number for number, label in enumerate(names, 1)}
    labels = torch.tensor([[[numbers.get(label, 0) for label in row] for row in pair] for pair in rows])
    number_of_kind = cache(lambda _: number_of_kind.cache_info().currsize)
    kinds = torch.tensor([[number_of_kind(_kind(a)) for a in (f.antecedent, f.rival) if a] for f in frames])
    first = torch.from_numpy(np.array([vector_of(frame.first) for frame in frames], dtype=np.float16))
    second = torch.from_numpy(np.array([vector_of(frame.second) for frame in frames], dtype=np.float16))
    emphasis = torch.tensor([1.0 if frame.contested else UNCONTESTED_WEIGHT for frame in frames])
    shapes = {
        "labels": (len(names) + 1, WIDTH),
        "first": (first.shape[1], WIDTH),
        "second": (first.shape[1], WIDTH),
    }
    shapes |= dict.fromkeys(("both", "one", "two", "mode"), (WIDTH, HIDDEN)) | {"score": (HIDDEN,)}
    weights = {
        name: (torch.randn(shape) * (0.02 if name == "labels" else 0.15)) for name, shape in shapes.items()
    }
    for number, name in enumerate(names, 1):
        weights["labels"][number] *= 15 if name.startswith(("relation ", "roles ")) else 1
    actors = torch.zeros(int(kinds.max()) + 1, first.shape[1] + 1)
    parameters = [weight.requires_grad_() for weight in (*weights.values(), actors)]
    optimiser = torch.optim.AdamW(parameters, weight_decay=0.1, fused=True)
    steps = epochs * -(-len(frames) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, steps, pct_start=0.1)
    for epoch in range(epochs):
        total = 0.0
        for batch in torch.randperm(len(frames)).split(BATCH):
            one, two = first[batch].float(), second[batch].float()
            kept = torch.rand(len(batch), 1, labels.shape[2]) > torch.tensor(
                [0.3, 0, 0, 0.3, 0, 0.3, *[0] * 5, 0.3]
            )
            logits = [forward(weights, side, one, two) for side in (labels[batch] * kept).unbind(1)]
            lean = actors[kinds[batch, 0]] - actors[kinds[batch, 1]]
            margin = logits[0] - logits[1] + 5 * lean[:, 0] + (lean[:, 1:] * two).sum(1)
            loss = (functional.softplus(-margin) * emphasis[batch]).mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item() * len(batch)
        print(f"epoch {epoch + 1}: loss {total / len(frames):.4f}", flush=True)
    return packed(weights, names)


def main() -> None:
    """Train and save."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path, help="a mined index of ../shared/corpus")
    torch.manual_seed(0)
    frames = [frame for _, frame in mined_frames(Index.open(parser.parse_args().index))]
    np.savez_compressed(DATA / "association.npz", **train(frames))


if __name__ == "__main__":
    main()
