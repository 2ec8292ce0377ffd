"""The metrics, on answers whose figures can be worked out on paper."""

from dataclasses import replace

import pytest
from scipy.stats import binomtest

from resolver.evaluation.benchmarks import parse_benchmark
from resolver.evaluation.conll import parse_documents
from resolver.evaluation.document_metrics import summarise_documents
from resolver.evaluation.judging import score_document
from resolver.evaluation.question_metrics import Outcome, summarise_questions
from resolver.evaluation.statistics import calibration_error, coverage_curve, paired_test, rate
from resolver.results import Evidence, Pronoun, Resolution, Span
from tests.evaluation.samples import CONLL, CONLLU, GAP, WSC, conll, resolution_of


def answered(item, choice, **trace):
    """The outcome of choosing a candidate by its index, or of answering "none" or "abstained"."""
    question = item.question
    spans, kind = ((question.candidates[choice],), "entity") if isinstance(choice, int) else ((), choice)
    answer = Pronoun(question.start, question.end, question.pronoun, spans, 0.8, "test", kind, trace=trace)
    return Outcome.of_answer(item, answer)


def counts(summary):
    return [summary[verdict]["count"] for verdict in ("correct", "incorrect", "no_decision")]


def test_wilson_interval():
    assert rate(8, 10) == pytest.approx(
        {"count": 8, "total": 10, "value": 0.8, "low": 0.4902, "high": 0.9433}, abs=1e-4
    )
    assert rate(0, 0)["value"] is None


def test_calibration_weighs_each_bin_by_its_size():
    decisions = [(1.0, True), (0.9, False), (0.55, True), (0.55, False)]
    assert calibration_error(decisions) == pytest.approx(0.5 * 0.45 + 0.5 * 0.05)


def test_curve_keeps_ties_together_and_stays_short():
    curve = coverage_curve([(0.9, True), (0.6, True), (0.6, False)], 4)
    assert [(point["coverage"], point["accuracy"]) for point in curve] == [(0.25, 1), (0.75, 0.666667)]
    assert len(coverage_curve([(n / 1000, True) for n in range(1000)], 1000)) == 50


def test_paired_test_is_mcnemars_on_single_items_and_counts_twins_once():
    assert paired_test([1] * 9 + [-1] * 2 + [0] * 5) == pytest.approx(binomtest(2, 11).pvalue)
    assert paired_test([2, 2, 2]) == paired_test([1, 1, 1]) == 0.25
    assert paired_test([]) == paired_test([2, -1, -1]) == 1


def test_funnel_twins_and_near_copies():
    items = parse_benchmark(WSC, "sample").items
    summary = summarise_questions(
        [
            answered(items[0], 0, stage="aligned", near_copies=2),
            answered(items[1], "abstained", stage="with_hits", near_copies=1),
            answered(items[2], "abstained", stage="all"),
            answered(items[3], 0, stage="aligned"),
            answered(items[4], 0, stage="aligned"),
        ]
    )
    assert summary["funnel"] == {"all": 5, "in_scope": 4, "with_hits": 4, "aligned": 3, "twins": 2}
    assert [counts(part) for part in (summary, summary["d1"], summary["d2"])] == [
        [2, 1, 2],
        [2, 1, 0],
        [1, 1, 0],
    ]
    assert summary["near_copies"] == {"sentences": 3, "items": 2}
    assert (summary["twin_accuracy"]["count"], summary["twin_accuracy"]["total"]) == (0, 2)
    assert summarise_questions([answered(item, item.answer) for item in items])["twin_accuracy"]["count"] == 2


def test_gap_scores_each_name_and_the_bias():
    hers, neither, his = parse_benchmark(GAP, "sample").items
    summary = summarise_questions([answered(hers, 0), answered(neither, 1), answered(his, 0)])
    gap = summary["gap"]
    assert (gap["overall"]["recall"], gap["overall"]["f1"], gap["feminine"]["f1"], gap["bias"]) == (
        1,
        0.8,
        1,
        1.5,
    )
    assert [answered(neither, kind).verdict for kind in ("none", "abstained")] == ["correct", "no_decision"]
    assert summarise_questions([answered(hers, "abstained"), answered(his, 0)])["gap"]["bias"] is None


def test_a_found_mention_stands_for_the_name_that_it_fits_best():
    item = parse_benchmark(GAP, "sample").items[0]
    text = item.question.text
    surname, both, other, she = (Span.of(text, *place) for place in [(4, 8), (0, 23), (15, 23), (29, 32)])
    answer = Pronoun(29, 32, "she", (surname,), 0.9, "test")
    assert Outcome.of_resolution(item, Resolution(text, (answer,), ((surname, she),), text, (other,))).right
    wide = Resolution(text, (answer,), ((both, she),), text, (surname, other))
    assert Outcome.of_resolution(item, wide).chosen == frozenset()
    assert Outcome.of_resolution(item, Resolution(text, (), (), text)).verdict == "no_decision"


def pronoun(document, token, antecedent=None, kind="entity"):
    """A pronoun that was replaced by these tokens, or that has no antecedent."""
    start, end = document.offsets.characters((token, token + 1))
    spans = (Span.of(document.text, *document.offsets.characters(antecedent)),) if antecedent else ()
    return Pronoun(start, end, document.words[token], spans, 0.9, "test", kind)


def summary_of(document, clusters, pronouns=(), singletons=None):
    return summarise_documents(
        [score_document(document, resolution_of(document, clusters, pronouns), singletons)]
    )


