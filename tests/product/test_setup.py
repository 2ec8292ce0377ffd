import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from indexing.errors import PrecedentError
from resolver.cli import first_use
from resolver.examples import neighbours
from resolver.home import starter_index
from resolver.install import marker, parts, starter
from resolver.syntax import wordnet
from resolver.weights import load_arrays
from tests.conftest import ROOT

EXAMPLES = [("the cook thanked the maids because they stayed", "wordnet/thank.v.01"), ("a red barn", "u")]


@pytest.fixture
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("PRECEDENT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def ignore(message):
    pass


def test_a_second_setup_installs_nothing(precedent, scratch_home, empty_home):
    empty_home.mkdir()
    for path in filter(os.path.isdir, scratch_home.iterdir()):
        (empty_home / path.name).symlink_to(path)
    status, out, err = precedent("setup")
    assert (status, out) == (0, "") and "installing" not in err and "ready" in err


def test_an_interrupted_setup_resumes_and_two_at_once_install_each_part_once(empty_home, monkeypatch):
    done, waiting, faults = [], threading.Event(), [KeyboardInterrupt]

    def second():
        (parts.scratch() / "half a download").touch()
        if faults:
            raise faults.pop()
        assert waiting.wait(30)
        done.append("second")

    def part(name, install):
        def check():
            if name not in done:
                raise PrecedentError(name)

        return parts.Part(name, check, install)

    two_parts = [part("first", lambda: done.append("first")), part("second", second)]
    monkeypatch.setattr(parts, "parts", lambda *_: two_parts)

    def run(_=None):
        parts.setup(parts.Choices(), lambda message: "waiting" in message and waiting.set(), ignore)

    with pytest.raises(KeyboardInterrupt):
        run()
    assert not marker.is_current()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(run, range(2)))
    assert done == ["first", "second"] and marker.is_current()
    assert not (empty_home / "scratch").exists()


@pytest.mark.parametrize(
    ("folders", "reader"),
    [(["reader-base", "reader-large"], "large"), (["reader-base"], "base"), ([], "none"), (None, "large")],
)
def test_the_launcher_upgrades_a_home_of_release_0_1_once_and_keeps_its_reader(
    empty_home, monkeypatch, folders, reader
):
    empty_home.mkdir()
    if folders is not None:
        (empty_home / "setup.done").touch()
        for name in folders:
            (empty_home / name).mkdir()
    chosen = []

    def set_up(command, **_):
        chosen.append(command[-1])
        marker.record(command[-1])
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(first_use.subprocess, "run", set_up)
    command = ["query", "Ada paid Bo because he asked."]
    assert first_use.ensure_set_up(["doctor"]) == 0 and chosen == []
    assert first_use.ensure_set_up(command) == first_use.ensure_set_up(command) == 0 and chosen == [reader]
    monkeypatch.setattr(marker, "_stamp", lambda: "the next version")
    assert first_use.ensure_set_up(command) == 0 and chosen == [reader, reader]


def test_a_damaged_starter_index_is_built_again(empty_home, scratch_home, monkeypatch):
    empty_home.mkdir()
    for path in scratch_home.iterdir():
        if path.name != "starter-index":
            (empty_home / path.name).symlink_to(path)
    monkeypatch.setattr(wordnet, "usage_examples", lambda: EXAMPLES)
    starter.install(ignore)
    starter.check()
    shutil.rmtree(starter_index() / "derived")
    with pytest.raises(PrecedentError, match=r"derived.*: run `precedent setup`$"):
        starter.check()
    starter.install(ignore)
    starter.check()


def test_faiss_found_the_nearest_vectors_and_is_not_loaded_to_answer():
    rows = load_arrays("vectors")["vectors"].astype(int)
    for number in range(0, len(rows), 997):
        order = (-(rows[: neighbours.COMMON_WORDS] @ rows[number])).argsort(kind="stable")
        assert neighbours.neighbours()[number].tolist() == order[: neighbours.CANDIDATES].tolist()
    code = (
        "import sys; from resolver.examples.vectors import nearest;"
        "print('appreciate' in nearest('thank', 'v'), 'faiss' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "True False\n"


def test_a_missing_local_copy_is_bad_usage(precedent):
    assert "nowhere: no such file" in precedent("setup", "--wordnet", "nowhere").refusal()


def test_a_home_that_cannot_be_written_is_named(precedent, empty_home):
    empty_home.touch()
    assert "point PRECEDENT_HOME at another folder" in precedent("setup").refusal(1)


def test_doctor_passes_after_setup(precedent):
    findings = {finding["name"]: finding for finding in precedent("doctor", "--format", "json").json_lines()}
    assert all(finding["ok"] for finding in findings.values())
    assert "Lucene 10" in findings["Java"]["detail"] and "-> Zoe" in findings["trial"]["detail"]


def test_doctor_says_what_to_do_about_each_fault(precedent_process, empty_home, scratch_home):
    empty_home.mkdir()
    if (scratch_home / "pyserini").exists():
        (empty_home / "pyserini").symlink_to(scratch_home / "pyserini")
    status, out, _ = precedent_process("doctor", "--index", empty_home, env={"JAVA_HOME": str(empty_home)})
    faults = {line[7:21].strip(): line for line in out.splitlines() if line.startswith("FAULT")}
    assert status == 1
    assert all("precedent setup" in faults[name] for name in ("WordNet", "starter index", "large reader"))
    assert "install Java 21" in faults["Java"] and "index build" in faults["index in use"]


def test_resolve_before_setup_says_to_run_it(precedent_process, empty_home):
    assert "precedent setup" in precedent_process("resolve", "Mia left. She ran.").refusal()
