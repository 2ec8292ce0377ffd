"""What a linker makes of a question's candidates."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from resolver.discourse.scores import LinkScores
from resolver.discourse.trails import Trails
from resolver.syntax.cases import Case
from resolver.syntax.mentions import Mention, mentions_in
from resolver.syntax.parse import Parse

type Linker = Callable[[Parse, list[Mention] | None], LinkScores]


def scores_of_case(case: Case, linker: Linker) -> tuple[LinkScores, int, list[int | None]]:
    """The scores of a case's text, with its own mentions; the pronoun's number; and each candidate's."""
    given = {mention.head: replace(mention) for mention in (*case.candidates, case.pronoun) if mention}
    found = [mention for mention in mentions_in(case.parse) if mention.head not in given]
    mentions = sorted([*found, *given.values()], key=lambda mention: mention.head)
    number_at = {mention.head: number for number, mention in enumerate(mentions)}
    numbers = [number_at[mention.head] if mention else None for mention in case.candidates]
    return linker(case.parse, mentions), number_at[case.pronoun.head], numbers


def salience(case: Case, linker: Linker) -> np.ndarray:
    """The probability of each candidate, with the other mentions on its trail, and last that of any other."""
    scores, pronoun, numbers = scores_of_case(case, linker)
    trails = Trails(scores)
    for number in range(pronoun):
        trails.follow(number)
    wanted = [None if number is None else trails.of[number] for number in numbers]
    found = {rival.trail: rival.probability for rival in trails.rivals(pronoun)}
    shares = [0.0 if trail is None else found.get(trail, 0.0) / wanted.count(trail) for trail in wanted]
    return np.array([*shares, max(1 - sum(shares), 0.0)])
