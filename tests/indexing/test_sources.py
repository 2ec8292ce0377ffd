"""Which files a folder holds, and what each is read as."""

import json

import pytest

from indexing.errors import InputError
from indexing.records import parse_record, read_records
from indexing.sources import ReadOptions, find_sources, walk

SENTENCE = "Ada didn't pay Bo, because he left."
LINE = json.dumps({"text": SENTENCE}) + "\n"
TOKENS = ["1 Ada", "2-3 didn't", "2 did", "3 n't", "4 pay", "4.1 paid", "5 Bo", "6 ,", "7 because", "8 he"]
TREEBANK = "".join(
    "\t".join([*token.split(), *"_" * 7, "SpaceAfter=No" if token[0] in "59" else "_"]) + "\n"
    for token in [*TOKENS, "9 left", "10 ."]
)


def sentences_of(path):
    (source,), _ = find_sources([path])
    options = ReadOptions()
    return [s for found in read_records(source, options) for s in parse_record(source, *found, options)[0]]


@pytest.mark.parametrize(
    ("name", "content", "count"),
    [
        ("a.jl", LINE, 1),
        ("a.txt", "\n" + LINE, 1),
        ("part-00000", LINE, 1),
        ("joined.jsonl", f"\ufeff{LINE}\ufeff\r\n\ufeff\ufeff{LINE}\ufeff", 2),
        ("a.conllu", f"# sent_id = 1\r\n# text = {SENTENCE}\r\n{TREEBANK}\n{TREEBANK}", 2),
        ("treebank.txt", TREEBANK, 1),
    ],
)
def test_records_are_never_indexed_as_raw_text(tmp_path, name, content, count):
    (tmp_path / name).write_bytes(content.encode())
    assert sentences_of(tmp_path / name) == [SENTENCE] * count


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.conll", "a 0 0 Ada -\n", "convert it"),
        ("a.gold_conll", "#begin document (a); part 000\n", "convert it"),
        ("a.conllu", SENTENCE, "line 1: not a CoNLL-U line"),
    ],
)
def test_other_columns_are_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        sentences_of(tmp_path / name)


def test_linked_folders_are_read_but_not_in_circles(tmp_path):
    for name in ("in/a.txt", "elsewhere/b.txt", "beside.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    for link, target in {"in/more": "elsewhere", "elsewhere/back": "in", "in/up": "."}.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    assert list(walk(tmp_path / "in")) == [tmp_path / "in/a.txt", tmp_path / "in/more/b.txt"]
