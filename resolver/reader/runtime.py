"""Run a converted encoder. This is the only file that touches ONNX Runtime."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from indexing.errors import PrecedentError
from resolver.reader import files
from resolver.reader.pretrained import TOKENIZER
from resolver.reader.prompts import Prompter
from resolver.reader.sizes import size_named

_MOST_THREADS = 8
_NO_TELEMETRY = "ORT_DISABLE_TELEMETRY"


@cache
def _onnxruntime() -> Any:
    """The library, without the telemetry that it has by default. It reads the switch once, on import."""
    usual = os.environ.get(_NO_TELEMETRY)
    os.environ[_NO_TELEMETRY] = "1"
    try:
        import onnxruntime
    finally:
        if usual is None:
            os.environ.pop(_NO_TELEMETRY, None)
        else:
            os.environ[_NO_TELEMETRY] = usual
    return onnxruntime


def thread_count() -> int:
    """`OMP_NUM_THREADS` if it is set, or else the usable cores, up to eight."""
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    if wanted.isdecimal() and int(wanted):
        return int(wanted)
    return min(os.process_cpu_count() or 1, _MOST_THREADS)


def in_threads[T, R](function: Callable[[T], R], things: Iterable[T]) -> list[R]:
    """`function` of each thing, in order. The threads end with the call, so a later fork is safe."""
    things = list(things)
    threads = min(thread_count(), len(things))
    if threads < 2:
        return [function(thing) for thing in things]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, things))


class IntegerEncoder:
    """RoBERTa with an adapter merged in. Threads may share one, and it survives a fork.

    Each sequence is computed alone on one thread, so its result depends on nothing else.
    """

    def __init__(self, folder: Path) -> None:
        runtime = _onnxruntime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # It would keep a plan for every length of sequence.
        try:
            self._session = runtime.InferenceSession(folder / files.GRAPH, options, ["CPUExecutionProvider"])
            self.words = np.load(folder / files.WORDS, mmap_mode="r")
            self.weights = load_file(folder / files.UNQUANTISED)
            self.tokeniser = Prompter(folder / TOKENIZER)
        except MemoryError:
            raise
        except Exception as error:  # the runtime's errors share no base class
            cause = str(error).strip().partition("\n")[0]
            raise PrecedentError(f"{folder} is damaged ({cause}): delete it to have it made again") from error
        self.width: int = self.words.shape[1]
        self._input = self._session.get_inputs()[0].name

    def __call__(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        """The last layer's output, [tokens, width], for up to 512 tokens with `START` and `END`."""
        embeddings = self.words[list(tokens)] + self.weights["positions"][: len(tokens)]
        states: NDArray[np.float32] = self._session.run(None, {self._input: embeddings[None]})[0][0]
        return states

    def many(self, sequences: Iterable[Sequence[int]]) -> list[NDArray[np.float32]]:
        """The output for each sequence, computed on `thread_count` threads."""
        return in_threads(self, sequences)


def load_encoder(size: str, adapter: Path) -> IntegerEncoder:
    """The model called `size` with this adapter, which is converted on its first use."""
    return IntegerEncoder(files.ready_folder(size_named(size), Path(adapter)))
