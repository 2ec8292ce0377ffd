"""Resolve a text whose links are given, so that tests of wording depend on no linker.

`{Ann} said {she} won` marks one entity. `{Tom|2}` is another, and `{they|1+2}` stands for both.
"""

import re
from collections import defaultdict

from resolver.discourse.chains import Discourse, Link
from resolver.output.answers import resolution_of
from resolver.output.options import Rewriting
from resolver.syntax.mentions import describe_span, mentions_in
from resolver.syntax.parser import parse_text
from resolver.syntax.voices import voices_of

_MARK = re.compile(r"\{([^{}|]+)(?:\|([\d+]+))?\}")


def unmarked(marked):
    return _MARK.sub(r"\1", marked)


def _marked_mentions(marked, parse, found):
    """Each marked mention with its entity: one of those found if it has the same head and form."""
    for match in _MARK.finditer(marked):
        start = len(unmarked(marked[: match.start()]))
        given = describe_span(parse, start, start + len(match[1]))
        same = (m for m in found if (m.head, m.form) == (given.head, given.form))
        yield next(same, given), match[2] or "1"


def linked(marked, confidence=1.0, turns=(), chunks=(), **options):
    parse = parse_text(unmarked(marked), turns)
    found = mentions_in(parse)
    given = list(_marked_mentions(marked, parse, found))
    mentions = sorted([*found, *(m for m, _ in given if m not in found)], key=lambda mention: mention.head)
    entity_of = {mentions.index(mention): entity for mention, entity in given}
    groups = defaultdict(list)
    for number in range(len(mentions)):
        groups[entity_of.get(number, number)].append(number)
    links = {n: Link("none", (), 1.0, "test") for n, mention in enumerate(mentions) if mention.is_pronoun}
    for number in links.keys() & entity_of.keys():
        members = [groups[entity] for entity in entity_of[number].split("+")]
        antecedents = tuple(next(n for n in group if n not in links) for group in members)
        links[number] = Link("entity", antecedents, confidence, "test")
    extents = [(mention.first, mention.end) for mention in mentions]
    confidences = [confidence] * len(mentions)
    discourse = Discourse(
        parse, mentions, voices_of(parse), list(groups.values()), links, extents, frozenset(), confidences
    )
    return resolution_of(discourse, 0.0, Rewriting(0.8, **options), chunks)
