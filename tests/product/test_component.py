import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

from indexing.errors import InputError

TEXTS = ["Mia sold a piano. She regretted the sale.", "", "Rain fell.", "Tom found a key.  He kept it.\n"]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("precedent", config={"method": "evidence"})
    return nlp


def annotations(doc):
    spans = {key: [span.text for span in group] for key, group in doc.spans.items()}
    return spans, doc._.coref_clusters, doc._.resolved_text, [p["text"] for p in doc._.coref_pronouns]


def test_it_fills_what_users_of_other_resolvers_expect(nlp):
    assert annotations(nlp(TEXTS[0])) == (
        {"coref_clusters_1": ["Mia", "She"]},
        [[(0, 3), (18, 21)]],
        "Mia sold a piano. Mia regretted the sale.",
        ["She"],
    )


def test_it_reads_the_pipelines_parse_and_replaces_its_earlier_chains(nlp, monkeypatch):
    monkeypatch.delattr("resolver.syntax.parser.parse_text")
    doc = nlp(TEXTS[0])
    doc.spans["coref_clusters_2"] = [doc[:1]]
    assert list(nlp.get_pipe("precedent")(doc).spans) == ["coref_clusters_1"]


@pytest.mark.parametrize("processes", [1, 2])
def test_pipe_gives_the_same(nlp, processes):
    piped = nlp.pipe(TEXTS, n_process=processes, batch_size=1)
    assert list(map(annotations, piped)) == [annotations(nlp(text)) for text in TEXTS]


def test_docbin_keeps_everything(nlp):
    docs = list(nlp.pipe(TEXTS))
    loaded = DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes()).get_docs(nlp.vocab)
    assert list(map(annotations, loaded)) == list(map(annotations, docs))


def test_a_pipeline_without_a_parser_works_and_can_be_saved_and_pickled(nlp, tmp_path):
    blank = spacy.blank("en")
    blank.add_pipe("precedent", config={"method": "evidence", "replace_confidence": 0.01})
    blank.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(blank))):
        assert copy.get_pipe("precedent").settings["replace_confidence"] == 0.01
        assert annotations(copy(TEXTS[0])) == annotations(nlp(TEXTS[0]))


def test_a_bad_setting_fails_when_the_component_is_added():
    with pytest.raises(InputError, match="best"):
        spacy.blank("en").add_pipe("precedent", config={"method": "best"})


def test_the_entry_point_costs_other_pipelines_nothing():
    program = """
import sys
sys.modules["torch"] = None
import spacy
assert spacy.blank("en").has_factory("precedent")
assert not {"resolver.syntax.parser", "jnius", "nltk"} & set(sys.modules)
assert not spacy.tokens.Doc.has_extension("coref_clusters")
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
