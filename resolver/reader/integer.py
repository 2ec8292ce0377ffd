"""Linear maps in integer arithmetic, whose result for a token does not depend on any other token.

Each row of activations has its own 8-bit scale, and integer sums are exact in any order. Weights have 7 bits,
so that the 16-bit partial sums of a CPU without VNNI cannot saturate.
"""

import platform
from collections.abc import Callable, Mapping

import torch
from torch import Tensor

_WEIGHT_LEVELS = 63
_EXACT_TERMS = 1024  # 1024 * 255 * 63 < 2 ** 24, so fp32 adds this many products exactly
_TINY = 1e-12


def quantise(weight: Tensor, bias: Tensor, ranges: Tensor | None) -> dict[str, Tensor]:
    """The tensors of an `IntegerLinear`. `ranges` is each input's usual centre and spread, if known.

    A few of RoBERTa's channels are thirty times the size of the rest and would use up the 8 bits. Centring
    them and moving half their size into the weights (SmoothQuant, Xiao et al. 2023) leaves the map the same.
    """
    parts = {}
    if ranges is not None:
        centre, spread = ranges.double()
        stretch = (spread / weight.double().square().mean(0).sqrt()).sqrt()
        bias = bias + (weight.double() @ centre).float()
        weight = weight * stretch.float()
        parts = {"centre": centre.float(), "shrink": stretch.reciprocal().float()}
    scale = weight.abs().amax(1).clamp(min=_TINY) / _WEIGHT_LEVELS
    levels = (weight / scale[:, None]).round()
    if ranges is None:
        parts = {"sums": levels.sum(1) * scale}
    return {**parts, "levels": levels.to(torch.int8), "scale": scale, "bias": bias}


def has_integer_kernel(device: torch.device) -> bool:
    """Whether oneDNN's int8 product is there. It picks its own instructions from the CPU's flags."""
    x86 = platform.machine().lower() in {"x86_64", "amd64"}
    return device.type == "cpu" and x86 and torch.backends.mkldnn.is_available()


class IntegerLinear:
    """A quantised linear map. It gives the same bits with the integer kernel and without."""

    def __init__(self, parts: Mapping[str, Tensor], integer_kernel: bool) -> None:
        self._parts = {name: part.clone() for name, part in parts.items() if name != "levels"}
        build = _integer_product if integer_kernel else _float_product
        self._product = build(parts["levels"], self._parts["scale"], 128 if "centre" in parts else 0)

    def __call__(self, states: Tensor) -> Tensor:
        # Fused multiply-adds are avoided: their vector and scalar forms may round differently.
        parts = self._parts
        if "centre" in parts:
            states = (states - parts["centre"]).mul_(parts["shrink"])
            step = states.abs().amax(1, keepdim=True).clamp_(min=_TINY) / 127
            output = self._product(states.mul_(1 / step).add_(128.5).to(torch.uint8))
        else:
            low = states.amin(1, keepdim=True).clamp_(max=0)
            step = (states.amax(1, keepdim=True).clamp_(min=_TINY) - low) / 254
            zero = (-low / step).ceil_()
            output = self._product((states * (1 / step)).add_(zero + 0.5).to(torch.uint8))
            output.sub_(zero * parts["sums"])
        return output.mul_(step).add_(parts["bias"])


def _integer_product(levels: Tensor, scale: Tensor, zero: int) -> Callable[[Tensor], Tensor]:
    packed = torch.ops.onednn.qlinear_prepack(levels, None)
    weight_zeros = torch.zeros(len(scale), dtype=torch.long)
    return lambda rows: torch.ops.onednn.qlinear_pointwise(
        rows, 1.0, zero, packed, scale, weight_zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )


def _float_product(levels: Tensor, scale: Tensor, zero: int) -> Callable[[Tensor], Tensor]:
    def product(rows: Tensor) -> Tensor:
        pairs = zip(rows.split(_EXACT_TERMS, 1), levels.split(_EXACT_TERMS, 1), strict=True)
        sums = [((left.float() - zero) @ right.float().T).int() for left, right in pairs]
        return sum(sums[1:], sums[0]).float().mul_(scale)

    return product
