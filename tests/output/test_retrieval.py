"""The options for retrieval, the names of entities, and edits."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver import Edit, InputError, Resolution, Resolver, Text
from resolver.edits import edited
from tests.output.linked import linked, unmarked

STORY = "{Vera} said {she} was late. {She} ran, and {she} fell.\n\n{She} got up. {Her} knee hurt."


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        (None, "Vera said Vera was late. Vera ran, and Vera fell.\n\nVera got up. Vera's knee hurt."),
        ("sentence", "Vera said she was late. Vera ran, and she fell.\n\nVera got up. Vera's knee hurt."),
        ("paragraph", "Vera said she was late. She ran, and she fell.\n\nVera got up. Her knee hurt."),
        ("chunk", unmarked(STORY)),
    ],
)
def test_an_entity_is_named_once_in_each_unit(unit, expected):
    result = linked(STORY, once_per=unit)
    assert result.resolved == expected
    assert sum(pronoun.trace["replaced"] for pronoun in result.pronouns) == len(result.edits)


def test_a_description_does_not_count_as_the_name():
    result = linked("{Norvik} makes pumps. {The firm} says {it} is hiring.", once_per="sentence")
    assert result.resolved.endswith("The firm says Norvik is hiring.")


def test_overlapping_chunks_each_read_by_themselves():
    text = unmarked(STORY)
    spans = [(text.index("She ran"), text.index(" Her")), (text.index("She got"), len(text)), (0, 23)]
    result = linked(STORY, chunks=spans, once_per="chunk")
    assert [chunk.resolved for chunk in result.chunks] == [
        "Vera ran, and she fell.\n\nShe got up.",
        "Vera got up. Her knee hurt.",
        "Vera said she was late.",
    ]
    second = result.chunks[1]
    assert second.to_original(second.resolved.index("knee")) == text.index("knee")


def test_a_chunk_that_cuts_a_pronoun_from_its_verb_keeps_the_pronoun():
    text = "{The board} met. {They} want a vote."
    (chunk,) = linked(text, chunks=[(15, 19)]).chunks
    assert chunk.resolved == "They"


def test_quotations_are_rewritten_only_on_request():
    text = 'We like {the bridge}. "{It} will stand," Vera said.'
    assert linked(text).pronouns[-1].quoted
    assert '"The bridge will stand,"' in linked(text, quotations=True).resolved


def test_descriptions_are_replaced_only_on_request():
    text = "{Norvik} is {a firm}. {The company} grew, and {the company}'s staff met {the Danish company}."
    assert linked(text).edits == ()
    assert linked(text, descriptions=True).resolved == (
        "Norvik is a firm. Norvik grew, and Norvik's staff met the Danish company."
    )


def test_speakers_are_replaced_only_on_request():
    text = "{Vera}: {I}'m late and {I} need {my} keys.\n{Hugo|2}: Thank {you}. Do {you} want a lift?"
    assert linked(text).edits == ()
    assert linked(text, speakers=True, once_per="sentence").resolved == (
        "Vera: Vera is late and Vera needs Vera's keys.\nHugo: Thank you. Does Vera want a lift?"
    )


def test_a_speaker_is_never_named_beside_a_first_person_that_stays():
    assert linked("{Vera}: {I} have {my} own car.\nHugo: Good.", speakers=True).edits == ()


@pytest.mark.parametrize(("name", "expected"), [("Vera", "Vera agrees."), ("<b>Vera", "I agree.")])
def test_a_speaker_whom_only_the_caller_names(name, expected):
    assert linked("I agree.", turns=[(0, 8, name)], speakers=True).resolved == expected


def test_each_entity_has_a_name():
    result = linked("{The mayor} is {Dr. Vera Lund}. {She} bought {an old van|2} and sold {it|2}.")
    assert result.names == ("Vera Lund", "the old van")
    assert len(result.clusters) == 2


@st.composite
def resolutions(draw):
    text = draw(st.text("ab é🎉", min_size=1, max_size=20))
    cuts = sorted(draw(st.lists(st.integers(0, len(text)), max_size=8)))
    spans = [(start, end) for start, end in zip(cuts[::2], cuts[1::2], strict=False) if start < end]
    edits = tuple(Edit(start, end, draw(st.text("XY", min_size=1, max_size=4))) for start, end in spans)
    return Resolution(text, (), (), edited(text, edits), edits=edits)


@given(resolutions())
def test_offsets_map_both_ways(result):
    for offset, character in enumerate(result.text):
        edit = next((edit for edit in result.edits if edit.start <= offset < edit.end), None)
        start, end = result.to_resolved(offset), result.to_resolved(offset + 1, end=True)
        assert result.resolved[start:end] == (edit.text if edit else character)
        back = result.to_original(start), result.to_original(end, end=True)
        assert back == (edit[:2] if edit else (offset, offset + 1))
    with pytest.raises(InputError, match="not between"):
        result.to_resolved(len(result.text) + 1)


PIECES = [
    *("Vera met Hugo.", "The board sat.", "They're late and want tea", "he's lost her keys", "It works."),
    *("Norvik Ltd. grew.", "the company", "I need my coat", "Can you see them?", "She", "its", "because"),
    *("\n\n", "\nHugo: ", '"', "**", "`it`", "[1]", "<b>", "&amp;", "\r\n- ", "🎉", ",", "'s"),
]
OPTIONS = st.fixed_dictionaries(
    {
        "once_per": st.sampled_from([None, "sentence", "paragraph", "chunk"]),
        **dict.fromkeys(("replace_in_quotations", "replace_descriptions", "replace_speakers"), st.booleans()),
    }
)


@settings(max_examples=120)
@given(st.lists(st.sampled_from(PIECES), max_size=12), OPTIONS, st.integers(0, 60))
def test_the_edits_turn_the_text_into_the_resolved_text(pieces, options, cut):
    text = " ".join(pieces)
    resolver = Resolver("evidence", replace_confidence=0, evidence=False, **options)
    answer = resolver.resolve(text, chunks=[(min(cut, len(text)), len(text))]).to_json()
    for part in ({**answer, "start": 0}, *answer["chunks"]):
        rebuilt, done = "", part["start"]
        for edit in part["edits"]:
            assert done <= edit["start"] < edit["end"]
            rebuilt, done = rebuilt + text[done : edit["start"]] + edit["text"], edit["end"]
        assert rebuilt + text[done:] == part["resolved"]
    assert len(answer["names"]) == len(answer["clusters"]) and all(answer["names"])


@pytest.mark.parametrize(
    ("spans", "message"),
    [
        ({"chunks": [(0, 99)]}, "not a span of the text"),
        ({"chunks": [0, 4]}, r"must be \[start, end\]"),
        ({"chunks": "0-4"}, "must be a list"),
        ({"chunks": [(0, True)]}, r"must be \[start, end\]"),
        ({"speakers": [(0, 4)]}, r"must be \[start, end, name\]"),
        ({"speakers": [(0, 4, "A"), (3, 6, "B")]}, "overlaps"),
    ],
)
def test_bad_spans_are_refused(spans, message):
    with pytest.raises(InputError, match=message):
        Resolver("evidence").resolve_item(Text("Vera sang.", **spans))
