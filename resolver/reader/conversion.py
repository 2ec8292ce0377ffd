"""Merge an adapter into the published weights, and write them in the form that the runtime reads."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from resolver.reader.adapters import read_adapter
from resolver.reader.checkpoint import PretrainedWeights
from resolver.reader.files import GRAPH, INTEGERS, UNQUANTISED, WORDS
from resolver.reader.graph import GraphWriter
from resolver.reader.sizes import Size


def convert(checkpoint: Path, size: Size, adapter: Path, folder: Path) -> None:
    """Fill an empty folder. Only one map's weights are in memory at a time."""
    weights, factors = PretrainedWeights(checkpoint, size), read_adapter(adapter, size)

    def merged(name: str) -> np.ndarray:
        tensor, module = weights[name], name.removesuffix(".weight")
        if f"{module}.widen" in factors:
            # In fp64 the sum of these few fp16 products rounds to the same fp32 on every machine.
            widen, narrow = (factors[f"{module}.{part}"].astype(np.float64) for part in ("widen", "narrow"))
            tensor += (widen @ narrow).astype(np.float32)
        return tensor

    with (folder / INTEGERS).open("wb") as data:
        writer = GraphWriter(merged, load_file(size.ranges).__getitem__, data, INTEGERS)
        (folder / GRAPH).write_bytes(writer.model(size))
    np.save(folder / WORDS, weights["words"].astype(np.float16))
    rest = {name: weights[name] for name in weights if name.startswith(("positions", "word_bias", "head."))}
    (folder / UNQUANTISED).write_bytes(save(rest))
