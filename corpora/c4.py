"""Named slices of C4 (Raffel et al. 2020), pinned to one revision of `allenai/c4`."""

from dataclasses import dataclass

from indexing.sources import Source

REVISION = "1588ec454efa1a09f29cd18ddd04fe05fc8653a2"
REPOSITORY = f"hf://datasets/allenai/c4@{REVISION}"
_FILES = {"en": 1024, "realnewslike": 512}


@dataclass(frozen=True)
class Slice:
    """The first `files` training files of a variant, so a larger slice only adds to a smaller one."""

    variant: str
    files: int

    def sources(self) -> list[Source]:
        total = _FILES[self.variant]
        names = [f"{self.variant}/c4-train.{n:05d}-of-{total:05d}.json.gz" for n in range(self.files)]
        return [Source(name, f"{REPOSITORY}/{name}", "stream", revision=REVISION) for name in names]


SLICES = {
    "c4-en-1": Slice("en", 1),
    "c4-en-10": Slice("en", 10),
    "c4-en-100": Slice("en", 100),
    "c4-en": Slice("en", _FILES["en"]),
    "c4-realnewslike": Slice("realnewslike", _FILES["realnewslike"]),
}
