"""Choose the replacements that a stretch of text needs, if each unit is to name an entity only once."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence

from resolver.discourse.chains import Discourse
from resolver.edits import Edit
from resolver.output.rewriting import Replacement


class Selector:
    """Picks among a document's replacements, for the whole text or for a chunk."""

    def __init__(
        self,
        discourse: Discourse,
        replacements: list[Replacement],
        group_of: Mapping[int, int],
        unit: str | None,
    ) -> None:
        self._discourse, self._group_of, self._unit = discourse, group_of, unit
        self._replacements = replacements
        self._starts = [replacement.edits[0].start for replacement in replacements]
        parse = discourse.parse
        firsts = {"sentence": [sentence.start for sentence in parse.sentences], "paragraph": parse.blocks}
        self._unit_starts = [parse.starts[token] for token in firsts.get(unit or "", ())]
        # Where each entity has any noun phrase, and where it has a name.
        self._mentioned: dict[tuple[int, bool], list[int]] = defaultdict(list)
        for number, mention in enumerate(discourse.mentions if unit else ()):
            for by_name in () if mention.is_pronoun else {False, mention.form == "name"}:
                self._mentioned[group_of[number], by_name].append(parse.starts[mention.head])

    def _is_mentioned(self, number: int, start: int, end: int) -> bool:
        """Whether a stretch has a noun phrase for a mention's entity; a name, if the mention is one."""
        places = self._mentioned[self._group_of[number], self._discourse.mentions[number].form == "name"]
        return bisect_left(places, start) < bisect_left(places, end)

    def _reach(self, replacement: Replacement, start: int, end: int, cuts: Sequence[int]) -> tuple[int, int]:
        """Where a name makes a replacement needless: from its unit's start to the end of its sentence."""
        parse, place = self._discourse.parse, replacement.edits[0].start
        sentence = parse.sentence(self._discourse.mentions[replacement.number].head)
        unit, cut = bisect_right(self._unit_starts, place), bisect_right(cuts, place)
        opened = max([start, *self._unit_starts[max(unit - 1, 0) : unit], *cuts[max(cut - 1, 0) : cut]])
        return opened, min([end, parse.ends[sentence.stop - 1], *cuts[cut : cut + 1]])

    def select(self, start: int, end: int, cuts: Sequence[int] = ()) -> list[Replacement]:
        """The replacements that lie in a stretch and are needed. A new unit also starts at each of `cuts`."""
        inside = self._replacements[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        inside = [r for r in inside if all(start <= edit.start and edit.end <= end for edit in r.edits)]
        if not self._unit:
            return inside
        named: set[tuple[int, int]] = set()
        chosen = []
        for replacement in inside:
            opened, closed = self._reach(replacement, start, end, cuts)
            absent = [
                number for number in replacement.names if not self._is_mentioned(number, opened, closed)
            ]
            missing = {(opened, self._group_of[number]) for number in absent} - named
            if missing or not replacement.names:
                named |= missing
                chosen.append(replacement)
        return chosen


def edits_of(replacements: Sequence[Replacement]) -> tuple[Edit, ...]:
    """The edits of some replacements, in order."""
    return tuple(sorted(edit for replacement in replacements for edit in replacement.edits))
