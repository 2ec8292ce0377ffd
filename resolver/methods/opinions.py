"""Answer a question by a weighted sum of several sources' log-probabilities."""

from collections.abc import Callable, Mapping

import numpy as np

from resolver.discourse.mask import against
from resolver.discourse.rescoring import log_shares
from resolver.discourse.salience import Linker, salience
from resolver.discourse.verdicts import Verdict, margins_of
from resolver.methods.base import text_order
from resolver.syntax.cases import Case
from resolver.weights import softmax

type Adviser = Callable[[Case], np.ndarray]
"""Gives a score for each candidate and, last, one for "none of these"."""

GRAMMAR = "agreement and binding"


def regime_of(case: Case) -> str:
    """Which weights apply. Within one sentence there is no discourse to make an entity salient."""
    if case.question.pronoun == "_":
        return "blank"
    sentences = {
        case.parse.sentence_of[mention.head] for mention in (*case.candidates, case.pronoun) if mention
    }
    return "passage" if len(sentences) > 1 or case.question.allow_none else "sentence"


def grammar(case: Case) -> np.ndarray:
    """What agreement and binding hold against each candidate, beyond what they hold against them all."""
    held = np.array(
        [against(case.parse, case.pronoun, mention) if mention else 0.0 for mention in case.candidates]
    )
    return np.append(held.min() - held, 0.0)


def none_of_these(case: Case) -> np.ndarray:
    """A constant, whose weight is the prior of "none of these"."""
    return np.append(np.zeros(len(case.candidates)), 1.0)


def by_linker(linker: Linker) -> Adviser:
    """A linker as a source. A candidate that the text lacks is as likely as the others on average."""

    def opinion(case: Case) -> np.ndarray:
        logs = log_shares(salience(case, linker))
        missing = np.array([mention is None for mention in case.candidates])
        if not missing.all():
            logs[:-1][missing] = logs[:-1][~missing].mean()
        return logs

    return opinion


def opinions_of(case: Case, sources: Mapping[str, Adviser]) -> dict[str, np.ndarray]:
    """Each source's scores for the answers that the question allows."""
    return {
        name: source(case)[: len(case.candidates) + case.question.allow_none]
        for name, source in sources.items()
    }


def runner_up(case: Case, scores: list[float], choice: int) -> int:
    """The best candidate after the chosen one."""
    order = text_order(case)
    others = (number for number in range(len(order)) if number != choice)
    return min(others, key=lambda number: (-scores[number], order[number]), default=choice)


def weighed(case: Case, sources: Mapping[str, Adviser], weights: Mapping[str, float], name: str) -> Verdict:
    """The likeliest answer, and what put it ahead. A source with no weight is not run."""
    opinions = opinions_of(case, {source: sources[source] for source, weight in weights.items() if weight})
    parts = {source: weights[source] * values for source, values in opinions.items()}
    verdict = Verdict.most_probable(softmax(np.sum(list(parts.values()), 0)), text_order(case), name)
    if verdict.choice is None:
        return verdict.because("none of the candidates fits")
    verdict.trace |= margins_of(parts, verdict.choice, runner_up(case, verdict.scores, verdict.choice))
    return verdict
