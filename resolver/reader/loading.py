"""Load converted weights as a network, each linear map when it is first used."""

import threading
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from indexing.errors import PrecedentError
from resolver.reader.checkpoint import map_names
from resolver.reader.files import UNQUANTISED
from resolver.reader.integer import IntegerLinear, has_integer_kernel
from resolver.reader.network import Linear, Network
from resolver.reader.sizes import Size


def load_network(folder: Path, size: Size, device: torch.device) -> Network:
    """The network on `device`. On a CPU the word table stays on disk, mapped into memory."""
    lock = threading.Lock()

    def read(name: str) -> dict[str, Tensor]:
        try:
            return {key: part.to(device) for key, part in load_file(folder / f"{name}.safetensors").items()}
        except (SafetensorError, FileNotFoundError) as error:
            advice = "delete that folder and run `precedent setup`"
            raise PrecedentError(f"the reader in {folder} is damaged ({error}): {advice}") from error

    def lazy(name: str) -> Linear:
        linear: IntegerLinear | None = None

        def apply(states: Tensor) -> Tensor:
            nonlocal linear
            with lock:
                linear = linear or IntegerLinear(read(name), has_integer_kernel(device))
            return linear(states)

        return apply

    return Network(size, read(UNQUANTISED), {name: lazy(name) for name in map_names(size)})
