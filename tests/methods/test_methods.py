import itertools
import subprocess
import sys

import pytest

from resolver import InputError, Resolver
from resolver.methods import METHODS


@pytest.mark.parametrize("method", METHODS)
def test_the_answer_does_not_depend_on_the_order_of_candidates(small_index, method):
    text, resolver = (
        "The coach scolded the goalkeeper near the referee because he dawdled.",
        Resolver(method, small_index),
    )
    orders = itertools.permutations(["The coach", "the goalkeeper", "the referee"])
    answers = [resolver.resolve_pronoun(text, "he", order) for order in list(orders)[::2]]
    assert len({(answer.antecedents, round(answer.confidence, 3)) for answer in answers}) == 1


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"paper"}))
def test_every_method_resolves_a_plain_text(small_index, method):
    result = Resolver(method, small_index).resolve("My aunt bought a kettle. She descales it weekly.")
    assert [p.antecedents[0].text for p in result.pronouns[1:]] == ["My aunt", "a kettle"]


def test_an_index_adds_counts_and_quotes_both_sides(small_index):
    text = "The coach scolded the goalkeeper because he dawdled."
    answer = Resolver("evidence", small_index).resolve_pronoun(text, "he", ["The coach", "the goalkeeper"])
    assert answer.antecedents[0].text == "the goalkeeper"
    assert {example.supports.text for example in answer.evidence} == {"The coach", "the goalkeeper"}
    assert all(example.url.startswith("https://example.org/") for example in answer.evidence)
    assert (
        "Decided by a ranker on words, grammar and corpus counts." in answer.to_json()["description"]["why"]
    )


def test_hybrid_never_credits_a_precedent_with_the_readers_answer(small_index):
    text = "The coach scolded the goalkeeper because he dawdled."
    answer = Resolver("hybrid", small_index).resolve_pronoun(text, "he", ["The coach", "the goalkeeper"])
    assert answer.trace["source"] == "reader" and answer.evidence
    assert answer.to_json()["description"]["precedents"].endswith("They did not decide it.")


@pytest.mark.parametrize(("ending", "answer"), [("was starving", "The fox"), ("looked tasty", "the rabbit")])
def test_hybrid_tells_twins_apart_in_raw_text(ending, answer):
    (pronoun,) = Resolver().resolve(f"The fox chased the rabbit because it {ending}.").pronouns
    assert pronoun.antecedents[0].text == answer


@pytest.mark.parametrize("method", ["evidence", "hybrid"])
def test_agreement_comes_first(method):
    answer = Resolver(method).resolve_pronoun(
        "The king thanked the queen because he had helped.", "he", ["The king", "the queen"]
    )
    assert answer.antecedents[0].text == "The king"


@pytest.mark.parametrize("method", ["evidence", "hybrid"])
@pytest.mark.parametrize("candidates", [None, ["Susan", "Peter"]])
def test_a_clear_first_name_counts(method, candidates):
    answer = Resolver(method).resolve_pronoun("Susan met Peter before he left.", "he", candidates)
    assert answer.antecedents[0].text == "Peter"


def test_a_low_confidence_abstains():
    answer = Resolver("evidence", min_confidence=0.99).resolve_pronoun(
        "Ann met Sue and she smiled.", "she", ["Ann", "Sue"]
    )
    assert (answer.kind, answer.antecedents) == ("abstained", ())


def test_a_missing_index_is_bad_input(tmp_path):
    with pytest.raises(InputError):
        Resolver("evidence", tmp_path / "absent").resolve("It works.")


def test_paper_and_evidence_load_no_large_model():
    program = (
        "import sys; sys.modules['torch'] = None; from resolver import Resolver\n"
        "for method in ('evidence', 'paper'): Resolver(method).resolve('Ann paid Sue because she had won.')\n"
        "assert 'onnxruntime' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr == ""
