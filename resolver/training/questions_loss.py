"""What the reader's training minimises: the cross-entropy of both its looks."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from resolver.reader.second_look import FIT, LONGEST_PROMPT
from resolver.training.questions_model import QuestionModel
from resolver.training.questions_plan import Example

_SMOOTHING = 0.04


def _targets(answers: Sequence[int], candidates: int, width: int) -> list[float]:
    """A row of shares, a little of which is spread over all the candidates. "None of these" is last."""
    row = [_SMOOTHING / candidates] * candidates + [0.0] * (width - candidates)
    for answer in answers:
        row[answer if answer < candidates else -1] += (1 - _SMOOTHING) / len(answers)
    return row


def _cross_entropy(scores: Tensor, targets: list[list[float]]) -> Tensor:
    shares = torch.tensor(targets).view_as(scores).to(scores.device, non_blocking=True)
    return -(shares * scores.masked_fill(shares == 0, 0)).sum()


def _pair(example: Example) -> list[int]:
    """The candidates for a second look: the right one, then any rival that reads differently."""
    fillers, right = example.prompt.fillers, example.answers[0]
    if right == len(fillers) or len(example.prompt.tokens) > LONGEST_PROMPT:
        return []
    rivals = [n for n, filler in enumerate(fillers) if filler != fillers[right]]
    return [right, rivals[int(torch.randint(len(rivals), ()))]] if rivals else []


def batch_loss(model: QuestionModel, batch: Sequence[Example], first_look_share: float) -> Tensor:
    """The loss summed over a batch."""
    pairs = [_pair(example) if FIT in model.head else [] for example in batch]
    count = math.ceil(first_look_share * len(batch))
    first = [example for n, example in enumerate(batch) if n < count or not pairs[n]]
    second = [(example, pair) for example, pair in zip(batch, pairs, strict=True) if pair]
    filled = [example.prompt.filled(n) for example, pair in second for n in pair]
    scores, fits = model([example.prompt for example in first], filled)
    loss = _cross_entropy(
        scores, [_targets(e.answers, len(e.prompt.fillers), scores.shape[1]) for e in first]
    )
    targets = [_targets([side for side in (0, 1) if pair[side] in e.answers], 2, 2) for e, pair in second]
    return loss + _cross_entropy(fits.view(-1, 2).log_softmax(1), targets)
