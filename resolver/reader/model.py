"""The reader: probabilities for a question's candidates, and vectors for the words of a text."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from indexing.errors import PrecedentError
from resolver.reader import files
from resolver.reader.loading import load_network
from resolver.reader.prompts import END, START, Prompt, Prompter
from resolver.reader.sizes import size_named
from resolver.reader.text import tidy
from resolver.results import Question

BATCH_TOKENS = 384
_LEFT_CONTEXT, _STRIDE, _RIGHT_CONTEXT = 48, 288, 16


class Reader:
    """The installed reader of one size, on a CUDA device if torch has one.

    A result depends on its own input alone, not on the rest of the batch. Threads may share one reader.
    """

    def __init__(self, size: str = "large", *, device: str | None = None) -> None:
        chosen = size_named(size)
        if not files.installed(size):
            option = "" if size == "large" else f" --reader {size}"
            raise PrecedentError(f"the {size} reader is not installed: run `precedent setup{option}`")
        folder = files.converted_folder(chosen)
        self.width = chosen.width
        self.device = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
        self._network = load_network(folder, chosen, self.device)
        self._prompter = Prompter(folder / files.TOKENIZER)

    @torch.inference_mode()
    def score(self, questions: Iterable[Question]) -> list[NDArray[np.float32]]:
        """For each question, the log-probability of each candidate, then that of "none of these".

        The last is minus infinity unless the question allows that answer. The pronoun is masked, so its
        gender and number play no part.
        """
        scores = []
        for batch in _batches(map(self._prompter.prompt, questions)):
            states = self._network.lower([prompt.tokens for prompt in batch])
            scores += [row.cpu().numpy() for row in self._network.upper(states, batch)]
        return scores

    @torch.inference_mode()
    def embed(self, text: str, spans: Sequence[tuple[int, int]]) -> NDArray[np.float32]:
        """The frozen layers' output at the first token of each span. No adapter affects it.

        A long text is read in overlapping windows, and only those that hold a span.
        """
        text, spans = tidy(text, spans)
        tokens, ends = self._prompter.encode(text)
        wanted: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for row, (start, _) in enumerate(spans):
            position = min(bisect_right(ends, start), len(tokens) - 1)
            wanted[max(0, position) // _STRIDE * _STRIDE][row] = position
        vectors = np.empty((len(spans), self.width), np.float32)
        for first, positions in wanted.items():
            low = max(0, first - _LEFT_CONTEXT)
            states = self._network.lower([[START, *tokens[low : first + _STRIDE + _RIGHT_CONTEXT], END]])
            vectors[list(positions)] = states[[1 + p - low for p in positions.values()]].cpu().numpy()
        return vectors


def _batches(prompts: Iterable[Prompt]) -> Iterator[list[Prompt]]:
    batch: list[Prompt] = []
    for prompt in prompts:
        batch.append(prompt)
        if sum(len(each.tokens) for each in batch) >= BATCH_TOKENS:
            yield batch
            batch = []
    if batch:
        yield batch
