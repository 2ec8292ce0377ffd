"""Reading, writing and scoring CoNLL documents."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scorch import scores

from indexing.errors import InputError
from resolver.evaluation.conll import parse_documents, read_documents
from resolver.evaluation.conll_writer import tokenised, write_document
from resolver.evaluation.coreference import score_clusters, score_files
from resolver.evaluation.documents import Document, distinct
from resolver.evaluation.spacing import ordinary_gaps
from resolver.results import Resolution, Span
from tests.evaluation.samples import CONLL, CONLLU, conll, resolution_of


def test_conll_gets_ordinary_spacing_and_its_chains():
    (document,) = parse_documents(CONLL, "sample")
    assert document.text == 'The mayor of Leeds met Zoé. "She isn\'t late," he told his sisters.'
    assert document.clusters == (((0, 4), (14, 15), (16, 17)), ((3, 4),), ((5, 6), (8, 9)), ((16, 18),))
    assert (document.sentence_starts, document.marks_singletons, document.expletives) == ((0, 7), True, None)


def test_single_quotes_brackets_and_possessives_are_spaced():
    words = [
        "'",
        "Go",
        "(",
        "now",
        ")",
        "!",
        "'",
        "said",
        "the",
        "boys",
        "'",
        "aunt",
        ",",
        "“",
        "I",
        "’ll",
        "”",
    ]
    gaps = ordinary_gaps(words, [0])
    assert "".join(map(str.__add__, words, gaps, strict=False)) == "'Go (now)!' said the boys' aunt, “I’ll”"


def test_words_lose_treebank_escapes_and_spreadsheet_quotes():
    (document,) = parse_documents(conll('Ada -LRB- 9 -RRB- "," """" hi """"'), "sample")
    assert document.text == 'Ada (9), "hi"'


def test_conllu_keeps_spacing_paragraphs_and_labels():
    (document,) = parse_documents(CONLLU, "sample")
    assert document.text == "The mayor of Leeds met Zoé.\n\nIt's odd he thanked her cannot."
    assert document.clusters == (((0, 4), (10, 11)), ((3, 4),), ((5, 6), (12, 13)))
    assert (document.genre, document.expletives) == ("fiction", {7})
    assert document.labels[10, 11]["centering"] == "cf1*"


@pytest.mark.parametrize(
    ("file", "counts"),
    [("litbank/dev.conll.gz", (10, 20_438, True)), ("ontogum/dev.conllu.gz", (30, 28_119, False))],
)
def test_published_documents_survive_both_writers(shared, file, counts):
    key = read_documents(shared / "benchmarks" / file)
    assert (len(key), sum(len(document.words) for document in key), key[0].marks_singletons) == counts
    for format_ in ("conll", "conllu"):
        written = "".join(write_document(d, resolution_of(d, d.clusters), format_, True) for d in key)
        again = parse_documents(written, "written")
        assert [(d.name, d.words, d.clusters) for d in again] == [(d.name, d.words, d.clusters) for d in key]


def test_gum_sentences_come_back_as_their_text_comments(shared):
    for document in read_documents(shared / "benchmarks/gum-centering/dev.conllu.gz"):
        texts = [document.text[slice(*document.offsets.characters(place))] for place in document.sentences]
        assert texts == [comments["text"] for comments in document.comments]


def test_writing_keeps_other_columns_and_drops_the_gold_chains():
    (document,) = parse_documents(CONLLU, "sample")
    written = write_document(document, resolution_of(document, [[(5, 6), (10, 11)], [(3, 4)]]), "conllu")
    (again,) = parse_documents(written, "written")
    assert again.clusters == (((5, 6), (10, 11)),)
    assert (again.text, again.heads) == (document.text, document.heads)
    assert list(again.labels.values()) == [{"GRP": "1", "etype": "", "head": "1"}] * 2


def test_raw_text_is_cut_at_its_mentions():
    text = "The ex-mayor’s\u00a0dog barked.\r\n\r\nShe fed\tit."
    chains = ((Span.of(text, 7, 12), Span.of(text, 30, 33)), (Span.of(text, 0, 18), Span.of(text, 38, 40)))
    resolution = Resolution(text, (), chains, text)
    for format_ in ("conll", "conllu"):
        written = write_document(tokenised("my notes.txt", resolution), resolution, format_)
        (again,) = parse_documents(written, "written")
        quoted = [["".join(again.words[slice(*mention)]) for mention in chain] for chain in again.clusters]
        assert quoted == [["Theex-mayor’sdog", "it"], ["mayor", "She"]]
        assert (again.name, len(again.sentence_starts)) == ("my notes.txt", 2)


MENTIONS = st.tuples(st.integers(0, 8), st.integers(1, 4)).map(lambda pair: (pair[0], sum(pair)))
CLUSTERS = st.lists(st.lists(MENTIONS, min_size=1, max_size=4), min_size=1, max_size=14).map(distinct)


@given(CLUSTERS, st.sampled_from(["conll", "conllu"]))
def test_any_chains_round_trip_but_for_mentions_that_cross_in_one_chain(clusters, format_):
    document = Document("d", tuple("abcdefghijkl"), (" ",) * 12, (0,))
    written = write_document(document, resolution_of(document, clusters), format_, singletons=True)
    again = parse_documents(written, "written")[0].clusters
    crossing = [chain for chain in clusters if any(a < c < b < d for a, b in chain for c, d in chain)]
    assert set(clusters) - set(crossing) <= set(again)
    assert all(any(set(chain) <= set(original) for original in clusters) for chain in again)


@given(CLUSTERS, CLUSTERS)
def test_scoring_in_groups_equals_scoring_the_whole(key, response):
    pooled = score_clusters([(key, response)])
    if not pooled["mentions"]["matched"]:
        assert pooled["conll"] == 0
        return
    metrics = {"muc": scores.muc, "bcub": scores.b_cubed, "ceafm": scores.ceaf_m, "ceafe": scores.ceaf_e}
    for name, metric in metrics.items():
        whole = metric([set(chain) for chain in key], [set(chain) for chain in response])
        assert tuple(pooled[name].values()) == pytest.approx(whole, abs=1e-5)


def test_every_value_of_the_reference_scorer(shared):
    folder = shared / "benchmarks/scorer-cases"
    cases = json.loads((folder / "expected.json").read_text())
    assert len(cases) == 28
    for case in cases:
        found = score_files(read_documents(folder / case["key"]), read_documents(folder / case["response"]))
        for metric, values in case["expected"].items():
            assert {name: found[metric][name] for name in values} == pytest.approx(values, abs=1e-4), case[
                "id"
            ]


def test_score_pools_documents_and_counts_a_missing_one_as_empty(precedent, tmp_path):
    first, second = conll("Ada/(1) hid her/(1) hat/(2)", name="a"), conll("Ivo/(1) his/(1) him/(1)", name="b")
    (tmp_path / "key").write_text(first + second)
    (tmp_path / "response").write_text(first)
    outcome = precedent("score", tmp_path / "key", tmp_path / "response", "--format", "json")
    (found,) = outcome.json_lines()
    assert found["muc"] == pytest.approx({"recall": 1 / 3, "precision": 1, "f1": 0.5}, abs=1e-5)
    assert found["ceafe"]["recall"] == pytest.approx(2 / 3, abs=1e-5)
    assert found["missing"] == ["b"] and "missing" in outcome.err
    dropped = precedent("score", tmp_path / "key", tmp_path / "response", "--singletons", "drop").out
    assert ["CEAF-e", "50.00", "100.00", "66.67"] in [line.split() for line in dropped.splitlines()]


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (conll("Ada/(1) hid", name="a") + conll("x", name="b"), "same tokens"),
        (conll("x", name="y") + conll("x", name="z"), "same name"),
        (conll("x", name="a") * 2, "two documents"),
        ("prose", "neither CoNLL-2012"),
    ],
)
def test_score_refuses_files_that_cannot_be_compared(precedent, tmp_path, response, cause):
    (tmp_path / "key").write_text(conll("Ada/(1) hid it", name="a"))
    (tmp_path / "response").write_text(response)
    assert cause in precedent("score", tmp_path / "key", tmp_path / "response").refusal()


@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
@pytest.mark.parametrize(
    "text", [CONLL, CONLL.replace("\t-\n", "\t\n"), CONLLU], ids=["-", "empty", "conllu"]
)
def test_line_ends_change_nothing_that_is_written(text, line_end):
    (clean,), (saved,) = parse_documents(text, "a"), parse_documents(text.replace("\n", line_end), "a")
    response = resolution_of(clean, [[(3, 4), (5, 6)]])
    written = write_document(saved, response, saved.format)
    assert written == write_document(clean, response, clean.format)
    assert parse_documents(written, "written")[0].clusters == (((3, 4), (5, 6)),)


def test_a_file_whose_lines_end_in_no_known_way_is_refused():
    with pytest.raises(InputError, match="no words"):
        parse_documents(CONLL.replace("\n", "\u2028"), "a")


def test_speakers_come_from_the_column_and_from_comments():
    said = [("Ada_Byron", "I"), ("Ada_Byron", "left"), ("-", "Bang"), ("Ivo", "Why")]
    rows = [f"d 0 {n} {word} - - - - - {name} * -" for n, (name, word) in enumerate(said)]
    (document,) = parse_documents("\n".join(["#begin document (d)", *rows]), "a")
    assert document.speakers == ((0, 6, "Ada Byron"), (12, 15, "Ivo"))
    (document,) = parse_documents(CONLLU.replace("1-2\t", "# speaker = Ivo\n1-2\t"), "a")
    ((start, end, name),) = document.speakers
    assert (document.text[start:end], name) == ("It's odd he thanked her cannot.", "Ivo")


@pytest.mark.parametrize("header", [True, False], ids=["newdoc", "no newdoc"])
def test_udapi_reads_the_mentions_and_their_heads(header):
    udapi = pytest.importorskip("udapi")
    text = CONLLU if header else re.sub("# (newdoc|global).*\n", "", CONLLU)
    (document,) = parse_documents(text, "a")
    # The first mention has its head inside, the second crosses a sentence's end, the third an empty node.
    chains = [[(0, 4), (10, 11)], [(5, 9), (11, 14)]]
    read = udapi.Document()
    read.from_conllu_string(write_document(document, resolution_of(document, chains), "conllu"))
    found = [
        [(" ".join(word.form for word in mention.words), mention.head.form) for mention in entity.mentions]
        for entity in read.coref_entities
    ]
    assert found == [
        [("The mayor of Leeds", "mayor"), ("he", "he")],
        [("It 's", "'s"), ("thanked thanked her can", "thanked")],
    ]
