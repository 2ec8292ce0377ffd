"""Divide a text among its speakers, by its "Name:" labels or by spans that a caller gives."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import pairwise

from resolver.results import Speakers
from resolver.syntax.lexicon import is_common_word, look_up
from resolver.syntax.parse import Parse, Turn
from resolver.syntax.words import TITLES, feminine_share
from resolver.text.labels import Label
from resolver.text.layout import Layout
from resolver.text.lines import FUNCTION_WORDS

_ROLES = frozenset(
    "agent ai assistant bot caller chair chairman client counsel customer doctor guest host human "
    "interviewee interviewer judge man moderator narrator nurse operator participant patient presenter "
    "reporter respondent speaker student teacher therapist user witness woman".split()
)
_FIELDS = frozenset(
    "abstract address answer args attn author authors bcc bio by caption cc con cons contact credit date "
    "description disclaimer edit editor eg email eta example faq fax from fyi http https id ie info "
    "ingredients isbn location name nb note notes p.s. photo pro pros ps question re review sent sku source "
    "step subject summary tel tip title tldr to todo update url warning website".split()
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]e|[Mm]y)\b|\bi[ ']")
_TALK = re.compile(r"\b(?:i|me|my|we|us|you|your|hi|hello|thanks|yes|yeah|ok|okay)\b|\?", re.IGNORECASE)
_THIRD_PERSON = re.compile(r"(?:He|She|His|Her)\b")
_SENTENCE = re.compile(r"[A-Z\"'(\[].*[a-zA-Z][.!?]")


def _words(label: Label) -> list[str]:
    return [word.rstrip(".") for word in label.name.lower().split() if word[0].isalpha()]


def _is_ordinary(word: str) -> bool:
    return word in FUNCTION_WORDS or is_common_word(word) or is_common_word(word.removesuffix("s"))


def _is_person(words: list[str]) -> bool:
    """Whether a label is a person's name or a part in a conversation."""
    if words[0] in TITLES or words[-1] in _ROLES:
        return True
    is_first_name = feminine_share(words[0]) is not None and words[0] not in FUNCTION_WORDS
    return is_first_name and not (len(words) > 1 and all(map(_is_ordinary, words)))


def _is_field(words: list[str]) -> bool:
    return not _FIELDS.isdisjoint(words) and words[0] not in TITLES


def _said(layout: Layout) -> list[str]:
    """The first words after each label, in its own block."""
    prose = layout.prose
    after = dict(zip(layout.blocks, [*prose.offsets(layout.blocks[1:]), len(prose.text)], strict=False))
    starts = prose.offsets([label.end for label in layout.labels])
    blocks = (layout.blocks[bisect_right(layout.blocks, label.start) - 1] for label in layout.labels)
    return [
        prose.text[start : min(after[block], start + 400)]
        for start, block in zip(starts, blocks, strict=True)
    ]


def speaker_labels(layout: Layout) -> list[Label]:
    """The labels that name speakers, without those that name a field, such as "Note:" or "Price:"."""
    counts = Counter(label.name.lower() for label in layout.labels)
    is_interview = counts["q"] > 0 < counts["a"]
    candidates = [
        (label, said)
        for label, said in zip(layout.labels, _said(layout), strict=True)
        if not _is_field(_words(label))
    ]
    sure, possible = set(), set()
    for label, said in candidates:
        name, words = label.name.lower(), _words(label)
        unusual = not all(map(_is_ordinary, words)) and len(name) > 1
        talks, is_sentence = _TALK.search(said), _SENTENCE.match(said)
        if _is_person(words) or (is_interview and name in ("q", "a")):
            converses = len(counts) > 1 and len(words) == 1 and is_sentence and not _THIRD_PERSON.match(said)
            if talks or label.stamps or (converses and (unusual or counts[name] > 1)):
                sure.add(name)
            possible.add(name)
        elif unusual or look_up(words[-1], "n").person >= 0.5:
            if (label.stamps and unusual) or (
                _FIRST_PERSON.search(said) and len(counts) > 1 and len(words) < 3
            ):
                sure.add(name)
            if talks or is_sentence or counts[name] > 1:
                possible.add(name)
        elif counts[name] > 1 and (label.stamps or _FIRST_PERSON.search(said)):
            possible.add(name)
    # A doubtful label is a speaker's if it answers one, or is answered by one.
    names = [label.name.lower() for label, _ in candidates]
    beside = {name for pair in pairwise(names) if sure.intersection(pair) for name in pair}
    speakers = sure | (possible & beside)
    return [label for label, _ in candidates if label.name.lower() in speakers]


