import pytest

import indexing.build
import indexing.shards
from resolver.indexes import build_index
from tests.indexing.samples import ROOT, documents, observed, write_jsonl


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(indexing.build, "PIECE_SIZE", 20_000)
    monkeypatch.setattr(indexing.shards, "SMALLEST_SHARD", 500)


@pytest.fixture(autouse=True)
def importable_in_children(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Two files that share some records."""
    folder = tmp_path_factory.mktemp("corpus")
    return [
        write_jsonl(folder / "a.jsonl", documents(1500, 1)),
        write_jsonl(folder / "b.jsonl", documents(700, 2) + documents(100, 1)),
    ]


@pytest.fixture(scope="session")
def built(corpus, tmp_path_factory):
    """An index of `corpus`, made by one worker in one piece. Tests must not change it."""
    return build_index(corpus, tmp_path_factory.mktemp("built"), workers=1).path


@pytest.fixture(scope="session")
def expected(built):
    return observed(built)
