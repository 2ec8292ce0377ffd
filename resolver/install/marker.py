"""The record of the last finished `setup`, from which the launcher tells whether to run it again."""

import json
from pathlib import Path

from indexing.sealed import checksum, name_for
from resolver.home import home

_PACKAGE = Path(__file__).parents[1]


def _path() -> Path:
    return home() / "setup.done"


def _stamp() -> str:
    """Changes with the code and the weights. After most changes `setup` finds nothing to do, and quickly."""
    files = [*sorted(_PACKAGE.rglob("*.py")), *_PACKAGE.glob("data/checksums.json")]
    return name_for([checksum(path) for path in files])


def _read() -> dict[str, str]:
    try:
        return dict(json.loads(_path().read_bytes()))
    except OSError, ValueError, TypeError:
        return {}


def is_current() -> bool:
    """Whether this very version has run `setup` to its end."""
    return _read().get("stamp") == _stamp()


def last_reader() -> str:
    """The `--reader` of the last `setup`. Release 0.1 left an empty record, so there its folders tell."""
    sizes = (size for size in ("large", "base") if (home() / f"reader-{size}").is_dir())
    return _read().get("reader") or (next(sizes, "none") if _path().exists() else "large")


def record(reader: str) -> None:
    """Note that `setup` has finished."""
    _path().write_text(json.dumps({"stamp": _stamp(), "reader": reader}) + "\n", encoding="utf-8")
