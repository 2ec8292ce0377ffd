import shutil
from dataclasses import replace

import pytest
import torch
from safetensors.torch import save_file

from indexing.errors import InputError, PrecedentError
from resolver.reader import files
from resolver.reader.model import Reader
from resolver.reader.sizes import SIZES

LARGE = SIZES["large"]


@pytest.fixture
def usual(monkeypatch, tmp_path):
    """The installed reader's folder. From here on the data folder is an empty one."""
    folder = files.converted_folder(LARGE)
    monkeypatch.setenv("PRECEDENT_HOME", str(tmp_path / "home"))
    return folder


def test_a_folder_converts_to_the_same_bytes_and_replaces_leftovers(usual, published):
    target = files.converted_folder(LARGE)
    for name in ("0123456789abcdef", "partial-killed", "notes"):
        (target.parent / name).mkdir(parents=True)
    assert not files.installed("large")
    files.install("large", published)
    assert files.installed("large")
    assert {path.name for path in target.parent.iterdir()} == {target.name, "notes"}
    assert all(path.read_bytes() == (target / path.name).read_bytes() for path in usual.iterdir())
    shutil.rmtree(target)


def test_a_wrong_folder_is_refused_and_installs_nothing(usual, tmp_path):
    def refused(message):
        with pytest.raises(InputError, match=message):
            files.install("large", tmp_path)
        assert not files.installed("large")

    refused("has no model.safetensors")
    (tmp_path / files.CHECKPOINT).write_text("version https://git-lfs.github.com/spec/v1\n")
    (tmp_path / files.TOKENIZER).write_text("{}")
    refused("is not a tokenizer")
    shutil.copy(usual / files.TOKENIZER, tmp_path)
    refused("is damaged or is not")
    save_file({"other": torch.zeros(3)}, tmp_path / files.CHECKPOINT)
    refused("is damaged or is not")


def test_other_weights_of_the_same_family_are_refused(usual, published):
    with pytest.raises(InputError, match="does not hold the weights of FacebookAI/roberta-base"):
        files.install("base", published)


def test_a_missing_or_damaged_reader_says_what_to_do(usual):
    with pytest.raises(PrecedentError, match="run `precedent setup --reader base`"):
        Reader("base")
    with pytest.raises(InputError, match="large or base"):
        Reader("huge")
    files.converted_folder(LARGE).mkdir(parents=True)
    with pytest.raises(PrecedentError, match="is damaged"):
        Reader("large")


def test_another_adapter_needs_another_conversion():
    assert files.converted_folder(LARGE).name != files.converted_folder(replace(LARGE, name="base")).name
