"""Fit the weight of each source of opinion, and of each signal of confidence, by maximum likelihood.

Questions are the items that no model was trained on; the ranker of `evidence` is trained again without them.
Close calls and confidence come from the dev documents, and from those DPR items read as documents.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from resolver.discourse.mask import constrain
from resolver.discourse.rescoring import close_calls
from resolver.evaluation.benchmarks import read_labelled_documents
from resolver.evaluation.items import Item
from resolver.examples.corpus import Corpus
from resolver.home import starter_index
from resolver.methods.base import Settings
from resolver.methods.evidence import GROUPS, EvidenceMethod
from resolver.methods.hybrid import Hybrid
from resolver.methods.linear import weights_of
from resolver.methods.opinions import GRAMMAR, opinions_of, regime_of
from resolver.methods.panel import Panel
from resolver.models import COMBINATION
from resolver.syntax.cases import case_of
from resolver.syntax.constraints import POSSIBLE, agreement
from resolver.syntax.parser import parse_text
from resolver.syntax.questions import make_question
from resolver.syntax.roles import SUBJECTS
from resolver.training.calibration import fit_confidence, judge
from resolver.training.labels import SCHEMES, Labelled, labelled_document, labelled_question
from resolver.training.questions_data import held_out, split
from scripts.training.corpus import SHARED
from scripts.training.destination import training_run
from scripts.training.rankers import described, fit

DEV_FILES = ("ontogum/dev.conllu.gz", "litbank/dev.conll.gz")
# Benchmarks are written so that agreement says nothing, which would teach that it never does.
LEAST_WEIGHT = {GRAMMAR: 0.5, "none": None}
# A source that hardly counts is not worth its time.
NEGLIGIBLE = 0.05


class Sample(NamedTuple):
    """Each source's opinion of some candidates, and which of them are right."""

    regime: str
    opinions: dict[str, np.ndarray]
    right: np.ndarray


def with_pronoun(item: Item) -> Item | None:
    """The item with a pronoun in place of its blank, if that is a subject and one pronoun suits all."""
    question, case = item.question, case_of(item.question)
    before, after = question.text[: question.start], question.text[question.end :]
    fitting = [
        family
        for family in ("he", "she", "it", "they")
        if all(mention and agreement(family, mention) > POSSIBLE for mention in case.candidates)
    ]
    if not fitting or case.pronoun.role.relation not in SUBJECTS or not after.startswith(" "):
        return None
    before = re.sub(r"(?i)\bthe $", "", before)
    pronoun = fitting[0].title() if before.endswith(". ") else fitting[0]
    place, names = (len(before), len(before + pronoun)), [span.text for span in question.candidates]
    return replace(item, question=make_question(before + pronoun + after, place, names))


def question_samples(method: Panel, items: Iterable[Item]) -> Iterator[Sample]:
    """A blank has no gender or number, and no linker was trained on one."""
    for item in items:
        case = case_of(item.question)
        regime, size = regime_of(case), len(case.candidates) + item.question.allow_none
        sources = dict(list(method.sources.items())[: 1 if regime == "blank" else None])
        right = np.arange(size) == (size - 1 if item.answer is None else item.answer)
        yield Sample(regime, opinions_of(case, sources), right)


def close_call_samples(method: Panel, texts: Iterable[Labelled]) -> Iterator[Sample]:
    """The close calls in which a rival is right."""
    for text in texts:
        parse = parse_text(text.text, text.speakers)
        places = ((parse.tokens_at(*span), n) for n, cluster in enumerate(text.clusters) for span in cluster)
        entity = {parse.head_of(tokens): number for tokens, number in places if tokens}
        scores = constrain(method.linker(parse, None))
        heads = scores.sheet["head"]
        for call in close_calls(scores, method.doubt):
            right = np.array(
                [entity.get(heads[r.nearest], -1) == entity.get(heads[call.number]) for r in call.rivals]
            )
            if right.any():
                yield Sample(call.regime, call.opinions(method.second_opinions), right)


def fitted(samples: list[Sample]) -> dict[str, float]:
    """The likeliest weights. Only the bias of "none of these" may be negative."""
    names = list(samples[0].opinions)
    tables = [(np.stack([sample.opinions[name] for name in names], 1), sample.right) for sample in samples]

    def loss(weights: np.ndarray) -> float:
        logits = ((table @ weights, right) for table, right in tables)
        return float(
            sum(logsumexp(row) - logsumexp(row[right]) for row, right in logits) + weights @ weights / 2
        )

    bounds = [(LEAST_WEIGHT.get(name, 0.0), None) for name in names]
    weights = minimize(loss, np.full(len(names), 0.5), bounds=bounds).x.round(3)
    return dict(zip(names, np.where(abs(weights) < NEGLIGIBLE, 0.0, weights).tolist(), strict=True))


def combination(method: Panel, more: Iterable[Item] = ()) -> dict[str, dict[str, float]]:
    """All the weights of one method. Confidence is fitted last, with the others in use.

    `more` questions count only for the weights within one sentence.
    """
    items = held_out()
    documents = [d for file in DEV_FILES for d in read_labelled_documents(SHARED / "benchmarks" / file)]
    texts = [labelled_document(document, SCHEMES["chains"]) for document in documents]
    texts += filter(None, map(labelled_question, items["dpr"]))
    by_regime = defaultdict(list)
    for sample in (
        *question_samples(method, (i for some in items.values() for i in some)),
        *(sample for sample in question_samples(method, more) if sample.regime == "sentence"),
        *close_call_samples(method, texts),
    ):
        by_regime[sample.regime].append(sample)
    found = {f"{method.name} {regime}": fitted(samples) for regime, samples in by_regime.items()}
    method.model.card["combination"] = found
    found[f"{method.name} confidence"] = fit_confidence(judge(method, documents)[1], {"whole way": 0.5})
    return found


def main() -> None:
    with training_run(argparse.ArgumentParser(description=__doc__), COMBINATION) as options:
        train = [item for group in split("dpr").train for item in group]
        ranker = weights_of("evidence")
        ranker.clear()
        ranker.update(fit(described(train, Corpus(None)), train, GROUPS))
        settings = Settings(starter_index())
        # The document model was trained on DPR, which alone would overrate it on hard questions.
        hard = filter(None, map(with_pronoun, split("winogrande").held_out))
        weights = combination(EvidenceMethod(settings)) | combination(Hybrid(settings), hard)
        (options.output / COMBINATION).write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
