"""Judge a resolution against a gold document: chains, third-person pronouns, replacements and expletives."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from resolver.evaluation.coreference import score_clusters
from resolver.evaluation.documents import Clusters, Document, Mention, Offsets, best_match, without_singletons
from resolver.evaluation.statistics import Json, calibration_error, coverage_curve, rate, set_score
from resolver.results import Pronoun, Resolution

# The metric keeps its own lists, so that a change to the resolver cannot move what is measured.
THIRD_PERSON = re.compile(r"he|him|his|she|hers?|its?|they|them|theirs?|['’]em|(him|her|it|them)sel(f|ves)")
OTHER_PRONOUN = re.compile(
    r"i|me|my|mine|we|us|ours?|you|yours?|thou|thee|thy|thine|ye|(my|our|your|thy)sel(f|ves)"
    r"|this|that|these|those"
)

_PARSED_HEADS: WeakKeyDictionary[Document, Callable[[range], int]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Judgement:
    """One third-person pronoun that is `scored` (it has a gold antecedent), or was replaced, or both.

    `expected` and `predicted` are the nearest earlier non-pronoun mentions in its gold and predicted chains.
    `right` is the head rule, and `strict` asks too that the best-matching gold mention be the entity's.
    An `unjudged` replacement concerns a kind of entity that the key does not annotate.
    """

    token: int
    expected: Mention | None
    predicted: Mention | None
    right: bool
    strict: bool
    answer: Pronoun | None
    replaced: bool
    replacement_right: bool
    replacement_strict: bool
    unjudged: bool

    @property
    def scored(self) -> bool:
        """Whether the pronoun counts towards accuracy."""
        return self.expected is not None


@dataclass(frozen=True)
class DocumentScore:
    """What one document adds to the totals. `expletives` is (matched, gold, predicted), given gold syntax."""

    document: Document
    key: Clusters
    response: Clusters
    singletons: bool
    judgements: tuple[Judgement, ...]
    expletives: tuple[int, int, int] | None


def _head(document: Document, mention: Mention) -> int:
    """By the file's own syntax, or else by spaCy's parse of its tokens."""
    tokens = range(*mention)
    if len(tokens) == 1:
        return tokens[0]
    if heads := document.heads:
        tops = [token for token in tokens if heads[token] == token or heads[token] not in tokens]
        words = [token for token in tops if any(map(str.isalnum, document.words[token]))]
        return max(words or tokens, key=lambda top: (sum(heads[token] == top for token in tokens), top))
    if document not in _PARSED_HEADS:
        from resolver.syntax.parser import parse_tokens

        parse = parse_tokens(document.words, document.spaces, document.sentence_starts)
        _PARSED_HEADS[document] = parse.head_of
    return _PARSED_HEADS[document](tokens)


def _antecedents(document: Document, clusters: Clusters) -> dict[int, Mention]:
    """For each third-person pronoun, the nearest earlier mention in its chain that is not a pronoun."""
    found = {}
    for cluster in clusters:
        nouns: list[Mention] = []
        for start, end in cluster:
            word = document.words[start].lower() if end - start == 1 else ""
            if THIRD_PERSON.fullmatch(word):
                if nouns:
                    found[start] = nouns[-1]
            elif not OTHER_PRONOUN.fullmatch(word):
                nouns.append((start, end))
    return found


class _Gold:
    """Says whether a predicted mention names a pronoun's entity."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.entity = {m: number for number, cluster in enumerate(document.clusters) for m in cluster}
        self.covering: dict[int, list[Mention]] = {}
        for mention in self.entity:
            for token in range(*mention):
                self.covering.setdefault(token, []).append(mention)

    def judge(self, pronoun: int, mention: Mention | None, whole: Mention | None = None) -> tuple[bool, bool]:
        """By the head rule, and strictly. `whole` spans all the parts of a split antecedent."""
        entity = self.entity.get((pronoun, pronoun + 1))
        if entity is None or mention is None:
            return False, False
        around = self.covering.get(_head(self.document, mention), [])
        best = best_match(whole or mention, around)
        return any(self.entity[m] == entity for m in around), best is not None and self.entity[best] == entity

    def is_silent_on(self, pronoun: int, mention: Mention) -> bool:
        """Whether a key that marks even singletons has neither of the two, as LitBank has no things."""
        return (
            self.document.marks_singletons
            and (pronoun, pronoun + 1) not in self.entity
            and _head(self.document, mention) not in self.covering
        )


