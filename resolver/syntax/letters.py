"""Find who writes a letter or a mail, and to whom: by its header, its greeting and its signature."""

from collections.abc import Iterator
from typing import NamedTuple

from resolver.syntax.lexicon import is_common_word
from resolver.syntax.listeners import GREETINGS, is_greeted, is_person, name_at
from resolver.syntax.parse import Parse

_NOBODY = range(0)
_FAREWELLS = frozenset(
    "best cheers faithfully love regards respectfully sincerely thank thanks truly wishes yours".split()
)


class Letter(NamedTuple):
    """A letter's tokens, and those of its writer's and its reader's names, which may be empty."""

    tokens: range
    writer: range
    reader: range


def _named(parse: Parse, first: int, end: int) -> range:
    """The one person's name at the start of a header's value or a signature."""
    name = name_at(parse, first + (first < end and parse.words[first] in ('"', "-", "--", "—")), end)
    several = name.stop < end and parse.lower[name.stop] in (",", ";", "and", "&")
    if not name or several:
        return _NOBODY
    unusual = (
        not any(is_common_word(parse.lemmas[token]) for token in name) and parse.words[name[0]].istitle()
    )
    return name if is_person(parse, name) or (unusual and len(name) == 1) else _NOBODY


def _is_farewell(parse: Parse, block: range) -> bool:
    if len(block) > 5 or parse.words[block[-1]] == ":":
        return False
    return not _FAREWELLS.isdisjoint(parse.lower[block.start : block.stop]) and (
        parse.words[block[-1]] == "," or len(block) <= 2
    )


def letters_in(parse: Parse, vocatives: list[range]) -> Iterator[Letter]:
    """The letters outside block quotations. One starts at "From:" or a greeting, and ends at its farewell.

    A greeting in the middle of a text, with no signature after it, covers only the words that follow it.
    """
    greeted = {parse.block(name.start).start: name for name in vocatives if is_greeted(parse, name)}
    first, reach, writer, reader = 0, 0, _NOBODY, _NOBODY
    in_header = after_farewell = False
    quoted, quoted_to = list(reversed(parse.block_quotes)), 0
    for block in map(parse.block, parse.blocks):
        while quoted and quoted[-1].start <= block.start:
            quoted_to = max(quoted_to, quoted.pop().stop)
        if block.start < quoted_to or parse.words[block.start] in "\"'":
            continue
        field = parse.lower[block.start] if parse.words[block.start + 1 : block.start + 2] == [":"] else ""
        name = greeted.get(block.start)
        greets = name is not None and name.start - block.start < 4 and not field
        greets = greets or (parse.lower[block.start] in GREETINGS and len(block) < 5 and not field)
        if field == "from" or (greets and not in_header):
            yield Letter(range(first, min(reach, block.start)), writer, reader)
            first, writer, reader = block.start, _NOBODY, _NOBODY
            alone = len(block) < 8 and block.stop < len(parse)
            whole = field or first == 0 or parse.lower[first] == "dear"
            reach = len(parse) if whole else parse.block(block.stop).stop if alone else block.stop
        if field == "from":
            writer = _named(parse, block.start + 2, block.stop)
        elif field == "to" and in_header:
            reader = _named(parse, block.start + 2, block.stop)
        elif greets:
            reader = name or _NOBODY
        elif after_farewell and len(block) <= 6 and (signer := _named(parse, block.start, block.stop)):
            if reach or len(parse) - block.stop < 30:
                yield Letter(range(first, parse.block(block.start - 1).start), writer or signer, reader)
            first, reach, writer, reader = block.stop, 0, _NOBODY, _NOBODY
        in_header = field == "from" or (in_header and bool(field))
        after_farewell = _is_farewell(parse, block)
    yield Letter(range(first, reach), writer, reader)
