import hashlib
import shutil
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import save_file

from resolver.reader import sizes
from resolver.reader.checkpoint import MAPS, PretrainedWeights
from resolver.reader.head import pointer_shapes
from resolver.reader.model import Reader
from resolver.reader.pretrained import CHECKPOINT, TOKENIZER, pretrained
from resolver.reader.prompts import Prompter
from resolver.reader.sizes import SIZES, Size

WIDTH = 64


@pytest.fixture(scope="session")
def reader():
    return Reader("large")


@pytest.fixture(scope="session")
def prompter():
    return Prompter(pretrained(SIZES["large"]) / TOKENIZER)


def write_adapter(file, seed):
    generator = np.random.default_rng(seed)
    shapes = {"1.qkv.narrow": (4, WIDTH), "1.qkv.widen": (3 * WIDTH, 4)} | pointer_shapes(WIDTH)
    save_file({n: generator.normal(0, 0.2, shape).astype(np.float16) for n, shape in shapes.items()}, file)
    return file


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """The folder of a random RoBERTa of two narrow layers, with its ranges and an adapter."""
    folder, generator = tmp_path_factory.mktemp("published"), np.random.default_rng(0)
    maps, norms = {"lm_head.dense": (WIDTH, WIDTH)}, ["lm_head.layer_norm", "roberta.embeddings.LayerNorm"]
    for prefix in ("roberta.encoder.layer.0.", "roberta.encoder.layer.1."):
        for kind, parts in MAPS.items():
            shape = {"up": (4 * WIDTH, WIDTH), "down": (WIDTH, 4 * WIDTH)}.get(kind, (WIDTH, WIDTH))
            maps |= {prefix + part: shape for part in parts}
        norms += [prefix + "attention.output.LayerNorm", prefix + "output.LayerNorm"]
    shapes = maps | dict.fromkeys(norms, (WIDTH,))
    tables = {"word": 50265, "position": 514, "token_type": 1}
    shapes = (
        {f"{name}.weight": shape for name, shape in shapes.items()}
        | {f"{name}.bias": shape[:1] for name, shape in shapes.items()}
        | {f"roberta.embeddings.{name}_embeddings.weight": (rows, WIDTH) for name, rows in tables.items()}
        | {"lm_head.bias": (50265,)}
    )
    tensors = {
        name: generator.normal(name.removesuffix(".weight") in norms, 0.1, shape).astype(np.float32)
        for name, shape in shapes.items()
    }
    save_file(tensors, folder / CHECKPOINT)
    shutil.copy(pretrained(SIZES["large"]) / TOKENIZER, folder)
    ranges = np.stack([np.full(WIDTH, 0.1), np.linspace(0.5, 2, WIDTH)]).astype(np.float16)
    save_file({f"{n}.{kind}": ranges for n in "01" for kind in MAPS}, folder / "ranges-tiny.safetensors")
    write_adapter(folder / "reader-tiny.safetensors", 0)
    return folder


@pytest.fixture
def tiny(published, monkeypatch, tmp_path):
    """That model as the size "tiny", with an empty data folder and its own shipped files."""
    size = Size("tiny", "tests/roberta-tiny", "0", "", 2, WIDTH)
    content = b"".join(t.tobytes() for t in PretrainedWeights(published / CHECKPOINT, size).values())
    size = replace(size, digest=hashlib.sha256(content).hexdigest()[:16])
    monkeypatch.setitem(SIZES, "tiny", size)
    monkeypatch.setattr(sizes, "_shipped", lambda name: published / name)
    monkeypatch.setattr("resolver.weights.DATA", published)
    monkeypatch.setenv("PRECEDENT_HOME", str(tmp_path / "home"))
    return size


@pytest.fixture
def new_adapter(tmp_path):
    """Writes another random adapter for the tiny model."""
    return lambda seed: write_adapter(tmp_path / f"adapter-{seed}.safetensors", seed)
