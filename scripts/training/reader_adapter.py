"""The network with a trainable low-rank adapter on every linear map above the frozen layers."""

from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from resolver.reader.checkpoint import MAPS, read_checkpoint
from resolver.reader.network import POINTER_WIDTH, Linear, Network
from resolver.reader.sizes import Size

ADAPTER_SCALE = 2.0


def _training_precision() -> torch.dtype:
    """bf16 only where the CPU has instructions for it: elsewhere it is far slower than fp32."""
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def _linear(weight: Tensor, bias: Tensor, factors: tuple[Tensor, Tensor] | None) -> Linear:
    def apply(states: Tensor) -> Tensor:
        states = states.to(weight.dtype)
        output = functional.linear(states, weight, bias)
        if factors is None:
            return output
        narrow, widen = (factor.to(weight.dtype) for factor in factors)
        return output.addmm_(functional.linear(states, narrow), widen.T, alpha=ADAPTER_SCALE)

    return apply


def new_pointer(size: Size) -> dict[str, Tensor]:
    """The pointer before training, when it adds nothing to any score."""
    keys = torch.randn(POINTER_WIDTH, size.width) * 0.02
    return {
        "pointer.query.weight": torch.zeros(POINTER_WIDTH, size.width),
        "pointer.query.bias": torch.zeros(POINTER_WIDTH),
        "pointer.key.weight": torch.cat([keys, torch.zeros(1, size.width)]),
        "pointer.key.bias": torch.zeros(POINTER_WIDTH + 1),
    }


def trainable(checkpoint: Path, size: Size, rank: int) -> tuple[Network, dict[str, Tensor]]:
    """The network, and its adapter's parameters. Before training it is the plain language model."""
    weights = dict(read_checkpoint(checkpoint, size))
    adapter = new_pointer(size)
    weights |= adapter
    precision, maps = _training_precision(), {}
    for layer in range(size.layers):
        for name in (f"{layer}.{kind}" for kind in MAPS):
            weight, bias = (weights.pop(f"{name}.{part}").to(precision) for part in ("weight", "bias"))
            factors = None
            if layer >= size.frozen:
                outputs, inputs = weight.shape
                factors = torch.randn(rank, inputs) / (3 * inputs) ** 0.5, torch.zeros(outputs, rank)
                adapter[f"{name}.narrow"], adapter[f"{name}.widen"] = factors
            maps[name] = _linear(weight, bias, factors)
    for parameter in adapter.values():
        parameter.requires_grad_()
    return Network(size, weights, maps), adapter


def save(adapter: dict[str, Tensor], file: Path) -> None:
    """Write the adapter in fp16, scaled so that a map's change is `widen @ narrow`."""
    scaled = {
        name: value * (ADAPTER_SCALE if name.endswith(".widen") else 1) for name, value in adapter.items()
    }
    save_file({name: value.detach().half() for name, value in scaled.items()}, file)
