"""Where a resolver's trained files come from: a folder that `precedent train` wrote, or the package."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from indexing.errors import InputError
from indexing.sealed import checksum
from resolver.weights import shipped

FORMAT = 1
CARD = "card.json"
DOCUMENTS, FEATURES, READER = "documents.safetensors", "features.safetensors", "reader.safetensors"
COMBINATION = "combination.json"


def read_card(folder: Path) -> dict[str, Any]:
    """A model folder's card, once its format and its files are known to be right."""
    try:
        card: dict[str, Any] = json.loads((folder / CARD).read_bytes())
        version = int(card["format"])
        files = card["files"] if version <= FORMAT else {}
        checksums = {name: facts["checksum"] for name, facts in files.items()}
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(
            f"{folder} is not a model: it has no readable {CARD}, which `precedent train` writes last"
        ) from error
    if version > FORMAT:
        raise InputError(f"{folder} has model format {version}, and this release reads {FORMAT}: upgrade")
    for name, expected in checksums.items():
        if not (folder / name).is_file() or checksum(folder / name) != expected:
            raise InputError(f"{folder / name} is missing or damaged: copy it again, or train again")
    return card


@cache
def _shipped_combination() -> dict[str, dict[str, float]]:
    usual: dict[str, dict[str, float]] = json.loads(shipped(COMBINATION).read_bytes())
    return usual


@dataclass(frozen=True)
class Model:
    """The files of `folder`, and the shipped ones in place of any that it lacks."""

    folder: Path | None = None

    @cached_property
    def card(self) -> dict[str, Any]:
        """The folder's card."""
        return read_card(self.folder) if self.folder else {"files": {}}

    def own(self, name: str) -> Path | None:
        """One of the folder's files, if it has it."""
        return self.folder / name if self.folder and name in self.card["files"] else None

    def path(self, name: str) -> Path:
        """The file to use."""
        return self.own(name) or shipped(name)

    def weights(self, purpose: str) -> dict[str, float]:
        """The fitted weights that combine sources of opinion, or signals of confidence, for one purpose."""
        own: dict[str, float] | None = self.card.get("combination", {}).get(purpose)
        return own or _shipped_combination()[purpose]
