"""The reader in torch: the encoder and a trainable copy of the head in `resolver.reader.head`."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn import functional

from resolver.reader.head import OTHER_WORD_PRIOR, POINTER_SCALE, fit_shape, pointer_shapes
from resolver.reader.prompts import Filled, Prompt
from resolver.reader.second_look import FIT
from resolver.training.encoder import Encoder


class QuestionModel:
    """Scores prompts. With a new adapter and no `start`, it is the plain language model.

    It takes a second look if `start` does, or with `second_look`.
    """

    def __init__(
        self,
        encoder: Encoder,
        start: Mapping[str, Tensor] | None = None,
        seed: int = 0,
        second_look: bool = False,
    ) -> None:
        start, width = start or {}, encoder.size.width
        shapes = pointer_shapes(width) | ({FIT: fit_shape(width)} if second_look or FIT in start else {})
        fresh = {name: torch.zeros(shape) for name, shape in shapes.items()}
        fresh["pointer.key.weight"][:-1].normal_(0, 0.02, generator=torch.Generator().manual_seed(seed))
        self.encoder = encoder
        self.head = {
            name: start.get(name, tensor).to(encoder.device, torch.float32, copy=True).requires_grad_()
            for name, tensor in fresh.items()
        }

    def __call__(self, prompts: Sequence[Prompt], filled: Sequence[Filled] = ()) -> tuple[Tensor, Tensor]:
        """A row of log-probabilities for each prompt, and how well each filled text reads.

        A row has the candidates, then minus infinity up to the longest row's length, then "none of these".
        """
        texts: list[Prompt | Filled] = [*prompts, *filled]
        order = sorted(range(len(texts)), key=lambda n: len(texts[n].tokens))
        lengths = [len(texts[n].tokens) for n in order]
        states = self.encoder.upper(self.encoder.lower([texts[n].tokens for n in order]), lengths)
        firsts = [first for _, first in sorted(zip(order, accumulate(lengths, initial=0), strict=False))]
        return self._scores(prompts, firsts, states), self._fits(filled, firsts[len(prompts) :], states)

    def _scores(self, prompts: Sequence[Prompt], firsts: Sequence[int], states: Tensor) -> Tensor:
        if not prompts:
            return states[:0]
        encoder, none = self.encoder, max(len(prompt.candidates) for prompt in prompts)
        words = [
            (row, column, place, word)
            for row, prompt in enumerate(prompts)
            for column, group in (*enumerate(prompt.candidates), (none, prompt.others))
            for place, word in enumerate(group)
        ]
        numbers = [(row, column, place, word.token) for row, column, place, word in words]
        rows, columns, places, tokens = encoder.numbers(numbers).unbind(1)
        at_masks = states[
            encoder.numbers([first + p.mask for first, p in zip(firsts, prompts, strict=False)])
        ]
        expected = encoder.norm("head.norm", functional.gelu(encoder.linear("head.dense", at_masks).float()))
        spans = [(firsts[row], range(word.start, word.end)) for row, _, _, word in words]
        keys = self._pointer("key", self._means(states, spans))
        weights = encoder.weights
        logits = (weights["words"][tokens] * expected[rows]).sum(1) + weights["word_bias"][tokens]
        logits = logits + (keys[:, :-1] * self._pointer("query", at_masks)[rows]).sum(1) * POINTER_SCALE
        logits = logits + (columns == none) * (keys[:, -1] + OTHER_WORD_PRIOR)
        table = logits.new_full(
            (len(prompts), none + 1, max(place for _, _, place, _ in words) + 1), -torch.inf
        )
        return table.index_put((rows, columns, places), logits).logsumexp(2).log_softmax(1)

    def _fits(self, filled: Sequence[Filled], firsts: Sequence[int], states: Tensor) -> Tensor:
        if not filled:
            return states[:0, 0]
        spans = [
            (first, span) for first, f in zip(firsts, filled, strict=True) for span in (f.phrase, f.sequel)
        ]
        return self._means(states, spans).view(len(filled), -1) @ self.head[FIT].flatten()

    def _pointer(self, part: str, states: Tensor) -> Tensor:
        return functional.linear(states, *(self.head[f"pointer.{part}.{n}"] for n in ("weight", "bias")))

    def _means(self, states: Tensor, spans: Sequence[tuple[int, range]]) -> Tensor:
        """The mean state of each span, which is given with the row of its text's first token."""
        rows = self.encoder.numbers([first + position for first, span in spans for position in span])
        starts = self.encoder.numbers(list(accumulate((len(span) for _, span in spans[:-1]), initial=0)))
        return functional.embedding_bag(rows, states, starts, mode="mean")
