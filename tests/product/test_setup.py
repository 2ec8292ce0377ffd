import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from indexing.errors import InputError, PrecedentError
from resolver.home import starter_index
from resolver.install import packages, parts, setup_marker, starter
from resolver.syntax import wordnet

EXAMPLES = [("the cook thanked the maids because they stayed", "wordnet/thank.v.01"), ("a red barn", "u")]


@pytest.fixture
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("PRECEDENT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def ignore(message):
    pass


def test_a_second_setup_installs_nothing(precedent):
    status, out, err = precedent("setup")
    assert (status, out) == (0, "") and "installing" not in err and "ready" in err


def test_an_interrupted_setup_resumes_and_two_at_once_install_each_part_once(empty_home, monkeypatch):
    done, waiting, faults = [], threading.Event(), [KeyboardInterrupt]

    def second():
        if faults:
            raise faults.pop()
        assert waiting.wait(30)
        done.append("second")

    two_parts = [
        parts.Part("first", lambda: "first" in done, lambda: done.append("first")),
        parts.Part("second", lambda: "second" in done, second),
    ]
    monkeypatch.setattr(parts, "parts", lambda *_: two_parts)

    def run(_=None):
        parts.setup(parts.Choices(), lambda message: "waiting" in message and waiting.set(), ignore)

    with pytest.raises(KeyboardInterrupt):
        run()
    assert not setup_marker().exists()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(run, range(2)))
    assert done == ["first", "second"] and setup_marker().exists()


def test_a_damaged_starter_index_is_built_again(empty_home, scratch_home, monkeypatch):
    empty_home.mkdir()
    for path in scratch_home.glob("lexicon*"):
        (empty_home / path.name).symlink_to(path)
    monkeypatch.setattr(wordnet, "usage_examples", lambda: EXAMPLES)
    starter.install(ignore)
    assert starter.installed()
    shutil.rmtree(starter_index() / "derived")
    assert not starter.installed()
    starter.install(ignore)
    assert starter.installed()


def test_spacys_model_is_copied_from_its_package_folder(empty_home, tmp_path):
    import en_core_web_sm

    with pytest.raises(InputError, match="not a folder that holds"):
        packages.install_spacy_model(tmp_path)
    (empty_home / "spacy-model.partial").mkdir(parents=True)
    packages.install_spacy_model(Path(en_core_web_sm.__file__).parent)
    assert [path.name for path in empty_home.iterdir()] == ["spacy-model"]
    assert (empty_home / "spacy-model/parser/model").is_file()


def test_a_failed_install_names_the_option_for_a_local_copy(tmp_path, monkeypatch):
    monkeypatch.setattr(packages, "PYSERINI", "pyserini==0.0.0")
    with pytest.raises(PrecedentError, match="--pyserini PATH"):
        packages.install_pyserini(tmp_path)


def test_a_missing_local_copy_is_bad_usage(precedent):
    assert "nowhere: no such file" in precedent("setup", "--wordnet", "nowhere").refusal()


def test_doctor_passes_after_setup(precedent):
    findings = {finding["name"]: finding for finding in precedent("doctor", "--format", "json").json_lines()}
    assert all(finding["ok"] for finding in findings.values())
    assert "Lucene 9" in findings["Java"]["detail"] and "-> Zoe" in findings["trial"]["detail"]


def test_doctor_says_what_to_do_about_each_fault(precedent_process, empty_home):
    status, out, _ = precedent_process("doctor", "--index", empty_home, env={"JAVA_HOME": str(empty_home)})
    faults = {line[7:21].strip(): line for line in out.splitlines() if line.startswith("FAULT")}
    assert status == 1
    assert all("precedent setup" in faults[name] for name in ("WordNet", "starter index", "large reader"))
    assert "install Java 17" in faults["Java"] and "index build" in faults["index in use"]


def test_resolve_before_setup_says_to_run_it(precedent_process, empty_home):
    assert "precedent setup" in precedent_process("resolve", "Mia left. She ran.").refusal()
