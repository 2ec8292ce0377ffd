"""Read a published RoBERTa checkpoint, one tensor at a time, under the names that we use."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from safetensors import safe_open

from resolver.reader.sizes import Size

MAPS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
}
# The outputs and inputs of each kind of map, in widths of the model.
_SHAPES = {"qkv": (3, 1), "mix": (1, 1), "up": (4, 1), "down": (1, 4)}
_NORMS = {"norm1": "attention.output.LayerNorm", "norm2": "output.LayerNorm"}
_EMBEDDINGS = "roberta.embeddings."
_FIRST_POSITION = 2


def map_names(size: Size) -> list[str]:
    """The names of the layers' linear maps, from the bottom up."""
    return [f"{layer}.{kind}" for layer in range(size.layers) for kind in MAPS]


def map_shape(name: str, size: Size) -> tuple[int, int]:
    """A map's numbers of outputs and inputs."""
    outputs, inputs = _SHAPES[name.partition(".")[2]]
    return outputs * size.width, inputs * size.width


class PretrainedWeights(Mapping[str, np.ndarray]):
    """The tensors in fp32, each read when it is asked for. Query, key and value are joined into one map."""

    def __init__(self, file: Path, size: Size) -> None:
        modules = {
            "norm": [_EMBEDDINGS + "LayerNorm"],
            "head.dense": ["lm_head.dense"],
            "head.norm": ["lm_head.layer_norm"],
        }
        for layer in range(size.layers):
            prefix = f"roberta.encoder.layer.{layer}."
            modules |= {f"{layer}.{name}": [prefix + part for part in parts] for name, parts in MAPS.items()}
            modules |= {f"{layer}.{name}": [prefix + part] for name, part in _NORMS.items()}
        self._file = file
        self._sources = {
            "words": [_EMBEDDINGS + "word_embeddings.weight"],
            "positions": [_EMBEDDINGS + "position_embeddings.weight"],
            "word_bias": ["lm_head.bias"],
        }
        for name, parts in modules.items():
            for kind in ("weight", "bias"):
                self._sources[f"{name}.{kind}"] = [f"{part}.{kind}" for part in parts]

    def __getitem__(self, name: str) -> np.ndarray:
        # Opened anew each time, so that the pages already read leave this process's memory.
        with safe_open(self._file, "np") as source:
            tensor = np.concatenate([source.get_tensor(n) for n in self._sources[name]], dtype=np.float32)
            if name == "positions":
                segment = source.get_tensor(_EMBEDDINGS + "token_type_embeddings.weight")[0]
                return np.asarray(tensor[_FIRST_POSITION:] + segment)
        return tensor

    def __iter__(self) -> Iterator[str]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)
