"""What the reader's training minimises: the cross-entropy of both its looks."""

from collections.abc import Sequence

import torch
from torch import Tensor

from resolver.reader.second_look import FIT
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
    shares = torch.tensor(targets).to(scores.device, non_blocking=True)
    return -(shares * scores.masked_fill(shares == 0, 0)).sum()


def _pair(example: Example) -> list[int]:
    """The candidates for a second look: the right one, then any rival that reads differently."""
    fillers, right = example.prompt.fillers, example.answers[0]
    rivals = [n for n in range(len(fillers)) if right < len(fillers) and fillers[n] != fillers[right]]
    return [right, rivals[int(torch.randint(len(rivals), ()))]] if rivals else []


def batch_loss(model: QuestionModel, batch: Sequence[Example], dropout: float) -> Tensor:
    """The sum over a batch."""
    pairs = [(example, pair) for example in batch if FIT in model.head and (pair := _pair(example))]
    filled = [example.prompt.filled(n) for example, pair in pairs for n in pair]
    scores, fits = model([example.prompt for example in batch], filled, dropout)
    loss = _cross_entropy(
        scores, [_targets(e.answers, len(e.prompt.fillers), scores.shape[1]) for e in batch]
    )
    if not pairs:
        return loss
    targets = [_targets([side for side in (0, 1) if pair[side] in e.answers], 2, 2) for e, pair in pairs]
    return loss + _cross_entropy(fits.view(-1, 2).log_softmax(1), targets)
