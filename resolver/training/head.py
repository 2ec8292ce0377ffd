"""The coreference head's weights before training, and its losses."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from resolver.discourse import network
from resolver.discourse.boundaries import CUES, HEAD_CUES, REACH, VERB
from resolver.discourse.head import one_hot
from resolver.discourse.pairs import OFFSETS
from resolver.training.lessons import UNKNOWN, Lesson, LessonPassage, Shapes

_PAIR, _EDGE, _LABEL = 128, 64, 64
_LABEL_DROPOUT = 0.1
_NAMING_WEIGHT, _SHAPE_WEIGHT, _MEMBER_WEIGHT = 1.0, 0.5, 0.5
_VERB_WEIGHT = 3.0
_NEVER = -1e4


def new_head(labels: int, width: int, contextual: bool) -> dict[str, Tensor]:
    """Small random weights. A head on an encoder is wider, and finds mentions too."""
    mention, pair, match = (320, _PAIR, 192) if contextual else (128, 80, 48)
    shapes: dict[str, tuple[int, ...]] = {
        "labels": (labels, _LABEL), "labelled": (_LABEL, mention), "vectors": (width, mention),
        "own_hidden": (mention, 96), "own": (96, network.LISTED + 1),
        "later": (mention, pair), "earlier": (mention, pair),
        "query": (mention, match), "key": (mention, match),
        "query_vectors": (width, match), "key_vectors": (width, match), "product": (match, pair),
        "pair": (int(OFFSETS[-1]), pair), "pair_hidden": (pair, pair // 2), "score": (pair // 2, 2),
        "match": (match, 2),
    }  # fmt: skip
    if contextual:
        shapes |= {"finder_hidden": (width, _EDGE), "finder_labels": (HEAD_CUES, _EDGE), "finder": (_EDGE,)}
        for side in (*REACH, VERB):
            shapes |= {f"{side}_mention": (width, _EDGE), f"{side}_word": (width, _EDGE)}
            shapes |= {f"{side}_cues": (CUES, _EDGE), f"{side}_score": (_EDGE,)}
    scales = {"labels": 0.03, "pair": 0.1, "first_cues": 0.5, "last_cues": 0.5, "verb_cues": 0.5}
    generator = torch.Generator().manual_seed(0)
    head = {
        name: torch.randn(shape, generator=generator) * scales.get(name, shape[0] ** -0.5)
        for name, shape in shapes.items()
    }
    head["match"][:, network.SAME] = 0.5
    return head


def _tensor(array: np.ndarray, like: Tensor) -> Tensor:
    return torch.from_numpy(array).to(like.device)


def _log_sums(values: Tensor, rows: Tensor, size: int) -> Tensor:
    """The log of the sum of the exponentials of each row's values."""
    tops = values.new_full((size,), _NEVER).scatter_reduce(0, rows, values.detach(), "amax")
    sums = values.new_zeros(size).index_add(0, rows, (values - tops[rows]).exp())
    return sums.clamp(min=1e-30).log() + tops


def _binary(logits: Tensor, targets: np.ndarray) -> Tensor:
    known = _tensor(targets != UNKNOWN, logits)
    wanted = _tensor(targets, logits)[known].float()
    return functional.binary_cross_entropy_with_logits(logits[known], wanted, reduction="sum")


def link_loss(
    head: Mapping[str, Tensor],
    lesson: Lesson,
    piece: LessonPassage,
    involved: np.ndarray,
    labels: np.ndarray,
    vectors: Tensor,
    dropout: float,
) -> Tensor:
    """The marginal log-likelihood of a right outcome for each of a piece's mentions.

    `labels` and `vectors` are those of the `involved` mentions, which are sorted.
    """
    own, pairs = slice(piece.mentions.start, piece.mentions.stop), piece.pairs

    def drop(values: Tensor) -> Tensor:
        return functional.dropout(values, dropout)

    shown = _tensor(labels, vectors) * (torch.rand(labels.shape, device=vectors.device) > _LABEL_DROPOUT)
    described = network.describe_mentions(head, shown, drop(vectors), drop)
    later, earlier = (_tensor(involved.searchsorted(side), vectors) for side in (pairs.rows, pairs.columns))
    scores = network.score_pairs(head, described, later, earlier, _tensor(one_hot(pairs), vectors))
    logits, size = scores[:, network.SAME], len(piece.mentions)
    rows, right = _tensor(pairs.rows - own.start, vectors), _tensor(piece.right, vectors)
    own_logits = described["own"][-size:]
    kinds = own_logits[:, : network.LISTED]
    total = torch.logaddexp(_log_sums(logits, rows, size), kinds.logsumexp(1))
    true_kinds = kinds.masked_fill(~_tensor(lesson.kinds[own], vectors), _NEVER).logsumexp(1)
    true = torch.logaddexp(_log_sums(logits[right], rows[right], size), true_kinds)
    loss = (total - true) @ _tensor(lesson.weights[own], vectors)
    # A chain of pronouns goes wrong from its first error on, so each also learns its noun phrase.
    naming = (
        lesson.third_person[pairs.rows] & ~lesson.pronoun[pairs.columns] & ~lesson.kinds[pairs.rows].any(1)
    )
    named = _tensor(naming & np.isin(pairs.rows, pairs.rows[naming & piece.right]), vectors)
    total, true = (_log_sums(logits[kept], rows[kept], size) for kept in (named, named & right))
    return (
        loss
        + _NAMING_WEIGHT * (total - true).sum()
        + _binary(own_logits[:, network.LISTED], lesson.listed[own])
        + _MEMBER_WEIGHT * _binary(scores[:, network.MEMBER], piece.members)
    )


def shape_loss(head: Mapping[str, Tensor], shapes: Shapes, states: Tensor) -> Tensor:
    """The loss of finding heads and the edges of their mentions, from the vectors of a passage's words."""
    loss = _binary(network.score_heads(head, states, _tensor(shapes.cues, states)), shapes.heads)
    for side, choices in shapes.choices.items():
        if len(choices.anchors):
            arrays = (choices.anchors, *choices.edges, choices.places)
            anchors, words, cues, possible, places = (_tensor(array, states) for array in arrays)
            logits = network.score_edges(head, side, states, anchors, words, cues).masked_fill(
                ~possible, _NEVER
            )
            missed = functional.cross_entropy(logits, places, ignore_index=UNKNOWN, reduction="sum")
            loss = loss + missed * (_VERB_WEIGHT if side == VERB else 1)
    return _SHAPE_WEIGHT * loss
