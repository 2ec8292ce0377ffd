"""The `evaluate` command and the table scripts, with real methods on a tiny index."""

import gzip
import json
import re
from argparse import Namespace

import pytest

from resolver import Resolver
from resolver.evaluation.runs import run_benchmarks, summaries
from resolver.evaluation.tasks import QuestionTask
from resolver.home import starter_index
from resolver.indexes import build_index
from scripts.tables import centering, results, screenshot
from scripts.tables.plans import TABLE_3
from scripts.tables.sets import Cell, Cells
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


def test_the_papers_table_3_is_a_comparison_and_goes_between_its_markers(precedent, index, files, tmp_path):
    (tmp_path / "dpr").mkdir()
    texts = {"dpr/test.c.txt": TWINS + DPR, "page": "before\n<!-- table3 -->\nold\n<!-- /table3 -->\nafter\n"}
    items, page = files(**texts)
    folders = ["--index", index, "--benchmarks", tmp_path, "--cache", tmp_path / "cache"]
    results.main([*map(str, folders), "--table", "table3", "--write", str(page)])
    text = page.read_text()
    assert text.startswith("before\n") and text.endswith("\nafter\n") and "\nold\n" not in text
    assert "| test.c.txt, D2 (2) | `paper` | 100.0 |" in text and text.count("| test.c.txt (5) |") == 5
    printed = precedent("evaluate", items, "--index", index, "--method", *TABLE_3).out
    cells = [re.sub("[|`]", "", line).split() for line in text.splitlines() if line.startswith("| test")]
    assert cells == [line.split() for line in printed.splitlines() if line.startswith("test")]


def test_cached_results_resume_and_give_the_figures_of_evaluate(files, tmp_path, monkeypatch):
    (tmp_path / "dpr").mkdir()
    (tmp_path / "ontogum").mkdir()
    files(**{"dpr/test.c.txt": DPR})
    (tmp_path / "ontogum/dev.conllu.gz").write_bytes(gzip.compress(CONLLU.encode()))
    options = Namespace(benchmarks=tmp_path, cache=tmp_path, limit=None, fresh=False, workers=1)
    for cell in (Cell("evidence", "starter", "ontogum"), Cell("sieve", "starter", "dpr")):
        cells = Cells(options)
        assert not cells.has(cell)
        cells.measure(cell)
        runs = run_benchmarks(
            Resolver(cell.method, starter_index()), [run.benchmark for run in cells.runs(cell)]
        )
        assert Cells(options).summary(cell) in summaries(runs).values()
    (cached,) = tmp_path.glob("sieve.*")
    whole = cached.read_bytes()
    cached.write_bytes(whole[:-9])
    asked, resolve = [], QuestionTask.resolve
    monkeypatch.setattr(QuestionTask, "resolve", lambda task, by: asked.append(task) or resolve(task, by))
    Cells(options).measure(cell)
    assert (len(asked), cached.read_bytes()) == (1, whole)


@pytest.mark.parametrize("script", [results, centering, screenshot])
def test_a_table_script_asked_for_help_measures_nothing(script, capsys):
    with pytest.raises(SystemExit) as stop:
        script.main(["--help"])
    assert stop.value.code == 0 and capsys.readouterr().out.startswith("usage")


def test_methods_are_compared_however_they_are_named(precedent, index, files, tmp_path):
    questions, documents = files(twins=TWINS + DPR, story=CONLLU)
    options = ("--index", index, "--format", "json", "--records", tmp_path / "records")
    together = precedent("evaluate", questions, documents, "--method", "sieve", "paper", *options).out
    assert (
        together
        == precedent("evaluate", "--method", "sieve", "--method", "paper", questions, documents, *options).out
    )
    figures = json.loads(together)
    labels = [json.loads(line)["label"] for line in (tmp_path / "records").read_text().splitlines()]
    assert labels.count("sieve") == labels.count("paper") >= 5
    (alone,) = precedent("evaluate", "--method", "paper", questions, documents, *options).json_lines()
    assert figures["reports"][1] == {"label": "paper"} | alone
    sieve, paper = figures["comparison"]["questions"][0]["rows"]
    assert paper["score"]["value"] == alone["questions"]["correct"]["value"]
    assert paper["difference"]["value"] == pytest.approx(paper["score"]["value"] - sieve["score"]["value"])
    assert [one["measure"] for one in figures["comparison"]["documents"]] == ["CoNLL F1", "pronouns right"]
    assert (
        "neither a file nor a method"
        in precedent("evaluate", questions, "--method", "sieve", "papr").refusal()
    )
    assert "name a FILE" in precedent("evaluate", "--method", "sieve").refusal()


def test_indexes_are_compared_under_their_own_names(precedent, index, files, tmp_path):
    other = index_of(tmp_path, "We paid him because he mended the roof.")
    text = precedent("evaluate", "--method", "paper", "--index", other, index, *files(twins=TWINS)).out
    assert "index #2" in text and "+100.0" in text and str(tmp_path) not in text


def test_workers_change_no_byte(precedent, precedent_process, files):
    arguments = ("evaluate", *files(a=DPR, b=CONLL), "--method", "centering", "--format", "html")
    assert precedent_process(*arguments, "--workers", "2").out == precedent(*arguments, "--workers", "1").out


def test_centering_is_compared_sentence_by_sentence(files, tmp_path, capsys):
    files(gum=CONLLU)
    centering.main(["--benchmarks", str(tmp_path), "--file", "gum"])
    rows = [line.strip("| ").split(" | ") for line in capsys.readouterr().out.splitlines()]
    assert [sum(map(int, row[1:])) for row in rows if row[0] == "establishment"] == [2]
