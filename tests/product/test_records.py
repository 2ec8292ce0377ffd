import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexing.errors import InputError
from resolver.records import read_records

QUESTION = {"text": "Ada paid Bea when she won.", "pronoun": [18, 21], "candidates": [[0, 3], "Bea"]}
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 30)
    | st.floats()
    | st.sampled_from(["she", "Ada", " ", "(", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=6,
)


def check_read_or_refused(line):
    try:
        records = list(read_records([line], "in.jsonl"))
    except InputError as error:
        assert str(error).startswith("in.jsonl, line 1: ") and len(str(error)) < 400
        return
    for record in records:
        assert isinstance(record.text, str)
        if question := record.question:
            assert question.pronoun.strip() and len(question.candidates) >= 2
            assert all(s.start is None or record.text[s.start : s.end] == s.text for s in question.candidates)


@settings(max_examples=300)
@given(st.dictionaries(st.sampled_from([*QUESTION, "id", "allow_none"]), VALUES, max_size=2))
def test_any_value_in_any_field_is_read_or_refused(changes):
    check_read_or_refused(json.dumps({**QUESTION, **changes}))


@settings(max_examples=300)
@given(st.integers(0, 90), st.integers(0, 5), st.text('{}[]",:\\u0-9e. \x00\ufeff', max_size=4))
def test_any_damage_to_a_line_is_read_or_refused(place, removed, inserted):
    line = json.dumps(QUESTION)
    check_read_or_refused(line[:place] + inserted + line[place + removed :])


def test_a_candidate_is_found_however_its_accents_quotes_and_spaces_were_typed():
    text = "Zoe\u0308’s\u00a0aunt paid **Bea** when she won."
    fields = {"text": text, "pronoun": "she", "candidates": ["Zoë's aunt", "bea"]}
    (record,) = read_records([json.dumps(fields)], "in.jsonl")
    assert [span.text for span in record.question.candidates] == [text[:11], "Bea"]


def test_offsets_may_be_whole_numbers_with_a_point():
    floats = {**QUESTION, "pronoun": [18.0, 21.0], "candidates": [[0.0, 3.0], "Bea"]}
    first, second = read_records(map(json.dumps, (QUESTION, floats)), "in.jsonl")
    assert repr(first.question) == repr(second.question)


def test_fields_are_kept_and_a_missing_id_is_the_line_number():
    lines = ["\r\n", json.dumps({**QUESTION, "year": 1900}), '{"id": "b", "text": "", "pronoun": null}']
    first, second = read_records(lines, "in.jsonl")
    assert (first.id, first.fields["year"], first.question.candidates[1]) == (2, 1900, (9, 12, "Bea"))
    assert (second.id, second.question) == ("b", None)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not one JSON object a line"),
        ('[{"text": "a"}]', "must be a JSON object"),
        ('{"body": "a"}', "--text-field"),
        ('{"text": 3}', "must be a string"),
        ('{"text": "She left.", "pronoun": [0, 3]}', '"candidates"'),
        (json.dumps({**QUESTION, "pronoun": [18, 99]}), "not a span of the text"),
        (json.dumps({**QUESTION, "candidates": ["Ada"] * 101}), "limit is 100"),
        pytest.param('{"a": ' + "[" * 200_000, "nested too deeply", id="deep"),
        pytest.param('{"text": "a", "n": ' + "9" * 100_000 + "}", "too long a number", id="long"),
    ],
)
def test_a_bad_record_is_refused_with_its_line_and_cause(line, cause):
    with pytest.raises(InputError, match=f"in.jsonl, line 2: .*{cause}"):
        list(read_records(['{"text": "Fine."}', line], "in.jsonl"))
