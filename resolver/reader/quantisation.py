"""Round a linear map's weights to 8-bit integers, in a form that every CPU multiplies exactly."""

from typing import NamedTuple

import numpy as np

_TOP = 127
_TINY = 1e-12


class Levels(NamedTuple):
    """How a map's input is rounded: which of the 256 levels is zero, and the least step between them."""

    zero: int
    least_step: float


SIGNED = Levels(128, 1e-6)
# GELU's output is never under -0.17, so nearly all the levels go to positive values.
AFTER_GELU = Levels(16, 0.17 / 16)


class Smoothed(NamedTuple):
    """A map that gives the original's output for the input `(states - centre) * shrink`."""

    weight: np.ndarray
    bias: np.ndarray
    centre: np.ndarray
    shrink: np.ndarray


def smooth(weight: np.ndarray, bias: np.ndarray, ranges: np.ndarray) -> Smoothed:
    """Even out the inputs of a map, given the usual centre and spread of each.

    A few of RoBERTa's channels are thirty times the size of the rest and would use up the 8 bits. Centring
    them and moving half their size into the weights (SmoothQuant, Xiao et al. 2023) leaves the map the same.
    """
    centre, spread = ranges.astype(np.float32)
    typical = np.sqrt(np.square(weight).mean(0, dtype=np.float64))
    stretch = np.sqrt(spread / np.maximum(typical, _TINY)).astype(np.float32)
    offset = (weight * centre).sum(1, dtype=np.float64).astype(np.float32)
    return Smoothed(weight * stretch, bias + offset, centre, 1 / stretch)


def quantise(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The integers as [inputs, outputs], and a scale for each output.

    An x86 CPU without VNNI adds the products of two neighbouring inputs in 16 bits. The scale keeps each such
    pair of weights within 128 in all, so that 255 times their sum cannot saturate.
    """
    pairs = weight[:, ::2] + weight[:, 1::2]
    scale = np.maximum(np.abs(weight).max(1), np.abs(pairs).max(1)).clip(_TINY) / _TOP
    return np.rint(weight / scale[:, None]).astype(np.int8).T, scale
