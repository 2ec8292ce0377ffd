"""The examples of Hockenmaier's lecture, with the answers that it gives."""

import pytest

from resolver import Resolver

PIANO = "John went to his favorite music store to buy a piano. "
HAMSTER = "Susan gave Betsy a hamster. She told her to feed it well. "
CHEN = (
    "Victoria Chen, Chief Financial Officer of Megabucks Banking Corp since 2004, saw her pay jump 20%, "
    "to $1.3 million, as the 37-year-old also became the Denver-based financial services company's "
    "president. It has been ten years since she came to Megabucks from rival Lotsabucks."
)


def answers(method, text):
    return [
        (p.text, " + ".join(span.text for span in p.antecedents))
        for p in Resolver(method).resolve(text).pronouns
    ]


def test_john_and_the_ford():
    text = "John saw a beautiful Ford Falcon at the dealership. He showed it to Bob. He bought it."
    ford = "a beautiful Ford Falcon"
    assert answers("centering", text) == [("He", "John"), ("it", ford), ("He", "John"), ("it", ford)]


def test_the_coherent_piano_story_continues_its_center():
    text = PIANO + (
        "He had frequented the store for many years. He was excited that he could finally buy a piano. "
        "He arrived just as the store was closing for the day."
    )
    utterances = Resolver("centering").centers(text)
    assert [(u.backward, u.transition) for u in utterances] == [(None, None), *[("John", "continue")] * 3]


def test_susan_and_betsy():
    assert answers("centering", HAMSTER) == [("She", "Susan"), ("her", "Betsy"), ("it", "a hamster")]


@pytest.mark.parametrize(
    ("ending", "backward", "transition"),
    [
        ("She asked her whether she liked the gift.", "Susan", "continue"),
        ("Betsy asked her what to feed him.", "Susan", "retain"),
        ("The hamster was very cute.", "the hamster", "smooth-shift"),
        ("John said the hamster was very cute.", "the hamster", "rough-shift"),
    ],
)
def test_transitions(ending, backward, transition):
    last = Resolver("centering").centers(HAMSTER + ending)[-1]
    assert (last.backward, last.transition, last.violation) == (backward, transition, False)


def test_rule_one_is_broken_when_the_center_is_named_and_another_is_a_pronoun():
    text = (
        "Susan gave Betsy a hamster. She told her to feed the hamster well. She asked Susan what to feed him."
    )
    last = Resolver("centering").centers(text)[-1]
    assert (last.backward, last.violation) == ("Susan", True)


@pytest.mark.parametrize("method", ["hybrid", "evidence", "classifier"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Emma smiled and chatted as cheerfully as she could.", "Emma"),
        ("Every dancer brought her left arm forward.", "Every dancer"),
        ("Mary looked at herself in the mirror.", "Mary"),
        ("Mary looked at her in the mirror.", ""),
        (
            "The doctor found an old map. Jim found an even older map. It described an island.",
            "an even older map",
        ),
    ],
)
def test_constraints_and_recency(method, text, expected):
    assert answers(method, text)[-1][1] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("John went with Jim to Paris. Bill went with him to Rome.", "Jim"),
        pytest.param(
            "John criticized Bill. He lost the laptop.",
            "Bill",
            marks=pytest.mark.xfail(
                reason="with no connective, the subject outweighs the verb's bias", strict=True
            ),
        ),
        ("John parked his car in the garage after driving it around for hours.", "his car"),
    ],
)
def test_preferences(text, expected):
    assert answers("hybrid", text)[-1][1] == expected


@pytest.mark.parametrize(("verb", "cause"), [("punished", "Bill"), ("apologized to", "John")])
def test_verb_semantics(verb, cause):
    assert answers("hybrid", f"John {verb} Bill because he had lied.") == [("he", cause)]


@pytest.mark.parametrize(
    "text",
    [
        "It is raining.",
        "It seems that I'm late.",
        "There's a shirt over there.",
        "It's you that I was waiting for.",
    ],
)
def test_expletives(text):
    assert Resolver("evidence").resolve(text).pronouns[0].kind == "expletive"


@pytest.mark.parametrize(
    "ending",
    [
        "But that turned out to be a lie.",
        "But that was false.",
        "That struck me as a funny way to describe the situation.",
        "That caused a financial problem for Sue.",
    ],
)
def test_that_points_at_the_clause(ending):
    that = (
        Resolver("evidence")
        .resolve(f"According to Doug, Sue just bought a 1961 Ford Falcon. {ending}")
        .pronouns[0]
    )
    assert that.kind == "clause" and that.antecedents[0].text.endswith("Sue just bought a 1961 Ford Falcon")


@pytest.mark.parametrize(
    ("method", "decoding"), [("hybrid", "best-first"), ("classifier", "best-first"), ("classifier", "graph")]
)
def test_victoria_chen(method, decoding):
    result = Resolver(method, decoding=decoding).resolve(CHEN)
    chains = [[span.text for span in cluster] for cluster in result.clusters]
    (chen,) = [chain for chain in chains if "Victoria Chen" in chain]
    assert {"her", "she"} <= set(chen)
    (firm,) = [chain for chain in chains if "Megabucks Banking Corp" in chain]
    assert any(mention.startswith("Megabucks") and "Corp" not in mention for mention in firm)
    assert not any("her pay" in chain or "rival Lotsabucks" in chain for chain in chains)
    if method == "hybrid":
        assert "the 37-year-old" in chen and "the Denver-based financial services company's" in firm
    else:
        assert any(mention.startswith("Chief Financial Officer") for mention in chen)


_PARSER = pytest.mark.xfail(
    reason='the parser reads "Megabucks from rival Lotsabucks" as one phrase', strict=True
)


@pytest.mark.parametrize("method", ["hybrid", pytest.param("classifier", marks=_PARSER)])
def test_the_firms_two_names_are_found_exactly(method):
    chains = [{span.text for span in cluster} for cluster in Resolver(method).resolve(CHEN).clusters]
    assert any(
        {"Megabucks Banking Corp", "Megabucks"} <= chain and "Victoria Chen" not in chain for chain in chains
    )
