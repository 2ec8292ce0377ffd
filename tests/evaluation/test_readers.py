"""The question readers: each format's quirks, the ways files are saved, and malformed records."""

import csv
import gzip
import io
import json
import unicodedata
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexing.errors import InputError
from resolver.evaluation.benchmarks import parse_benchmark, read_benchmark, read_questions, twin_groups
from tests.evaluation.samples import CONLL, CONLLU, DPR, GAP, RECORD, SAMPLES, WINOBIAS, WINOGRANDE, WSC


def items(format_):
    return parse_benchmark(SAMPLES[format_], "sample").items


def marked(item):
    question = item.question
    return f"{question.text[: question.start]}<{question.pronoun}>{question.text[question.end :]}"


def groups(found):
    return [[item.id for item in group] for group in twin_groups(found).values()]


def content(benchmark):
    questions = [(item.id, item.question, item.answer, item.subsets) for item in benchmark.items]
    return questions + [(d.name, d.text, d.sentence_starts, d.clusters) for d in benchmark.documents]


def test_dpr_finds_the_whole_word_after_both_candidates():
    found = items("dpr")
    assert marked(found[2]) == "Then Noé said he admired Ivo, but <he> never listened."
    assert [item.answer for item in found] == [0, 1, 1]
    assert groups(found) == [["0", "1"], ["2"]]


def test_dpr_candidate_may_hold_a_comma():
    text = "Acme, Inc. sued Bolt as it lied.\nit\nAcme, Inc.,Bolt\nBolt\n"
    (item,) = parse_benchmark(text, "sample").items
    assert [span.text for span in item.question.candidates] == ["Acme, Inc.", "Bolt"]


def test_wsc_joins_its_fields_and_finds_triples():
    found = items("wsc")
    assert marked(found[0]) == "The kettle hid the blue mug because <it> was tall."
    assert marked(found[4]) == "Zoé rang Ada, who then introduced <her>, at last."
    assert found[0].question.candidates == ((0, 10, "The kettle"), (None, None, "the mug"))
    assert [item.answer for item in found] == [0, 1, 0, 0, 1]
    assert groups(found) == [["0", "1", "2"], ["3", "4"]]


def test_winogrande_asks_about_the_blank():
    found = items("winogrande")
    assert marked(found[2]) == "The oar hit the boat and the <_> sank."
    assert found[0].question.candidates[0] == (None, None, "oar")
    assert groups(found) == [["X-Y-1", "X-Y-2"], ["X-Z-2"]]


def test_gap_allows_neither_name():
    found = items("gap")
    assert [(item.answer, *item.subsets) for item in found] == [
        (0, "feminine"),
        (None, "masculine"),
        (0, "masculine"),
    ]
    assert all(item.question.allow_none for item in found)


def test_winobias_finds_the_distractor_and_the_stereotype():
    found = items("winobias")
    assert marked(found[1]) == "The construction worker waved at the nurse's van because <he> was leaving."
    assert [[span.text for span in item.question.candidates] for item in found[1:]] == [
        ["The construction worker", "the nurse"],
        ["The baker", "the guard"],
    ]
    assert [(item.answer, item.subsets[0][:3]) for item in found] == [(0, "pro"), (1, "ant"), (1, "pro")]
    assert groups(found) == [["1", "2"], ["3"]]


def test_json_lines_answer_is_a_span_a_text_or_an_index():
    found = items("jsonl")
    assert [item.answer for item in found] == [1, 0, 1]
    assert groups(found) == [["a", "b"], ["3"]]
    (neither,) = parse_benchmark(json.dumps(RECORD | {"answer": None, "allow_none": True}), "sample").items
    assert neither.answer is None


SAVED = {
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "blank lines after": lambda text: (text + "\n \n\n").encode(),
    "line ends trimmed": lambda text: "\n".join(line.rstrip() for line in text.split("\n")).encode(),
    "spaces at line ends": lambda text: text.replace("\n", " \n").encode(),
}


@pytest.mark.parametrize("format_", SAMPLES)
def test_saved_forms_read_as_the_clean_file_under_any_name(format_, tmp_path):
    clean = content(parse_benchmark(SAMPLES[format_], "sample"))
    path = tmp_path / "renamed.data"
    for form, save in SAVED.items():
        path.write_bytes(save(SAMPLES[format_]))
        benchmark = read_benchmark(path)
        assert (benchmark.format, content(benchmark)) == (format_, clean), form
    packed = tmp_path / "renamed.gz"
    packed.write_bytes(gzip.compress(SAMPLES[format_].encode()))
    assert content(read_benchmark(packed)) == clean
    path.write_text(SAMPLES[format_], "utf-16")
    with pytest.raises(InputError, match="--encoding"):
        read_benchmark(path)
    assert content(read_benchmark(path, "utf-16")) == clean


@pytest.mark.parametrize("text", [DPR, WINOBIAS, WINOGRANDE])
def test_pasted_text_reads_as_the_clean_file(text):
    pasted = unicodedata.normalize("NFD", text).replace("the ", "the\u00a0").replace("'", "’")
    assert content(parse_benchmark(pasted, "sample")) == content(parse_benchmark(text, "sample"))


