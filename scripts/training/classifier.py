"""Train the lecture's pair classifiers on OntoGUM and LitBank train."""

import argparse
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from resolver.discourse.head import numbered
from resolver.discourse.mention_features import Sheet
from resolver.discourse.pairs import OFFSETS, Pairs, count_before, pairs_of
from resolver.evaluation.benchmarks import read_labelled_documents
from resolver.examples.corpus import Corpus
from resolver.methods.classifier import LEXICAL, columns_of
from resolver.syntax.parser import parse_text
from resolver.training.labels import SCHEMES, labelled_document
from resolver.training.targets import match
from scripts.training.corpus import SHARED, as_bytes, frequent, save
from scripts.training.destination import training_run

FILES = ("ontogum/train.conllu.gz", "litbank/train.conll.gz")


def examples() -> Iterator[tuple[Sheet, Pairs, np.ndarray]]:
    """As in Bengtson and Roth: a mention's nearest true antecedent is a yes, and each other entity's
    mention a no. LitBank's silence about a mention says nothing of its links.
    """
    corpus = Corpus(None)
    for document in (d for file in FILES for d in read_labelled_documents(SHARED / "benchmarks" / file)):
        parse = parse_text(document.text, document.speakers)
        matched = match(labelled_document(document, SCHEMES["chains"]), parse, add_missed=False)
        sheet, entities = Sheet(parse, matched.mentions), matched.entities
        for pairs in pairs_of(sheet, corpus):
            marked = entities[pairs.rows] >= 0
            right = marked & (entities[pairs.rows] == entities[pairs.columns])
            kept = (marked | (not document.marks_singletons)) & (
                ~right | (count_before(right, pairs.rows) == 0)
            )
            yield sheet, Pairs(*(part[kept] for part in pairs)), right[kept]


def train() -> dict[str, np.ndarray]:
    """The weights of both classifiers, with the names of their words."""
    data = list(examples())
    sheets = dict.fromkeys(sheet for sheet, _, _ in data)
    labels = {sheet: [sheet.labels(number)[LEXICAL] for number in range(len(sheet))] for sheet in sheets}
    numbers = frequent((label for rows in labels.values() for row in rows for label in row), 20)
    words = {sheet: numbered(rows, numbers) for sheet, rows in labels.items()}
    sizes = int(OFFSETS[-1]), len(numbers) + 1
    active = np.vstack(
        [columns_of(sheet, pairs, words[sheet], *sizes).astype(np.int32) for sheet, pairs, _ in data]
    )
    starts = np.arange(0, active.size + 1, active.shape[1])
    shape = len(active), 2 * (sizes[0] + 2 * sizes[1])
    table = csr_matrix((np.ones(active.size, np.float32), active.ravel(), starts), shape)
    model = LogisticRegression(alpha=1 / 0.3, fit_intercept=False, max_iter=120)
    weights = model.fit(table, np.concatenate([right for _, _, right in data])).coef_[0].astype(np.float16)
    return {"weights": weights, "names": as_bytes("\n".join(numbers)), "pair_values": np.array(sizes[0])}


if __name__ == "__main__":
    with training_run(argparse.ArgumentParser(description=__doc__), "classifier.npz") as options:
        save("classifier", train(), options.output)
