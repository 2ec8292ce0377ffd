"""Fetch a published model and keep it under the data folder, for converting adapters and for training."""

import hashlib
import shutil
from pathlib import Path

from indexing.errors import InputError, PrecedentError
from indexing.sealed import damaged_files, seal
from resolver.home import downloads, home, require_intact
from resolver.reader.sizes import Size

CHECKPOINT = "model.safetensors"
TOKENIZER = "tokenizer.json"


def pretrained_folder(size: Size) -> Path:
    """Where the published model is kept."""
    return home() / "pretrained" / f"{size.name}-{size.digest}"


def has_pretrained(size: Size) -> bool:
    """Whether the model is there, with the right checksums."""
    return not damaged_files(pretrained_folder(size))


def pretrained(size: Size) -> Path:
    """The folder with the model's `CHECKPOINT` and `TOKENIZER`. This never uses the network."""
    folder = pretrained_folder(size)
    if not folder.is_dir():
        raise not_installed(size)
    require_intact(folder)
    return folder


def not_installed(size: Size) -> PrecedentError:
    """The error for a model that `setup` has not fetched."""
    return PrecedentError(f"{size.repository} is not installed: run `precedent setup --reader {size.name}`")


def install_pretrained(size: Size, source: Path | None, scratch: Path) -> None:
    """Check and keep the model in `source`, or else that in the user's Hugging Face cache, or a download.

    Within one file system the files are hard links, and take no more room.
    """
    source = Path(source) if source else _cached(size) or _download(size)
    try:
        _verify(source, size)

        def write(draft: Path) -> dict[str, str]:
            for name in (CHECKPOINT, TOKENIZER):
                try:
                    (draft / name).hardlink_to((source / name).resolve())
                except OSError:
                    shutil.copyfile(source / name, draft / name)
            return {}

        pretrained_folder(size).parent.mkdir(exist_ok=True)
        seal(pretrained_folder(size), scratch, write)
    finally:
        shutil.rmtree(downloads() / size.name, ignore_errors=True)


def _cached(size: Size) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = [
        try_to_load_from_cache(size.repository, n, revision=size.revision) for n in (CHECKPOINT, TOKENIZER)
    ]
    return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None


def _download(size: Size) -> Path:
    from huggingface_hub import hf_hub_download

    folder = downloads() / size.name
    try:
        for name in (TOKENIZER, CHECKPOINT):
            hf_hub_download(size.repository, name, revision=size.revision, local_dir=folder)
    except Exception as error:  # the hub, its HTTP client and its transfer library share no base class
        cause = str(error).strip().partition("\n")[0]
        raise PrecedentError(
            f"could not download {size.repository} ({cause}): try again, or give setup a folder that holds "
            f"its {CHECKPOINT} and {TOKENIZER}"
        ) from error
    return folder


def _verify(source: Path, size: Size) -> None:
    """Refuse other weights, with which an adapter would give nonsense. A copy saved anew is accepted."""
    from safetensors import SafetensorError

    from resolver.reader.checkpoint import PretrainedWeights
    from resolver.reader.tokens import Tokeniser

    for name in (CHECKPOINT, TOKENIZER):
        if not (source / name).is_file():
            raise InputError(f"{source} has no {name}: give a folder with the files of {size.repository}")
    if Tokeniser(source / TOKENIZER).encode(" She thanked him.")[0] != [264, 9079, 123, 4]:
        raise InputError(f"{source / TOKENIZER} is not the tokenizer of {size.repository}")
    checkpoint, digest = source / CHECKPOINT, hashlib.sha256()
    try:
        for tensor in PretrainedWeights(checkpoint, size).values():
            digest.update(tensor.data)
    except (SafetensorError, TypeError) as error:  # TypeError: a type of number that numpy lacks
        raise InputError(f"{checkpoint} is damaged or is not {size.repository}: {error}") from error
    if digest.hexdigest()[:16] != size.digest:
        raise InputError(f"{checkpoint} does not hold the weights of {size.repository} at {size.revision}")
