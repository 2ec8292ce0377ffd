import subprocess
import sys

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver.reader.integer import IntegerLinear, has_integer_kernel, quantise

KERNEL = has_integer_kernel(torch.device("cpu"))


def example(seed, rows, smoothed):
    """A map, its parts, and inputs with one huge channel like RoBERTa's."""
    torch.manual_seed(seed)
    weight, bias, states = torch.randn(96, 2048) / 45, torch.randn(96), torch.randn(rows, 2048)
    ranges = None
    if smoothed:
        states[:, 7] = 200 + 10 * states[:, 7]
        ranges = torch.stack([torch.zeros(2048), torch.ones(2048)])
        ranges[:, 7] = torch.tensor([200, 10])
    return states @ weight.T + bias, quantise(weight, bias, ranges), states


@settings(max_examples=25)
@given(st.integers(0, 1000), st.integers(1, 40), st.booleans())
def test_a_row_is_close_to_fp32_and_the_same_alone_or_with_either_kernel(seed, rows, smoothed):
    exact, parts, states = example(seed, rows, smoothed)
    linear = IntegerLinear(parts, KERNEL)
    together = linear(states)
    assert (together - exact).abs().max() < 0.15
    assert torch.equal(together, torch.cat([linear(row[None]) for row in states]))
    assert torch.equal(together, IntegerLinear(parts, integer_kernel=False)(states))


@pytest.mark.parametrize("value", [0.0, 3.0, -3.0])
def test_a_constant_row_is_in_range(value):
    linear = IntegerLinear(quantise(torch.ones(16, 64), torch.ones(16), None), KERNEL)
    assert torch.allclose(linear(torch.full((1, 64), value)), torch.tensor(1 + 64 * value))


@pytest.mark.skipif(not KERNEL, reason="needs oneDNN on x86")
def test_the_largest_products_do_not_saturate_without_vnni(monkeypatch):
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", "AVX2")
    program = """
import torch
from resolver.reader.integer import IntegerLinear, quantise
linear = IntegerLinear(quantise(torch.ones(64, 4096), torch.zeros(64), None), True)
print(linear(torch.ones(9, 4096)).min().item())
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert float(done.stdout) == pytest.approx(4096)
