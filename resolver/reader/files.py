"""Fetch a pretrained model and keep its converted form under the data folder. Cheap to import."""

import hashlib
import re
import shutil
import sys
import tempfile
from pathlib import Path

from indexing.errors import InputError, PrecedentError
from resolver.home import home
from resolver.reader.sizes import Size, size_named

CHECKPOINT = "model.safetensors"
TOKENIZER = "tokenizer.json"
UNQUANTISED = "unquantised"
_FORMAT = b"1"
_OURS = re.compile(r"[0-9a-f]{16}|partial-\w+")


def converted_folder(size: Size) -> Path:
    """Its name changes with whatever went into the weights, so that stale ones are never read."""
    stamp = hashlib.sha256(
        _FORMAT + size.digest.encode() + size.adapter.read_bytes() + size.ranges.read_bytes()
    )
    return home() / f"reader-{size.name}" / stamp.hexdigest()[:16]


def installed(size: str = "large") -> bool:
    """Whether the reader of this size is ready to load."""
    return converted_folder(size_named(size)).is_dir()


def download(size: Size) -> Path:
    """The folder of the pinned model in the Hugging Face cache. What is there already is not fetched."""
    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(size.repository, n, revision=size.revision) for n in (TOKENIZER, CHECKPOINT)]
    except Exception as error:  # the hub, its HTTP client and its transfer library share no base class
        cause = str(error).strip().partition("\n")[0]
        raise PrecedentError(
            f"could not download {size.repository} ({cause}): try again, or give setup a folder that holds "
            f"its {CHECKPOINT} and {TOKENIZER}"
        ) from error
    return Path(paths[0]).parent


def install(size: str = "large", folder: Path | None = None) -> None:
    """Convert the model in `folder`, or else the downloaded one, and replace any earlier conversion.

    A run that fails or is interrupted while converting changes nothing. The caller keeps two runs apart.
    """
    chosen = size_named(size)
    source = download(chosen) if folder is None else Path(folder)
    for name in (CHECKPOINT, TOKENIZER):
        if not (source / name).is_file():
            raise InputError(f"{source} has no {name}: give a folder with the files of {chosen.repository}")

    from resolver.reader.conversion import convert

    _check_tokenizer(source / TOKENIZER, chosen)
    print(f"Converting {chosen.repository} to 8-bit integers ...", file=sys.stderr)
    target = converted_folder(chosen)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="partial-", dir=target.parent) as scratch:
        fresh = Path(scratch, "fresh")
        fresh.mkdir()
        shutil.copyfile(source / TOKENIZER, fresh / TOKENIZER)
        convert(source / CHECKPOINT, chosen, fresh)
        for earlier in [path for path in target.parent.iterdir() if _OURS.fullmatch(path.name)]:
            if not earlier.samefile(scratch):
                earlier.rename(Path(scratch, earlier.name))
        fresh.rename(target)


def _check_tokenizer(file: Path, size: Size) -> None:
    from resolver.reader.prompts import Prompter

    if Prompter(file).encode(" She thanked him.")[0] != [264, 9079, 123, 4]:
        raise InputError(f"{file} is not the tokenizer of {size.repository}")
