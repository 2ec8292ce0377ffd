"""An index that release 0.1.0 built and mined from fixtures/precedents.txt. It must never be made again."""

import json
import shutil

import pytest

import indexing.sealed
from indexing import Index
from resolver import Resolver
from resolver.examples.corpus import Corpus
from resolver.indexes import build_index, mine_index
from tests.indexing.samples import HARMS, ROOT, texts

FIXTURE = ROOT / "tests/indexing/fixtures/mined-3"
SENTENCES = FIXTURE.with_name("precedents.txt")
QUESTION = ("The farmer scolded the hikers because they left the gate open.", "they", ["farmer", "hikers"])


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(FIXTURE, tmp_path / "copy")


def test_it_opens_whole():
    with Index.open(FIXTURE) as index:
        index.verify()
        assert index.fingerprint == "06566e6b03ecd225"
        assert sorted(hit.id for hit in index.search("* scolded * because *")) == [3, 4, 5]
    assert texts(FIXTURE) == SENTENCES.read_text().splitlines()
    mined = Corpus(FIXTURE).tables[0]
    assert (len(mined.keys), mined.values.sum()) == (170, 296)


@pytest.mark.parametrize("method", ["paper", "evidence"])
def test_it_answers_with_its_own_sentences(method):
    answer = Resolver(method, FIXTURE).resolve_pronoun(*QUESTION)
    assert [mention.text for mention in answer.antecedents] == ["hikers"]
    assert answer.evidence and all(quote.text in texts(FIXTURE) for quote in answer.evidence)


def test_it_grows_and_only_the_new_sentences_are_mined(copy, tmp_path):
    [part] = Index.open(copy).manifest.derived["examples"]["parts"]
    assert build_index(SENTENCES, copy, workers=1).sources_read == 0
    (tmp_path / "more.txt").write_text("The cooper paid the sawyers because they came early.")
    build_index(tmp_path / "more.txt", copy, workers=1)
    mine_index(copy, workers=1)
    with Index.open(copy) as index:
        index.verify()
        assert index.manifest.derived["examples"]["parts"][0] == part
        assert (Index.open(FIXTURE).manifest.format, index.manifest.format) == (1, 2)
        assert {3, len(texts(FIXTURE))} <= {hit.id for hit in index.search("* because *", 100)}
    assert Corpus(copy).tables[0].values.sum() > 296


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("name", ["counts.keys", "counts.values", "examples.keys", "examples.values"])
def test_a_damaged_table_is_named_with_its_cure(precedent, copy, monkeypatch, name, harm):
    monkeypatch.setattr(indexing.sealed, "_QUICK_BYTES", 0)  # As if it were large.
    [table] = copy.rglob(name)
    HARMS[harm](table)
    refusal = precedent("resolve", QUESTION[0], "--method", "evidence", "--index", copy).refusal()
    assert str(table) in refusal and f"precedent index mine --index {copy}" in refusal
    mine_index(copy, workers=1)
    assert table.read_bytes() == (FIXTURE / table.relative_to(copy)).read_bytes()


def test_mining_again_adds_sizes_so_that_a_large_table_need_not_be_read(copy, monkeypatch):
    merged = mine_index(copy, workers=1)
    assert json.loads((merged / "seal.json").read_bytes())["sizes"]["counts.keys"] == 170 * 8
    monkeypatch.setattr(indexing.sealed, "_QUICK_BYTES", 0)
    monkeypatch.setattr(indexing.sealed, "checksum", pytest.fail)
    assert Index.open(copy).derived("examples") == merged
    HARMS["halved"](merged / "counts.keys")
    assert indexing.sealed.damaged_files(merged, quick=True) == [merged / "counts.keys"]
