import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver import Resolver
from resolver.discourse.excerpts import excerpt_of
from resolver.evaluation.labelled import parse_labelled
from resolver.syntax.cases import case_among
from resolver.syntax.mentions import mentions_in
from resolver.syntax.parser import parse_text

REWRITTEN = {
    "Tobias mislaid his keys.": "Tobias mislaid Tobias's keys.",
    "The sailors mended their nets.": "The sailors mended the sailors' nets.",
    "The children lost their ball.": "The children lost the children's ball.",
    "Nadia limped, so the guard helped her to her seat.": (
        "Nadia limped, so the guard helped Nadia to Nadia's seat."
    ),
    "Owen bought a lamp. It flickers.": "Owen bought a lamp. The lamp flickers.",
    "Owen rang twice. He's waiting, and he'll ring again.": (
        "Owen rang twice. Owen is waiting, and Owen will ring again."
    ),
    "Owen can’t pay. He’s lost his purse.": "Owen can’t pay. Owen has lost Owen’s purse.",
    "The committee met on Friday. They want a vote and are ready.": (
        "The committee met on Friday. The committee wants a vote and is ready."
    ),
    "A woman who sold old maps in the square waved. She was smiling.": (
        "A woman who sold old maps in the square waved. The woman was smiling."
    ),
    "Greta burned herself, so she stopped.": "Greta burned herself, so Greta stopped.",
    "After he washed the van, Duncan made tea.": "After Duncan washed the van, Duncan made tea.",
    "Lena and Omar hired a tandem. They rode all day.": (
        "Lena and Omar hired a tandem. Lena and Omar rode all day."
    ),
    "Lena phoned Omar at noon. Later they split a pizza.": (
        "Lena phoned Omar at noon. Later Lena and Omar split a pizza."
    ),
    "met rachel at the gym, she seemed happy": "met rachel at the gym, rachel seemed happy",
    "Adebayo locked the gate. He was shivering.": "Adebayo locked the gate. Adebayo was shivering.",
    "Brightloom sells looms. Last year it doubled its staff.": (
        "Brightloom sells looms. Last year Brightloom doubled Brightloom's staff."
    ),
    "🎈 Hazel won!\r\n\r\nShe  cried.\r\n": "🎈 Hazel won!\r\n\r\nHazel  cried.\r\n",
    "* **Victor** sweeps, and he locks up\n* **Paula** cooks, then she rests\n": (
        "* **Victor** sweeps, and Victor locks up\n* **Paula** cooks, then Paula rests\n"
    ),
}
# By method and first word.
KNOWN_FAILURES = {
    ("evidence", "Brightloom"): "without a language model, an unknown name is not surely a firm",
    ("hybrid", "🎈"): "across a paragraph, a name that is also a noun is linked with too little confidence",
}
UNCHANGED = [
    "",
    "Fold the dough twice.",
    "He left at dawn. His coat was damp.",
    "The barn stood empty. It was hailing, and it was too dark to work.",
    "The report is long. It is important to read slowly.",
    "Every pilot checks his fuel.",
]


@pytest.fixture(scope="module", params=["hybrid", "evidence"])
def resolver(request):
    return Resolver(request.param)


@pytest.mark.parametrize("text", [*REWRITTEN, *UNCHANGED])
def test_resolved_text(resolver, text, request):
    if reason := KNOWN_FAILURES.get((resolver.method, text.partition(" ")[0])):
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    assert resolver.resolve(text).resolved == REWRITTEN.get(text, text)


@pytest.mark.parametrize("text", ['"I lost the map," said Clara.', 'Clara whispered, "I lost the map."'])
def test_i_in_a_quotation_is_the_speaker(resolver, text):
    assert resolver.resolve(text).pronouns[0].antecedents[0].text == "Clara"


def test_you_in_a_quotation_is_the_listener(resolver):
    assert (
        resolver.resolve('Clara told Simon, "You lost the map."').pronouns[0].antecedents[0].text == "Simon"
    )


def test_a_subject_and_its_object_are_two_entities(resolver):
    (pronoun,) = resolver.resolve("The bandit shot the marshal, but he shot back.").pronouns
    assert {span.text for span, _ in pronoun.candidates} == {"The bandit", "the marshal"}


def test_singular_they(resolver):
    assert (
        resolver.resolve("Someone left their scarf on the bus.").pronouns[0].antecedents[0].text == "Someone"
    )


def test_a_doubtful_pronoun_stays():
    text = "Ann met Sue and she smiled."
    assert Resolver("evidence", replace_confidence=0.99).resolve(text).resolved == text


