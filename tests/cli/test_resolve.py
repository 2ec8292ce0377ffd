"""`resolve`, `query` and `centering`, on sentences that agreement alone settles."""

import gzip
import json
import unicodedata

import pytest

from scripts.benchmarks.resolve_soak import misplaced

STORY = "Mia sold a piano. She regretted the sale."
RESOLVED = "Mia sold a piano. Mia regretted the sale."
QUESTION = {
    "text": "The twins thanked Tom because he helped.",
    "pronoun": [30, 32],
    "candidates": [[0, 9], [18, 21]],
}


@pytest.fixture
def resolve(precedent, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: precedent("resolve", "--method", "evidence", *arguments, **options)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def links(answer):
    def plain(text):
        return " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split())

    return [(plain(p["text"]), [plain(a["text"]) for a in p["antecedents"]]) for p in answer["pronouns"]]


def test_results_go_to_standard_output_and_the_starter_notice_to_standard_error(resolve):
    status, out, err = resolve(STORY)
    assert status == 0 and out.startswith("She [18:21] -> Mia (") and len(out.splitlines()) == 1
    assert "starter index" in err and "index build" in err


def test_an_index_of_ones_own_needs_no_mining_and_gets_no_notice(resolve, precedent, tmp_path):
    (tmp_path / "notes.txt").write_text("I thanked him because he helped.")
    precedent("index", "build", "notes.txt", "--index", "notes", "--workers", 1)
    assert resolve(STORY, "--index", "notes")[::2] == (0, "")


def test_records_keep_their_order_and_fields(resolve):
    records = [
        {"id": "a", **QUESTION, "year": 1900},
        {"text": STORY, "tags": {"é": [1.5, None]}},
        {"text": ""},
    ]
    first, second, empty = resolve("--format", "json", stdin=lines(*records)).json_lines()
    assert (first["id"], first["year"], second["id"], second["tags"]) == ("a", 1900, 2, {"é": [1.5, None]})
    assert first["pronouns"][0]["antecedents"] == [{"start": 18, "end": 21, "text": "Tom"}]
    assert (second["resolved"], second["clusters"]) == (RESOLVED, [[[0, 3], [18, 21]]])
    assert (empty["pronouns"], empty["resolved"]) == ([], "")


@pytest.mark.parametrize(
    "question",
    [
        ["--pronoun", "he"],
        ["--pronoun", "he", "--candidates", "twins", "Tom"],
        ["--pronoun", "30:32", "--candidates", "0:9", "18:21"],
        ["--pronoun", "[30, 32]", "--candidates", "twins, Tom"],
    ],
)
def test_options_name_one_pronoun_and_its_candidates(resolve, question):
    text = "The twins thanked Tom because he helped them."
    (answer,) = resolve(text, "--format", "json", *question).json_lines()
    assert links(answer) == [("he", ["Tom"])]


def test_a_candidate_that_the_text_lacks_gets_a_warning(resolve):
    assert (
        "did you mean 'twins'"
        in resolve(QUESTION["text"], "--pronoun", "he", "--candidates", "twnis", "Tom").err
    )
    outcome = resolve(stdin=lines(QUESTION, {**QUESTION, "candidates": ["twins", "a baker"]}))
    assert outcome.status == 0 and outcome.err.count("is not in the text") == 1 and "line 2" in outcome.err


def test_joined_files_may_have_a_byte_order_mark_at_each_seam(resolve):
    joined = "\ufeff" + "\ufeff".join(["", lines({"text": STORY}), "\r\n", lines({"text": STORY}), ""])
    assert resolve("--format", "resolved", stdin=joined).out == f"{RESOLVED}\n" * 2


def test_thresholds_abstain_and_leave_the_text_alone(resolve):
    text = "The baker met the miller because he was there."
    (answer,) = resolve(text, "--format", "json", "--min-confidence", "1").json_lines()
    assert links(answer) == [("he", [])]
    assert resolve(text, "--format", "resolved", "--replace-confidence", "1").out == text + "\n"


CLEAN = 'The old café opened at noon. It was cold. Zoë\'s brother said "I will pay" before he left.\n'
SAVED = {
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF and hard wraps": CLEAN.replace("old ", "old\r\n").replace("before ", "before\r\n")[:-1] + "\r\n",
    "blank lines": "\n\n" + CLEAN.replace(". ", ".\n\n") + "\n\n",
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "curly quotes": CLEAN.replace("'", "’").replace(' "', " “").replace('" ', "” "),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_text_as_people_save_it_gives_the_clean_links_at_its_own_offsets(resolve, tmp_path, form):
    (tmp_path / "a.txt").write_bytes(SAVED[form].encode())
    (tmp_path / "b.jsonl").write_bytes(
        b"\xef\xbb\xbf\r\n" + json.dumps({"text": SAVED[form]}, ensure_ascii=False).encode() + b"\r\n\r\n"
    )
    clean, file, record = resolve(
        "--input", "-", "a.txt", "b.jsonl", "--format", "json", stdin=CLEAN
    ).json_lines()
    assert ("It", ["The old café"]) in links(clean)
    assert links(file) == links(record) == links(clean)
    assert misplaced(SAVED[form].removeprefix("\ufeff"), file) == misplaced(SAVED[form], record) == []


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("content", [CLEAN, json.dumps({"text": CLEAN}, ensure_ascii=False)])
def test_another_encoding_needs_its_option(resolve, encoding, content):
    assert "--encoding" in resolve(stdin=content.encode(encoding)).refusal()
    assert "-> The old café" in resolve("--encoding", encoding, stdin=content.encode(encoding)).out


def test_a_lone_surrogate_or_nul_in_a_record_comes_back(resolve):
    text = STORY + " \ud83d \x00"
    (answer,) = resolve("--format", "json", stdin=lines({"text": text})).json_lines()
    assert answer["resolved"] == text.replace("She", "Mia")


def test_a_folder_of_articles_becomes_a_folder_of_resolved_ones(resolve, tmp_path):
    (tmp_path / "in/old").mkdir(parents=True)
    (tmp_path / "in/a.md").write_bytes(STORY.replace(". ", ".\r\n").encode())
    (tmp_path / "in/old/b.txt.gz").write_bytes(gzip.compress(STORY.encode()))
    (tmp_path / "in/c.jsonl").write_text(lines({"text": STORY}, {"text": "Rain fell."}))
    (tmp_path / "in/photo.png").write_bytes(b"\x89PNG")
    (tmp_path / "in/.hidden.txt").write_text(STORY)
    status, out, err = resolve("--input", "in", "--format", "resolved", "--output", "out")
    assert (status, out) == (0, "") and "photo.png" in err
    written = {str(p.relative_to(tmp_path)): p.read_bytes().decode() for p in tmp_path.glob("out/**/*.*")}
    assert written == {
        "out/a.md": RESOLVED.replace(". ", ".\r\n"),
        "out/old/b.txt": RESOLVED,
        "out/c.jsonl.txt": RESOLVED + "\nRain fell.\n",
    }


def test_several_texts_in_one_stream_are_not_run_together(resolve, tmp_path):
    (tmp_path / "a.txt").write_text(STORY)
    assert resolve("--input", "a.txt", "a.txt", "--format", "resolved").out == f"{RESOLVED}\n{RESOLVED}"


def test_a_bad_record_leaves_the_output_as_it_was(resolve, tmp_path):
    (tmp_path / "in.jsonl").write_text(lines({"body": STORY}, {"text": STORY}))
    (tmp_path / "out.jsonl").write_text("old")
    refusal = resolve("--input", "in.jsonl", "--text-field", "body", "--output", "out.jsonl").refusal()
    assert "in.jsonl, line 2" in refusal and (tmp_path / "out.jsonl").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--input in/a.txt --output in/a.txt", "is an input"),
        ("--input in/a.txt --output in", "is an input"),
        ("--input in --output in/out", "within the input"),
        ("--input in/a.txt in --output out/", "would both be written"),
        ("--input in --output no/such.txt", "cannot write"),
        ("--input nowhere.txt", "no such file"),
        ("--input table.xlsx", "cannot read .xlsx"),
        ("in/a.txt", "read it with --input"),
        ("in", "read it with --input"),
        ("missing.md", "read it with --input"),
        ("https://example.org/story", "is an address"),
        ("--input-format parquet", "name a file"),
        ("Mia-Zoe-she --pronoun 8:10 --candidates Mia Zoe", "cuts a word"),
        ("Mia-Zoe-she --pronoun she --candidates 0:3 5:7", "cuts a word"),
        ("text --input in", "not both"),
        ("text --candidates a b", "needs --pronoun"),
        ("text --pronoun 2:90", "not a span"),
        ("text --pronoun text", "not a pronoun"),
        ("text --index nowhere", "no index in"),
        ("text --min-confidence 90", "between 0 and 1"),
        ("text --format resolved --explain", "--explain"),
        ("text --method best", "invalid choice"),
    ],
)
def test_bad_usage_is_refused_in_one_line(resolve, tmp_path, arguments, cause):
    (tmp_path / "in").mkdir()
    for name in ("in/a.txt", "table.xlsx"):
        (tmp_path / name).write_text(STORY)
    assert cause in resolve(*arguments.split()).refusal()
    assert (tmp_path / "in/a.txt").read_text() == STORY


