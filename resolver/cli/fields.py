"""Put an answer beside a record's own fields without losing any of them."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from resolver.cli.output import Notices
from resolver.records import Record
from resolver.results import ANSWER_FIELDS, CHECKSUM_FIELD, answer_checksum

_PREFIX = "input_"


def own_fields(record: Record, text_field: str) -> dict[str, Any]:
    """A record's `id`, and its fields or else its text. An earlier answer that nobody changed is left out."""
    if not record.fields:
        return {"id": record.id, "text": record.text}
    fields = {"id": record.id, **record.fields}
    if CHECKSUM_FIELD in fields and fields[CHECKSUM_FIELD] == answer_checksum(fields):
        for name in {*ANSWER_FIELDS, CHECKSUM_FIELD} - {text_field}:
            fields.pop(name, None)
        if record.chunks:
            fields["chunks"] = [list(chunk) for chunk in record.chunks]
    return fields


def renamed(names: Iterable[str], added: Collection[str], notices: Notices) -> list[str]:
    """The user's names, with a prefix on each that an added field needs."""
    names = list(names)
    for place, name in enumerate(names):
        if name in added:
            while names[place] in added or names.count(names[place]) > 1:
                names[place] = _PREFIX + names[place]
            notices.say(name, f"the input's own {name!r} is kept as {names[place]!r}", most=1)
    return names


def merged(own: Mapping[str, Any], added: Mapping[str, Any], notices: Notices) -> dict[str, Any]:
    """The user's fields, and then the added ones."""
    return {**dict(zip(renamed(own, added, notices), own.values(), strict=True)), **added}
