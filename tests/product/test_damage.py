"""A damaged file is named, with its cure, and never changes an answer in silence."""

import os
import shutil
import subprocess
import sys

import pytest

from indexing import jvm
from indexing.errors import PrecedentError
from resolver import weights
from resolver.examples import neighbours
from resolver.install import doctor, java_classes
from resolver.install.parts import Choices, parts
from resolver.reader.files import UNQUANTISED, converted_folder
from resolver.reader.sizes import SIZES
from resolver.syntax import lexicon, wordnet
from scripts.checksums import current_checksums
from tests.conftest import ROOT
from tests.indexing.samples import HARMS

FILES = {
    "WordNet": lambda: wordnet.folder() / "data.verb",
    "lexicon": lambda: lexicon.folder() / "entries.sqlite",
    "neighbours": lambda: neighbours.folder() / "numbers.npy",
}


@pytest.fixture(autouse=True)
def linked_home(scratch_home, tmp_path, monkeypatch):
    """A home of links to the real one's files, so that any of them can be replaced."""
    shutil.copytree(scratch_home, tmp_path / "home", copy_function=os.symlink)
    monkeypatch.setenv("PRECEDENT_HOME", str(tmp_path / "home"))


def part_named(name):
    return next(part for part in parts(Choices()) if part.name == name)


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("name", FILES)
def test_a_part_names_its_damaged_file(name, harm):
    assert part_named(name).is_ready()
    HARMS[harm](path := FILES[name]())
    with pytest.raises(PrecedentError, match=f"{path} is missing or damaged: run `precedent setup`"):
        part_named(name).check()


def test_partly_zeroed_weights_of_a_converted_model_are_named():
    HARMS["partly zeroed"](path := converted_folder(SIZES["large"], SIZES["large"].adapter) / UNQUANTISED)
    with pytest.raises(PrecedentError, match=f"{path} is missing or damaged: run `precedent setup`"):
        part_named("large reader").check()


def test_a_truncated_lexicon_stops_an_answer(precedent_process):
    HARMS["halved"](path := FILES["lexicon"]())
    refusal = precedent_process("resolve", "Mia left. She ran.", "--method", "evidence").refusal(1)
    assert str(path) in refusal and "precedent setup" in refusal


def test_installing_mends_a_part():
    path = FILES["neighbours"]()
    whole = path.read_bytes()
    HARMS["partly zeroed"](path)
    part_named("neighbours").install()
    assert path.read_bytes() == whole


def test_java_does_without_a_damaged_class_archive(precedent_process):
    java_classes.install()
    assert jvm.archive_ready()
    if jvm.class_archive().exists():
        HARMS["partly zeroed"](jvm.class_archive())
        assert not jvm.archive_ready()
    assert "thanked" in precedent_process("search", "thanked").out


def test_doctor_reads_all_of_the_index_in_use(tmp_path):
    index = shutil.copytree(ROOT / "tests/indexing/fixtures/mined-3", tmp_path / "index")
    HARMS["partly zeroed"](part := next(index.rglob("output")))
    [fault] = [finding for finding in doctor.examine(index, None) if not finding.ok]
    assert str(part) in fault.detail and "precedent index mine" in fault.detail


def test_the_recorded_checksums_are_those_of_the_shipped_weights():
    assert weights.recorded_checksums() == current_checksums(), "run `python -m scripts.checksums`"


@pytest.mark.parametrize("harm", HARMS)
def test_damaged_shipped_weights_are_named(tmp_path, monkeypatch, harm):
    for path in weights.DATA.iterdir():
        (tmp_path / path.name).symlink_to(path)
    monkeypatch.setattr(weights, "DATA", tmp_path)
    monkeypatch.setattr(weights, "shipped", weights.shipped.__wrapped__)
    HARMS[harm](tmp_path / "vectors.npz")
    for read in (part_named("weights").check, lambda: weights.load_arrays.__wrapped__("vectors")):
        with pytest.raises(
            PrecedentError, match=r"vectors\.npz is missing or damaged: install Precedent again"
        ):
            read()


def test_a_training_script_writes_only_where_it_is_told():
    def run(*arguments):
        command = [sys.executable, "-m", "scripts.training.names", *arguments]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=60)

    assert "--output DIR" in run("--help").stdout
    assert "--force to replace the shipped weights" in run().stderr
    assert "names.json exists; --force replaces it" in run("--output", weights.DATA).stderr
