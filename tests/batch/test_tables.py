"""CSV, TSV and Parquet, in and out."""

import csv
import io
import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from indexing.errors import InputError
from resolver.cli.tables.delimited import DelimitedFile
from resolver.cli.tables.parquet import parquet_records

TEXT = 'Zoë sold a "grand" piano, sadly;\nshe regretted it.'
ROWS = [["ticket", "text"], ["007", TEXT], ["-5", ""]]


def saved(rows=ROWS, **dialect):
    file = io.StringIO(newline="")
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def read(content, format_="csv", field="text"):
    return list(
        DelimitedFile(iter(io.StringIO(content, newline="")), "in", format_, field, "utf-8").records()
    )


def cells_of(text, **dialect):
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


SAVED = {
    "byte-order mark before a quote": "\ufeff" + saved(quoting=csv.QUOTE_ALL),
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "bars": saved(delimiter="|"),
    "separator line": "sep=;\r\n" + saved(delimiter=";"),
    "CR": saved(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "titles": 'Tickets,\r\n"Exported, in May",\r\n,\r\n' + saved(),
    "empty rows": saved([[], ROWS[0], ["", ""], ROWS[1], [], ROWS[2], [" ", ""]]),
    "empty columns": saved([["", *row, "", ""] for row in ROWS]),
    "short rows": saved([*ROWS[:2], ["-5"]]),
    "spaces after commas": saved(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "header's case and spaces": saved([["ticket", " Text "], *ROWS[1:]]),
    "joined files": saved(ROWS[:2]) + "\ufeff" + saved([ROWS[0], ROWS[2]]),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_sheet_as_people_save_it_gives_the_clean_records(form):
    found = [(record.id, record.text, list(record.fields.values())) for record in read(SAVED[form])]
    assert found == [(1, TEXT, ROWS[1]), (2, "", ROWS[2])]


@pytest.mark.parametrize(
    ("content", "format_"),
    [('n\ttext\n1\t"Go," she said.\n2\t"Now\n', "tsv"), ('text\n"Go," she said.\n"Now\n', "csv")],
)
def test_a_file_with_no_quoting_keeps_its_quotation_marks(content, format_):
    assert [record.text for record in read(content, format_)] == ['"Go," she said.', '"Now']


def test_a_bad_row_names_its_line_and_does_not_swallow_the_next():
    comma, quote, good = read('id,text\na,Well, she left.\nb,"She left.\nc,"She came."\n')
    assert "line 2: 3 cells" in str(comma) and "line 3: a quoted cell" in str(quote)
    assert (good.id, good.text, good.where) == ("c", "She came.", "in, line 4")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("kind,body\ntext,She left.\n", "among .'kind', 'body'"),
        ("text,text\n", "2 columns"),
        ("", "no header"),
    ],
)
def test_a_table_without_one_text_column_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


CELLS = st.text('ab ,;\t"\r\n=', max_size=8)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=4), st.sampled_from(",;\t|"))
def test_whatever_a_spreadsheet_writes_is_read_back(rows, delimiter):
    rows = [[str(number), *row] for number, row in enumerate(rows)]
    assert [record.row for record in read(saved([["n", "text", "x"], *rows], delimiter=delimiter))] == rows


@given(st.text('a1[],;|\t"\r\n\0\ufeff '))
def test_any_file_is_read_or_refused(content):
    for found in read("text,pronoun,candidates\n" + content):
        assert isinstance(found, InputError) or len(found.row) == 3


def test_a_row_may_ask_a_question():
    text = "Ada paid Bea when she won."
    rows = [[text, "she", "Ada|Bea"], [text, "[18, 21]", '[[0, 3], "Bea"]'], [text, "", ""]]
    first, second, whole = read(saved([["Text", "Pronoun", "CANDIDATES"], *rows]))
    assert first.question == second.question and first.question.start == 18 and whole.question is None
    assert read("text,pronoun\nHello.,they\n")[0].question is None


