import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.tokens.underscore import Underscore

from indexing.errors import InputError
from resolver import Pronoun, Resolution, Resolver, Span

TEXTS = ["Mia sold a piano. She regretted the sale.", "", "Rain fell.", "Tom found a key.  He kept it.\n"]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("precedent", config={"method": "evidence"})
    return nlp


def annotations(doc):
    spans = {key: [span.text for span in group] for key, group in doc.spans.items()}
    pronouns = [(token.text, token._.coref_name) for token in doc if token._.coref_antecedents]
    assert [text for text, _ in pronouns] == [pronoun["text"] for pronoun in doc._.coref_pronouns]
    return spans, doc._.coref_clusters, doc._.resolved_text, pronouns


def test_it_fills_what_users_of_other_resolvers_expect(nlp):
    assert annotations(nlp(TEXTS[0])) == (
        {"coref_clusters_1": ["Mia", "She"]},
        [[(0, 3), (18, 21)]],
        "Mia sold a piano. Mia regretted the sale.",
        [("She", "Mia")],
    )


def test_a_token_or_span_gives_its_antecedent(nlp):
    text = "Acme Corp makes pumps. The company grew because it exported."
    doc = nlp.make_doc(text)
    places = [(0, 9), (23, 34), (48, 50)]
    name, description, it = (Span.of(text, *place) for place in places)
    pronoun = Pronoun(*it, (name,), 0.9, "test")
    resolution = Resolution(text, (pronoun,), ((name, description, it),), text, names=("Acme Corp",))
    nlp.get_pipe("precedent").set_annotations(doc, resolution)
    for words in (doc[9], doc[9:10], doc[5:7], doc[6]):
        assert (words._.coref_antecedents, words._.coref_name) == ([doc[0:2]], "Acme Corp")
    assert (doc[0:2]._.coref_antecedents, doc[0:2]._.coref_name) == ([], "Acme Corp")
    assert (doc[2]._.coref_antecedents, doc[2]._.coref_name, doc[3:3]._.coref_name) == ([], None, None)


def test_it_accepts_the_call_of_fastcoref(nlp):
    options = {"precedent": {"resolve_text": True}}
    (piped,) = nlp.pipe(TEXTS[:1], component_cfg=options)
    assert (
        annotations(piped) == annotations(nlp(TEXTS[0], component_cfg=options)) == annotations(nlp(TEXTS[0]))
    )


def register_as_fastcoref_does():
    for name, default in (("resolved_text", ""), ("coref_clusters", None)):
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=default)


@pytest.mark.parametrize("fastcoref_first", [True, False])
def test_it_shares_its_extensions_with_fastcoref(monkeypatch, fastcoref_first):
    monkeypatch.setattr(Underscore, "doc_extensions", {})
    if fastcoref_first:
        register_as_fastcoref_does()
    nlp = spacy.blank("en")
    nlp.add_pipe("precedent", config={"method": "evidence", "evidence": False})
    register_as_fastcoref_does()
    assert nlp(TEXTS[0])._.coref_clusters == [[(0, 3), (18, 21)]]
    theirs = nlp.make_doc(TEXTS[0])
    theirs._.coref_clusters = [[(9, 16), (32, 40)]]
    assert nlp(theirs)._.coref_clusters == [[(9, 16), (32, 40)]]
    assert [span.text for span in theirs.spans["coref_clusters_1"]] == ["Mia", "She"]


def test_rewriting_options_and_edits():
    nlp = spacy.blank("en")
    nlp.add_pipe("precedent", config={"method": "evidence", "evidence": False, "once_per": "sentence"})
    doc = nlp("Mia sold a piano. She wept, and she left.")
    assert doc._.coref_edits == [{"start": 18, "end": 21, "text": "Mia"}]
    assert doc._.coref_names == ["Mia"]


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


def test_the_config_has_every_option_of_a_resolver():
    component = spacy.blank("en").add_pipe("precedent")
    assert Resolver(**component.settings).settings == Resolver().settings
    assert component.settings.keys() == Resolver().settings.keys()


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
