"""Read a published RoBERTa checkpoint, one tensor at a time, under the names that the network uses."""

from collections.abc import Iterator
from pathlib import Path

import torch
from safetensors import safe_open

from resolver.reader.sizes import Size

MAPS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
}
_NORMS = {"norm1": "attention.output.LayerNorm", "norm2": "output.LayerNorm"}
_FIRST_POSITION = 2


def map_names(size: Size) -> list[str]:
    """The names of the layers' linear maps, from the bottom up."""
    return [f"{layer}.{kind}" for layer in range(size.layers) for kind in MAPS]


def read_checkpoint(file: Path, size: Size) -> Iterator[tuple[str, torch.Tensor]]:
    """Each tensor in fp32, a weight just before its bias. Query, key and value are joined into one map."""

    def read(*names: str) -> torch.Tensor:
        # Opened anew each time, so that the pages already read leave this process's memory.
        with safe_open(file, "pt") as source:
            return torch.cat([source.get_tensor(name) for name in names]).float()

    embeddings = "roberta.embeddings."
    yield "words", read(embeddings + "word_embeddings.weight")
    segment = read(embeddings + "token_type_embeddings.weight")[0]
    yield "positions", read(embeddings + "position_embeddings.weight")[_FIRST_POSITION:] + segment
    yield "word_bias", read("lm_head.bias")
    modules = {
        "norm": [embeddings + "LayerNorm"],
        "head.dense": ["lm_head.dense"],
        "head.norm": ["lm_head.layer_norm"],
    }
    for layer in range(size.layers):
        prefix = f"roberta.encoder.layer.{layer}."
        modules |= {f"{layer}.{name}": [prefix + part for part in parts] for name, parts in MAPS.items()}
        modules |= {f"{layer}.{name}": [prefix + part] for name, part in _NORMS.items()}
    for name, parts in modules.items():
        for kind in ("weight", "bias"):
            yield f"{name}.{kind}", read(*(f"{part}.{kind}" for part in parts))
