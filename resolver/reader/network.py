"""RoBERTa's forward pass over sequences laid end to end, with no padding. Training and inference share it."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn import functional

from resolver.reader.prompts import Prompt
from resolver.reader.sizes import Size

Linear = Callable[[Tensor], Tensor]

HEAD_WIDTH = 64
POINTER_WIDTH = 64
_POINTER_SCALE = 1 / 32
_OTHER_WORD_PRIOR = -4.0


class Network:
    """The encoder and the head that scores candidates.

    `maps` holds each layer's four linear maps, in whatever precision; `weights` holds everything else.
    """

    def __init__(self, size: Size, weights: Mapping[str, Tensor], maps: Mapping[str, Linear]) -> None:
        self.size = size
        self.weights = weights
        self.maps = maps

    def lower(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        """The output of the frozen layers, one row a token."""
        lengths = [len(sequence) for sequence in sequences]
        tokens = [token for sequence in sequences for token in sequence]
        positions = torch.cat([self.weights["positions"][:length] for length in lengths])
        states = self._norm("norm", self.weights["words"][tokens] + positions)
        for layer in range(self.size.frozen):
            states = self._layer(layer, states, lengths)
        return states

    def upper(self, states: Tensor, prompts: Sequence[Prompt]) -> list[Tensor]:
        """For each prompt, log-probabilities of its candidates and then of "none of these"."""
        lengths = [len(prompt.tokens) for prompt in prompts]
        last = self.size.layers - 1
        for layer in range(self.size.frozen, last):
            states = self._layer(layer, states, lengths)
        masks = [start + p.mask for start, p in zip(accumulate(lengths, initial=0), prompts, strict=False)]
        at_masks = self._layer(last, states, lengths, masks)
        return [self._score(*each) for each in zip(prompts, at_masks, states.split(lengths), strict=True)]

    def _layer(self, layer: int, states: Tensor, lengths: list[int], rows: list[int] | None = None) -> Tensor:
        """One transformer layer; with `rows`, its output for those tokens alone."""
        joined = self.maps[f"{layer}.qkv"](states).float()
        mixed = torch.cat([_attend(sequence) for sequence in joined.split(lengths)])
        if rows is not None:
            states, mixed = states[rows], mixed[rows]
        states = self._norm(f"{layer}.norm1", states + self.maps[f"{layer}.mix"](mixed))
        inner = functional.gelu(self.maps[f"{layer}.up"](states))
        return self._norm(f"{layer}.norm2", states + self.maps[f"{layer}.down"](inner))

    def _score(self, prompt: Prompt, at_mask: Tensor, states: Tensor) -> Tensor:
        """A word's score is the language model's logit for it at the mask, plus a pointer to its place."""
        weights = self.weights
        groups = [*prompt.candidates, prompt.others]
        # Each distinct word is scored once, in sorted order, so the candidates' order cannot matter.
        words = sorted({word for group in groups for word in group})
        row = {word: number for number, word in enumerate(words)}
        tokens, positions, _ = (list(column) for column in zip(*words, strict=True))
        expected = self._norm("head.norm", functional.gelu(self._dense("head.dense", at_mask)))
        logits = weights["words"][tokens].float() @ expected + weights["word_bias"][tokens]
        keys = self._dense("pointer.key", states[positions])
        logits = logits + keys[:, :-1] @ self._dense("pointer.query", at_mask) * _POINTER_SCALE
        as_other = logits + keys[:, -1] + _OTHER_WORD_PRIOR
        scores = [logits[[row[word] for word in group]].logsumexp(0) for group in prompt.candidates]
        joined = torch.stack([*scores, as_other[[row[word] for word in prompt.others]].logsumexp(0)])
        return joined - joined.sort().values.logsumexp(0)

    def _dense(self, name: str, states: Tensor) -> Tensor:
        return functional.linear(states, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def _norm(self, name: str, states: Tensor) -> Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(states, weight.shape, weight, bias)


def _attend(joined: Tensor) -> Tensor:
    """Self-attention within one sequence, from its queries, keys and values side by side."""
    length = len(joined)
    query, key, value = joined.view(1, length, 3, -1, HEAD_WIDTH).permute(2, 0, 3, 1, 4)
    return functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).reshape(length, -1)
