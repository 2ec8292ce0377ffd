"""Learn a static vector and a polarity for each common lemma: resolver/data/vectors.npz.

The vectors are a truncated SVD of positive pointwise mutual information (Levy and Goldberg 2014). Polarity is
a logistic regression on them, fitted to the seed words below and their WordNet synonyms.
"""

import re
from array import array
from collections import Counter

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.utils.extmath import randomized_svd

from resolver.syntax import wordnet
from resolver.syntax.lexicon import is_common_word, look_up
from scripts.training.corpus import DATA, as_bytes, corpus_lines

WORDS, CONTEXTS, WIDTH, WINDOW = 20_000, 6_000, 112, 3
GOOD = """able accept achieve admire adore amazing appreciate approve attractive beautiful benefit best better
brave brilliant calm capable careful celebrate charming cheer clean clever comfort competent confident
congratulate correct cute delicious delight dependable diligent earn efficient elegant encourage enjoy
excellent experienced fair faithful famous fast fix friendly fun funny generous gentle gift glad good graceful
grateful great handsome happy healthy help helpful hero honest honor hug impress improve innocent inspire
intelligent kind kiss knowledgeable like love lovely loyal lucky nice outstanding patient perfect please
pleasant polite popular powerful praise promote prosper protect proud qualified reliable rescue respect reward
rich safe satisfy save skilled skillful smart smile strong succeed success successful superior support sweet
talented thank thoughtful triumph trust useful valuable victory warm wealthy welcome win wise wonderful"""
BAD = """abuse accuse afraid angry annoy arrest arrogant attack awful bad betray blame boring break broken bully
careless cheat clumsy complain corrupt coward crash crime criticize cruel damage dangerous defeat despise destroy
die dirty disappoint disgust dishonest dislike drunk dumb embarrass evil fail failure fear foolish forget
fraud furious greedy guilty harass harm hate helpless horrible hurt idiot ignore ill incompetent inferior injure
insult jealous kill late lazy liar lie lonely lose loser loud mad mess miserable mistake mock murder nasty
neglect noisy offend pain poor punch punish reject rob rotten rude ruin sad scare scold selfish sick slow smelly
steal stink stupid sue suffer terrible threaten tired trouble ugly unfair unhappy upset useless violent weak
worse worst wrong yell"""


def lemma_of(word: str) -> str:
    """The lemma that a word most likely has: as a verb, unless it is an adjective or noun as it stands."""
    if look_up(word, "a").category == "all" and not word.endswith(("ed", "ing")):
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
    tokens = tokens[tokens >= 0]
    share = np.bincount(tokens) / len(tokens)
    keep = np.random.default_rng(0).random(len(tokens), dtype=np.float32) < np.sqrt(5e-4 / share)[tokens]
    return vocabulary, aliases, tokens[keep]


def factorise(tokens: np.ndarray) -> np.ndarray:
    """Unit vectors from the words' neighbours."""
    counts = np.zeros(WORDS * CONTEXTS, dtype=np.float32)
    for gap in range(1, WINDOW + 1):
        for word, context in ((tokens[gap:], tokens[:-gap]), (tokens[:-gap], tokens[gap:])):
            pairs = (word * CONTEXTS + context)[context < CONTEXTS]
            np.add.at(counts, pairs, np.float32(1 / gap**0.5))
    matrix = counts.reshape(WORDS, CONTEXTS)
    columns = matrix.sum(0) ** 0.75
    matrix /= matrix.sum(1, keepdims=True)
    matrix /= columns / columns.sum()
    np.log(np.maximum(matrix, 1, out=matrix), out=matrix)
    left, values, _ = randomized_svd(matrix, WIDTH, n_iter=3, random_state=0)
    vectors = left * values**0.5
    vectors -= vectors.mean(0)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def polarity(vocabulary: list[str], vectors: np.ndarray) -> np.ndarray:
    """From -1 (bad) to 1 (good)."""
    place = {lemma: number for number, lemma in enumerate(vocabulary)}
    seeds = {word: int(words is GOOD) for words in (GOOD, BAD) for word in words.split() if word in place}
    similar = {other: label for word, label in seeds.items() for other in look_up(word, "a").synonyms[:3]}
    labels = {word: label for word, label in (similar | seeds).items() if word in place}
    model = LogisticRegression(C=3, fit_intercept=False, class_weight="balanced")
    model.fit(vectors[[place[word] for word in labels]], list(labels.values()))
    scores = 2 * model.predict_proba(vectors)[:, 1] - 1
    scores[[place[word] for word in seeds]] = [2 * label - 1 for label in seeds.values()]
    return scores


def main() -> None:
    """Train and save."""
    vocabulary, aliases, tokens = read_corpus()
    vectors = factorise(tokens)
    np.savez_compressed(
        DATA / "vectors.npz",
        words=as_bytes(" ".join([*vocabulary, *aliases])),
        numbers=np.array([*range(len(vocabulary)), *aliases.values()], dtype=np.int16),
        vectors=np.round(vectors * 127).astype(np.int8),
        polarity=polarity(vocabulary, vectors).astype(np.float16),
    )


if __name__ == "__main__":
    main()