def _answers(offsets: Offsets, resolution: Resolution) -> dict[int, Pronoun]:
    tokens = (bisect_left(offsets.ends, pronoun.start + 1) for pronoun in resolution.pronouns)
    return dict(zip(tokens, resolution.pronouns, strict=True))


def _judgements(document: Document, offsets: Offsets, resolution: Resolution) -> Iterable[Judgement]:
    gold, answers = _Gold(document), _answers(offsets, resolution)
    expected = _antecedents(document, document.clusters)
    predicted = _antecedents(document, offsets.clusters(resolution))
    replaced = {token for token, answer in answers.items() if answer.trace.get("replaced")}
    for token in sorted(expected.keys() | replaced):
        spans = answers[token].antecedents if token in replaced else ()
        put_in = [mention for span in spans if (mention := offsets.tokens(span))]
        whole = (min(put_in)[0], max(end for _, end in put_in)) if put_in else None
        yield Judgement(
            token,
            expected.get(token),
            predicted.get(token),
            *gold.judge(token, predicted.get(token)),
            answers.get(token),
            token in replaced,
            *gold.judge(token, put_in[0] if put_in else None, whole),
            bool(put_in) and gold.is_silent_on(token, put_in[0]),
        )


def score_document(
    document: Document, resolution: Resolution, singletons: bool | None = None
) -> DocumentScore:
    """Judge a resolution of the document's words, however they were spaced.

    Singletons count if `singletons` says so or, by default, if the document's file annotates them.
    """
    offsets = Offsets(document.words, resolution.text)
    singletons = document.marks_singletons if singletons is None else singletons
    expletives = None
    if document.expletives is not None:
        answers = _answers(offsets, resolution).items()
        gold = {token for token in document.expletives if document.words[token].lower() == "it"}
        found = {token for token, it in answers if it.kind == "expletive" and it.text.lower() == "it"}
        expletives = (len(gold & found), len(gold), len(found))
    return DocumentScore(
        document,
        document.clusters if singletons else without_singletons(document.clusters),
        offsets.clusters(resolution, singletons),
        singletons,
        tuple(_judgements(document, offsets, resolution)),
        expletives,
    )


def summarise_documents(scores: Sequence[DocumentScore]) -> Json:
    """The pooled metrics of some documents."""
    judgements = [judgement for score in scores for judgement in score.judgements]
    scored = [judgement for judgement in judgements if judgement.scored]
    replaced = [judgement for judgement in judgements if judgement.replaced and not judgement.unjudged]
    unjudged = sum(judgement.unjudged for judgement in judgements)
    decisions = [(j.answer.confidence, j.right) for j in scored if j.answer and j.predicted]
    expletives = [score.expletives for score in scores if score.expletives]
    treatments = {"kept" if score.singletons else "dropped" for score in scores}
    return {
        "documents": len(scores),
        "words": sum(len(score.document.words) for score in scores),
        "singletons": treatments.pop() if len(treatments) == 1 else "by file",
        "coreference": score_clusters((score.key, score.response) for score in scores),
        "pronouns": {
            "accuracy": rate(sum(j.right for j in scored), len(scored)),
            "strict_accuracy": rate(sum(j.strict for j in scored), len(scored)),
            "linked": rate(sum(j.predicted is not None for j in scored), len(scored)),
            "calibration_error": calibration_error(decisions),
            "curve": coverage_curve(decisions, len(scored)),
        },
        "replacements": {
            "precision": rate(sum(j.replacement_right for j in replaced), len(replaced)),
            "strict_precision": rate(sum(j.replacement_strict for j in replaced), len(replaced)),
            "unjudged": unjudged,
            "precision_of_all": rate(sum(j.replacement_right for j in replaced), len(replaced) + unjudged),
            "share": rate(sum(j.replaced for j in scored), len(scored)),
        },
        "expletives": set_score(*map(sum, zip(*expletives, strict=True))) if expletives else None,
    }
