"""A pretrained linear map in 8-bit integers, forwards and backwards: twice as fast as fp32."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from resolver.reader.quantisation import AFTER_GELU, SIGNED, Levels, quantise, smooth

_GRADIENTS = SIGNED._replace(least_step=1e-20)
# oneDNN's arguments for an fp32 product with no bias and no activation after it.
_PLAIN: tuple[Any, ...] = (None, 1.0, 0, torch.float32, "none", [], "")


class _Product:
    """Multiplies rows by a matrix's transpose. Each row is rounded with its own step, as in the runtime."""

    def __init__(self, weight: np.ndarray, levels: Levels) -> None:
        integers, scale = quantise(weight)
        packed = torch.ops.onednn.qlinear_prepack(torch.from_numpy(integers.T.copy()), None)
        self._weight = packed, torch.from_numpy(scale), torch.zeros(len(scale), dtype=torch.long)
        self._levels = levels

    def __call__(self, rows: Tensor) -> Tensor:
        zero, least_step = self._levels
        steps = (rows.abs().amax(1, keepdim=True) / (255 - zero)).clamp_(min=least_step)
        integers = (rows / steps).add_(zero + 0.5).to(torch.uint8)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(integers, 1.0, zero, *self._weight, *_PLAIN)
        return product.mul_(steps)


class _WithGradient(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, forward: _Product, backward: _Product) -> Tensor:
        context.product = backward
        return forward(states)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.product(gradient), None, None


class IntegerMap:
    """One map. `ranges` are its input's, or None after GELU. Only a `trained` map passes gradients."""

    def __init__(
        self, weight: np.ndarray, bias: np.ndarray, ranges: np.ndarray | None, trained: bool
    ) -> None:
        self._smoothing = None
        if ranges is not None:
            weight, bias, centre, shrink = smooth(weight, bias, ranges)
            self._smoothing = torch.from_numpy(-centre * shrink), torch.from_numpy(shrink)
        self._bias = torch.from_numpy(bias)
        self._forward = _Product(weight, AFTER_GELU if ranges is None else SIGNED)
        self._backward = _Product(weight.T, _GRADIENTS) if trained else None

    def __call__(self, states: Tensor) -> Tensor:
        if self._smoothing:
            offset, shrink = self._smoothing
            states = torch.addcmul(offset, states, shrink)
        product: Tensor = _WithGradient.apply(states, self._forward, self._backward)
        return product.add_(self._bias)
