"""The commands as a user meets them, and the index that every release must open."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from indexing import Index

FIXTURE = Path(__file__).parent / "fixtures" / "format-1"
NOTES = "Ada paid Bo because he asked. The orchard is very quiet.\n"


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes.txt").write_text(NOTES)
    return tmp_path / "notes.txt"


def test_build_and_search_say_what_was_left_out(precedent, notes, tmp_path):
    index = ("--index", tmp_path / "index")
    built = precedent("index", "build", notes, *index)
    assert "1 of 2 read" in built.out and "--keep all" in built.out and "Reading" in built.err
    missed = precedent("search", "orchard", *index)
    assert (missed.status, missed.out) == (0, "") and "--keep all" in missed.err

    assert precedent("index", "build", notes, "--keep", "all", *index).status == 0
    [hit] = precedent("search", "orchard * quiet", "--format", "json", *index).json_lines()
    assert (hit["text"], hit["url"]) == ("The orchard is very quiet.", "notes.txt") and hit["score"] > 0
    [info] = precedent("index", "info", "--format", "json", *index).json_lines()
    assert (info["format"], info["sentences"], info["settings"]["keep"]["name"]) == (2, 2, "all")
    assert info["fingerprint"] in precedent("index", "verify", *index).out


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent.txt", None, "no such file"),
        ("empty.txt", b"", "no sentences"),
        ("plain.txt", b"Nothing useful stands here.", "--keep all"),
        ("old.txt", "Zoë left because she could.".encode("cp1252"), "--encoding"),
        ("sheet.csv", b"text\nhello", "convert it"),
        ("other.jsonl", b'{"body": "x"}', "--text-field"),
        ("fake.parquet", b"hello", "not a readable Parquet file"),
    ],
)
def test_bad_sources(precedent, tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert message in precedent("index", "build", tmp_path / name, "--index", tmp_path / "i").refusal()


def test_a_missing_damaged_or_newer_index(precedent, tmp_path):
    def refusal():
        return precedent("search", "because", "--index", tmp_path / "i").refusal()

    assert "no index in" in refusal()
    shutil.copytree(FIXTURE, tmp_path / "i")
    next(tmp_path.rglob("*.tim")).write_bytes(b"")
    assert "damaged" in refusal()
    manifest = tmp_path / "i" / "manifest.json"
    manifest.write_text(json.dumps({"format": 3}))
    assert "newer than this release" in refusal()
    manifest.write_text('{"form')
    assert "damaged" in refusal()


def test_without_java(precedent_process, notes, tmp_path):
    outcome = precedent_process(
        "index", "build", notes, "--index", tmp_path / "i", env={"JAVA_HOME": "/absent"}
    )
    assert "Java" in outcome.refusal(1) and "precedent setup" in outcome.refusal(1)


def test_a_deeply_nested_record_does_not_crash_a_process_that_runs_java(precedent_process, tmp_path):
    (tmp_path / "deep.jsonl").write_text('{"text": "Ada paid Bo because he won."}\n{"a": ' + "[" * 200_000)
    outcome = precedent_process(
        "index", "build", tmp_path / "deep.jsonl", "--index", tmp_path / "i", "--workers", "1"
    )
    assert "line 2: the JSON is nested too deeply" in outcome.refusal()


def test_any_folder_name_in_an_ascii_locale(precedent_process, notes, tmp_path):
    options = ("--index", tmp_path / "índice 100% #1")
    assert precedent_process("index", "build", notes, *options, env={"LC_ALL": "C"}).status == 0
    assert "Ada paid Bo" in precedent_process("search", "paid", *options, env={"LC_ALL": "C"}).out


def test_fetching_sentences_needs_no_java_or_heavy_import():
    code = (
        "import sys, indexing; print(indexing.Index.open(sys.argv[1]).sentences([0])[0].text);"
        "print({'jnius', 'numpy', 'pyarrow', 're2'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, FIXTURE], text=True)
    assert printed.splitlines() == ["The ferry waited for the bus because it was late.", "set()"]


def test_the_first_format_still_opens_and_grows(precedent, notes, tmp_path):
    with Index.open(FIXTURE) as index:
        index.verify()
        assert (index.fingerprint, len(index)) == ("a88717b69887631d", 5)
        assert [hit.id for hit in index.search("* because * not *")] == [2]
    shutil.copytree(FIXTURE, tmp_path / "copy")
    notes.write_text(NOTES + "The ferry waited for the bus because it was late.")
    assert "Added 1 sentence " in precedent("index", "build", notes, "--index", tmp_path / "copy").out
