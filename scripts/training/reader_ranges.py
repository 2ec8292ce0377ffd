"""Measure the activation ranges that quantisation needs: `python -m scripts.training.reader_ranges large`.

They come from the model without an adapter, so training does not change them.
"""

import argparse
from functools import partial

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from resolver.reader.checkpoint import map_names, read_checkpoint
from resolver.reader.files import CHECKPOINT, TOKENIZER, download
from resolver.reader.network import Network
from resolver.reader.prompts import Prompter
from resolver.reader.sizes import SIZES
from scripts.training import reader_adapter, reader_data

GROUPS = {"dpr": 8, "gap": 6}
AFTER_A_NORM = ("qkv", "up")


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=SIZES)
    size = SIZES[parser.parse_args().size]
    folder = download(size)
    prompter = Prompter(folder / TOKENIZER)
    groups = [group for source, count in GROUPS.items() for group in reader_data.split(source).train[:count]]
    prompts = [prompter.prompt(group[0].question) for group in groups]
    weights = dict(read_checkpoint(folder / CHECKPOINT, size)) | reader_adapter.new_pointer(size)
    ranges = {}

    def measure(name: str, states: Tensor) -> Tensor:
        if name.endswith(AFTER_A_NORM):
            centre = states.mean(0)
            spread = (states - centre).abs().amax(0)
            ranges[name] = torch.stack([centre, spread.clamp(min=spread.median())]).half()
        return functional.linear(states, weights[f"{name}.weight"], weights[f"{name}.bias"])

    network = Network(size, weights, {name: partial(measure, name) for name in map_names(size)})
    network.upper(network.lower([prompt.tokens for prompt in prompts]), prompts)
    save_file(ranges, size.ranges)


if __name__ == "__main__":
    main()
