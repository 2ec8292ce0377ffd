"""A job that was stopped goes on where it was, and ends with the bytes of one that was not."""

import errno
import json
import shutil
from pathlib import Path

import pytest

from indexing.errors import PrecedentError
from resolver import Resolver
from resolver.batch import identity
from resolver.batch.journal import Journal
from resolver.cli.files import open_output
from resolver.cli.formats import FORMATS
from resolver.cli.output import Meter
from tests.batch.conftest import json_lines, story

LINES = json_lines(6)
JOB = "--input in.jsonl --output out.jsonl"


def contents(folder="."):
    return {
        str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


@pytest.fixture
def stopped(resolve, work):
    """A job that was interrupted after four of its six records."""
    Path("in.jsonl").write_text("".join(LINES))
    work.stop_at = 4
    outcome = resolve(JOB)
    assert outcome.status == 130 and "the same command goes on" in outcome.err
    work.clear()


@pytest.mark.parametrize("format_", FORMATS)
def test_every_format_resumes_to_the_same_bytes_and_leaves_nothing_else(resolve, work, format_):
    Path("in.jsonl").write_text("".join(LINES))
    job = f"--input in.jsonl --format {format_} --output"
    assert resolve(job, "clean").status == 0
    work.stop_at = len(work) + 4
    assert resolve(job, "out").status == 130 and not Path("out").exists()
    work.clear()
    assert "resuming: 4" in resolve(job, "out").err and work == [story(4), story(5)]
    found = contents()
    assert set(found) == {"in.jsonl", "clean", "out"} and found["out"] == found["clean"]


def test_a_full_disk_keeps_the_finished_work(resolve, work):
    Path("in.jsonl").write_text("".join(LINES))
    work.stop_at, work.error = 3, OSError(errno.ENOSPC, "No space left on device")
    assert "No space left" in resolve(JOB, "--skip-bad").refusal(status=1)
    assert resolve(JOB).status == 0 and len(work) == len(LINES)


def test_a_journal_that_cannot_grow_names_the_cause_and_keeps_what_it_had(tmp_path):
    journal = Journal(tmp_path / "journal", {})
    journal.put("first", "kept \ud83d")
    journal._database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(PrecedentError, match="No space left"):
        journal.put("second", [str(number**5) for number in range(5000)])
    journal.close(keep=True)
    journal = Journal(tmp_path / "journal", {})
    assert (journal.get("first"), journal.get("second")) == ("kept \ud83d", None)
    journal.close(keep=False)
    assert not list(tmp_path.iterdir())


def test_a_mended_record_costs_no_finished_work(resolve, work):
    Path("in.jsonl").write_text("".join([*LINES[:4], "{\n", LINES[5]]))
    assert "line 5" in resolve(JOB).refusal()
    Path("in.jsonl").write_text("".join(LINES))
    assert resolve(JOB).status == 0 and work == [story(number) for number in range(6)]
    assert Path("out.jsonl").read_text() == resolve("--input in.jsonl --format json").out


def test_changed_input_is_resolved_again_and_the_rest_is_not(resolve, work, stopped):
    changed = [LINES[0].replace("She", "Then she"), LINES[2].replace("r2", "other"), *LINES[3:]]
    Path("in.jsonl").write_text("".join(changed))
    assert "2 text(s) were finished before, and 3 new or changed" in resolve(JOB).err and len(work) == 3
    assert Path("out.jsonl").read_text() == resolve("--input in.jsonl --format json").out


def test_other_options_neither_use_nor_destroy_the_finished_work(resolve, work, stopped):
    work.stop_at = 1
    assert "a change in --min-confidence" in resolve(JOB, "--min-confidence", 0.5).err
    assert resolve(JOB, "--workers", 1).status == 0 and work == [story(0), story(4), story(5)]


def test_another_index_is_noticed(resolve, work, stopped, monkeypatch):
    monkeypatch.setattr(Resolver, "fingerprint", "another")
    assert "a change in the index" in resolve(JOB).err and len(work) == len(LINES)


def test_models_are_told_apart_by_their_content_and_not_their_place(tmp_path, monkeypatch):
    for name in ("model/card.json", "package/data/weights.npz", "package/api.py"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("before")
    shutil.copytree(tmp_path / "model", tmp_path / "moved")
    monkeypatch.setattr(identity, "_PACKAGE", tmp_path / "package")
    monkeypatch.setattr(Resolver, "fingerprint", None)
    before = identity.identity_of(Resolver(model=tmp_path / "moved"))
    assert identity.identity_of(Resolver(model=tmp_path / "model")) == before
    for name, expected in (
        ("model/card.json", "--model"),
        ("package/data/weights.npz", "the shipped weights"),
        ("package/api.py", "the version of Precedent"),
    ):
        (tmp_path / name).write_text("after!")
        after = identity.identity_of(Resolver(model=tmp_path / "model"))
        assert identity.differences(before, after) == expected
        before = after


def test_a_damaged_journal_is_named(resolve, stopped):
    Path("out.jsonl.precedent-unfinished").write_text("something else " * 100)
    assert "delete it to start again" in resolve(JOB).refusal(status=1)


def test_two_runs_do_not_share_an_output(tmp_path):
    journal = Journal(tmp_path / "journal", {})
    with pytest.raises(PrecedentError, match="another run"):
        Journal(tmp_path / "journal", {})
    journal.close(keep=False)
    with open_output(tmp_path / "out") as stream:
        stream.write("first")
        with pytest.raises(PrecedentError, match="another run"), open_output(tmp_path / "out"):
            pass
    assert contents(tmp_path) == {"out": b"first"}


def test_skipped_records_and_files_are_listed_and_leave_no_trace(resolve):
    bad = [
        b"{\n",
        b'{"body": ""}\n',
        b'{"text": "caf\xe9"}\n',
        b'{"text": "She left.", "chunks": [[5, 99]]}\n',
    ]
    Path("clean.jsonl").write_text("".join(LINES))
    Path("in.jsonl").write_bytes(b"".join([LINES[0].encode(), *bad, "".join(LINES[1:]).encode()]))
    Path("old.txt").write_bytes("Zoë left.".encode("cp1252"))
    Path("cut.jsonl.gz").write_bytes(b"\x1f\x8b")
    outcome = resolve("--input old.txt in.jsonl cut.jsonl.gz absent.txt --format json --skip-bad")
    assert outcome[:2] == resolve("--input clean.jsonl --format json")[:2]
    listed = [line.split()[2].strip(":,") for line in outcome.err.splitlines() if "skipped" in line]
    assert listed == ["old.txt", *["in.jsonl"] * 4, "cut.jsonl.gz", "absent.txt", "7"]


def test_a_text_that_breaks_the_program_is_named_and_can_be_skipped(resolve, work):
    Path("in.jsonl").write_text("".join(LINES))
    work.stop_at, work.error = 2, IndexError("broken")
    outcome = resolve(JOB)
    assert outcome.status == 1 and "stopped at in.jsonl, line 3" in outcome.err
    work.stop_at = 2
    outcome = resolve(JOB, "--skip-bad")
    assert outcome.status == 0 and "line 3: unexpected IndexError" in outcome.err
    assert Path("out.jsonl").read_text().count("\n") == len(LINES) - 1


def test_skipping_everything_is_a_failure(resolve):
    Path("in.jsonl").write_text("".join(LINES))
    assert "nothing is left" in resolve(JOB, "--skip-bad", "--text-field", "body").refusal()
    assert set(contents()) == {"in.jsonl"}


@pytest.fixture
def articles(resolve):
    Path("in/old").mkdir(parents=True)
    for number, name in enumerate(["a.txt", "b.html", "old/c.txt"]):
        Path("in", name).write_text(story(number))
    Path("in/empty.jsonl").touch()
    return lambda *more: resolve("--input in --format resolved --output out", *more)


def test_a_folder_resumes_even_under_another_home(articles, work, scratch_home):
    work.stop_at = 2
    assert articles().status == 130
    shutil.rmtree(scratch_home / "outputs", ignore_errors=True)
    assert articles().status == 0 and len(work) == 3
    assert set(contents("out")) == {"a.txt", "b.html", "empty.jsonl.txt", "old/c.txt"}


def test_a_folders_own_results_are_replaced_but_nothing_else_unless_forced(articles, work):
    Path("out").mkdir()
    Path("out/a.txt").write_text("mine")
    Path("out/notes.txt").write_text("mine")
    assert "out/a.txt" in articles().refusal() and not work
    assert articles("--force").status == 0
    Path("in/a.txt").write_text(story(3))
    assert articles().status == 0 and "Ines sold" in Path("out/a.txt").read_text()
    Path("out/old/c.txt").write_text("corrected")
    before = contents("out")
    assert "--force" in articles().refusal() and contents("out") == before and before["notes.txt"] == b"mine"


def test_a_file_that_appears_during_the_job_is_not_replaced(articles, monkeypatch):
    def intrude(_, timed):
        Path("out/b.html").write_text("mine")

    monkeypatch.setattr(Meter, "update", intrude)
    assert "out/b.html" in articles().refusal() and Path("out/b.html").read_text() == "mine"


def test_a_skipped_file_gets_no_output(articles):
    Path("in/b.html").write_bytes(b"\xff")
    assert articles("--skip-bad").status == 0 and "b.html" not in contents("out")


def test_progress_gives_the_rate_and_time_left_of_new_work_only(monkeypatch):
    shown, clock = [], iter([0, 30, 35, 40])
    monkeypatch.setattr("resolver.cli.output.time", type("Time", (), {"monotonic": lambda: next(clock)}))
    meter = Meter(shown.append, "resolved", 10, "texts")
    for timed in (False, True, True, True):
        meter.update(timed)
    assert len(shown) == 2 and "4/10 [00:10<00:30" in shown[1] and "5.00s/ texts" in shown[1]


def test_a_records_own_fields_are_never_lost(resolve):
    own = {
        "text": story(0),
        "resolved": True,
        "input_resolved": 1,
        "clusters": [3],
        "chunks": ["a"],
        "names": 2,
    }
    outcome = resolve("--format json", stdin=json.dumps(own))
    (answer,) = outcome.json_lines()
    kept = ["text", "input_input_resolved", "input_resolved", "input_clusters", "chunks", "input_names"]
    assert [answer[name] for name in kept] == list(own.values()) and "Mia regretted" in answer["resolved"]
    assert "'clusters' is kept as 'input_clusters'" in outcome.err


def test_an_earlier_answer_is_replaced_unless_it_was_corrected(resolve):
    first = resolve("--format json", stdin=json.dumps({"text": story(0), "chunks": [[0, 18], [19, 42]]}))
    (answer,) = first.json_lines()
    assert answer["chunks"][1]["resolved"] == "Mia regretted the sale." and "input_chunks" not in answer
    assert resolve("--format json", stdin=first.out).json_lines() == [answer]
    corrected = {**answer, "clusters": [[[4, 8], [9, 10]]]}
    (again,) = resolve("--format json", stdin=json.dumps(corrected)).json_lines()
    assert (again["input_clusters"], again["clusters"]) == (corrected["clusters"], answer["clusters"])
    (again,) = resolve("--format json --text-field resolved", stdin=first.out).json_lines()
    assert again["input_resolved"] == answer["resolved"]