@pytest.mark.parametrize("separator", "\t,;")
def test_gap_from_a_spreadsheet(separator):
    saved = io.StringIO()
    rows = [
        line.replace("TRUE", "True").replace("\t29", "\t29.0").split("\t")[::-1] for line in GAP.splitlines()
    ]
    csv.writer(saved, delimiter=separator, quoting=csv.QUOTE_ALL).writerows([["GAP"], [], *rows, [""] * 11])
    assert content(parse_benchmark(saved.getvalue(), "sample")) == content(parse_benchmark(GAP, "sample"))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (DPR + "One more line.\n", 16, "four lines"),
        (DPR.replace("\nthe pike\n", "\nthe eel\n"), 6, "not one of the two candidates"),
        (DPR.replace("\nhe\n", "\nthey\n"), 11, "not a word of the sentence"),
        (WSC.replace("A.", "C"), 3, "letter of an answer"),
        (WSC.replace("blue  mug", "blue & mug"), 6, "not well-formed"),
        (WINOGRANDE.replace("_ sank", "boat sank"), 3, "one blank"),
        (WINOGRANDE.replace('"answer": "1"', '"answer": ""'), 1, "answer must be"),
        (GAP.replace("\t32\t", "\t31\t"), 4, "not at offset 31"),
        (GAP.replace("15\tFALSE", "15\tTRUE"), 2, "not both TRUE"),
        (GAP.replace("A-coref", "Acoref"), 1, "A-coref"),
        (WINOBIAS.replace("[him]", "him"), 3, "[the pronoun]"),
        (WINOBIAS.replace("[the guard]", "[the pilot]"), 3, "occupations"),
        (json.dumps(RECORD | {"answer": 2}), 1, "must name one candidate"),
        (json.dumps(RECORD | {"answer": True}), 1, "must name one candidate"),
        (json.dumps(RECORD | {"answer": None}), 1, "allow_none"),
        (json.dumps(RECORD | {"pronoun": [23, 26]}), 1, "cuts a word"),
        ('{"text": "Mia left.", "answer": 0}', 1, "candidates"),
        (CONLL.replace("(2)|1)", "(2)"), 2, "never ends"),
        (CONLL.replace("\t(1\n", "\t\n"), 5, "never began"),
        (CONLL.replace("(2)|1)", "-2"), 5, "last column"),
        (CONLL + "story 0 0 stray -\n", 24, "outside any document"),
        (CONLLU.replace("3\tof\t_\t", "3\tof\t"), 8, "ten tab-separated"),
        (CONLLU.replace("3\tof", "4\tof"), 8, "out of order"),
        (CONLLU.replace("(2-cf3)", "(2[1/2]-cf3)"), 9, "discontinuous"),
        ("Just some prose.\n", 1, "not the start of"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_malformed_record_is_named_by_file_and_line(text, line, cause):
    with pytest.raises(InputError) as refusal:
        parse_benchmark(text, "bad.txt")
    assert str(refusal.value).startswith(f"bad.txt, line {line}: ")
    assert cause in str(refusal.value)


PIECES = st.sampled_from([*'\n\t ,"()[]|<>&#_-.01²İ{}', "", "99999", "9" * 5000, "null", "\n\n", "\u2028"])
EDITS = st.lists(st.tuples(st.integers(0, 3000), st.integers(0, 12), PIECES), min_size=1, max_size=4)


@pytest.mark.parametrize("format_", SAMPLES)
@settings(max_examples=150)
@given(edits=EDITS)
def test_a_damaged_file_is_refused_or_gives_sound_items(format_, edits):
    text = SAMPLES[format_]
    for place, length, piece in edits:
        place %= len(text)
        text = text[:place] + piece + text[place + length :]
    try:
        benchmark = parse_benchmark(text, "fuzzed")
    except InputError as error:
        assert str(error).startswith("fuzzed")
        return
    for item in benchmark.items:
        question = item.question
        assert question.pronoun.strip() and item.answer in (None, *range(len(question.candidates)))
        assert all(s.start is None or question.text[s.start : s.end] == s.text for s in question.candidates)
    for document in benchmark.documents:
        assert all(0 <= start < end <= len(document.words) for start, end in document.mentions)
        assert len(document.offsets.starts) == len(document.words)
        assert all(head < len(document.words) for head in document.heads or ())


@pytest.mark.parametrize(
    ("file", "sizes"),
    [
        ("dpr/train.c.txt", {2: 661}),
        ("dpr/test.c.txt", {2: 282}),
        ("wsc/WSCollection.xml", {2: 141, 3: 1}),
        ("winogrande/train_l.jsonl.gz", {2: 5117}),
        ("gap/gap-development.tsv.gz", {1: 2000}),
        ("winobias/anti_stereotyped_type1.txt.dev", {2: 198}),
        ("winobias/pro_stereotyped_type2.txt.dev", {2: 198}),
    ],
)
def test_published_sets_have_their_twins(shared, file, sizes):
    found = read_questions(shared / "benchmarks" / file)
    assert Counter(map(len, twin_groups(found).values())) == sizes
    if "winobias" in file:
        assert {item.subsets[0].split("-")[0] for item in found} == {file.split("/")[1].split("_")[0]}
    if "wsc" in file:
        assert [item.subsets for item in found] == [("WSC273",)] * 273 + [()] * 12
        assert {int(item.group) % 2 for item in found[255:]} == {1}


def test_xml_is_read_in_the_encoding_that_it_declares_unless_another_is_named(tmp_path):
    clean = content(parse_benchmark(WSC, "sample"))
    declared = WSC.replace("UTF-8", "ISO-8859-1")
    assert not declared.isascii()
    (tmp_path / "wsc").write_text(declared, "latin-1")
    assert content(read_benchmark(tmp_path / "wsc")) == clean
    (tmp_path / "wsc").write_text(declared, "utf-8")
    assert content(read_benchmark(tmp_path / "wsc", "utf-8")) == clean