@pytest.mark.parametrize("text", [CONLL, CONLLU], ids=["spaCy's heads", "the file's heads"])
@pytest.mark.parametrize(
    ("antecedent", "right", "strict"),
    [((0, 4), 1, 1), ((0, 2), 1, 1), ((3, 4), 1, 0), ((5, 6), 0, 0)],
    ids=["The mayor of Leeds", "The mayor", "Leeds", "Zoé"],
)
def test_head_rule(text, antecedent, right, strict):
    (document,) = parse_documents(text, "sample")
    he = document.words.index("he")
    summary = summary_of(document, [[antecedent, (he, he + 1)]], [pronoun(document, he, antecedent)])
    pronouns, replacements = summary["pronouns"], summary["replacements"]
    assert (pronouns["accuracy"]["count"], pronouns["strict_accuracy"]["count"]) == (right, strict)
    assert (replacements["precision"]["value"], replacements["strict_precision"]["value"]) == (right, strict)


def test_only_third_person_pronouns_with_an_earlier_noun_are_scored_and_the_nearest_noun_decides():
    (document,) = parse_documents(
        conll("He/(1) left , so Ivo/(1) and Tom/(2) said I/(1) saw him/(1) ."), "sample"
    )
    assert summary_of(document, document.clusters)["pronouns"]["accuracy"] == rate(1, 1)
    assert summary_of(document, [[(4, 5), (6, 7), (10, 11)]])["pronouns"]["accuracy"] == rate(0, 1)
    assert summary_of(document, [[(0, 1), (10, 11)]])["pronouns"]["linked"] == rate(0, 1)


def test_replacing_a_pronoun_outside_the_gold_chains_is_wrong():
    (document,) = parse_documents(CONLLU, "sample")
    replacements = summary_of(document, [], [pronoun(document, 7, (3, 4)), pronoun(document, 12, (5, 6))])[
        "replacements"
    ]
    assert (replacements["precision"], replacements["share"]) == (rate(1, 2), rate(1, 2))


@pytest.mark.parametrize(("town", "judged"), [("Leeds/(2)", 1), ("Leeds", 2)])
def test_a_key_with_singletons_cannot_judge_things_that_it_leaves_out(town, judged):
    (document,) = parse_documents(
        conll(f"Ivo/(1) drove his/(1) van to {town} . It broke , and it hurt ."), "sample"
    )
    answers = [pronoun(document, 7, (3, 4)), pronoun(document, 11, (0, 1))]
    replacements = summary_of(document, [], answers)["replacements"]
    assert (replacements["precision"], replacements["unjudged"]) == (rate(0, judged), 2 - judged)
    assert replacements["precision_of_all"] == rate(0, 2)


def test_expletives_are_scored_against_gold_syntax_only():
    (document,) = parse_documents(CONLLU, "sample")
    assert summary_of(document, [], [pronoun(document, 7, kind="expletive")])["expletives"]["f1"] == 1
    assert summary_of(document, [], [pronoun(document, 7, kind="none")])["expletives"]["recall"] == 0
    assert summary_of(parse_documents(CONLL, "sample")[0], [])["expletives"] is None


def test_singletons_count_only_where_the_key_has_them():
    (document,) = parse_documents(conll("Ivo/(1) sold his/(1) van"), "sample")
    response = [[(0, 1), (2, 3)], [(3, 4)]]
    assert [summary_of(document, response)[key] for key in ("singletons", "words")] == ["dropped", 4]
    assert summary_of(document, response)["coreference"]["conll"] == 1
    assert summary_of(document, response, singletons=True)["coreference"]["ceafe"]["precision"] == 0.5


def test_families_quotations_and_the_antecedents_shown():
    (document,) = parse_documents(
        conll("Ivo/(1) sold vans/(2) . He/(1) said they/(2) ran , and it rained"), "a"
    )
    answers = [pronoun(document, 4, (0, 1)), pronoun(document, 10, (2, 3))]
    answers.insert(1, replace(pronoun(document, 6, kind="none"), quoted=True))
    summary = summary_of(document, [[(0, 1), (4, 5)]], answers)
    pronouns, replacements = summary["pronouns"], summary["replacements"]
    assert pronouns["families"] == {"he/she": rate(1, 1), "it": rate(0, 0), "they": rate(0, 1)}
    assert pronouns["shown"] == {"precision": rate(1, 2), "calibration_error": 0.4}
    assert pronouns["calibration_error"] == 0.1
    assert (replacements["share"], replacements["share_outside_quotations"]) == (rate(1, 2), rate(1, 1))


def test_chains_of_kinds_that_the_key_leaves_out_count_only_in_the_main_figure():
    (document,) = parse_documents(conll("Ivo/(1) drove his/(1) van to Leeds/(2) . It broke ."), "a")
    summary = summary_of(document, [*document.clusters, [(3, 4), (7, 8)]])
    assert summary["coreference"]["conll"] < summary["coreference_of_annotated"]["conll"] == 1
    (chains_only,) = parse_documents(conll("Ivo/(1) drove his/(1) van"), "a")
    assert summary_of(chains_only, [])["coreference_of_annotated"] is None


def test_the_first_quote_is_judged_by_the_key_and_not_by_the_answer():
    def quoting(item, *supported):
        outcome = answered(item, 1 - item.answer)
        quotes = tuple(Evidence("", "", item.question.candidates[index], 1.0) for index in supported)
        return replace(outcome, answer=replace(outcome.answer, evidence=quotes))

    item = parse_benchmark(WSC, "sample").items[0]
    summary = summarise_questions([quoting(item, 0, 1), quoting(item, 0), quoting(item, 1, 0), quoting(item)])
    assert (summary["with_evidence"], summary["first_quote_right"]) == (rate(3, 4), rate(2, 3))