def test_a_sheet_comes_back_as_it_was_saved_with_the_answers_beside_it(resolve):
    rows = [["n", "", "Text", "resolved"], ["-5", "=A1", "=Zoë sang. She bowed.", "yes"]]
    Path("in.csv").write_bytes(saved(rows, delimiter=";").encode("cp1252"))
    assert "--encoding" in resolve("--input in.csv").refusal()
    assert resolve("--input in.csv --encoding cp1252 --output out.csv").status == 0
    written = Path("out.csv").read_bytes().decode()
    header, row = cells_of(written.removeprefix("\ufeff"), delimiter=";")
    assert header == ["n", "", "Text", "input_resolved", "resolved", "pronouns", "clusters", "edits"]
    assert written[0] == "\ufeff" and row[:4] == rows[1] and row[4].startswith("'=Zoë sang.")
    assert json.loads(row[5])[0]["text"] == "She"


def test_records_with_different_fields_become_one_table_of_inert_cells(resolve):
    records = [
        {"text": "@Mia left.", "n": -1},
        {"text": "Rain fell.", "n": 0.5, "=tags": ["a"], "odd": "\ud83d"},
    ]
    stdin = "".join(json.dumps(record) + "\n" for record in records)
    header, first, second = cells_of(resolve("--format tsv", stdin=stdin).out, delimiter="\t")
    assert header[:6] == ["id", "text", "n", "'=tags", "odd", "resolved"]
    assert first[:6] == ["1", "'@Mia left.", "-1", "", "", "'@Mia left."] and second[3] == '["a"]'
    assert resolve("--output out.parquet", stdin=stdin).status == 0
    table = parquet.read_table("out.parquet").to_pydict()
    assert (table["n"], table["=tags"], table["resolved"][0]) == ([-1, 0.5], [None, '["a"]'], "@Mia left.")


def test_parquet_keeps_its_columns_types_and_empty_cells(resolve):
    table = pyarrow.table(
        {
            "body": ["Mia sang. She bowed.", None],
            "day": [date(2001, 2, 3), None],
            "at": pyarrow.array([1, 2], pyarrow.timestamp("ns")),
            "price": [Decimal("1.10"), Decimal("2.00")],
            "score": pyarrow.array([float("nan"), 0.5], pyarrow.float32()),
            "kind": pyarrow.array(["a", "b"]).dictionary_encode(),
            "chunks": [[[10, 20]], None],
        }
    )
    parquet.write_table(table, "in.parquet")
    job = "--input in.parquet in.parquet --text-field body"
    assert resolve(job, "--output", "out.parquet").status == 0
    written = parquet.read_table("out.parquet")
    assert written.select(table.column_names).schema == parquet.read_schema("in.parquet")
    assert written["at"].cast("int64").to_pylist() == [1, 2] * 2
    assert written["resolved"].to_pylist() == ["Mia sang. Mia bowed.", ""] * 2
    assert written["resolved_chunks"].to_pylist()[0] == ["Mia bowed."]
    first = resolve(job, "--format", "json").json_lines()[0]
    assert (first["day"], first["price"], first["score"]) == ("2001-02-03", "1.10", None)


@pytest.mark.parametrize("kind", ["large_string", "string_view", "binary", "large_binary", "dictionary"])
def test_parquet_text_may_have_any_of_arrows_types(tmp_path, kind):
    texts = pyarrow.array([TEXT, None])
    texts = texts.dictionary_encode() if kind == "dictionary" else texts.cast(kind)
    parquet.write_table(pyarrow.table({"ID": [7, 8], "Text": texts}), tmp_path / "a", 1, compression="zstd")
    assert [(found.id, found.text) for found in parquet_records(tmp_path / "a", "text")] == [
        (7, TEXT),
        (8, ""),
    ]


def test_a_table_with_no_rows_keeps_its_header(resolve):
    Path("in.csv").write_text("n,text\n")
    assert resolve("--input in.csv --format csv").out == "n,text,resolved,pronouns,clusters,edits\r\n"


def test_in_a_folder_of_texts_a_table_without_any_is_passed_over(resolve):
    Path("in").mkdir()
    Path("in/list.csv").write_text("file,author\na.txt,Mia\n")
    assert "--text-field" in resolve("--input in").refusal()
    Path("in/a.txt").write_text("Rain fell.")
    outcome = resolve("--input in --format resolved")
    assert outcome.out == "Rain fell." and "passed over in/list.csv" in outcome.err
