"""Train the linear rankers on DPR train: resolver/data/{evidence,surface,mention-ranker}.json."""

import argparse
import json
from collections.abc import Iterable

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from resolver.evaluation.benchmarks import Item
from resolver.examples.corpus import Corpus
from resolver.examples.features import GROUPS, Described, Features
from resolver.methods import evidence
from resolver.methods.linear import logits_of
from resolver.methods.mention_ranker import MentionRanker
from resolver.methods.surface import Surface
from resolver.syntax.cases import case_of
from resolver.training.questions_data import split
from scripts.training.destination import training_run

RANKERS = {
    "evidence": evidence.GROUPS,
    Surface.name: Surface.groups,
    MentionRanker.name: MentionRanker.groups,
}
STRENGTH = 0.1
type Rows = list[list[Features]]


def training_items() -> list[Item]:
    """DPR train without the items that copy an evaluation set."""
    parts = split("dpr")
    return [item for group in parts.train for item in group] + parts.held_out


def described(items: Iterable[Item], corpus: Corpus) -> Rows:
    """Every group's features for each item's candidates."""
    return [
        Described(case_of(item.question, (item.question.text,)), corpus).features(GROUPS) for item in items
    ]


def fit(rows: Rows, items: list[Item], groups: Iterable[str], strength: float = STRENGTH) -> Features:
    """Logistic regression on the difference between the right and the wrong candidate."""
    prefixes = tuple(f"{group}:" for group in groups)
    sides = [
        [row[item.answer or 0], row[1 - (item.answer or 0)]] for row, item in zip(rows, items, strict=True)
    ]
    vectoriser = DictVectorizer()
    table = vectoriser.fit_transform(
        [{k: v for k, v in f.items() if k.startswith(prefixes)} for s in sides for f in s]
    )
    signs = np.resize([1, -1], len(items))
    model = LogisticRegression(alpha=1 / strength, fit_intercept=False, max_iter=1000)
    model.fit((table[0::2] - table[1::2]).multiply(signs[:, None]).tocsr(), signs)
    weights = zip(vectoriser.feature_names_, model.coef_[0].round(4).tolist(), strict=True)
    return {name: weight for name, weight in weights if abs(weight) > 0.002}


def out_of_fold(
    rows: Rows, items: list[Item], groups: Iterable[str], strength: float = STRENGTH
) -> np.ndarray:
    """Each item's logits from a ranker that saw neither it nor its twin."""
    logits = np.zeros((len(items), 2))
    for train, test in GroupKFold(10).split(items, groups=[item.group for item in items]):
        weights = fit([rows[n] for n in train], [items[n] for n in train], groups, strength)
        logits[test] = [logits_of(rows[n], weights) for n in test]
    return logits


def accuracy(logits: np.ndarray, items: list[Item]) -> float:
    """The percentage right, with a tie as half."""
    margins = (logits[:, 0] - logits[:, 1]) * [1 - 2 * (item.answer or 0) for item in items]
    return float(100 * np.mean((np.sign(margins) + 1) / 2))


def main() -> None:
    """Train, save, and print each ranker's cross-validated accuracy."""
    parser = argparse.ArgumentParser(description=__doc__)
    with training_run(parser, *(f"{name}.json" for name in RANKERS)) as options:
        items = training_items()
        rows = described(items, Corpus(None))
        for name, groups in RANKERS.items():
            weights = json.dumps(fit(rows, items, groups), indent=0)
            (options.output / f"{name}.json").write_text(weights + "\n", encoding="utf-8")
            print(f"{name}: {accuracy(out_of_fold(rows, items, groups), items):.1f}% in ten folds")


if __name__ == "__main__":
    main()
