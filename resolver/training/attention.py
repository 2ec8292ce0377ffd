"""Self-attention over sequences that lie end to end, a row a token."""

from collections.abc import Callable, Sequence
from itertools import groupby

import torch
from torch import Tensor

from resolver.reader.sizes import HEAD_WIDTH

type Attention = Callable[[Tensor], Tensor]
"""Mixes the values, given each token's query, key and value side by side."""


def attention_for(lengths: Sequence[int], device: torch.device) -> Attention:
    """The quicker form for the device: a CPU is slowed by padding, and a GPU by many small products."""
    return in_runs(lengths) if device.type == "cpu" else padded(lengths, device)


def in_runs(lengths: Sequence[int]) -> Attention:
    """One product for each run of sequences of equal length."""
    runs = [(len(list(run)), length) for length, run in groupby(lengths)]

    def attend(joined: Tensor) -> Tensor:
        parts = joined.split([count * length for count, length in runs])
        return torch.cat([_attend(part, *run) for part, run in zip(parts, runs, strict=True)])

    return attend


def padded(lengths: Sequence[int], device: torch.device) -> Attention:
    """One product for all the sequences, each padded to the longest."""
    unused = torch.arange(max(lengths)) >= torch.tensor(lengths)[:, None]
    rows = (~unused).flatten().nonzero()[:, 0].to(device, non_blocking=True)
    hidden = unused[:, None, None].to(device, non_blocking=True)

    def attend(joined: Tensor) -> Tensor:
        spread = joined.new_zeros(unused.numel(), joined.shape[1]).index_copy_(0, rows, joined)
        return _attend(spread, len(lengths), max(lengths), hidden).index_select(0, rows)

    return attend


def _attend(joined: Tensor, count: int, length: int, hidden: Tensor | None = None) -> Tensor:
    """Attention within `count` sequences of one length. On a CPU torch's fused form is much slower."""
    heads = joined.view(count, length, 3, -1, HEAD_WIDTH).permute(2, 0, 3, 1, 4).contiguous()
    query, key, value = heads.unbind()
    scores = (query * HEAD_WIDTH**-0.5) @ key.mT
    shares = (scores if hidden is None else scores.masked_fill_(hidden, -torch.inf)).softmax(-1)
    return (shares @ value).transpose(1, 2).reshape(count * length, -1)
