import pytest

from resolver.reader import files
from resolver.reader.model import Reader
from resolver.reader.prompts import Prompter
from resolver.reader.sizes import SIZES


@pytest.fixture(scope="session")
def reader():
    return Reader("large")


@pytest.fixture(scope="session")
def prompter():
    return Prompter(files.converted_folder(SIZES["large"]) / files.TOKENIZER)


@pytest.fixture(scope="session")
def published():
    """The folder of the large model as published, which `setup` leaves in the Hugging Face cache."""
    from huggingface_hub import try_to_load_from_cache

    size = SIZES["large"]
    if not isinstance(try_to_load_from_cache(size.repository, files.CHECKPOINT, revision=size.revision), str):
        pytest.skip("the reader was installed from a folder")
    return files.download(size)
