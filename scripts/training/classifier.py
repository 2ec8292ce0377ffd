"""Train the lecture's pair classifiers: resolver/data/classifier.npz."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from resolver.discourse.pairs import OFFSETS, count_before
from resolver.discourse.ranker import numbered
from resolver.methods.classifier import LEXICAL, columns_of
from scripts.training.corpus import as_bytes, frequent, save
from scripts.training.document_data import DOCUMENTS, Example, examples


def train(data: list[Example]) -> dict[str, np.ndarray]:
    """As in Bengtson and Roth: a mention's nearest true antecedent is a yes, and each other entity's
    mention a no.
    """
    data = [example for example in data if example.source in DOCUMENTS]
    numbers = frequent((label for example in data for row in example.labels for label in row[LEXICAL]), 20)
    sizes = int(OFFSETS[-1]), len(numbers) + 1
    columns, targets = [], []
    for example in data:
        words = numbered([row[LEXICAL] for row in example.labels], numbers)
        kept = ~example.right | (count_before(example.right, example.pairs.rows) == 0)
        columns.append(columns_of(example.sheet, example.pairs, words, *sizes)[kept].astype(np.int32))
        targets.append(example.right[kept])
    active = np.vstack(columns)
    starts = np.arange(0, active.size + 1, active.shape[1])
    shape = len(active), 2 * (sizes[0] + 2 * sizes[1])
    table = csr_matrix((np.ones(active.size, np.float32), active.ravel(), starts), shape)
    model = LogisticRegression(C=0.3, fit_intercept=False, max_iter=150).fit(table, np.concatenate(targets))
    weights = model.coef_[0].astype(np.float16)
    return {"weights": weights, "names": as_bytes("\n".join(numbers)), "pair_values": np.array(sizes[0])}


if __name__ == "__main__":
    save("classifier", train(list(examples())))
