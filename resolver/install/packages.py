"""pyserini and spaCy's model, which cannot be ordinary dependencies. Each is unpacked under `PRECEDENT_HOME`,
unless the environment has it already.
"""

import json
import shutil
import tempfile
import zipfile
from contextlib import ExitStack, nullcontext
from importlib.util import find_spec
from pathlib import Path

from indexing import jvm
from indexing.errors import InputError
from indexing.home import install_folder, require_intact, scratch
from indexing.sealed import SEAL
from resolver.install.archives import Archive, extract
from resolver.syntax import pipeline

PYSERINI = Archive(
    "pyserini 2.6.0",
    "pyserini==2.6.0",
    "d1801962cbbd5167a487006d1f2d3935feb9b13d9596c08ca25c977a484963d5",
    "--pyserini",
)
_RELEASE = f"{pipeline.MODEL}-3.8.0"
SPACY_MODEL = Archive(
    f"spaCy's {_RELEASE}",
    f"{pipeline.MODEL} @ https://github.com/explosion/spacy-models/releases/download/"
    f"{_RELEASE}/{_RELEASE}-py3-none-any.whl",
    "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85",
    "--spacy-model",
)
_PYSERINI_FILES = ("__init__.py", "pyclass.py", "_jvm.py", jvm.JAR)


def check_pyserini() -> None:
    """Raise an error unless pyserini is in the environment, or whole in the home."""
    jvm.pyserini_folder(quick=False)


def _find_pyserini(source: Path) -> Path:
    """A wheel has no known hash, since each user builds their own."""
    found = next(iter(sorted(source.glob("pyserini-2.6.0*"))), None) if source.is_dir() else source
    if found is None:
        raise InputError(f"{source} holds no archive or wheel of {PYSERINI.name}")
    return found if found.suffix == ".whl" else PYSERINI.checked(found)


def install_pyserini(source: Path | None) -> None:
    """Unpack pyserini's jar and its bridge to Java, from the package index or from a local copy."""
    with nullcontext(_find_pyserini(source)) if source else PYSERINI.fetched() as archive:
        install_folder(
            jvm.pyserini_in_home(),
            lambda draft: extract(archive, {f"pyserini/{name}": draft / name for name in _PYSERINI_FILES}),
        )


def check_spacy_model() -> None:
    """Raise an error unless the model is in the environment, or whole in the home."""
    if not find_spec(pipeline.MODEL):
        require_intact(pipeline.folder(), quick=False)


def _find_model(source: Path) -> Path:
    """The pipeline's own folder, which its package and its archive each wrap in one more."""
    for pattern in ("config.cfg", "*/config.cfg", "*/*/config.cfg"):
        for config in sorted(source.glob(pattern)):
            try:
                meta = json.loads(config.with_name("meta.json").read_bytes())
                if f"{meta['lang']}_{meta['name']}" == pipeline.MODEL:
                    return config.parent
            except OSError, ValueError, LookupError, TypeError:
                continue
    raise InputError(f"{source} is not a folder that holds spaCy's model {pipeline.MODEL}")


def install_spacy_model(source: Path | None) -> None:
    """Copy spaCy's model from a folder or its wheel, or from the release that `spacy download` would use."""
    target = pipeline.folder()
    if source is None and target.is_dir() and not (target / SEAL).exists():
        source = target  # Release 0.1 put a user's local copy here, without checksums.
    with ExitStack() as stack:
        if source is None or source.is_file():
            wheel = SPACY_MODEL.checked(source) if source else stack.enter_context(SPACY_MODEL.fetched())
            source = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=scratch())))
            stack.enter_context(zipfile.ZipFile(wheel)).extractall(source)
        model = _find_model(source)
        install_folder(target, lambda draft: shutil.copytree(model, draft, dirs_exist_ok=True))
