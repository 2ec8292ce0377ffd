import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from indexing.errors import InputError, PrecedentError
from resolver.reader import files
from resolver.reader.model import Reader
from resolver.reader.pretrained import CHECKPOINT, TOKENIZER
from resolver.reader.runtime import load_encoder
from resolver.reader.sizes import SIZES

TOKENS = [0, 264, 9079, 123, 4, 2]


@pytest.fixture
def installed(tiny, published, tmp_path):
    """The shipped conversion's folder, after a set-up from a folder that is then deleted."""
    assert not files.installed("tiny")
    files.install("tiny", shutil.copytree(published, tmp_path / "stick"))
    shutil.rmtree(tmp_path / "stick")
    assert files.installed("tiny")
    return files.converted_folder(tiny, tiny.adapter)


def test_setup_repairs_damage_to_the_same_bytes_and_clears_leftovers(installed):
    whole = {path.name: path.read_bytes() for path in installed.iterdir()}
    (installed / files.INTEGERS).write_bytes(whole[files.INTEGERS][::-1])
    (installed.parent / "partial" / "killed").mkdir(parents=True)
    assert not files.installed("tiny")
    files.install("tiny")
    assert {path.name: path.read_bytes() for path in installed.iterdir()} == whole
    assert not (installed.parent / "partial").exists()


def test_a_cut_file_is_made_again_on_opening(installed, tiny):
    expected = load_encoder("tiny", tiny.adapter)(TOKENS)
    os.truncate(installed / files.INTEGERS, 100)
    assert np.array_equal(load_encoder("tiny", tiny.adapter)(TOKENS), expected)


def test_a_wrong_folder_is_refused_and_installs_nothing(tiny, published, tmp_path):
    def refused(message):
        with pytest.raises(InputError, match=message):
            files.install("tiny", tmp_path)
        assert not files.installed("tiny")

    refused("has no model.safetensors")
    (tmp_path / CHECKPOINT).write_text("version https://git-lfs.github.com/spec/v1\n")
    (tmp_path / TOKENIZER).write_text("{}")
    refused("is not a tokenizer")
    shutil.copy(published / TOKENIZER, tmp_path)
    refused("is damaged or is not")
    save_file({"other": np.zeros(3)}, tmp_path / CHECKPOINT)
    refused("is damaged or is not")
    save_file({name: -t for name, t in load_file(published / CHECKPOINT).items()}, tmp_path / CHECKPOINT)
    refused("does not hold the weights of tests/roberta-tiny")


def test_a_missing_model_says_what_to_do(tiny):
    with pytest.raises(PrecedentError, match="run `precedent setup --reader tiny`"):
        Reader("tiny")
    with pytest.raises(InputError, match="large or base"):
        Reader("huge")


def test_a_new_adapter_is_converted_once_however_many_ask(installed, tiny, new_adapter, capsys):
    adapter = new_adapter(1)
    capsys.readouterr()
    with ThreadPoolExecutor(3) as pool:
        outputs = list(pool.map(lambda _: load_encoder("tiny", adapter)(TOKENS), range(3)))
    assert capsys.readouterr().err.count("Converting") == 1
    assert np.array_equal(outputs[0], outputs[2])
    assert not np.allclose(outputs[0], load_encoder("tiny", tiny.adapter)(TOKENS))


def test_only_the_last_used_conversions_stay_and_always_the_shipped_one(installed, tiny, new_adapter):
    os.utime(installed, (0, 0))
    folders = []
    for seed in range(1, files.KEPT + 3):
        folders.append(files.ready_folder(tiny, new_adapter(seed)))
        os.utime(folders[-1], (seed, seed))
        files.ready_folder(tiny, new_adapter(1))
    assert installed.is_dir()
    assert [folder.is_dir() for folder in folders] == [True, False, False] + [True] * (files.KEPT - 1)


def test_a_bad_adapter_is_named(installed, tiny, tmp_path, monkeypatch):
    file, good = tmp_path / "reader.safetensors", load_file(tiny.adapter)

    def refused(message, tensors=None, size="tiny"):
        if tensors is not None:
            save_file(tensors, file)
        with pytest.raises(InputError, match=f"reader.safetensors.*{message}"):
            Reader(size, file)

    refused("cannot be read")
    file.write_bytes(tiny.adapter.read_bytes()[:-9])
    refused("cannot be read")
    refused("is not an adapter", {"other": np.zeros(3)})
    refused("is not an adapter", good | {"1.qkv.widen": np.zeros((5, 4))})
    refused("not finite", good | {"1.qkv.widen": good["1.qkv.widen"] * np.nan})
    refused("no head for questions", {name: t for name, t in good.items() if "pointer" not in name})
    monkeypatch.setitem(SIZES, "wide", replace(tiny, name="wide", repository="tests/wide", width=128))
    refused("not for tests/wide", good, "wide")