def test_input_format_overrides_the_first_line(resolve):
    text = '{"kept": "as text"} ' + STORY
    assert "line 1" in resolve(stdin=text).refusal()
    assert resolve("--input-format", "text", "--format", "resolved", stdin=text).out.startswith('{"kept"')


@pytest.mark.parametrize("format_", ["conll", "conllu"])
def test_conll_that_is_written_can_be_resolved_and_scored(resolve, precedent, format_):
    resolve(STORY, "--format", format_, "--output", "key")
    resolve("--input", "key", "--format", format_, "--output", "response")
    (scores,) = precedent("score", "key", "response", "--format", "json").json_lines()
    assert scores["conll"] == 1


def test_the_page_holds_each_text_as_text(resolve):
    out = resolve("--format", "html", stdin=lines(QUESTION, {"text": "<b>Mia</b> left."})).out
    assert "thanked" in out and "&lt;b&gt;" in out and "<b>Mia" not in out


def test_query_prints_the_papers_query(precedent):
    outcome = precedent("query", "The outlaw shot the sheriff, but he shot back.")
    assert outcome[:2] == (0, "* shot * but * shot back *\n")


def test_centering_prints_centers_and_transitions(precedent):
    text = "Mia sold a piano. She missed the music. She bought a flute."
    (answer,) = precedent("centering", text, "--format", "json").json_lines()
    assert [utterance["backward"] for utterance in answer["utterances"]] == [None, "Mia", "Mia"]
    assert "3. She bought a flute.\n" in (out := precedent("centering", stdin=text).out)
    assert out.endswith("Backward center: Mia\n   Transition: continue\n")
