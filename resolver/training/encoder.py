"""RoBERTa in torch with a trainable low-rank adapter, for the reader and the document model alike."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file
from safetensors.torch import save
from torch import Tensor
from torch.nn import functional

from resolver.reader.checkpoint import MAPS, PretrainedWeights, map_names, map_shape
from resolver.reader.sizes import Size
from resolver.training.attention import attention_for
from resolver.training.integers import IntegerMap

_ADAPTER_SCALE = 2.0


def best_device() -> torch.device:
    """A GPU if torch has one."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def best_precision(device: torch.device) -> torch.dtype:
    """bf16 only where the device has instructions for it: elsewhere it is far slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native else torch.float32


def quickest_precision(device: torch.device) -> torch.dtype:
    """`best_precision`, with 8-bit integers in place of fp32 on an x86 CPU."""
    precision = best_precision(device)
    x86 = device.type == "cpu" and torch.cpu.get_capabilities().get("avx2")
    return torch.int8 if x86 and precision == torch.float32 else precision


def save_tensors(tensors: Mapping[str, Tensor], file: Path) -> None:
    """Write an adapter and its head in fp16. The file is replaced only once the new one is whole."""
    partial = file.with_name(file.name + ".partial")
    partial.write_bytes(save({name: t.detach().half().cpu().contiguous() for name, t in tensors.items()}))
    partial.replace(file)


class Encoder:
    """The pretrained layers, with an adapter on every linear map above the lowest `frozen` of them.

    Sequences lie end to end, a row a token, with no padding. On a CPU, neighbours of equal length share one
    attention product, so sorting a batch by length makes it faster. `start` is a saved adapter to go on from.
    It is widened to `rank` and extended down to `frozen` without changing what it computes. What it has in
    the frozen layers stays as it is.
    """

    def __init__(
        self,
        checkpoint: Path,
        size: Size,
        rank: int,
        frozen: int,
        start: Mapping[str, Tensor] | None = None,
        *,
        device: torch.device | None = None,
        precision: torch.dtype | None = None,
        seed: int = 0,
    ) -> None:
        start = start or {}
        self.size = size
        self.device = device or best_device()
        precision = precision or best_precision(self.device)
        floats = precision if precision.is_floating_point else torch.float32
        self.frozen = frozen
        maps = map_names(size)
        self.weights = {
            name: torch.as_tensor(tensor).to(
                self.device, floats if name.rpartition(".")[0] in maps else torch.float32
            )
            for name, tensor in PretrainedWeights(checkpoint, size).items()
        }
        self._kept: dict[str, Tensor] = {}
        for name in maps[: frozen * len(MAPS)]:
            if f"{name}.narrow" in start:
                widen, narrow = (start[f"{name}.{part}"] for part in ("widen", "narrow"))
                self._kept |= {f"{name}.widen": widen, f"{name}.narrow": narrow}
                self.weights[f"{name}.weight"].add_((widen.float() @ narrow.float()).to(self.device))
        self._integers = self._rounded(maps) if precision == torch.int8 else {}
        self.adapter: dict[str, Tensor] = {}
        generator = torch.Generator().manual_seed(seed)
        for name in maps[frozen * len(MAPS) :]:
            outputs, inputs = map_shape(name, size)
            narrow = start.get(f"{name}.narrow", torch.zeros(0, inputs)).float()
            widen = start.get(f"{name}.widen", torch.zeros(outputs, 0)).float() / _ADAPTER_SCALE
            more = max(0, rank - len(narrow))
            narrow = torch.cat([narrow, torch.randn(more, inputs, generator=generator) / (3 * inputs) ** 0.5])
            self.adapter[f"{name}.narrow"] = narrow.to(self.device).requires_grad_()
            self.adapter[f"{name}.widen"] = functional.pad(widen, (0, more)).to(self.device).requires_grad_()

    def _rounded(self, maps: list[str]) -> dict[str, IntegerMap]:
        ranges, rounded = load_file(self.size.ranges), {}
        for number, name in enumerate(maps):
            weight, bias = (self.weights.pop(f"{name}.{part}").numpy() for part in ("weight", "bias"))
            inputs = None if name.endswith("down") else ranges[name]
            rounded[name] = IntegerMap(weight, bias, inputs, number >= self.frozen * len(MAPS))
        return rounded

    def tensors(self) -> dict[str, Tensor]:
        """The adapter as it is saved: a map's change is `widen @ narrow`."""
        return self._kept | {
            name: factor.detach() * (_ADAPTER_SCALE if name.endswith(".widen") else 1)
            for name, factor in self.adapter.items()
        }

    @torch.no_grad()
    def lower(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        """The output of the frozen layers, which training does not change."""
        lengths = [len(sequence) for sequence in sequences]
        tokens = [token for sequence in sequences for token in sequence]
        positions = self.numbers([position for length in lengths for position in range(length)])
        embeddings = self.weights["words"][self.numbers(tokens)] + self.weights["positions"][positions]
        return self._layers(range(self.frozen), self.norm("norm", embeddings), lengths)

    def upper(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        """The last layer's output in fp32, from the output of `lower`."""
        states = states.to(self.device, torch.float32)
        return self._layers(range(self.frozen, self.size.layers), states, lengths)

    def numbers(self, numbers: Sequence[int] | Sequence[Sequence[int]]) -> Tensor:
        """Whole numbers on the device, sent without waiting for its earlier work."""
        return torch.from_numpy(np.array(numbers, np.int64)).to(self.device, non_blocking=True)

    def norm(self, name: str, states: Tensor) -> Tensor:
        """Apply one of the pretrained layer norms."""
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(states, weight.shape, weight, bias)

    def linear(self, name: str, states: Tensor) -> Tensor:
        """Apply one of the pretrained linear maps, with its adapter if it has one."""
        if name in self._integers:
            output = self._integers[name](states)
        else:
            weight = self.weights[f"{name}.weight"]
            states = states.to(weight.dtype)
            output = functional.linear(states, weight, self.weights[f"{name}.bias"])
        if f"{name}.narrow" not in self.adapter:
            return output
        narrow, widen = (self.adapter[f"{name}.{part}"].to(states.dtype) for part in ("narrow", "widen"))
        return output.addmm_(functional.linear(states, narrow), widen.T, alpha=_ADAPTER_SCALE)

    def _layers(self, layers: range, states: Tensor, lengths: Sequence[int]) -> Tensor:
        attend = attention_for(lengths, self.device)
        for layer in layers:
            mixed = self.linear(f"{layer}.mix", attend(self.linear(f"{layer}.qkv", states)))
            states = self.norm(f"{layer}.norm1", states + mixed)
            output = self.linear(f"{layer}.down", functional.gelu(self.linear(f"{layer}.up", states)))
            states = self.norm(f"{layer}.norm2", states + output)
        return states
