"""Real faults: signals, a full disk, damaged files, and builds and readers that overlap."""

import gzip
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from compression import zstd

import psutil
import pytest

from indexing import Index
from indexing.derive import derive
from indexing.errors import InputError, PrecedentError
from indexing.manifest import DamagedIndex
from resolver.indexes import build_index
from tests.indexing.samples import SMALL_PIECES, copy_sentences, join_files, observed, texts


def start_build(sources, index, *options):
    command = [*SMALL_PIECES, "index", "build", *sources, "--index", index, *options]
    return subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, start_new_session=True
    )


def finished_work(index):
    """Each sealed piece and shard, with when it was written."""
    try:
        seals = [*index.glob("work/*/seal.json"), *index.glob("shards/*/seal.json")]
        return {seal: seal.stat().st_mtime_ns for seal in seals}
    except FileNotFoundError:  # The build has just ended.
        return {}


def wait_for(condition, process):
    while process.poll() is None and not condition():
        time.sleep(0.002)


def in_mount_namespace(script, *arguments):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("cannot make a private mount here")
    command = ["unshare", "-rm", "sh", "-c", script, "sh", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_kill_at_random_moments(corpus, expected, tmp_path):
    build_index(corpus[0], tmp_path, keep="all", workers=1)
    old = observed(tmp_path)
    generator = random.Random(0)
    survivors = {}
    for workers, goal in [("1", generator.randint(3, 12)), ("2", generator.randint(15, 26)), ("1", 32)]:
        process = start_build(corpus, tmp_path, "--replace", "--workers", workers)
        wait_for(lambda goal=goal: len(finished_work(tmp_path)) >= goal, process)
        children = psutil.Process(process.pid).children()
        time.sleep(generator.uniform(0, 0.005))
        process.kill()
        process.communicate()  # The workers share this pipe, so it closes only when they have gone too.
        assert len(children) >= 2 or workers == "1"
        if observed(tmp_path) == expected:
            break
        assert observed(tmp_path) == old
        assert survivors.items() <= finished_work(tmp_path).items()
        survivors = finished_work(tmp_path)
    assert survivors
    assert start_build(corpus, tmp_path, "--replace", "--workers", "1").wait() == 0
    assert observed(tmp_path) == expected
    assert not (tmp_path / "work").exists()


@pytest.mark.parametrize("moment", ["workers starting", "reading"])
def test_ctrl_c(corpus, expected, tmp_path, small_pieces, moment):
    process = start_build(corpus, tmp_path, "--workers", "2")
    if moment == "reading":
        wait_for(lambda: finished_work(tmp_path), process)
    else:
        wait_for(lambda: len(psutil.Process(process.pid).children()) >= 3, process)
        time.sleep(0.03)
    os.killpg(process.pid, signal.SIGINT)
    errors = process.communicate()[1]
    assert process.returncode == 130
    assert errors.endswith("interrupted\n") and "Traceback" not in errors
    with pytest.raises(InputError, match="unfinished"):
        Index.open(tmp_path)
    build_index(corpus, tmp_path, workers=1)
    assert observed(tmp_path) == expected


@pytest.mark.parametrize("size", ["200k", "720k"], ids=["while reading", "while writing shards"])
def test_a_full_disk(corpus, expected, tmp_path, size):
    script = f"""
        disk=$1; copy=$2; shift 2
        mount -t tmpfs -o size={size} none "$disk" || exit 77
        "$@"; echo "status $?"; ls "$disk"/i/work | wc -l
        mount -t tmpfs -o remount,size=20m none "$disk" && "$@" > /dev/null && cp -r "$disk"/i "$copy"
    """
    (tmp_path / "disk").mkdir()
    build = [*SMALL_PIECES, "index", "build", *corpus, "--index", tmp_path / "disk" / "i", "--workers", "1"]
    done = in_mount_namespace(script, tmp_path / "disk", tmp_path / "copy", *build)
    status, kept = done.stdout.splitlines()
    assert status == "status 1" and int(kept) > 3
    assert "No space left on device; finished work is kept" in done.stderr
    assert observed(tmp_path / "copy") == expected


def test_a_full_disk_while_mining_is_named(built, tmp_path):
    code = (
        "import sys, numpy, indexing.derive as d, tests.indexing.samples as s\n"
        "def fill(sentences, file):\n"
        "    with file.open('wb') as out: numpy.save(out, numpy.ones(1_000_000))\n"
        "d.derive(sys.argv[1], 'ones', 1, fill, s.join_files, 1)"
    )
    script = """
        disk=$1; index=$2; shift 2
        mount -t tmpfs -o size=4m none "$disk" && cp -r "$index" "$disk"/i || exit 77
        "$@" || { mount -t tmpfs -o remount,size=40m none "$disk" && "$@" && echo resumed; }
    """
    done = in_mount_namespace(script, tmp_path, built, sys.executable, "-c", code, tmp_path / "i")
    assert "No space left on device; finished work is kept" in done.stderr.splitlines()[-1]
    assert done.stdout == "resumed\n"


def test_a_copy_opens_on_a_read_only_disk(built, tmp_path):
    shutil.copytree(built, tmp_path / "copy")
    script = 'mount --bind "$1" "$1" && mount -o remount,bind,ro "$1" && shift && "$@"'
    search = [*SMALL_PIECES, "search", "thanked", "--index", tmp_path / "copy"]
    done = in_mount_namespace(script, tmp_path / "copy", *search)
    assert (done.stderr, len(done.stdout.splitlines())) == ("", 16)


@pytest.mark.parametrize(("suffix", "pack"), [("gz", gzip.compress), ("zst", zstd.compress)])
@pytest.mark.parametrize(
    "harm", [lambda data: data[:-999], lambda data: data[:5000] + bytes(99) + data[5099:]]
)
def test_a_truncated_or_corrupt_source(corpus, tmp_path, suffix, pack, harm):
    index, source = tmp_path / "index", tmp_path / f"b.jsonl.{suffix}"
    before = texts(build_index(corpus[0], index, workers=1).path)
    source.write_bytes(harm(pack(corpus[1].read_bytes())))
    with pytest.raises(InputError, match=rf"b\.jsonl\.{suffix}, line \d+"):
        build_index(source, index, workers=1)
    assert texts(index) == before


def test_damaged_work_is_done_again(corpus, expected, tmp_path, small_pieces):
    def stop(message):
        if message.startswith("Writing shards: 2 "):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_index(corpus, tmp_path, workers=1, progress=stop)
    for pattern in ("work/*/rows.zst", "work/*/repeats.bin", "shards/*/sentences.bin"):
        next(tmp_path.glob(pattern)).write_bytes(b"cut short")
    build_index(corpus, tmp_path, workers=1)
    assert observed(tmp_path) == expected


def test_a_second_build_is_turned_away(corpus, expected, tmp_path):
    refusals = []

    def intrude(message):
        if message == "Reading: 0 of 1":
            process = start_build(corpus[:1], tmp_path, "--replace")
            refusals.append((process.communicate()[1], process.returncode))

    build_index(corpus, tmp_path, workers=1, progress=intrude)
    [(errors, status)] = refusals
    assert status == 1 and "another build is writing" in errors
    assert observed(tmp_path) == expected


def test_readers_during_a_rebuild(corpus, expected, tmp_path):
    build_index(corpus[1], tmp_path, workers=1)
    old = observed(tmp_path)
    early = Index.open(tmp_path)
    process = start_build(corpus, tmp_path, "--replace", "--workers", "1")
    while process.poll() is None:
        with Index.open(tmp_path) as index:
            assert (index.fingerprint, index.search("the", 40)) in [(s[0], s[3][2]) for s in (old, expected)]
        time.sleep(0.05)
    assert observed(tmp_path) == expected
    assert early.search("the", 40) == old[3][2]
    early.close()
    assert len(build_index(corpus, tmp_path).manifest.shards) == len(list((tmp_path / "shards").iterdir()))


def test_a_worker_that_dies_is_reported(built, tmp_path, monkeypatch):
    monkeypatch.setattr("indexing.derive.PART_SIZE", 4000)
    shutil.copytree(built, tmp_path / "i")
    with pytest.raises(PrecedentError, match="a worker died"):
        derive(tmp_path / "i", "copy", 1, lambda *_: os._exit(9), join_files, 2)


def test_verify_finds_a_flipped_bit_in_any_file(built, corpus, expected, tmp_path):
    index = shutil.copytree(built, tmp_path / "i")
    derive(index, "copy", 1, copy_sentences, join_files, 1)
    generator = random.Random(0)
    files = sorted(path for path in index.rglob("*") if path.is_file() and path.stat().st_size)
    assert len(files) > 15
    for path in files * 3:
        data = bytearray(original := path.read_bytes())
        data[generator.randrange(len(data))] ^= 1 << generator.randrange(8)
        path.write_bytes(data)
        with pytest.raises(InputError, match=f"{path.name}|newer"):
            Index.open(index).verify()
        path.write_bytes(original)

    blocks = next(index.rglob("sentences.bin"))
    data = bytearray(blocks.read_bytes())
    data[500] ^= 1
    blocks.write_bytes(data)
    with pytest.raises(DamagedIndex):
        texts(index)
    build_index(corpus, index, replace=True, workers=1)
    assert observed(index) == expected
