"""Fit the weight of each source of opinion: resolver/data/combination.json.

Questions are the items that the reader and the mention ranker were not trained on, and the ranker on
precedents is trained again without them. Close calls come from the dev documents. Maximum likelihood also
calibrates.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from resolver.discourse.entities import Option
from resolver.discourse.linking import Reading, link, ranked_choice
from resolver.discourse.mention_features import Sheet
from resolver.discourse.verdicts import Verdict
from resolver.examples.corpus import Corpus
from resolver.home import starter_index
from resolver.methods.base import Settings
from resolver.methods.evidence import GROUPS, EvidenceMethod, constraint_logits, regime_of
from resolver.methods.hybrid import Hybrid
from resolver.methods.linear import weights_of
from resolver.syntax.cases import case_of
from resolver.syntax.mentions import mentions_in
from resolver.syntax.parser import parse_text
from scripts.training.corpus import DATA
from scripts.training.document_data import DOCUMENTS, UNKNOWN, documents, gold_entities
from scripts.training.rankers import described, fit
from resolver.training.questions_data import held_out, split

# A regime, each source's opinion, a fixed offset, and which candidates are right.
Sample = tuple[str, dict[str, np.ndarray], np.ndarray, np.ndarray]


def question_samples(method: EvidenceMethod) -> Iterator[Sample]:
    """DPR gives the weights for a sentence, WinoGrande for a blank, and GAP for a passage."""
    for items in held_out().values():
        for item in items:
            case = case_of(item.question)
            opinions, offset = method.opinions(case), constraint_logits(case)
            right = np.arange(len(offset)) == (len(offset) - 1 if item.answer is None else item.answer)
            yield regime_of(case), opinions.by_source, offset, right


def document_samples(method: EvidenceMethod) -> list[Sample]:
    """The close calls in which a rival is right."""
    samples = []
    for document in (document for source in DOCUMENTS for document in documents(source, "dev")):
        parse = parse_text(document.text)
        sheet = Sheet(parse, mentions_in(parse))
        gold = gold_entities(document, sheet)

        def choose(reading: Reading, number: int, options: list[Option], gold: np.ndarray = gold) -> Verdict:
            verdict = ranked_choice(reading, number, options)
            places = method.rivals(reading, number, options, verdict)
            right = np.array([gold[options[p].anchor.mentions[0]] == gold[number] != UNKNOWN for p in places])
            if len(places) > 1 and right.any():
                opinions = method.close_call_opinions(reading, number, [options[place] for place in places])
                samples.append(("document", opinions.by_source, np.zeros(len(places)), right))
            return verdict

        link(sheet, method.rank(sheet), choose, method.choose_for_noun)
    return samples


def fitted(samples: list[Sample]) -> dict[str, float]:
    """The maximum-likelihood weights. Only the bias of "none of these" may be negative."""
    names = sorted(samples[0][1])
    tables = [
        (np.stack([sources[name] for name in names], 1), offset, right)
        for _, sources, offset, right in samples
    ]

    def loss(weights: np.ndarray) -> float:
        logits = ((table @ weights + offset, right) for table, offset, right in tables)
        return float(
            sum(logsumexp(row) - logsumexp(row[right]) for row, right in logits) + 0.5 * weights @ weights
        )

    bounds = [(None, None) if name == "none" else (0, None) for name in names]
    return dict(
        zip(names, minimize(loss, np.full(len(names), 0.5), bounds=bounds).x.round(3).tolist(), strict=True)
    )


def main() -> None:
    """Fit and save."""
    train = [item for group in split("dpr").train for item in group]
    precedents = weights_of("evidence")
    precedents.clear()
    precedents.update(fit(described(train, Corpus(None)), train, GROUPS))
    weights: dict[str, float] = {}
    for kind in (EvidenceMethod, Hybrid):
        method = kind(Settings(Path(starter_index())))
        by_regime = defaultdict(list)
        for sample in (*question_samples(method), *document_samples(method)):
            by_regime[sample[0]].append(sample)
        if kind is Hybrid:
            questions = by_regime["sentence"] + by_regime["passage"]
            alone = [
                (name, {"reader": sources["reader"]}, 0 * offset, right)
                for name, sources, offset, right in questions
            ]
            weights["reader any reader"] = fitted(alone)["reader"]
        for regime, samples in by_regime.items():
            found = fitted(samples)
            print(method.name, regime, len(samples), found, flush=True)
            weights |= {f"{method.name} {regime} {name}": weight for name, weight in found.items()}
    (DATA / "combination.json").write_text(json.dumps(weights, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