def _make_name(parse: Parse, name: range) -> int:
    """Analyse a label, which was parsed by itself, as a person's name. Return its head."""
    head = next((token for token in reversed(name) if parse.words[token][0].isalpha()), name[-1])
    for token in name:
        parse.tags[token] = "NNP" if parse.words[token][0].isalpha() else "CD" if token > head else "HYPH"
        parse.entity_types[token] = "PERSON"
        parse.lemmas[token] = parse.lower[token]
    sentence = parse.sentence(head)
    for token in sentence:
        parse.heads[token], parse.children[token] = head, []
        parse.deps[token] = "punct" if token not in name else "compound" if token < head else "nummod"
    parse.deps[head], parse.children[head] = "ROOT", [token for token in sentence if token != head]
    return head


def _full_names(names: list[str]) -> dict[str, str]:
    """Each short form that fits just one of the speakers: "AL", "Ann" and "Lee" for "Ann Lee"."""
    owners: dict[str, dict[str, str]] = {}
    for name in names:
        if len(words := name.lower().split()) > 1:
            for short in (words[0], words[-1], "".join(word[0] for word in words)):
                owners.setdefault(short, {}).setdefault(name.lower(), name)
    return {short: min(full.values()) for short, full in owners.items() if len(full) == 1}


def labelled_turns(parse: Parse, labels: list[Label]) -> list[Turn]:
    """The turns that these labels open.

    In a transcript, where someone speaks twice, a turn lasts up to the next label or heading. Elsewhere, and
    at the end, it is one block, unless the transcript's other turns are longer too.
    """
    named = [(label.name, parse.tokens_at(label.start, label.name_end)) for label in labels]
    named = [(name, tokens) for name, tokens in named if tokens]
    is_transcript = len({name for name, _ in named}) < len(named)
    firsts = [tokens.start for _, tokens in named]
    stops = sorted({*firsts, *(heading.start for heading in parse.headings), len(parse)})
    has_long_turns = any(parse.block(first).stop < following for first, following in pairwise(firsts))
    full_names = _full_names([name for name, _ in named])
    turns = []
    for name, tokens in named:
        end = parse.block(tokens.start).stop
        if is_transcript and (has_long_turns or tokens.start != firsts[-1]):
            end = max(end, stops[bisect_right(stops, tokens.start)])
        turns.append(Turn(tokens.start, end, full_names.get(name.lower(), name), _make_name(parse, tokens)))
    return turns


def merge_speakers(speakers: Speakers) -> list[tuple[int, int, str]]:
    """Spans in order and without overlap. Those of one speaker that all but touch are joined."""
    merged: list[tuple[int, int, str]] = []
    for start, end, name in sorted(speakers):
        if merged and merged[-1][2] == name and start <= merged[-1][1] + 3:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), name)
        elif not merged or end > merged[-1][1]:
            merged.append((max(start, merged[-1][1]) if merged else start, end, name))
    return merged


def given_turns(parse: Parse, speakers: Speakers) -> list[Turn]:
    """The turns of a caller's spans. One that starts with a label keeps it."""
    labels = {turn.first: turn.label for turn in parse.turns}
    spans = ((parse.tokens_at(start, end), name) for start, end, name in merge_speakers(speakers))
    return [
        Turn(tokens.start, tokens.stop, name, labels.get(tokens.start, -1))
        for tokens, name in spans
        if tokens
    ]
