"""MUC, B-cubed and CEAF over many documents, as the CoNLL reference scorer pools them."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scorch import scores

from indexing.errors import InputError
from resolver.evaluation.documents import Clusters, Document, Tokens, without_singletons
from resolver.evaluation.statistics import Json, f_score, set_score, share

type ChainSets = list[set[Tokens]]

# Each metric, and the denominator that turns its recall or precision back into a count that can be pooled.
_METRICS = {
    "muc": (scores.muc, lambda chains: sum(map(len, chains)) - len(chains)),
    "bcub": (scores.b_cubed, lambda chains: sum(map(len, chains))),
    "ceafm": (scores.ceaf_m, lambda chains: sum(map(len, chains))),
    "ceafe": (scores.ceaf_e, len),
}
_AVERAGED = ("muc", "bcub", "ceafe")


def _overlapping(key: Clusters, response: Clusters) -> Iterator[tuple[ChainSets, ChainSets]]:
    """Groups of chains that share no mention with the rest.

    Every metric is a sum over these groups, which spares a long document the table of all pairs of chains.
    It also avoids the case on which scorch's CEAF fails, a key and a response with nothing in common.
    """
    linked = DisjointSet(mention for chain in (*key, *response) for mention in chain)
    for chain in (*key, *response):
        for mention in chain[1:]:
            linked.merge(chain[0], mention)
    groups: dict[Tokens, tuple[ChainSets, ChainSets]] = {}
    for side, chains in enumerate((key, response)):
        for chain in chains:
            groups.setdefault(linked[chain[0]], ([], []))[side].append(set(chain))
    yield from groups.values()


def _counts(name: str, groups: Sequence[tuple[ChainSets, ChainSets]]) -> tuple[float, int, float, int]:
    """A metric's numerator and denominator of recall, then of precision."""
    metric, size = _METRICS[name]
    scored = [(metric(key, response), key, response) for key, response in groups if key and response]
    return (
        math.fsum(recall * size(key) for (recall, _, _), key, _ in scored),
        sum(size(key) for key, _ in groups),
        math.fsum(precision * size(response) for (_, precision, _), _, response in scored),
        sum(size(response) for _, response in groups),
    )


def _f_score(recalled: float, in_key: float, precise: float, in_response: float) -> Json:
    return f_score(share(recalled, in_key), share(precise, in_response))


def conll_counts(key: Clusters, response: Clusters) -> list[float]:
    """One document's counts for the CoNLL average. They can be summed over documents."""
    groups = list(_overlapping(key, response))
    return [count for name in _AVERAGED for count in _counts(name, groups)]


def conll_of_counts(counts: np.ndarray) -> float:
    """The CoNLL average of summed `conll_counts`."""
    return sum(_f_score(*metric)["f1"] for metric in counts.reshape(len(_AVERAGED), -1).tolist()) / len(
        _AVERAGED
    )


def score_clusters(pairs: Iterable[tuple[Clusters, Clusters]]) -> Json:
    """Pool each document's key and response. `conll` is the mean F1 of MUC, B³ and CEAF-e."""
    groups = [group for key, response in pairs for group in _overlapping(key, response)]
    keys = [chain for key, _ in groups for chain in key]
    responses = [chain for _, response in groups for chain in response]
    result: Json = {name: _f_score(*_counts(name, groups)) for name in _METRICS}
    matched = sum(len(set().union(*key) & set().union(*response)) for key, response in groups)
    result["mentions"] = set_score(matched, sum(map(len, keys)), sum(map(len, responses)))
    result["conll"] = round(sum(result[name]["f1"] for name in _AVERAGED) / len(_AVERAGED), 6)
    return result


def _by_name(documents: Sequence[Document], side: str) -> dict[str, Document]:
    named: dict[str, Document] = {}
    for document in documents:
        if named.setdefault(document.title, document) is not document:
            raise InputError(f"the {side} has two documents called {document.title!r:.100}")
    return named


def score_files(key: Sequence[Document], response: Sequence[Document], singletons: bool = True) -> Json:
    """Score documents paired by name and part, or the only one of each file. A missing response is empty."""
    keys, responses = _by_name(key, "key"), _by_name(response, "response")
    if len(key) == len(response) == 1:
        responses = {key[0].title: response[0]}
    if not keys.keys() & responses.keys():
        raise InputError(
            f"no document has the same name in the key ({list(keys)[:2]!r:.150}) "
            f"and the response ({list(responses)[:2]!r:.150})"
        )
    pairs = []
    for title, document in keys.items():
        other = responses.get(title)
        if other and len(other.words) != len(document.words):
            raise InputError(
                f"document {title!r:.100} has {len(document.words):,} tokens in the key and "
                f"{len(other.words):,} in the response: mentions can be compared only on the same tokens"
            )
        gold, found = document.clusters, other.clusters if other else ()
        pairs.append((gold, found) if singletons else (without_singletons(gold), without_singletons(found)))
    return score_clusters(pairs) | {
        "documents": len(keys),
        "singletons": "kept" if singletons else "dropped",
        "missing": [title for title in keys if title not in responses],
        "ignored": [title for title in responses if title not in keys],
    }
