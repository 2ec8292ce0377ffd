"""The `evaluate` command and the table scripts, with real methods on a tiny index."""

import json

import pytest

from resolver.indexes import build_index
from scripts.tables import centering, results, table3
from tests.evaluation.samples import CONLL, CONLLU, DPR, GAP, WINOBIAS, WSC

TWINS = """\
The farmer thanked the pilot because he helped the village.
he
The farmer,the pilot
the pilot

The farmer thanked the pilot because he was grateful.
he
The farmer,the pilot
The farmer

"""
CORPUS = """\
I thanked him because he helped my brother.
We thanked her because we were grateful.
I thanked them because I was grateful for the soup.
"""
COPIES = """\
The farmer thanked the pilot because he helped the village.
Quiz: the farmer thanked the pilot, because he was grateful!
"""


def index_of(folder, text):
    (folder / "corpus.txt").write_text(text)
    build_index([folder / "corpus.txt"], folder / "index", workers=1)
    return folder / "index"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return index_of(tmp_path_factory.mktemp("planted"), CORPUS + COPIES)


@pytest.fixture
def files(tmp_path):
    def write(**texts):
        for name, text in texts.items():
            (tmp_path / name).write_text(text, "utf-8")
        return [tmp_path / name for name in texts]

    return write


def test_planted_copies_are_excluded_and_counted(precedent, index, files, tmp_path):
    records = tmp_path / "records.jsonl"
    options = ("--method", "paper", "--index", index, "--format", "json")
    (report,) = precedent("evaluate", *files(twins=TWINS), *options, "--records", records).json_lines()
    summary = report["questions"]
    assert summary["near_copies"]["items"] == 2
    assert summary["funnel"] == {"all": 2, "in_scope": 2, "with_hits": 2, "aligned": 2, "twins": 2}
    assert (summary["correct"]["count"], summary["twin_accuracy"]["value"]) == (2, 1)
    quoted = [
        e["text"] for line in records.read_text().splitlines() for e in json.loads(line)["result"]["evidence"]
    ]
    assert quoted and set(quoted) <= set(CORPUS.splitlines())
    (again,) = precedent("evaluate", records, *options).json_lines()
    assert again["questions"] == summary


def test_reports_are_byte_identical_and_name_no_folder(precedent, precedent_process, index, files, tmp_path):
    arguments = ("evaluate", *files(twins=TWINS, more=WSC), "--method", "paper", "--index", index)
    here = precedent(*arguments, "--format", "html").out
    assert here == precedent_process(*arguments, "--format", "html", env={"PYTHONHASHSEED": "7"}).out
    (report,) = precedent(*arguments, "--format", "json").json_lines()
    for output in (here, precedent(*arguments).out, json.dumps(report)):
        assert report["fingerprint"] in output and str(tmp_path.parent) not in output


def test_files_are_reported_alone_and_pooled_with_their_twins_apart(precedent, files):
    paths = files(first=DPR, second=DPR, gap=GAP, bias=WINOBIAS)
    (report,) = precedent("evaluate", *paths, "--method", "sieve", "--format", "json").json_lines()
    assert [file["format"] for file in report["files"]] == ["dpr", "dpr", "gap", "winobias"]
    pooled = report["questions"]
    assert (pooled["items"], pooled["twin_accuracy"]["total"]) == (12, 3)
    assert pooled["correct"]["count"] == sum(
        file["questions"]["correct"]["count"] for file in report["files"]
    )
    assert pooled["gap"] == report["files"][2]["questions"]["gap"]
    text = precedent("evaluate", *paths, "--method", "sieve", "--limit", "2").out
    assert "4 files of questions, pooled; items: 8" in text and "anti-stereotyped" in text and "Bias" in text


@pytest.mark.parametrize("mentions", ["given", "found"])
def test_documents_and_gap_with_either_kind_of_mentions(precedent, files, mentions):
    paths = files(a=CONLL, b=CONLLU, gap=GAP)
    options = ("--method", "evidence", "--mentions", mentions, "--format", "json")
    (report,) = precedent("evaluate", *paths, *options).json_lines()
    documents = report["documents"]
    assert (documents["documents"], documents["pronouns"]["accuracy"]["total"]) == (2, 5)
    assert documents["pronouns"]["accuracy"]["count"] > 0 and documents["coreference"]["conll"] > 0
    assert documents["expletives"]["gold"] == 1 and report["questions"]["gap"]["overall"]["gold"] == 2
    if mentions == "given":
        assert documents["coreference"]["mentions"]["precision"] == 1


def test_bad_usage_is_refused_and_inputs_are_kept(precedent, files, tmp_path):
    good, bare, empty = files(good=DPR, bare="#begin document (a)\na 0 0 Hi -\n", empty="")
    out = tmp_path / "out"
    assert "overwritten" in precedent("evaluate", good, "--records", good).refusal()
    assert "separate" in precedent("evaluate", good, "--records", out, "--output", out).refusal()
    assert "no coreference annotation" in precedent("evaluate", bare).refusal()
    assert "empty" in precedent("evaluate", good, empty, "--output", out).refusal()
    assert "cannot read" in precedent("evaluate", tmp_path).refusal()
    assert good.read_text("utf-8") == DPR and not out.exists()


def test_table3_goes_between_its_markers(index, files, tmp_path):
    _, page = files(items=TWINS + DPR, page="before\n<!-- table3 -->\nold\n<!-- /table3 -->\nafter\n")
    table3.main(
        ["--index", str(index), "--benchmarks", str(tmp_path), "--file", "items", "--write", str(page)]
    )
    text = page.read_text()
    assert text.startswith("before\n") and text.endswith("\nafter\n") and "\nold\n" not in text
    assert "| D2 (2) | `paper` | 100.0% (2) |" in text and text.count("| All (5) |") == 5


def test_results_are_cached_by_cell(files, tmp_path, capsys):
    (tmp_path / "dpr").mkdir()
    (source,) = files(**{"dpr/test.c.txt": DPR})
    arguments = [
        "--method",
        "sieve",
        "--set",
        "dpr",
        "--benchmarks",
        str(tmp_path),
        "--cache",
        str(tmp_path / "c"),
    ]
    results.main([*arguments, "--limit", "2"])
    assert "first 2" in capsys.readouterr().out
    results.main(arguments)
    whole = capsys.readouterr().out
    assert "| `sieve` |" in whole and "first 2" not in whole
    source.unlink()
    results.main(arguments)
    assert capsys.readouterr().out == whole


def test_centering_is_compared_sentence_by_sentence(files, tmp_path, capsys):
    files(gum=CONLLU)
    centering.main(["--benchmarks", str(tmp_path), "--file", "gum"])
    rows = [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()]
    assert [sum(map(int, row[1:])) for row in rows if row[0] == "establishment"] == [2]
