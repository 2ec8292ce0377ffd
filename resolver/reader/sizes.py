"""The two pretrained models that the reader and the document model are built on."""

from dataclasses import dataclass
from pathlib import Path

from indexing.errors import InputError

HEAD_WIDTH = 64


@dataclass(frozen=True)
class Size:
    """A RoBERTa checkpoint. `digest` identifies its weights."""

    name: str
    repository: str
    revision: str
    digest: str
    layers: int
    width: int

    @property
    def adapter(self) -> Path:
        """The reader's adapter that ships with the package."""
        return _shipped(f"reader-{self.name}.safetensors")

    @property
    def ranges(self) -> Path:
        """The usual centre and spread of the activations, which quantisation needs."""
        return _shipped(f"ranges-{self.name}.safetensors")


def _shipped(name: str) -> Path:
    from resolver.weights import shipped  # It imports numpy, which `--help` does without.

    return shipped(name)


SIZES = {
    "large": Size(
        "large",
        "FacebookAI/roberta-large",
        "722cf37b1afa9454edce342e7895e588b6ff1d59",
        "2eb77805491c44b8",
        24,
        1024,
    ),
    "base": Size(
        "base",
        "FacebookAI/roberta-base",
        "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        "478f90052a6132f5",
        12,
        768,
    ),
}


def size_named(name: str) -> Size:
    """The size called `name`."""
    if name not in SIZES:
        raise InputError(f"there is no reader of size {name!r}: choose {' or '.join(SIZES)}")
    return SIZES[name]
