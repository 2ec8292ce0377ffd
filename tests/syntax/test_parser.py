import subprocess
import sys
from importlib.util import find_spec

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from resolver import Resolver
from resolver.syntax.constraints import binding_allows
from resolver.syntax.mentions import mentions_in
from resolver.syntax.parser import parse_doc, parse_sentences, parse_text
from resolver.syntax.pipeline import load
from resolver.syntax.voices import voices_of

STORY = [
    "Flora Munro bought an old boat because it was cheap. She showed it to her brother.",
    "He said that the planks were rotten, so they replaced them in May.",
]


def pronouns(text):
    parse = parse_text(text)
    return [parse.span(m.first, m.end).text for m in mentions_in(parse) if m.form == "pronoun"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Omar rang IT. IT replaced his screen.", ["his"]),
        ("Funding for HE fell. HE is dear in the US.", []),
        ("The NHS IT system failed.", []),
        ("Omar did not pay. HE never does.", ["HE"]),
        ("OMAR DROPPED THE JUG AND HE BROKE IT.", ["HE", "IT"]),
        ("Omar shouted: DO IT NOW.", ["IT"]),
        ("A guest signs his or her name, and he/she pays.", ["his or her", "he/she"]),
        ("If s/he is late, (s)he must let him or herself in.", ["s/he", "(s)he", "him or herself"]),
        ("We thanked him and her.", ["We", "him", "her"]),
        ("Use `it` or https://a.example/he.", []),
    ],
)
def test_what_is_a_pronoun(text, expected):
    assert pronouns(text) == expected


@pytest.mark.parametrize(
    ("text", "subjects"),
    [
        ("Cicely grew up by the sea.", ["Cicely"]),
        ("Romilly grew up by the sea.", ["Romilly"]),
        ("Early Life\nEmily left school.", ["Emily"]),
        ("Happily married for years, they left. Slowly came the dawn.", []),
    ],
)
def test_a_name_is_not_an_adverb(text, subjects):
    parse = parse_text(text)
    names = (m for m in mentions_in(parse) if m.form == "name" and m.role.relation == "nsubj")
    assert [parse.words[name.head] for name in names] == subjects


def test_he_or_she_is_nobody_in_particular():
    parse = parse_text("Omar met a woman. When a guest comes, he or she pays.")
    *others, pair = mentions_in(parse)
    assert (pair.either_gender, pair.gender, pair.plural) == (True, "", False)
    assert [parse.words[m.head] for m in others if binding_allows(parse, pair, m)] == ["guest"]


def test_a_parse_knows_its_markup_and_headings():
    text = "# Notes\nThe **old**[2] `R&D`\nmill &amp; barn fell."
    parse = parse_text(text)
    assert [parse.span(t, t + 1).text for t in range(1, 7)] == [
        "The",
        "old",
        "`R&D`",
        "mill",
        "&amp;",
        "barn",
    ]
    assert [parse.is_prose(*parse.span(t, t + 2).offsets()) for t in (1, 3, 4)] == [False, False, True]
    assert [parse.in_heading(token) for token in (0, 1)] == [True, False]


@pytest.fixture(scope="module")
def links():
    resolver = Resolver("evidence", evidence=False)

    def of(text):
        parse = parse_text(text)
        found = resolver.resolve(text).pronouns
        return [[parse.tokens_at(span.start, span.end)[-1] for span in (p, *p.antecedents)] for p in found]

    return of


WRAPS = [
    "{}",
    "{}",
    "{}",
    "*{}*",
    "**{}**",
    "<em>{}</em>",
    "[{}](http://a.example/it)",
    "{}[7]",
    "{} [2, 3]",
    "{} (`it`)",
]
BETWEEN = ["", "```\nhe = it\n```\n\n", "    she(it)\n\n", "<pre>it</pre>\n\n", "<!-- he -->\n\n"]


@settings(max_examples=25, phases=[Phase.generate])
@given(st.data())
def test_code_citations_and_emphasis_change_no_link(links, data):
    def dress(word):
        bare = word.rstrip(".,")
        return data.draw(st.sampled_from(WRAPS)).format(bare) + word[len(bare) :]

    text = "".join(
        data.draw(st.sampled_from(BETWEEN)) + " ".join(map(dress, p.split())) + "\n\n" for p in STORY
    )
    dressed, bare = parse_text(text), parse_text("\n\n".join(STORY))
    for column in ("words", "spaced", "tags", "heads", "entity_types", "blocks"):
        assert getattr(dressed, column) == getattr(bare, column)
    assert links(text) == links(bare.text) != []


@settings(max_examples=60, phases=[Phase.generate])
@given(
    st.lists(
        st.sampled_from(
            [
                *"\"'‘’,.:!?()/\n>#`",
                *"Ann: |Hi |I |you |said |he|s|IT |or |she |From: |Ann|\n\n|Thanks,\n".split("|"),
            ]
        ),
        max_size=20,
    ).map("".join)
)
def test_any_text_has_voices_that_name_tokens(text):
    parse = parse_text(text)
    voices = voices_of(parse)
    assert {len(column) for column in voices} == {len(parse)}
    assert {*voices.speaker, *voices.listener} <= {-1, *(mention.head for mention in mentions_in(parse))}


def test_a_caller_s_parse_is_kept_unless_it_read_markup():
    doc = load()(STORY[0])
    doc[2].lemma_ = "purchase"
    assert parse_doc(doc).lemmas[2] == "purchase"
    assert parse_doc(load()("The mill[2] shut.\n```\nit\n```")).words == ["The", "mill", "shut", "."]


def test_a_pipeline_without_entities_gets_them():
    text = "Ford hired Dakota Smith in Austin, and it paid her well."
    expected = parse_text(text).entity_types
    assert parse_doc(load()(text, disable=["ner"])).entity_types == expected
    assert {"ORG", "GPE"} <= set(expected)


@pytest.mark.skipif(not find_spec("torch"), reason="torch is not installed")
@pytest.mark.parametrize(("call", "has_torch"), [("pass", True), ("keep_torch_from_spacy()", False)])
def test_only_a_program_that_asks_keeps_torch_from_spacy(call, has_torch):
    program = f"from resolver.syntax.pipeline import *; {call}; load(); "
    program += "import thinc; print(thinc.compat.has_torch)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == str(has_torch)


def test_parsing_a_corpus_forgets_its_words_past_a_limit(monkeypatch):
    sentences = ["The zorblatt thanked him because he helped."]
    before = list(parse_sentences(sentences))
    monkeypatch.setattr("resolver.syntax.pipeline.MOST_CORPUS_WORDS", 0)
    list(parse_sentences(["Rain fell."]))
    assert "zorblatt" not in load().vocab
    monkeypatch.undo()
    assert list(parse_sentences(sentences)) == before
