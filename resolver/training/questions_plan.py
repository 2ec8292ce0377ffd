"""Lay out the reader's training as a fixed list of batches."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from resolver.reader.prompts import Prompt, Prompter
from resolver.training.questions_data import Twins
from resolver.training.questions_variants import Varier

BATCH_TOKENS = 512
_POOL_BATCHES = 6


class Portion(NamedTuple):
    """Twin groups, and how many times to go through them. A fraction is a random part."""

    groups: Sequence[Twins]
    passes: float


class Example(NamedTuple):
    """A prompt, and the places of its equally right answers among the scores."""

    prompt: Prompt
    answers: tuple[int, ...]


def runs_of[T](things: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Consecutive runs, each closed as soon as its sizes add up to `limit`."""
    run: list[T] = []
    total = 0
    for thing in things:
        run.append(thing)
        total += size(thing)
        if total >= limit:
            yield run
            run, total = [], 0
    if run:
        yield run


def _tokens(twins: list[Example]) -> int:
    return sum(len(example.prompt.tokens) for example in twins)


def plan_stage(
    sources: Sequence[Portion], prompter: Prompter, seed: str, tokens: int = BATCH_TOKENS
) -> list[list[Example]]:
    """Batches over which each source is spread evenly. Twins share a batch, and lengths in one are alike."""
    generator = random.Random(seed)
    varier = Varier([group for source in sources for group in source.groups])
    prompt = cache(prompter.prompt)
    timed = []
    for groups, passes in sources:
        count = round(passes * len(groups))
        order = [group for _ in range(int(passes) + 1) for group in generator.sample(groups, len(groups))]
        timed += [((n + generator.random()) / count, group) for n, group in enumerate(order[:count])]
    drawn = (
        [Example(prompt(question), answers) for question, answers in varier.draw(group, generator)]
        for _, group in sorted(timed, key=lambda pair: pair[0])
    )
    plan = []
    for pool in runs_of(drawn, _tokens, _POOL_BATCHES * tokens):
        pool.sort(key=lambda twins: len(twins[0].prompt.tokens))
        batches = round(sum(map(_tokens, pool)) / tokens) or 1
        runs = list(runs_of(pool, _tokens, sum(map(_tokens, pool)) // batches))
        for run in generator.sample(runs, len(runs)):
            plan.append([example for twins in run for example in twins])
    return plan
