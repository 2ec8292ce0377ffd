"""Read a saved adapter: `LAYER.MAP.narrow` and `.widen` for each changed map, and a head's tensors."""

from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load

from indexing.errors import InputError
from resolver.reader.checkpoint import map_names, map_shape
from resolver.reader.sizes import SIZES, Size


def read_adapter(file: Path, size: Size) -> dict[str, np.ndarray]:
    """The tensors of an adapter for a model of this size."""
    tensors = _read(file)
    if (found := _size_of(tensors, file)).name != size.name:
        raise InputError(f"{file} is an adapter for {found.repository}, not for {size.repository}")
    return tensors


def _read(file: Path) -> dict[str, np.ndarray]:
    try:
        tensors: dict[str, np.ndarray] = load(file.read_bytes())
    except (OSError, SafetensorError, KeyError) as error:  # KeyError: a type of number that numpy lacks
        raise InputError(f"{file} cannot be read as an adapter: {error}") from error
    if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
        raise InputError(f"{file} holds numbers that are not finite: train it again with a lower rate")
    return tensors


def _size_of(tensors: dict[str, np.ndarray], file: Path) -> Size:
    shapes = {name: tensor.shape for name, tensor in tensors.items() if name.endswith((".narrow", ".widen"))}
    for size in SIZES.values():
        expected: dict[str, tuple[int, ...]] = {}
        for name in map_names(size):
            if rank := shapes.get(f"{name}.narrow", ())[:1]:
                outputs, inputs = map_shape(name, size)
                expected |= {f"{name}.narrow": (*rank, inputs), f"{name}.widen": (outputs, *rank)}
        if shapes and shapes == expected:
            return size
    raise InputError(f"{file} is not an adapter for {' or '.join(s.repository for s in SIZES.values())}")
