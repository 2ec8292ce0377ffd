import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest

from resolver import InputError, Resolver
from tests.conftest import ROOT

TEXTS = [
    f"The {one} thanked the {other} because he helped. It was late, and they went home."
    for one, other in [("baker", "miller"), ("king", "priest"), ("boy", "doctor"), ("pilot", "guard")]
]

IMPORT = """
import logging, os, signal, sys, threading, warnings

def state():
    return (dict(os.environ), list(warnings.filters), list(sys.path), list(logging.root.handlers),
            threading.active_count(), signal.getsignal(signal.SIGINT), os.listdir())

before = state()
from resolver import Resolver, build_index
assert state() == before
assert not {"spacy", "jnius", "torch", "nltk", "numpy"} & set(sys.modules)
"""


def test_importing_loads_nothing_slow_and_changes_nothing(tmp_path):
    environment = {"PYTHONPATH": str(ROOT), "PRECEDENT_HOME": str(tmp_path / "home")}
    done = subprocess.run([sys.executable, "-c", IMPORT], cwd=tmp_path, env=environment, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize("method", ["paper", "evidence", "hybrid"])
def test_threads_that_share_a_new_resolver_get_the_answers_of_one(method):
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(Resolver(method).resolve, TEXTS * 2))
    assert all(resolution.pronouns for resolution in together)
    assert together == [Resolver(method).resolve(text) for text in TEXTS] * 2


def test_a_copy_has_the_settings_and_none_of_the_models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    resolver = Resolver("evidence", "notes", model="tuned", once_per="sentence", replace_speakers=True)
    settings = json.loads(json.dumps(resolver.settings))
    assert (settings["index"], settings["model"]) == (str(tmp_path / "notes"), str(tmp_path / "tuned"))
    assert pickle.loads(pickle.dumps(resolver)).settings == Resolver(**settings).settings == settings


def test_an_unknown_unit_is_refused():
    with pytest.raises(InputError, match="sentence, paragraph, chunk, not 'page'"):
        Resolver(once_per="page")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"words": ["Tom", ""]}, "none of them empty"),
        ({"spaces": [True]}, "2 words and 1 spaces"),
        ({"sentence_starts": [7]}, "cannot start at 7"),
        ({"mentions": [(0, 5)]}, "within the 2 words"),
        ({"mentions": [(1, 1)]}, "within the 2 words"),
        ({"speakers": [(0, 99, "Ann")]}, "not a span of the text"),
    ],
)
def test_tokens_that_do_not_fit_are_refused(arguments, message):
    fitting = {"words": ["Tom", "left"], "spaces": [True, False], "sentence_starts": [0]}
    with pytest.raises(InputError, match=message):
        Resolver("evidence").resolve_tokens(**fitting | arguments)


def test_given_mentions_count_the_words_of_white_space_too():
    words = ["\n", "Mia", "sang", ".", "\n\n", "She", "bowed", "."]
    spaces = [word in ("Mia", "She") for word in words]
    resolution = Resolver("evidence", evidence=False).resolve_tokens(words, spaces, [0, 5], [[1, 2], [5, 6]])
    assert [[span.text for span in cluster] for cluster in resolution.clusters] == [["Mia", "She"]]


@pytest.mark.parametrize("files", [[], {"reader.safetensors": {}}, {"reader.safetensors": "x"}])
def test_a_malformed_card_is_refused(tmp_path, files):
    (tmp_path / "card.json").write_text(json.dumps({"format": 1, "files": files}))
    with pytest.raises(InputError, match="is not a model"):
        Resolver("sieve", model=tmp_path).resolve("Mia sang.")


def test_without_evidence_no_precedent_is_looked_up(monkeypatch):
    with_evidence = Resolver("evidence").resolve(TEXTS[0])
    monkeypatch.delattr("resolver.output.quotes.quote_document")
    without = Resolver("evidence", evidence=False).resolve(TEXTS[0])
    assert (without.resolved, without.clusters) == (with_evidence.resolved, with_evidence.clusters)
    assert not any(pronoun.evidence for pronoun in without.pronouns)


def test_resolve_many_streams():
    endless = (f"Mia sold {number} pianos. She ran." for number in count())
    first = list(islice(Resolver("evidence").resolve_many(endless), 2))
    assert [resolution.resolved for resolution in first] == [f"Mia sold {n} pianos. Mia ran." for n in (0, 1)]
