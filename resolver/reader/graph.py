"""Write RoBERTa as an ONNX graph of integer products. It is already in the form in which it runs."""

from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from resolver.reader.quantisation import AFTER_GELU, SIGNED, Levels, quantise, smooth
from resolver.reader.sizes import HEAD_WIDTH, Size

INPUT = "embeddings"
_CONTRIBUTED = "com.microsoft"
_FUSED = {"MatMulIntegerToFloat", "MultiHeadAttention", "BiasGelu"}
_ALIGNMENT = 1 << 16

type Tensors = Callable[[str], np.ndarray]


class GraphWriter:
    """Builds the graph from `tensor(name)`. The integer weights go to `data` one map at a time.

    `data_name` is that file's name beside the graph.
    """

    def __init__(self, tensor: Tensors, ranges: Tensors, data: BinaryIO, data_name: str) -> None:
        self._tensor = tensor
        self._ranges = ranges
        self._data = data
        self._data_name = data_name
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def model(self, size: Size) -> bytes:
        """The graph from one sequence's embeddings to its last layer's output, both [1, tokens, width]."""
        states = self._norm("norm", INPUT)
        for layer in range(size.layers):
            states = self._layer(layer, states, size.width // HEAD_WIDTH)
        first, last = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", size.width])
            for name in (INPUT, states)
        )
        graph = helper.make_graph(self._nodes, size.name, [first], [last], self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIBUTED, 1)]
        return bytes(helper.make_model(graph, ir_version=8, opset_imports=opsets).SerializeToString())

    def _layer(self, layer: int, states: str, heads: int) -> str:
        # SkipLayerNormalization would fuse the sums with the norm, but on a CPU it is five times slower.
        joined, bias = self._smoothed(f"{layer}.qkv", states, parts=3)
        attended = self._add("MultiHeadAttention", *joined, bias, num_heads=heads)
        (mixed,), bias = self._smoothed(f"{layer}.mix", attended)
        states = self._norm(f"{layer}.norm1", self._add("Add", self._add("Add", mixed, bias), states))
        (inner,), bias = self._smoothed(f"{layer}.up", states)
        down = self._after_gelu(f"{layer}.down", self._add("BiasGelu", inner, bias))
        return self._norm(f"{layer}.norm2", self._add("Add", down, states))

    def _norm(self, name: str, states: str) -> str:
        return self._add("LayerNormalization", states, *self._parameters(name))

    def _parameters(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")

    def _smoothed(self, name: str, states: str, parts: int = 1) -> tuple[list[str], np.ndarray]:
        """A map's output in `parts` equal pieces, and the bias that is still to be added."""
        weight, bias, centre, shrink = smooth(*self._parameters(name), self._ranges(name))
        states = self._add("Mul", self._add("Sub", states, centre), shrink)
        return self._products(states, self._add("Abs", states), SIGNED, np.split(weight, parts)), bias

    def _after_gelu(self, name: str, states: str) -> str:
        weight, bias = self._parameters(name)
        (output,) = self._products(states, states, AFTER_GELU, [weight])
        return self._add("Add", output, bias)

    def _products(self, states: str, sizes: str, levels: Levels, weights: list[np.ndarray]) -> list[str]:
        """Round each token's row with its own step: one step for all has several times the error."""
        zero, least_step = levels
        step = self._add("Div", self._add("ReduceMax", sizes, axes=[-1]), np.array(255 - zero, np.float32))
        step = self._add("Max", step, np.array(least_step, np.float32))
        steps = self._add("Reshape", step, np.array([-1], np.int64))
        zero_point, one = np.array(zero, np.uint8), np.array(1, np.float32)
        zeros = self._add("Expand", zero_point, self._add("Shape", steps))
        rows = self._add("QuantizeLinear", states, steps, zeros, axis=1)
        products = [
            self._add("MatMulIntegerToFloat", rows, self._stored(integers), one, scale, zero_point)
            for integers, scale in map(quantise, weights)
        ]
        return [self._add("Mul", product, step) for product in products]

    def _add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Append a node, and return the name of its output."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"value{len(self._nodes)}"
        domain = _CONTRIBUTED if operator in _FUSED else ""
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, array: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def _stored(self, levels: np.ndarray) -> str:
        """A constant in the data file, aligned so that the runtime can map it into memory."""
        self._data.write(bytes(-self._data.tell() % _ALIGNMENT))
        name = f"constant{len(self._constants)}"
        tensor = TensorProto(
            name=name, data_type=TensorProto.INT8, dims=levels.shape, data_location=TensorProto.EXTERNAL
        )
        place = {"location": self._data_name, "offset": self._data.tell(), "length": levels.size}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._data.write(levels.tobytes())
        self._constants.append(tensor)
        return name
