"""Paired comparisons, on results whose figures are known."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resolver.evaluation.conll import parse_documents
from resolver.evaluation.coreference import score_clusters
from resolver.evaluation.items import Item
from resolver.evaluation.judging import score_document
from resolver.evaluation.paired import changes, document_measures, question_measures
from resolver.evaluation.question_metrics import Outcome
from tests.evaluation.samples import conll, resolution_of

(DOCUMENT,) = parse_documents(conll("Ada/(1) told Ivo/(2) she/(1) liked him/(2)"), "sample")
RESPONSES = [[[(0, 1), (5, 6)]], [[(0, 1), (3, 4)]], DOCUMENT.clusters]


def twins(*right):
    """Outcomes in groups of two."""
    outcomes = [
        Outcome(Item(str(n), None, 1, str(n // 2)), None, frozenset([one])) for n, one in enumerate(right)
    ]
    return question_measures(outcomes)


def scores(responses):
    return [score_document(DOCUMENT, resolution_of(DOCUMENT, RESPONSES[n])) for n in responses]


def test_twins_count_once_and_the_verdict_is_plain():
    (gain,) = changes(twins(*[0] * 12), twins(*[1] * 12))
    assert (gain.difference, gain.p, gain.verdict) == ((1, 1, 1), 2 / 2**6, "better")
    assert changes(twins(*[1] * 12), twins(*[0] * 12))[0].verdict == "worse"
    assert "too few groups of twins (3)" in changes(twins(*[0] * 6), twins(*[1] * 6))[0].verdict
    (same,) = changes(twins(0, 0, 1, 1), twins(0, 0, 1, 1))
    assert str(same) == (
        "accuracy: 50.0 (0.0 to 100.0) before, 50.0 (0.0 to 100.0) after; "
        "+0.0 (+0.0 to +0.0), p = 1.000: nothing gained"
    )


@settings(max_examples=3, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=3, max_size=4))
def test_documents_get_the_pooled_score_and_the_p_of_all_possible_swaps(pairs):
    def conll_f1(responses):
        return score_clusters((score.key, score.response) for score in scores(responses))["conll"]

    before, after = zip(*pairs, strict=True)
    chains, pronouns = changes(document_measures(scores(before)), document_measures(scores(after)))
    assert (chains.before.value, chains.after.value) == pytest.approx((conll_f1(before), conll_f1(after)))
    assert pronouns.after.value == pytest.approx(sum(after) / (2 * len(after)), abs=1e-6)
    swapped = [zip(*swap, strict=True) for swap in product(*((pair, pair[::-1]) for pair in pairs))]
    leads = [abs(conll_f1(one) - conll_f1(other)) for one, other in swapped]
    assert chains.p == pytest.approx(sum(lead >= leads[0] - 1e-5 for lead in leads) / len(leads), abs=0.02)
