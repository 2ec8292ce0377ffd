"""Record the checksums of the shipped weights in resolver/data/checksums.json."""

import argparse
import json

from indexing.sealed import checksum
from resolver.weights import CHECKSUMS, DATA

_WEIGHTS = (".json", ".npz", ".safetensors")


def current_checksums() -> dict[str, str]:
    """The checksum of each file of weights as it is now."""
    paths = (path for path in sorted(DATA.rglob("*")) if path.suffix in _WEIGHTS and path != CHECKSUMS)
    return {path.relative_to(DATA).as_posix(): checksum(path) for path in paths}


def record_checksums() -> None:
    """Accept the weights as they are now."""
    CHECKSUMS.write_text(json.dumps(current_checksums(), indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    record_checksums()
