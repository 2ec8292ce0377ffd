"""Train the mention ranker: resolver/data/documents.npz or, with --context, documents-context.npz."""

import argparse
import hashlib
import random
import re
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from resolver.discourse import network
from resolver.discourse.pairs import OFFSETS
from resolver.discourse.ranker import context_vectors, numbered, one_hot
from resolver.reader.model import Reader
from resolver.syntax.words import THIRD_PERSON
from scripts.training.corpus import frequent, packed, save
from scripts.training.document_data import UNKNOWN, Example, examples

MENTION, PAIR, MATCH = 96, 96, 48
LEAST_LABEL_COUNT = 8
SHORT_TEXTS_A_STEP = 8
PRONOUN_WEIGHT = 2.0
reader = cache(partial(Reader, "large"))


def cached_embed(folder: Path, text: str, spans: list[tuple[int, int]]) -> np.ndarray:
    """The reader's vectors, kept on disk for every word, so that a second run costs nothing."""
    words = [match.span() for match in re.finditer(r"\w+|\S", text)]
    file = folder / f"{hashlib.sha256(text.encode()).hexdigest()[:24]}.npy"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        np.save(file, reader().embed(text, words).astype(np.float16))
    places = np.searchsorted([end for _, end in words], [start for start, _ in spans], side="right")
    return np.load(file, mmap_mode="r")[places].astype(np.float32)


def initial_weights(labels: int, width: int) -> dict[str, torch.Tensor]:
    """Small random weights. Sums of many embeddings start smaller still."""
    shapes = {
        "labels": (labels, MENTION), "vectors": (width, MENTION), "own_hidden": (MENTION, 64), "own": (64, 3),
        "later": (MENTION, PAIR), "earlier": (MENTION, PAIR),
        "query": (MENTION, MATCH), "key": (MENTION, MATCH),
        "query_vectors": (width, MATCH), "key_vectors": (width, MATCH), "product": (MATCH, PAIR),
        "pair": (int(OFFSETS[-1]), PAIR), "pair_hidden": (PAIR, 48), "score": (48,),
    }  # fmt: skip
    scales = {"labels": 0.03, "pair": 0.1}
    return {
        name: (torch.randn(shape) * scales.get(name, shape[0] ** -0.5)).requires_grad_()
        for name, shape in shapes.items()
    }


def loss_of(
    weights: dict[str, torch.Tensor], example: Example, labels: np.ndarray, dropout: float
) -> torch.Tensor:
    """The marginal log-likelihood of a true antecedent, plus the losses of the two classes of mention."""
    shown = np.random.random(labels.shape) > 0.1
    drop = lambda x: x * (torch.rand(x.shape) > dropout) / (1 - dropout)  # noqa: E731
    encoded = network.encode(
        weights, torch.from_numpy(labels * shown), torch.from_numpy(example.vectors).float(), drop
    )
    rows, columns = (torch.from_numpy(side) for side in example.pairs[:2])
    logits = network.score_pairs(weights, encoded, rows, columns, torch.from_numpy(one_hot(example.pairs)))
    own = encoded["own"]
    odds = (logits - own[rows, network.NO_ANTECEDENT]).clamp(-30, 30).exp()
    right = torch.from_numpy(example.right)
    total = torch.ones(len(own)).index_add(0, rows, odds)
    true = torch.zeros(len(own)).index_add(0, rows[right], odds[right])
    third = torch.tensor([mention.family in THIRD_PERSON for mention in example.sheet.mentions])
    emphasis = torch.from_numpy(example.taught) * torch.where(third, PRONOUN_WEIGHT, 1.0)
    loss = ((total.log() - torch.where(true > 0, true, 1.0).log()) * emphasis).sum()
    # A chain of pronouns goes wrong from its first error on, so each also learns which noun phrase it
    # stands for.
    named = torch.from_numpy(example.sheet["family"][example.pairs.columns] == 0)
    total, true = (
        torch.zeros(len(own)).index_add(0, rows[kept], odds[kept]) for kept in (named, named & right)
    )
    found = third & (true > 0)
    loss = loss + (total[found].log() - true[found].log()).sum()
    for column, targets in ((network.EXPLETIVE, example.expletive), (network.SINGLETON, example.singleton)):
        known = torch.from_numpy(targets != UNKNOWN)
        wanted = torch.from_numpy(targets)[known].float()
        weight = 4.0 if column == network.EXPLETIVE else 1.0
        loss = loss + weight * functional.binary_cross_entropy_with_logits(
            own[known, column], wanted, reduction="sum"
        )
    return loss


def train(data: list[Example], epochs: int, dropout: float) -> dict[str, np.ndarray]:
    """The weights, with the names of the labels."""
    numbers = frequent(
        (label for example in data for row in example.labels for label in row), LEAST_LABEL_COUNT
    )
    prepared = [(example, numbered(example.labels, numbers)) for example in data]
    long = [[item] for item in prepared if item[0].source in ("ontogum", "litbank")]
    short = [item for item in prepared if item[0].source not in ("ontogum", "litbank")]
    weights = initial_weights(len(numbers) + 1, data[0].vectors.shape[1])
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, epochs * len(long), pct_start=0.1)
    for epoch in range(epochs):
        random.shuffle(long)
        total = 0.0
        for batch in long:
            losses = [
                loss_of(weights, *item, dropout) for item in batch + random.sample(short, SHORT_TEXTS_A_STEP)
            ]
            optimiser.zero_grad()
            (loss := torch.stack(losses).sum()).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 100)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total:,.0f}", flush=True)
    return packed(weights, list(numbers))


def add_context(data: list[Example], folder: Path) -> dict[str, np.ndarray]:
    """Append the reader's standardised vectors to each example's, and return the mean and scale."""
    embed = partial(cached_embed, folder)
    sample = np.vstack([context_vectors(example.sheet, embed) for example in data[::10]])
    mean, scale = sample.mean(0), 3 * sample.std(0)
    for example in data:
        context = (context_vectors(example.sheet, embed) - mean) / scale
        example.vectors = np.hstack([example.vectors, context]).astype(np.float16)
    return {"mean": mean, "scale": scale}


def main() -> None:
    """Train and save."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--context", type=Path, metavar="CACHE", help="add the reader's vectors, kept in this folder"
    )
    arguments = parser.parse_args()
    random.seed(0)
    np.random.seed(0)
    torch.manual_seed(0)
    data = list(examples())
    scaling = add_context(data, arguments.context) if arguments.context else {}
    arrays = (train(data, 4, 0.4) if arguments.context else train(data, 3, 0.3)) | scaling
    save(("documents-context" if arguments.context else "documents"), arrays)


if __name__ == "__main__":
    main()
