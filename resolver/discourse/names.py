"""What a document shows about a name in one place holds wherever the name stands alone."""

from collections import Counter, defaultdict
from math import exp, log

from resolver.syntax.mentions import Mention, name_tokens
from resolver.syntax.parse import Parse
from resolver.syntax.words import SPEECH_VERBS, TITLES

_SIGN = {"he": -1.0, "she": 1.0}


def _log_odds(share: float) -> float:
    share = min(max(share, 0.03), 0.97)
    return log(share / (1 - share))


def pool_names(parse: Parse, mentions: list[Mention]) -> None:
    """Give each one-word name the kind of being and the gender that its other mentions suggest.

    Gender comes from a title or first name used with it, and from "his" or "her" in a clause that it heads.
    """
    beings: dict[str, Counter[str]] = defaultdict(Counter)
    leaning: dict[str, dict[object, float]] = defaultdict(dict)
    alone = []
    for number, mention in enumerate(mentions):
        if mention.form != "name":
            continue
        words = [parse.lower[token].rstrip(".") for token in name_tokens(parse, mention.head)]
        subject = mention.role.relation == "nsubj"
        speaks = subject and parse.lemmas[mention.role.predicate] in SPEECH_VERBS
        for word in set(words if mention.being == "person" else words[-1:]) - TITLES:
            beings[word][mention.being] += 1 + 2 * (words[0] in TITLES)
            beings[word]["person"] += speaks and mention.being != "group"
            if len(words) > 1 and (mention.gender or mention.feminine is not None):
                leaning[word][words[0]] = (
                    3 * _SIGN[mention.gender] if mention.gender else _log_odds(mention.feminine or 0)
                )
        if len(words) == 1 and not mention.gender:
            alone.append((words[0], mention))
            for later in mentions[number + 1 : number + 3] if subject else ():
                owns = (
                    later.case in ("possessive", "reflexive")
                    and mention.role.predicate in parse.ancestors(later.head)[:3]
                )
                if owns and later.gender:
                    leaning[words[0]][later.head] = 0.8 * _SIGN[later.gender]
    totals = {
        word: sum(votes.values())
        for word, votes in leaning.items()
        if len(votes) > 1 or max(map(abs, votes.values())) > 1
    }
    for word, mention in alone:
        known = [(count, being) for being, count in beings[word].items() if count and being != "unknown"]
        mention.being = max(known)[1] if known else mention.being
        if word in totals:
            odds = totals[word] + (0.0 if mention.feminine is None else _log_odds(mention.feminine))
            mention.feminine = 1 / (1 + exp(-max(min(odds, 5.0), -5.0)))
            mention.being = "person" if mention.being == "unknown" else mention.being
