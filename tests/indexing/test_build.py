"""Sources, duplicates, adding, workers and derived data."""

import gzip
import hashlib
import json
import subprocess
import sys
from compression import zstd

import pyarrow
import pytest
from pyarrow import parquet

import indexing.derive
import indexing.duplicates
from indexing import Index
from indexing.derive import derive
from indexing.errors import InputError
from resolver.indexes import build_index
from tests.indexing.samples import copy_sentences, documents, join_files, observed, rows, texts, write_jsonl

ONE, TWO = "Ada paid Bo because he asked.", "Eli warned Fay, but she left."


def build(sources, index, **options):
    return build_index(sources, index, workers=1, **options)


def test_every_format_gives_the_same_sentences(tmp_path):
    records = [{"body": record["text"], "url": record["url"]} for record in documents(20)]
    data = write_jsonl(tmp_path / "a.jsonl", records).read_bytes()
    (tmp_path / "b.json.gz").write_bytes(gzip.compress(data))
    (tmp_path / "c.jsonl.zst").write_bytes(zstd.compress(data))
    (tmp_path / "d.ndjson").write_bytes(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n"))
    parquet.write_table(pyarrow.Table.from_pylist(records), tmp_path / "e.parquet")
    found = [
        rows(build(path, f"{path}-index", text_field="body").path) for path in sorted(tmp_path.iterdir())
    ]
    assert len(found[0]) == 60
    assert found[0][-1].url == "https://example.org/0/19"
    assert found == [found[0]] * 5


def test_a_folder_is_read_in_order_without_other_files_or_its_own_index(tmp_path):
    (tmp_path / "z").mkdir()
    (tmp_path / "z" / "b.txt").write_text(TWO)
    (tmp_path / ".draft.txt").write_text("Gus left because he was told to.")
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    write_jsonl(tmp_path / "a.jsonl", [{"text": ONE}])
    assert build(tmp_path, tmp_path / "index").ignored == [tmp_path / "photo.png"]
    assert build(tmp_path, tmp_path / "index").sources_read == 0
    assert rows(tmp_path / "index") == [(ONE, "a.jsonl:1"), (TWO, "z/b.txt")]


def test_markdown_is_indexed_unless_it_describes_a_data_set(tmp_path):
    (tmp_path / "README.md").write_text(ONE)
    assert texts(build(tmp_path, tmp_path / "prose").path) == [ONE]
    write_jsonl(tmp_path / "a.jsonl", [{"text": TWO}])
    assert texts(build(tmp_path, tmp_path / "data").path) == [TWO]


def test_an_unfinished_build_keeps_its_work_while_another_source_is_added(corpus, tmp_path, small_pieces):
    broken = tmp_path / "broken.jsonl"
    broken.write_bytes(corpus[0].read_bytes() + b"{")
    with pytest.raises(InputError):
        build(broken, tmp_path / "i")
    pieces = sorted((tmp_path / "i" / "work").iterdir())
    build(write_jsonl(tmp_path / "a.jsonl", [{"text": TWO}]), tmp_path / "i")
    assert sorted((tmp_path / "i" / "work").iterdir()) == pieces != []
    build(write_jsonl(broken, [{"text": ONE}]), tmp_path / "i")
    assert not (tmp_path / "i" / "work").exists()


def test_the_manifest_accounts_for_every_sentence(built, corpus):
    manifest = Index.open(built).manifest
    counts = manifest.counts
    assert [s["sha256"] for s in manifest.sources] == [
        hashlib.sha256(p.read_bytes()).hexdigest() for p in corpus
    ]
    assert (counts["records"], counts["read"], counts["unwanted"]) == (2300, 9200, 2300)
    assert counts["duplicates"] >= 300
    assert manifest.sentences == 6900 - counts["duplicates"] == len(set(texts(built)))


def test_a_repeated_line_counts_once(tmp_path):
    lines = [
        ONE,
        ONE.upper(),
        ONE[:-1] + "!!",
        "Ada paid 5 because he asked.",
        "Ada paid 120 because he asked.",
    ]
    source = write_jsonl(tmp_path / "a.jsonl", [{"text": line} for line in [*lines, "* * *"]])
    assert texts(build(source, tmp_path / "default").path) == [ONE, lines[3]]
    assert texts(build(source, tmp_path / "all", keep="all").path) == [ONE, *lines[3:]]


def test_pieces_ranges_and_shards_change_nothing(corpus, expected, tmp_path, small_pieces, monkeypatch):
    monkeypatch.setattr(indexing.duplicates, "_FEWEST_KEYS", 1000)
    assert len(build(corpus, tmp_path).manifest.shards) == 8
    assert observed(tmp_path) == expected


def test_workers_share_one_file_from_an_unguarded_script_beside_a_running_jvm(corpus, expected, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, indexing.build, indexing.lucene, resolver.indexes\n"
        "indexing.build.PIECE_SIZE = 20_000\n"
        "indexing.lucene.start()\n"
        "resolver.indexes.build_index(sys.argv[2:], sys.argv[1], workers=2, progress=print)\n"
    )
    done = subprocess.run([sys.executable, script, tmp_path / "i", *corpus], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("Reading: 2 of 2") == 1
    assert observed(tmp_path / "i") == expected


def test_adding_equals_building_at_once_and_redoes_nothing(corpus, expected, tmp_path):
    build(corpus[0], tmp_path)
    before = {path: path.stat().st_mtime_ns for path in (tmp_path / "shards").glob("*/**/*")}
    assert build(corpus, tmp_path).sources_read == 1
    assert before == {path: path.stat().st_mtime_ns for path in before}
    assert observed(tmp_path) == expected


def test_changes_rebuild_only_when_no_source_would_be_lost(tmp_path):
    first, second, index = tmp_path / "a.txt", tmp_path / "b.txt", tmp_path / "index"
    first.write_text(ONE)
    second.write_text(f"{TWO} Plain words here.")
    build([first, second], index)
    with pytest.raises(InputError, match=r"other settings.*--replace"):
        build(second, index, keep="all")
    assert len(texts(build([first, second], index, keep="all").path)) == 3
    first.write_text("Edited.")
    for sources in (first, [first, second]):
        with pytest.raises(InputError, match=r"a\.txt has changed.*--replace"):
            build(sources, index)
    with pytest.raises(InputError, match=r"b\.txt was indexed .* with --encoding utf-8"):
        build(second, index, encoding="cp1252")
    assert texts(index) == [ONE, TWO, "Plain words here."]
    edited = build([first, second], index, keep="all", replace=True)
    assert texts(edited.path) == ["Edited.", TWO, "Plain words here."] and edited.replaced.sentences == 3
    assert texts(build(second, index, replace=True).path) == [TWO]
    assert len(list((index / "shards").iterdir())) == 1


def test_a_file_that_is_written_anew_loses_nothing_unless_replacing_is_asked_for(precedent, tmp_path):
    today, index = tmp_path / "today.txt", tmp_path / "index"
    command = ("index", "build", "--index", index, "--workers", 1)
    today.write_text(ONE)
    build(today, index)
    mined = derive(index, "examples", 1, copy_sentences, join_files, 1)
    today.write_text(TWO)
    assert "today.txt has changed" in precedent(*command, today).refusal()
    assert "Added 1 sentence " in precedent(*command, today.rename(tmp_path / "tuesday.txt")).out
    assert texts(index) == [ONE, TWO] and Index.open(index).derived("examples") == mined
    today.write_text(TWO)
    assert "Nothing to add" in precedent(*command, today).out
    replaced = precedent(*command, today, "--replace").out
    assert "Replaced the index's 2 sentences and its mined examples with 1 sentence" in replaced
    assert "Added" not in replaced


@pytest.mark.parametrize(
    "line",
    [b'{"text": "cut', b"[1]", b'{"body": "x"}', b'{"text": null}', b"[" * 100_000, b'{"text": "\xff"}'],
)
def test_a_bad_record_stops_the_build_or_is_counted(tmp_path, line):
    source = tmp_path / "a.jsonl"
    source.write_bytes(b"\n".join([json.dumps({"text": ONE}).encode(), b"", line, b""]))
    with pytest.raises(InputError, match=r"a\.jsonl, line 3: "):
        build(source, tmp_path / "index")
    manifest = build(source, tmp_path / "index", skip_bad=True).manifest
    assert (manifest.sentences, manifest.counts["skipped"]) == (1, 1)


def test_lone_surrogates_and_controls_become_spaces(tmp_path):
    record = {"text": "Ada\ud83d paid\tBo\0because \x1b[31mhe asked.", "url": "a\nb\ud83d"}
    assert rows(build(write_jsonl(tmp_path / "a.jsonl", [record]), tmp_path / "i").path) == [(ONE, "a b")]


def test_a_folder_with_other_files_is_left_alone(corpus, tmp_path):
    (tmp_path / "scratch").mkdir()
    (tmp_path / "scratch" / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        build(corpus, tmp_path, replace=True)
    assert [path.name for path in tmp_path.rglob("*")] == ["scratch", "thesis.txt"]


def test_derive_resumes_and_does_only_what_is_new(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(indexing.derive, "PART_SIZE", 1000)
    calls = []

    def copy(sentences, file):
        calls.append(file)
        if len(calls) == 3:
            raise KeyboardInterrupt
        copy_sentences(sentences, file)

    build(corpus[0], tmp_path)
    with pytest.raises(KeyboardInterrupt):
        derive(tmp_path, "copy", 1, copy, join_files, 1)
    assert Index.open(tmp_path).derived("copy") is None
    derive(tmp_path, "copy", 1, copy, join_files, 1)
    assert len(calls) == 5 + 1
    build(corpus[1], tmp_path)
    folder = derive(tmp_path, "copy", 1, copy, join_files, 1)
    assert len(calls) == 5 + 1 + 3
    assert (folder / "all.txt").read_text().splitlines() == [
        f"{n}\t{t}" for n, t in enumerate(texts(tmp_path))
    ]
    with Index.open(tmp_path) as index:
        assert (index.derived("copy"), index.derived("copy", 2)) == (folder, None)
