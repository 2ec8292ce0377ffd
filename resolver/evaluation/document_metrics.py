"""The figures of judged documents: chains, third-person pronouns, replacements and expletives."""

from collections.abc import Sequence

from resolver.evaluation.coreference import score_clusters
from resolver.evaluation.judging import FAMILIES, DocumentScore, Judgement
from resolver.evaluation.statistics import Json, calibration_error, coverage_curve, rate, rate_of, set_score


def _pronouns(judgements: Sequence[Judgement]) -> Json:
    scored = [j for j in judgements if j.scored]
    linked = [(j.answer.confidence, j.chain.right) for j in scored if j.answer and j.predicted]
    shown = [(j.answer.confidence, j.shown.right) for j in judgements if j.family and j.answer and j.shown]
    return {
        "accuracy": rate_of(j.chain.right for j in scored),
        "strict_accuracy": rate_of(j.chain.strict for j in scored),
        "families": {name: rate_of(j.chain.right for j in scored if j.family == name) for name in FAMILIES},
        "linked": rate_of(j.predicted is not None for j in scored),
        "calibration_error": calibration_error(linked),
        "curve": coverage_curve(linked, len(scored)),
        "shown": {
            "precision": rate_of(right for _, right in shown),
            "calibration_error": calibration_error(shown),
        },
    }


def _replacements(judgements: Sequence[Judgement]) -> Json:
    scored = [j for j in judgements if j.scored]
    replaced = [j.shown for j in judgements if j.replaced]
    judged = [check for check in replaced if check is not None]
    return {
        "precision": rate_of(check.right for check in judged),
        "strict_precision": rate_of(check.strict for check in judged),
        "unjudged": len(replaced) - len(judged),
        "precision_of_all": rate(sum(check.right for check in judged), len(replaced)),
        "share": rate_of(j.replaced for j in scored),
        "share_outside_quotations": rate_of(j.replaced for j in scored if not (j.answer and j.answer.quoted)),
    }


def summarise_documents(scores: Sequence[DocumentScore]) -> Json:
    """The pooled metrics of some documents."""
    judgements = [judgement for score in scores for judgement in score.judgements]
    expletives = [score.expletives for score in scores if score.expletives]
    annotated = [(score.key, score.annotated) for score in scores if score.annotated is not None]
    treatments = {"kept" if score.singletons else "dropped" for score in scores}
    return {
        "documents": len(scores),
        "words": sum(len(score.document.words) for score in scores),
        "singletons": treatments.pop() if len(treatments) == 1 else "by file",
        "coreference": score_clusters((score.key, score.response) for score in scores),
        "coreference_of_annotated": score_clusters(annotated) if len(annotated) == len(scores) else None,
        "pronouns": _pronouns(judgements),
        "replacements": _replacements(judgements),
        "expletives": set_score(*map(sum, zip(*expletives, strict=True))) if expletives else None,
    }
