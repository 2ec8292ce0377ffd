"""The words in which a decision is told."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.output.description import describe
from resolver.results import Evidence, Mark, Pronoun, Scored, Span

ADA, BEA = Span(0, 3, "Ada"), Span(9, 12, "Bea")
MARKS = (Mark(2, 6, "predicate", "paid"), Mark(7, 10, "actor", "Bea"), Mark(16, 18, "pronoun", "she"))
QUOTE = Evidence("I paid him when he won.", "", BEA, 1.2, marks=MARKS)


def she(confidence, other=0.0, **fields):
    candidates = (Scored(ADA, other), Scored(BEA, confidence))
    return replace(Pronoun(18, 21, "she", (BEA,), confidence, "hybrid", candidates=candidates), **fields)


@pytest.mark.parametrize(
    ("pronoun", "summary"),
    [
        (she(0.97, 0.03), "Sure: Bea."),
        (she(0.8, 0.05), "Likely: Bea."),
        (she(0.57, 0.41), "Unsure: Bea. It could also be Ada."),
        (she(0.95, 0.9), "Likely: Bea. It could also be Ada."),
        (she(0.9, 0.9, antecedents=(ADA, BEA)), "Sure: Ada + Bea."),
        (she(0.4, kind="abstained", antecedents=()), "No decision. The best candidate is Bea."),
        (she(0.5, 0.5, kind="abstained", antecedents=()), "No decision."),
        (she(0.99, kind="expletive", antecedents=(), candidates=()), "Sure: refers to nothing."),
    ],
)
def test_the_summary_leads_with_how_sure_and_names_the_rival(pronoun, summary):
    assert describe(pronoun).summary == summary


def test_precedents_are_said_to_decide_only_where_they_voted():
    counted = describe(she(0.8, trace={"source": "ranker", "near_copies": 0}))
    assert "precedent" not in counted.why[0] and counted.precedents == "No close precedent."
    assert describe(she(0.8)).precedents == ""
    assert describe(she(0.8, evidence=(QUOTE,))).precedents.endswith("It did not decide it.")
    voted = describe(she(0.8, evidence=(QUOTE,), decided_by="paper"))
    assert "vote of the precedents" in voted.why[0] and "not decide" not in voted.precedents


def test_log_odds_stay_in_the_detail():
    described = describe(she(0.8, trace={"source": "reader", "margins": {"reader": 2.0, "salience": 0.0}}))
    assert described.detail == "Log-odds over the runner-up: the language model +2.00."
    assert described.why == ("Decided by the language model.",)


def test_a_quote_shows_who_stands_for_whom_and_its_side():
    shown = describe(she(0.8, evidence=(QUOTE, replace(QUOTE, supports=ADA)))).to_json()
    assert [quote["stance"] for quote in json.loads(json.dumps(shown))["quotes"]] == ["for", "against"]
    assert shown["quotes"][0]["marked"] == "I *paid* [him = Bea] when [he = she] won."
    alike = replace(QUOTE, marks=(Mark(16, 18, "pronoun", "he"),))
    assert describe(she(0.8, evidence=(alike,))).quotes[0].marked == "I paid him when [he] won."


@given(st.lists(st.tuples(st.integers(-2, 30), st.integers(-2, 30))))
def test_any_marks_leave_the_quote_whole(places):
    quote = replace(QUOTE, marks=tuple(Mark(*place, "actor", "Ada") for place in places))
    (shown,) = describe(she(0.8, evidence=(quote,))).quotes
    assert "".join(words for words, _ in shown.pieces()) == QUOTE.text