kept_resolver = cache(Resolver)
PIECES = "Ann Tom the dogs he she it they her his that said saw and because".split()
PIECES += [",", ".", '"', "'", "'s", "\n\n", "**", "é", "🎉", "\ud800", "(", "-"]


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(PIECES), max_size=25),
    st.sampled_from(["hybrid", "evidence", "centering", "classifier", "sieve"]),
)
def test_any_text_gives_spans_that_slice_and_disjoint_clusters(pieces, method):
    text = " ".join(pieces)
    result = kept_resolver(method).resolve(text)
    members = [span for cluster in result.clusters for span in cluster]
    for span in [*members, *result.pronouns, *(span for p in result.pronouns for span in p.antecedents)]:
        assert text[span.start : span.end] == span.text
    assert len(members) == len(set(members))
    assert all(0 <= pronoun.confidence <= 1 for pronoun in result.pronouns)
    assert len(parse_labelled(json.dumps(result.to_json()), "our own output")[0]) == 1


def _holds(result, case):
    found = {(pronoun.start, pronoun.end): pronoun.antecedents for pronoun in result.pronouns}
    for expected in case["expect"]:
        spans, heads = found.get(tuple(expected["pronoun"]), ()), expected["refers_to"]
        covers = [[span.start <= start and end <= span.end for span in spans] for start, end in heads]
        if not all(map(any, covers)) or not all(map(any, zip(*covers, strict=True))) or (spans and not heads):
            return False
    return result.resolved == case.get("resolved", result.resolved)


def _failures(resolver, shared, *names):
    lines = (line for name in names for line in (shared / "cases" / name).read_text("utf-8").splitlines())
    results = ((case, resolver.resolve(case["text"])) for case in map(json.loads, lines))
    return [
        case["id"]
        for case, result in results
        if not (result.resolved in case["any_of"] if "any_of" in case else _holds(result, case))
    ]


def test_the_shared_cases(resolver, shared):
    assert len(failed := _failures(resolver, shared, "documents.jsonl")) <= 1, failed


def test_the_default_on_all_the_shared_cases(shared):
    resolver = Resolver(evidence=False)
    assert not _failures(resolver, shared, "documents.jsonl")
    assert len(failed := _failures(resolver, shared, "layout.jsonl", "rewriting.jsonl")) <= 3, failed


@pytest.mark.parametrize(
    ("text", "kind", "antecedents"),
    [
        ("Ida wove a basket. It lay under the stairs.", "entity", ["a basket"]),
        ("Ida made a gravy boat. It pours neatly.", "entity", ["a gravy boat"]),
        ("Ida closed the shutters. It was pouring outside.", "expletive", []),
        ("Ida rang Boris. They say the ferry is cancelled.", "none", []),
        ("Ida dropped the tray. That startled the guests.", "clause", ["Ida dropped the tray"]),
        ("Ida rang Boris on Sunday. They chatted until midnight.", "entity", ["Ida", "Boris"]),
    ],
)
def test_the_model_says_what_kind_of_pronoun_it_is(text, kind, antecedents):
    (pronoun,) = Resolver(evidence=False).resolve(text).pronouns
    assert (pronoun.kind, [span.text for span in pronoun.antecedents]) == (kind, antecedents)


@pytest.mark.parametrize(
    "ending", ["", " The tide was out. Gulls sat on the wall. A bus went by. Nobody spoke." * 4]
)
def test_a_text_is_read_alike_whatever_its_length(ending):
    result = Resolver(evidence=False).resolve("The owl caught the mouse because it was hungry." + ending)
    assert result.pronouns[0].antecedents[0].text == "The owl"


def test_nobody_says_he_of_the_speaker():
    text = "Boris: Is Anton coming?\nCarl: I saw him at the gate."
    assert Resolver(evidence=False).resolve(text).pronouns[-1].antecedents[0].text == "Anton"


def test_a_later_pronoun_does_not_lead_a_quoted_he_to_its_speaker(resolver):
    first = resolver.resolve('Carl said: "He is here, and I know it." He left.').pronouns[0]
    assert "Carl" not in [span.text for span in first.antecedents]


def test_a_rival_that_holds_another_is_quoted_whole():
    parse = parse_text("Bartholomew waved. He hugged his brother because he was leaving.")
    name, _, his, brother, he = mentions_in(parse)
    question = excerpt_of(case_among(parse, he, [his, brother], [name, brother]))
    assert [span.text for span in question.candidates] == ["Bartholomew", "Bartholomew's brother"]
