"""The reader in torch: the encoder and a trainable copy of the head in `resolver.reader.head`."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from resolver.reader.head import OTHER_WORD_PRIOR, POINTER_SCALE, pointer_shapes
from resolver.reader.prompts import Prompt
from resolver.training.encoder import Encoder


class QuestionModel:
    """Scores prompts. With a new adapter and no `start`, it is the plain language model."""

    def __init__(self, encoder: Encoder, start: Mapping[str, Tensor] | None = None, seed: int = 0) -> None:
        fresh = {name: torch.zeros(shape) for name, shape in pointer_shapes(encoder.size.width).items()}
        fresh["pointer.key.weight"][:-1].normal_(0, 0.02, generator=torch.Generator().manual_seed(seed))
        self.encoder = encoder
        self.pointer = {
            name: (start or fresh)[name].to(encoder.device, torch.float32, copy=True).requires_grad_()
            for name in fresh
        }

    def __call__(self, prompts: Sequence[Prompt]) -> list[Tensor]:
        """For each prompt, log-probabilities of its candidates and then of "none of these"."""
        encoder = self.encoder
        lengths = [len(prompt.tokens) for prompt in prompts]
        states = encoder.upper(encoder.lower([prompt.tokens for prompt in prompts]), lengths)
        masks = [sum(lengths[:number]) + prompt.mask for number, prompt in enumerate(prompts)]
        at_masks = states[masks]
        expected = encoder.norm("head.norm", functional.gelu(encoder.linear("head.dense", at_masks)))
        queries = self._pointer("query", at_masks)
        keys = self._pointer("key", states).split(lengths)
        return [self._score(*each) for each in zip(prompts, expected, queries, keys, strict=True)]

    def _pointer(self, part: str, states: Tensor) -> Tensor:
        return functional.linear(states, *(self.pointer[f"pointer.{part}.{n}"] for n in ("weight", "bias")))

    def _score(self, prompt: Prompt, expected: Tensor, query: Tensor, keys: Tensor) -> Tensor:
        groups = [*prompt.candidates, prompt.others]
        words = torch.tensor([word for group in groups for word in group], device=keys.device)
        tokens, starts, ends = words.unbind(1)
        positions = torch.arange(len(keys), device=keys.device)
        inside = (positions >= starts[:, None]) & (positions < ends[:, None])
        keys = (inside / (ends - starts)[:, None]) @ keys
        weights = self.encoder.weights
        logits = weights["words"][tokens] @ expected + weights["word_bias"][tokens]
        logits = logits + keys[:, :-1] @ query * POINTER_SCALE
        *candidates, others = logits.split([len(group) for group in groups])
        others = others + keys[len(keys) - len(others) :, -1] + OTHER_WORD_PRIOR
        return torch.stack([group.logsumexp(0) for group in (*candidates, others)]).log_softmax(0)
