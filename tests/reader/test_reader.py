import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from resolver.syntax.questions import make_question

# The right candidate comes first.
CASES = [
    ("The nurse bandaged the cyclist because he was bleeding.", "he", ["the cyclist", "The nurse"]),
    ("The nurse bandaged the cyclist because he was on duty.", "he", ["The nurse", "the cyclist"]),
    ("Omar returned the ladder to Felix and thanked him for the loan.", "him", ["Felix", "Omar"]),
    ("The vet examined the horse because its leg was swollen.", "its", ["the horse", "The vet"]),
    ("Before she retired from surgery, Dr. Okafor operated on Lena.", "she", ["Dr. Okafor", "Lena"]),
    (
        "I put a loaf, a knife and a bottle of milk from the farm on the table. Later I drank it.",
        "it",
        ["a bottle of milk from the farm", "a loaf", "a knife", "the table"],
    ),
    ("the goats got into the cabbages and ate them all", "them", ["the cabbages", "the goats"]),
]
QUESTIONS = [make_question(*case) for case in CASES]


@pytest.fixture(scope="module")
def scores(reader):
    return reader.score(QUESTIONS)


def same(left, right):
    return [row.tobytes() for row in left] == [row.tobytes() for row in right]


def test_plain_cases_are_right(scores):
    assert [int(row.argmax()) for row in scores] == [0] * len(CASES)


def test_scores_are_log_probabilities_with_none_last(reader, scores):
    assert [len(row) for row in scores] == [len(q.candidates) + 1 for q in QUESTIONS]
    assert all(row[-1] == -np.inf and np.exp(row).sum() == pytest.approx(1, abs=1e-5) for row in scores)
    assert reader.score([]) == []


def test_none_is_chosen_when_the_antecedent_is_not_offered(reader):
    text = "Ines Duarte is a painter. A friend of Clara Voss and Maja Lind, she is known for seascapes."
    offers = [["Clara Voss", "Maja Lind"], ["Clara Voss", "Ines Duarte"]]
    rows = reader.score(make_question(text, "she", offer, allow_none=True) for offer in offers)
    assert [int(row.argmax()) for row in rows] == [2, 1]


def test_the_batch_does_not_matter(reader, scores):
    assert same([reader.score([question])[0] for question in QUESTIONS], scores)
    assert same(reader.score(QUESTIONS[::-1] * 4), scores[::-1] * 4)


def test_the_order_of_candidates_does_not_matter(reader, scores):
    backward = reader.score(replace(q, candidates=q.candidates[::-1]) for q in QUESTIONS)
    assert same([row[-2::-1] for row in backward], [row[:-1] for row in scores])


@pytest.mark.parametrize("threads", ["1", "3", "", "many"])
def test_the_number_of_threads_does_not_matter(reader, scores, threads, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    assert same(reader.score(QUESTIONS), scores)


def test_threads_can_share_a_reader(reader, scores):
    with ThreadPoolExecutor(3) as pool:
        assert same(pool.map(lambda question: reader.score([question])[0], QUESTIONS), scores)


def test_a_reader_survives_a_fork(reader, scores, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    reader.score(QUESTIONS[:2])
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(reader.score(QUESTIONS[:2])), daemon=True)
    child.start()
    assert receiver.poll(120) and same(receiver.recv(), scores[:2])
    child.join()


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_answering_needs_no_torch_and_starts_no_telemetry(tmp_path):
    program = """
import os, sys
from resolver.reader.model import Reader
from resolver.syntax.questions import make_question
Reader().score([make_question("Mia paid Zoe as she won.", "she", ["Mia", "Zoe"])])
print({"torch", "onnx"} & set(sys.modules), "ORT_DISABLE_TELEMETRY" in os.environ)
print(len(os.listdir("/proc/self/task")))
"""
    usual = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "ORT_"))}
    env = usual | {"HOME": str(tmp_path), "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=env)
    assert done.stdout.split() == ["set()", "False", "1"], done.stderr
    assert not list(tmp_path.iterdir())
