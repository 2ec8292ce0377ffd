"""Merge the adapter into the published weights and quantise them, once, at set-up."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from indexing.errors import InputError
from resolver.reader.checkpoint import map_names, read_checkpoint
from resolver.reader.files import UNQUANTISED
from resolver.reader.integer import quantise
from resolver.reader.sizes import Size


def _verify(checkpoint: Path, size: Size) -> None:
    """Refuse other weights, with which the adapter would give nonsense. A copy saved anew is accepted."""
    digest = hashlib.sha256()
    try:
        for _, tensor in read_checkpoint(checkpoint, size):
            digest.update(tensor.numpy().data)
    except SafetensorError as error:
        raise InputError(f"{checkpoint} is damaged or is not {size.repository}: {error}") from error
    if digest.hexdigest()[:16] != size.digest:
        raise InputError(f"{checkpoint} does not hold the weights of {size.repository} at {size.revision}")


def adapted(checkpoint: Path, size: Size) -> Iterator[tuple[str, Tensor]]:
    """Every tensor of the trained network, in fp32."""
    adapter = load_file(size.adapter)
    for name, tensor in read_checkpoint(checkpoint, size):
        module, _, kind = name.rpartition(".")
        if kind == "weight" and f"{module}.widen" in adapter:
            # In fp64 the sum of these few fp16 products rounds to the same fp32 on every machine.
            tensor += (adapter[f"{module}.widen"].double() @ adapter[f"{module}.narrow"].double()).float()
        yield name, tensor
    yield from ((name, tensor.float()) for name, tensor in adapter.items() if name.startswith("pointer."))


def convert(checkpoint: Path, size: Size, folder: Path) -> None:
    """Write a file for each linear map, so that only one is in memory at a time, and one for the rest."""
    _verify(checkpoint, size)
    ranges = load_file(size.ranges)
    maps = map_names(size)
    rest: dict[str, Tensor] = {}
    for name, tensor in adapted(checkpoint, size):
        module, _, kind = name.rpartition(".")
        if module in maps and kind == "bias":
            parts = quantise(rest.pop(f"{module}.weight"), tensor, ranges.get(module))
            (folder / f"{module}.safetensors").write_bytes(save(parts))
        else:
            rest[name] = tensor.to(torch.float16) if name == "words" else tensor
    (folder / f"{UNQUANTISED}.safetensors").write_bytes(save(rest))
