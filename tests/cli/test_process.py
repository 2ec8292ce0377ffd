"""What only a real process shows: imports, pipes, terminals, limits and repeatability."""

import json
import os
import pty
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from indexing.textfiles import MAX_LINE
from resolver.syntax.questions import MAX_CHARACTERS
from tests.conftest import ROOT

RESOLVE = [sys.executable, "-m", "resolver", "resolve", "--method", "sieve"]
OFFLINE = ["unshare", "--net", "--map-root-user"]
SLOW = {"jnius", "pyserini", "spacy", "nltk", "torch", "numpy", "pyarrow", "datasets"}


def test_help_loads_no_jvm_spacy_or_wordnet(precedent_process):
    status, out, err = precedent_process("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in err.splitlines()}
    assert status == 0 and "examples:" in out and "argparse" in imported
    assert not imported & SLOW


def test_version(precedent):
    assert precedent("--version").out.startswith("precedent 0.")


def test_a_closed_pipe_is_quiet_and_ends_an_endless_input():
    with subprocess.Popen(["yes", '{"text": "Mia left. She ran."}'], stdout=subprocess.PIPE) as endless:
        process = subprocess.Popen(
            RESOLVE, cwd=ROOT, stdin=endless.stdout, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        assert process.stdout.readline() == b"# 1\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_line_and_status_1(precedent):
    outcome = precedent("resolve", "Mia left. She ran.", "--method", "sieve", "--output", "/dev/full")
    assert "No space left" in outcome.refusal(status=1)


def test_the_prompt_answers_each_line_and_survives_a_mistake():
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"Mia left. She ran.\n\nNobody came.\nAnna sang. She bowed.\n\x04")
    done = subprocess.run(
        [*RESOLVE, "--pronoun", "She"], cwd=ROOT, stdin=terminal, capture_output=True, text=True
    )
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == 0 and done.stderr.count("> ") == 5 and done.stderr.count("error") == 1
    assert [line.split()[3] for line in done.stdout.splitlines()] == ["Mia", "Anna"]


@pytest.mark.parametrize(
    ("endless", "limit"),
    [("yes 'Mia left. She ran far away from there.'", MAX_CHARACTERS), ("yes | tr -d '\\n'", MAX_LINE)],
)
def test_an_endless_text_or_line_is_refused_in_little_memory_and_time(precedent_process, endless, limit):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    outcome = precedent_process(
        *RESOLVE[3:],
        prefix=["sh", "-c", f'{endless} | "$@"', "sh"],
        env={"OMP_NUM_THREADS": "1"},
        preexec_fn=cap if sys.platform == "linux" else None,
    )
    assert f"limit of {limit:,} characters" in outcome.refusal()


@pytest.mark.parametrize("method", ["paper", "hybrid"])
def test_output_is_the_same_with_another_hash_seed_batch_and_no_network(precedent, precedent_process, method):
    texts = [
        "The baker thanked the miller because he had fixed the roof.",
        "Ines and Olaf bought a boat. They painted it, but it sank because it was old.",
    ]
    records = [json.dumps({"id": "x", "text": text}) + "\n" for text in texts]
    arguments = ("resolve", "--method", method, "--format", "json")
    allowed = subprocess.run(["env", *OFFLINE, "true"], capture_output=True).returncode == 0
    together = precedent_process(
        *arguments, stdin="".join(records), env={"PYTHONHASHSEED": "7"}, prefix=OFFLINE if allowed else ()
    )
    assert len(together.json_lines()) == 2
    assert together.out == "".join(precedent(*arguments, stdin=record).out for record in records)
