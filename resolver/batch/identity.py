"""All that decides a resolver's answers, so that work done under other conditions is never mixed in."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from indexing.sealed import checksum, name_for
from indexing.sources import walk

if TYPE_CHECKING:
    from resolver.api import Resolver

_PACKAGE = Path(__file__).resolve().parents[1]
_SOURCES = {".py", ".html", ".css", ".js"}
_LIBRARIES = ("spacy", "en-core-web-sm", "numpy", "onnxruntime", "tokenizers", "pyromark")


def _content(folder: Path, files: list[Path]) -> str:
    return name_for([(file.relative_to(folder).as_posix(), checksum(file)) for file in files])


def _versions(*names: str) -> dict[str, str]:
    from importlib.metadata import PackageNotFoundError, version

    found = {}
    for name in names:
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found


def models_of(resolver: Resolver) -> dict[str, Any]:
    """The content of the program, its weights and its index, each under the name that a message gives it."""
    files = [file for file in walk(_PACKAGE) if "__pycache__" not in file.parts]
    code = [file for file in files if file.suffix in _SOURCES]
    model = resolver.model_path
    return {
        "the version of Precedent": [_versions("precedent-resolver"), _content(_PACKAGE, code)],
        "the shipped weights": _content(_PACKAGE, [file for file in files if file.suffix not in _SOURCES]),
        "--model": model and _content(model, list(walk(model))),
        "the index": resolver.fingerprint,
    }


def identity_of(resolver: Resolver) -> dict[str, Any]:
    """`models_of`, with the options and the libraries. Where a model or an index lies does not matter."""
    options = {
        f"--{name.replace('_', '-')}": value
        for name, value in resolver.settings.items()
        if name not in ("index", "model", "evidence")  # The last follows from the format.
    }
    return {**options, **models_of(resolver), "a library's version": _versions(*_LIBRARIES)}


def differences(one: dict[str, Any], other: dict[str, Any]) -> str:
    """The names of what differs between two identities."""
    return ", ".join(name for name in {**one, **other} if one.get(name) != other.get(name))
