"""Learn to read "her", "'s" and "'d" from text that spells each choice out: resolver/data/wordings.npz.

"His" and "him" stand for the two readings of "her". The others are "has" or "is", and "had" or "would".
"""

import argparse
import re
from collections import defaultdict

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from resolver.syntax.contractions import READINGS, verb_clues
from resolver.syntax.lexicon import look_up
from resolver.syntax.possessives import possessive_clues
from resolver.syntax.wordings import CONTEXT
from scripts.training.corpus import as_bytes, corpus_lines, frequent, save
from scripts.training.destination import training_run

PRONOUN = re.compile(r" [hH]i[ms]\b")
AUXILIARY = re.compile(r" ([hH]e|[sS]he|[iI]t|[tT]hey) (has|is|had|would) ")
LEAST = 3
HELD_OUT = 20  # One example in this many.

type Wording = tuple[list[str], bool]


def _examples() -> dict[str, list[Wording]]:
    found: dict[str, list[Wording]] = defaultdict(list)
    auxiliaries = []
    for line in corpus_lines():
        for match in PRONOUN.finditer(line):
            start, end = match.span()
            if clues := possessive_clues(
                line[max(start - CONTEXT, 0) : start], line[end : end + CONTEXT], "he"
            ):
                found["her"].append((clues, match[0].endswith("s")))
        for match in AUXILIARY.finditer(line):
            auxiliaries.append((match[2], verb_clues(match[1], line[match.end() : match.end() + CONTEXT])))
    # "Have" is contracted only before a participle, or "better".
    verbs = {clues[1] for auxiliary, clues in auxiliaries if auxiliary == "would"}
    irregular = {form for verb in verbs for form in look_up(verb, "v").irregular_forms}
    irregular |= set("become better come cost cut hit hurt let put quit read run set shut spread".split())
    for contraction, (perfect, other) in READINGS.items():
        for auxiliary, clues in auxiliaries:
            participle = clues[1].endswith("ed") or clues[1] in irregular
            if auxiliary == other or (auxiliary == perfect and participle):
                found[contraction].append((clues, auxiliary == perfect))
    return found


def _fit(choice: str, examples: list[Wording]) -> dict[str, float]:
    """The weights of a sparse model. How it does on the examples held out is printed."""
    numbers = frequent((clue for clues, _ in examples for clue in clues), LEAST)
    columns = np.array([[numbers.get(clue, 0) for clue in clues] for clues, _ in examples], dtype=np.int32)
    starts = np.arange(0, columns.size + 1, columns.shape[1], dtype=np.int32)
    features = csr_matrix(((columns > 0).ravel().astype(float), columns.ravel(), starts))
    labels = np.array([label for _, label in examples])
    held = np.arange(len(labels)) % HELD_OUT == 0
    model = LogisticRegression(
        l1_ratio=1, alpha=1 / 1.5, solver="liblinear", fit_intercept=False, tol=1e-3, random_state=0
    ).fit(features[~held], labels[~held])
    right = model.predict(features[held]) == labels[held]
    print(f"{choice}: {right.mean():.1%} right of {held.sum():,} held out from {len(labels):,}")
    return {f"{choice} {clue}": weight for clue, n in numbers.items() if (weight := model.coef_[0][n])}


def main() -> None:
    """Fit a model for each choice, and write them as one table."""
    with training_run(argparse.ArgumentParser(description=__doc__), "wordings.npz") as options:
        weights: dict[str, float] = {}
        for choice, examples in _examples().items():
            weights |= _fit(choice, examples)
        table = np.array([0, *weights.values()], dtype=np.float16)
        save("wordings", {"names": as_bytes("\n".join(weights)), "weights": table}, options.output)


if __name__ == "__main__":
    main()
