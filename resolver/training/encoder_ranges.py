"""Measure the activations for quantisation: `python -m resolver.training.encoder_ranges SIZE FILE`.

They come from the model without an adapter, so one file serves every adapter.
"""

import argparse
from pathlib import Path

import torch
from torch import Tensor

from resolver.reader.pretrained import CHECKPOINT, TOKENIZER, pretrained
from resolver.reader.prompts import Prompter
from resolver.reader.sizes import SIZES, Size
from resolver.reader.tokens import END, START, WINDOW
from resolver.training.encoder import Encoder, save_tensors
from resolver.training.questions_data import BENCHMARKS, split

_QUESTIONS = {"dpr": 24, "winogrande": 24, "gap": 6}
_WINDOWS = 3


class _Measuring(Encoder):
    """Notes the centre and spread of each map's input. GELU's output is better left as it is."""

    def __init__(self, size: Size) -> None:
        super().__init__(pretrained(size) / CHECKPOINT, size, 0, size.layers, precision=torch.float32)
        self.ranges: dict[str, Tensor] = {}

    def linear(self, name: str, states: Tensor) -> Tensor:
        if not name.endswith("down"):
            centre = states.mean(0)
            spread = (states - centre).pow(4).mean(0).pow(1 / 4)
            self.ranges[name] = torch.stack([centre, spread.clamp(min=spread.median())])
        return super().linear(name, states)


def measure_ranges(size: Size, benchmarks: Path = BENCHMARKS) -> dict[str, Tensor]:
    """Each map's ranges over some training questions, and some full windows of running text."""
    prompter = Prompter(pretrained(size) / TOKENIZER)
    questions = {name: [group[0].question for group in split(name, benchmarks).train] for name in _QUESTIONS}
    sequences = [prompter.prompt(q).tokens for name, n in _QUESTIONS.items() for q in questions[name][:n]]
    running, _ = prompter.encode("".join(" " + question.text for question in questions["gap"][-50:]))
    sequences += [(START, *running[n * WINDOW : (n + 1) * WINDOW - 2], END) for n in range(_WINDOWS)]
    encoder = _Measuring(size)
    encoder.lower(sequences)
    return encoder.ranges


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=SIZES)
    parser.add_argument("file", type=Path)
    parser.add_argument("--benchmarks", type=Path, default=BENCHMARKS)
    arguments = parser.parse_args()
    save_tensors(measure_ranges(SIZES[arguments.size], arguments.benchmarks), arguments.file)
