"""The one file that says what an index holds. Replacing it is what publishes a build."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from indexing.errors import InputError
from indexing.sealed import dump_checked, load_checked

FORMAT = 2
_FINGERPRINT_VERSION = 1
MANIFEST = "manifest.json"

_REBUILD = "restore it from a copy, or rebuild it with `precedent index build SOURCE... --replace`"


class DamagedIndex(InputError):
    """A file of the index is not as it was written."""

    @classmethod
    def at(cls, path: Path, cause: object, cure: str = _REBUILD) -> DamagedIndex:
        return cls(f"the index is damaged: {path}: {cause}; {cure}")


@dataclass(frozen=True)
class Manifest:
    """The fields are described in docs/index-format.md."""

    settings: dict[str, Any]
    sources: list[dict[str, Any]] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    shards: list[dict[str, Any]] = field(default_factory=list)
    derived: dict[str, dict[str, Any]] = field(default_factory=dict)
    format: int = FORMAT

    @property
    def sentences(self) -> int:
        return sum(shard["sentences"] for shard in self.shards)

    @property
    def fingerprint(self) -> str:
        """Names the content. It ignores where the sources lay and how the work was divided."""
        keys = sum(int(shard["key_sum"], 16) for shard in self.shards) % 2**64
        sources = [source["sha256"] for source in self.sources]
        content = json.dumps(
            [_FINGERPRINT_VERSION, self.settings, sources, self.sentences, keys], sort_keys=True
        )
        return hashlib.sha256(content.encode()).hexdigest()[:16]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": self.format,
            "fingerprint": self.fingerprint,
            "sentences": self.sentences,
            **asdict(self),
        }

    def to_bytes(self) -> bytes:
        return dump_checked(self.to_json())

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        path = folder / MANIFEST
        try:
            data = path.read_bytes()
            version = json.loads(data)["format"]
            content = load_checked(data) if version <= FORMAT else None
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise DamagedIndex.at(path, getattr(error, "strerror", error)) from None
        if content is None:
            raise InputError(
                f"the index in {folder} has format {version}, newer than this release reads ({FORMAT}); "
                "upgrade precedent-resolver"
            )
        return cls(**{name: content[name] for name in cls.__dataclass_fields__})
