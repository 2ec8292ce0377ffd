"""Learn from "him" and "his" whether "her" is possessive: resolver/data/possessives.npz."""

import re
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from resolver.syntax.possessives import CONTEXT, clues
from scripts.training.corpus import as_bytes, corpus_lines, frequent, save

PRONOUN = re.compile(r" [hH]i[ms]\b")
LEAST = 3
HELD_OUT = 20  # One example in this many.


def _examples() -> Iterator[tuple[list[str], bool]]:
    for line in corpus_lines():
        for match in PRONOUN.finditer(line):
            start, end = match.span()
            if found := clues(line[max(start - CONTEXT, 0) : start], line[end : end + CONTEXT], "he"):
                yield found, match[0].endswith("s")


def main() -> None:
    """Fit a sparse model, and print how it does on the examples held out."""
    examples = list(_examples())
    numbers = frequent((clue for found, _ in examples for clue in found), LEAST)
    columns = np.array([[numbers.get(clue, 0) for clue in found] for found, _ in examples], dtype=np.int32)
    starts = np.arange(0, columns.size + 1, columns.shape[1], dtype=np.int32)
    features = csr_matrix(((columns > 0).ravel().astype(float), columns.ravel(), starts))
    labels = np.array([possessive for _, possessive in examples])
    held = np.arange(len(labels)) % HELD_OUT == 0
    model = LogisticRegression(l1_ratio=1, C=1.5, solver="liblinear", tol=1e-3, random_state=0)
    model.fit(features[~held], labels[~held])
    chances = model.predict_proba(features[held])[:, 1]
    right, sure = (chances >= 0.5) == labels[held], abs(chances - 0.5) >= 0.4
    print(f"{held.sum():,} of {len(labels):,} held out: {right.mean():.1%} right")
    print(f"{sure.mean():.1%} have a chance of 0.9 or more: {right[sure].mean():.1%} right")
    weights = model.coef_[0]
    kept = [clue for clue, number in numbers.items() if weights[number]]
    arrays = {
        "names": as_bytes("\n".join(kept)),
        "weights": np.array([0, *(weights[numbers[clue]] for clue in kept)], dtype=np.float16),
        "bias": np.float16(model.intercept_[0]),
    }
    save("possessives", arrays)


if __name__ == "__main__":
    main()
