"""The two packages that pip cannot install as ordinary dependencies: pyserini, and spaCy's model."""

import importlib
import importlib.metadata
import json
import shutil
import subprocess
import sys
from pathlib import Path

from indexing.errors import InputError, PrecedentError
from resolver.syntax.parser import MODEL, folder

PYSERINI = "pyserini==1.6.0"
MODEL_VERSION = "3.8.0"


def _run_module(arguments: list[str], what: str, option: str) -> None:
    done = subprocess.run(
        [sys.executable, "-P", "-m", *arguments], stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    if done.returncode:
        reason = (done.stderr or done.stdout).decode(errors="replace").strip().rpartition("\n")[2]
        raise PrecedentError(f"cannot install {what}; `setup {option}` takes a local copy ({reason:.300})")
    importlib.invalidate_caches()


def pyserini_installed() -> bool:
    """Whether pyserini is there. Another version is an error, since `setup` must not replace a user's own."""
    try:
        found = f"pyserini=={importlib.metadata.version('pyserini')}"
    except importlib.metadata.PackageNotFoundError:
        return False
    if found != PYSERINI:
        raise PrecedentError(f"indexes need {PYSERINI}, not {found}: use a separate virtual environment")
    return True


def install_pyserini(source: Path | None) -> None:
    """Install pyserini into this Python, without its dependencies, from the index or from a local archive."""
    local = ["--no-index", "--find-links", str(source.resolve())] if source else []
    pip = ["pip", "install", "--no-deps", "--no-build-isolation", *local, PYSERINI]
    _run_module(pip, PYSERINI, "--pyserini PATH")


def _find_model(source: Path) -> Path:
    """The pipeline's own folder, which its package and its archive each wrap in one more."""
    for pattern in ("config.cfg", "*/config.cfg", "*/*/config.cfg"):
        for config in sorted(source.glob(pattern)):
            try:
                meta = json.loads(config.with_name("meta.json").read_bytes())
                if f"{meta['lang']}_{meta['name']}" == MODEL:
                    return config.parent
            except (OSError, ValueError, LookupError, TypeError):
                continue
    raise InputError(f"{source} is not a folder that holds spaCy's model {MODEL}")


def install_spacy_model(source: Path | None) -> None:
    """Copy spaCy's model from a folder, or have spaCy download it into this Python."""
    if source is None:
        download = ["spacy", "download", "--direct", f"{MODEL}-{MODEL_VERSION}"]
        _run_module(download, f"spaCy's model {MODEL}", "--spacy-model DIR")
        return
    partial = folder().with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    shutil.copytree(_find_model(source), partial)
    partial.rename(folder())
