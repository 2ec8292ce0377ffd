"""Learn a static vector and a polarity for each common lemma: resolver/data/vectors.npz.

The vectors are a truncated SVD of positive pointwise mutual information (Levy and Goldberg 2014). Polarity is
a kernel regression on them, fitted to the words of polarity_seeds.txt.
"""

import argparse
import re
from array import array
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.utils.extmath import randomized_svd

from resolver.syntax import wordnet
from resolver.syntax.lexicon import is_common_word, look_up
from scripts.training.corpus import as_bytes, corpus_lines
from scripts.training.destination import training_run

WORDS, TOPICS, NEIGHBOURS, WIDTH = 20_000, 4_000, 1_500, 144
ADJECTIVES = frozenset("tired bored boring interested interesting excited experienced qualified".split())
NEUTRAL_AMONG = 1_200


def lemma_of(word: str) -> str:
    """The lemma that a word most likely has: as a verb, unless it is an adjective or noun as it stands."""
    if word in ADJECTIVES or (look_up(word, "a").category == "all" and not word.endswith(("ed", "ing"))):
        return word
    forms = wordnet.reader()._morphy(word, "v") or wordnet.reader()._morphy(word, "n") or [word]
    forms = [form for form in forms if f"{form}e" not in forms or word == form]
    return word if word in forms and not word.endswith("s") else str(min(forms, key=len))


def read_corpus() -> tuple[list[str], dict[str, int], np.ndarray]:
    """The commonest lemmas, forms such as "tired" that share a lemma's number, and the corpus as numbers."""
    numbers: dict[str, int] = {}
    stream = array("i")
    for line in corpus_lines():
        stream.extend(
            [numbers.setdefault(word, len(numbers)) for word in re.findall(r"[a-z]+", line.lower())]
        )
    tokens = np.frombuffer(stream, dtype=np.int32)
    frequency = np.bincount(tokens)
    lemmas = [lemma_of(word) if frequency[number] > 3 else "" for word, number in numbers.items()]
    totals: Counter[str] = Counter()
    for lemma, count in zip(lemmas, frequency.tolist(), strict=True):
        totals[lemma] += count * (len(lemma) > 1)
    vocabulary = [lemma for lemma, _ in totals.most_common(WORDS)]
    place = {lemma: number for number, lemma in enumerate(vocabulary)}
    aliases = {
        word: place[lemma]
        for word, lemma in zip(numbers, lemmas, strict=True)
        if lemma in place and word not in place and is_common_word(word)
    }
    tokens = np.array([place.get(lemma, -1) for lemma in lemmas], dtype=np.int32)[tokens]
    return vocabulary, aliases, tokens[tokens >= 0]


def _information(tokens: np.ndarray, offsets: tuple[int, ...], contexts: int) -> np.ndarray:
    """Positive pointwise mutual information of each word with the commonest words at these offsets."""
    counts = np.zeros(WORDS * contexts, dtype=np.float32)
    for offset in offsets:
        context = np.roll(tokens, -offset)
        np.add.at(counts, (tokens * contexts + context)[context < contexts], np.float32(1))
    matrix = counts.reshape(WORDS, contexts)
    columns = matrix.sum(0) ** 0.75
    matrix /= matrix.sum(1, keepdims=True) + 1
    matrix /= columns / columns.sum()
    return np.log(np.maximum(matrix, 1, out=matrix), out=matrix)


def factorise(tokens: np.ndarray) -> np.ndarray:
    """Unit vectors. Neighbours by position show a word's use, and nearby content words its topic."""
    share = np.bincount(tokens) / len(tokens)
    content = tokens[
        np.random.default_rng(0).random(len(tokens), dtype=np.float32) < np.sqrt(1e-4 / share)[tokens]
    ]
    blocks = [_information(tokens, (offset,), NEIGHBOURS) for offset in (-2, -1, 1, 2)]
    matrix = np.hstack([*blocks, _information(content, (-3, -2, -1, 1, 2, 3), TOPICS)])
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True) + 1e-6
    left, values, _ = randomized_svd(matrix, WIDTH + 1, n_iter=3, random_state=0)
    # The first direction is little but frequency.
    vectors = (left * values**0.3)[:, 1:]
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)


def polarity(numbers: dict[str, int], vectors: np.ndarray) -> np.ndarray:
    """From -1 (bad) to 1 (good). Common words that are no seed count as neutral."""
    lines = map(
        str.split, Path(__file__).with_name("polarity_seeds.txt").read_text(encoding="utf-8").splitlines()
    )
    seeds = {word: 1.0 if sign == "+" else -1.0 for sign, *words in lines if sign != "#" for word in words}
    known = dict.fromkeys(range(NEUTRAL_AMONG), 0.0) | {
        numbers[w]: v for w, v in seeds.items() if w in numbers
    }
    model = KernelRidge(kernel="rbf", gamma=1.0, alpha=0.5).fit(vectors[list(known)], list(known.values()))
    scores = np.clip(1.3 * model.predict(vectors), -1, 1)
    scores[list(known)] = list(known.values())
    return scores


def train_vectors(target: Path) -> None:
    """Train and save."""
    vocabulary, aliases, tokens = read_corpus()
    vectors = factorise(tokens)
    np.savez_compressed(
        target,
        words=as_bytes(" ".join([*vocabulary, *aliases])),
        numbers=np.array([*range(len(vocabulary)), *aliases.values()], dtype=np.int16),
        vectors=np.round(vectors * 127).astype(np.int8),
        polarity=polarity({w: n for n, w in enumerate(vocabulary)} | aliases, vectors).astype(np.float16),
    )


if __name__ == "__main__":
    with training_run(argparse.ArgumentParser(description=__doc__), "vectors.npz") as options:
        train_vectors(options.output / "vectors.npz")
