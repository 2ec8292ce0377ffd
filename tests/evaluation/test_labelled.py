"""Documents labelled in JSON Lines."""

import json
import re
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexing.errors import InputError
from resolver.evaluation.benchmarks import parse_benchmark
from resolver.evaluation.tasks import tasks_of

TEXT = " Ada's aunt met Ivo.\r\n\r\nShe waved, it rained, and they left."
ADA, AUNT, IVO, SHE, IT, THEY = [1, 4], [1, 11], [16, 19], [24, 27], [35, 37], [50, 54]
RECORD = {"id": "a", "text": TEXT, "clusters": [[AUNT, SHE]]}


def read(**fields):
    return parse_benchmark("\n" + json.dumps(RECORD | fields), "mine.jsonl")


def pronoun(place, *antecedents, kind="entity"):
    spans = [{"start": start, "end": end} for start, end in antecedents]
    return {"start": place[0], "end": place[1], "kind": kind, "antecedents": spans}


def test_everything_that_a_record_labels_is_read():
    pronouns = [pronoun(SHE, AUNT), pronoun(IT, kind="expletive"), pronoun(THEY, AUNT, IVO)]
    (document,) = read(singletons=[ADA, SHE], pronouns=pronouns, speakers=[[24, 60, "Bea"]]).documents
    assert (document.name, document.text, document.speakers) == ("a", TEXT, ((24, 60, "Bea"),))
    assert document.clusters == (((0, 1),), ((0, 3), (6, 7))) and document.sentence_starts == (0, 6)
    assert (document.expletives, document.members) == ({9}, {(13, 14): ((0, 3), (4, 5))})


@given(
    st.lists(st.sampled_from(["ex-wife", "cannot", "é", "😀", ".", " ", "\n", "\u00a0", "a_b"])), st.data()
)
def test_the_text_is_exact_and_every_mention_is_kept(pieces, data):
    text = "".join(pieces) + " x"
    words = [list(match.span()) for match in re.finditer(r"[^\W_]+|😀", text)]
    chain = data.draw(st.lists(st.sampled_from(words), unique_by=tuple, min_size=1))
    (document,) = read(text=text, clusters=[chain]).documents
    assert document.text == text
    assert [list(document.offsets.characters(mention)) for mention in document.mentions] == sorted(chain)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"clusters": [[AUNT, [50, 99]]]}, "outside the text"),
        ({"clusters": [[[4, 1]]]}, "reversed"),
        ({"clusters": [[[2, 4]]]}, "cuts a word"),
        ({"clusters": [[[20, 24]]]}, "blank"),
        ({"clusters": [[AUNT, SHE], [IVO, SHE]]}, "in two clusters"),
        ({"clusters": [AUNT]}, "two offsets"),
        ({"clusters": [[{"start": 1, "end": 4, "text": "Ivo"}]]}, "said to be 'Ivo'"),
        ({"pronouns": [pronoun(SHE, IVO)]}, "not in the cluster of its antecedent"),
        ({"pronouns": [pronoun(SHE, ADA)], "singletons": [ADA]}, "not in the cluster of its antecedent"),
        ({"pronouns": [pronoun(SHE, kind="expletive")]}, "said to be expletive"),
        ({"pronouns": [pronoun(SHE)]}, "has no antecedents"),
        ({"pronouns": [pronoun(SHE, kind="none")]}, "said to have no antecedent"),
        ({"pronouns": [pronoun(SHE, AUNT, kind="person")]}, "must be one of"),
        ({"speakers": [[1, 4]]}, "a speaker must be"),
        ({"speakers": [[1, 11, "Bea"], [7, 19, "Cy"]]}, "overlaps another"),
    ],
)
def test_a_bad_label_is_named_by_file_and_line(fields, cause):
    with pytest.raises(InputError, match=f"^mine.jsonl, line 2: .*{cause}"):
        read(**fields)


def test_a_rare_label_that_cuts_a_word_is_left_out_and_listed():
    whole = [[4 * n, 4 * n + 3] for n in range(100)]
    benchmark = read(text="Ada " * 100, clusters=[[*whole, [1, 3]]])
    assert len(benchmark.documents[0].mentions) == 100
    assert benchmark.skipped == ("mine.jsonl, line 2: the mention [1, 3] ('da') cuts a word",)


def test_his_or_her_and_a_name_after_a_colour_code_are_read_as_the_resolver_writes_them():
    text, name = "\x1b[1mKim lost his or her key.", [4, 7]
    pronouns = [pronoun([13, 16], name), pronoun([20, 23], name)]
    (document,) = read(text=text, clusters=[[name, [13, 23]]], pronouns=pronouns).documents
    assert [document.offsets.characters(mention) for mention in document.mentions] == [(4, 7), (13, 23)]


def test_an_abstention_labels_nothing():
    (document,) = read(pronouns=[pronoun(IT, kind="abstained")]).documents
    assert (document.abstained, document.kinds) == ({(9, 10)}, {})


@pytest.mark.parametrize(
    ("mentions", "method", "span"), [("found", "resolve", (24, 33)), ("given", "resolve_tokens", (20, 29))]
)
def test_speakers_reach_the_resolver_at_the_offsets_of_its_text(mentions, method, span):
    (task,) = tasks_of(read(speakers=[[24, 33, "Bea"]]), mentions)
    task.resolve(resolver := Mock())
    assert list(getattr(resolver, method).call_args.args[-1]) == [(*span, "Bea")]


def test_the_resolvers_own_output_is_a_key_that_it_matches(precedent, tmp_path):
    text = "Ada's aunt met Ivo, and they talked. It rained, so she lent him her hat. I know. That pleased me."
    key = tmp_path / "key.jsonl"
    key.write_text(precedent("resolve", text, "--method", "evidence", "--format", "json").out, "utf-8")
    (report,) = precedent("evaluate", key, "--method", "evidence", "--format", "json").json_lines()
    assert (
        report["documents"]["coreference"]["conll"]
        == report["documents"]["pronouns"]["accuracy"]["value"]
        == 1
    )
