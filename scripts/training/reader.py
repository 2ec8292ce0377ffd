"""Train the reader's adapter: `python -m scripts.training.reader --size large`."""

import argparse
import random
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from resolver.evaluation.benchmarks import Item
from resolver.reader.files import CHECKPOINT, TOKENIZER, download
from resolver.reader.network import Network
from resolver.reader.prompts import Prompt, Prompter
from resolver.reader.sizes import SIZES
from scripts.training import reader_adapter, reader_data

RANKS = {"large": 16, "base": 12}
BATCH_TOKENS = 512
WARM_UP = 0.04


@dataclass
class Example:
    """A prompt, its answer's place among the scores, and the frozen layers' output once it is known."""

    prompt: Prompt
    answer: int
    states: Tensor | None = None


def batches(groups: Iterable[list[Example]]) -> Iterator[list[Example]]:
    """Runs of whole groups, so that twins share a batch."""
    batch: list[Example] = []
    for group in groups:
        batch += group
        if sum(len(example.prompt.tokens) for example in batch) >= BATCH_TOKENS:
            yield batch
            batch = []
    if batch:
        yield batch


def forward(network: Network, batch: list[Example]) -> list[Tensor]:
    """The batch's log-probabilities. The frozen layers run once for an example, however often it is used."""
    if new := [example for example in batch if example.states is None]:
        states = network.lower([example.prompt.tokens for example in new]).half()
        for example, rows in zip(new, states.split([len(e.prompt.tokens) for e in new]), strict=True):
            example.states = rows
    cached = torch.cat([example.states for example in batch if example.states is not None])
    return network.upper(cached.float(), [example.prompt for example in batch])


@torch.no_grad()
def report(network: Network, held_out: dict[str, list[Example]]) -> str:
    """Accuracy and mean loss on each held-out set."""
    parts = []
    for name, chosen in held_out.items():
        scores = [row for batch in batches([e] for e in chosen) for row in forward(network, batch)]
        pairs = list(zip(scores, chosen, strict=True))
        right = sum(int(row.argmax()) == example.answer % len(row) for row, example in pairs)
        loss = -sum(float(row[example.answer]) for row, example in pairs)
        parts.append(f"{name} {right / len(chosen):.1%} ({loss / len(chosen):.3f})")
    return ", ".join(parts)


def schedule(sources: list[tuple[list[list[Example]], float]], seed: int) -> list[list[Example]]:
    """Batches in which each source's passes (perhaps a fraction of one) are spread over the whole run."""
    generator = random.Random(seed)
    timed = []
    for groups, passes in sources:
        count = round(passes * len(groups))
        order = [group for _ in range(int(passes) + 1) for group in generator.sample(groups, len(groups))]
        timed += [((n + generator.random()) / count, group) for n, group in enumerate(order[:count])]
    return list(batches(group for _, group in sorted(timed, key=lambda pair: pair[0])))


def train(
    network: Network, adapter: dict[str, Tensor], plan: list[list[Example]], rate: float, reports: int
) -> Iterator[str]:
    """AdamW with a short warm-up and linear decay. Yields its progress `reports` times, last at the end."""
    optimiser = torch.optim.AdamW(adapter.values(), rate, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    stops = {len(plan) * (n + 1) // reports for n in range(reports)}
    mean_items = sum(map(len, plan)) / len(plan)
    losses = []
    for step, batch in enumerate(plan, 1):
        done = step / (len(plan) + 1)
        optimiser.param_groups[0]["lr"] = rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        scores = forward(network, batch)
        loss = -torch.stack([row[e.answer] for row, e in zip(scores, batch, strict=True)]).sum() / mean_items
        loss.backward()
        torch.nn.utils.clip_grad_norm_(adapter.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step in stops:
            yield f"step {step} of {len(plan)}, training loss {sum(losses) / len(losses):.3f}"
            losses = []


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=SIZES, default="large")
    parser.add_argument("--output", type=Path, help="where to write the adapter (default: in the package)")
    parser.add_argument("--benchmarks", type=Path, default=reader_data.BENCHMARKS)
    for source, passes in {"dpr": 4, "winogrande": 2.5, "gap": 2}.items():
        parser.add_argument(f"--{source}", type=float, default=passes, metavar="PASSES")
    parser.add_argument("--mined", type=Path, help="JSON Lines of mined items, to train on once each")
    parser.add_argument("--mined-first", action="store_true", help="use them before the labelled items")
    parser.add_argument("--precedents", type=Path, help="JSON Lines of precedents to append to the texts")
    parser.add_argument("--rate", type=float, default=5e-4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--reports", type=int, default=5, help="how often to save and score held-out items")
    return parser.parse_args()


def prepare(
    arguments: argparse.Namespace, prompter: Prompter
) -> tuple[list[list[Example]], dict[str, list[Example]]]:
    """The batches to train on, in order, and the held-out examples by source."""
    precedents = reader_data.read_precedents(arguments.precedents) if arguments.precedents else {}

    def shown(items: list[Item]) -> list[Item]:
        return [reader_data.with_precedents(item, precedents) for item in items]

    def examples(items: list[Item]) -> list[Example]:
        return [Example(prompter.prompt(i.question), -1 if i.answer is None else i.answer) for i in items]

    labelled, mined, held_out = [], [], {}
    for source in reader_data.SOURCES:
        split = reader_data.split(source, arguments.benchmarks)
        held_out[source] = examples(shown(split.held_out))
        if passes := getattr(arguments, source):
            groups = reader_data.with_none([shown(group) for group in split.train])
            labelled.append(([examples(group) for group in groups], passes))
    if arguments.mined:
        mined.append(([examples(g) for g in reader_data.mined(arguments.mined, arguments.benchmarks)], 1.0))
    stages = [mined, labelled] if arguments.mined_first else [mined + labelled]
    return [batch for stage in stages for batch in schedule(stage, arguments.seed)], held_out


def main() -> None:
    arguments = parse_arguments()
    torch.manual_seed(arguments.seed)
    size = SIZES[arguments.size]
    folder = download(size)
    plan, held_out = prepare(arguments, Prompter(folder / TOKENIZER))
    network, adapter = reader_adapter.trainable(folder / CHECKPOINT, size, RANKS[size.name])
    if not plan:
        print(f"untrained: {report(network, held_out)}")
        return
    for progress in train(network, adapter, plan, arguments.rate, arguments.reports):
        reader_adapter.save(adapter, arguments.output or size.adapter)
        print(f"{time.process_time():.0f} CPU-s, {progress}: {report(network, held_out)}", flush=True)


if __name__ == "__main__":
    main()
