"""Choose the replacements that a stretch of text needs, if each unit is to name an entity only once."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator, Mapping, Sequence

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
        self._discourse, self._replacements, self._group_of, self._unit = (
            discourse,
            replacements,
            group_of,
            unit,
        )
        self._starts = [replacement.edits[0].start for replacement in replacements]
        parse = discourse.parse
        firsts = (
            [s.start for s in parse.sentences]
            if unit == "sentence"
            else parse.blocks
            if unit == "paragraph"
            else []
        )
        self._cuts = [parse.starts[token] for token in firsts if token < len(parse)]
        # Where each entity has a name, and where it has any noun phrase.
        self._mentioned: dict[tuple[int, bool], list[int]] = {}
        for number, mention in enumerate(discourse.mentions if unit else ()):
            if not mention.is_pronoun:
                for by_name in {False, mention.form == "name"}:
                    self._mentioned.setdefault((group_of[number], by_name), []).append(
                        parse.starts[mention.head]
                    )

    def _is_mentioned(self, antecedent: int, start: int, end: int) -> bool:
        """Whether a stretch has an entity in words as good as this mention's."""
        by_name = self._discourse.mentions[antecedent].form == "name"
        places = self._mentioned.get((self._group_of[antecedent], by_name), [])
        return bisect_left(places, start) < bisect_left(places, end)

    def _entities(self, replacement: Replacement) -> Iterator[tuple[Hashable, int | None]]:
        """Each entity that a replacement names, with its mention. A speaker with none goes by voice."""
        yield from ((self._group_of[number], number) for number in replacement.antecedents)
        if not replacement.antecedents:
            yield (
                ("voice", self._discourse.voices.voice[self._discourse.mentions[replacement.number].head]),
                None,
            )

    def select(self, start: int, end: int, cuts: Sequence[int] = ()) -> list[Replacement]:
        """The replacements that lie in a stretch and are needed. A new unit also starts at each of `cuts`."""
        parse = self._discourse.parse
        inside = self._replacements[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        inside = [r for r in inside if all(start <= edit.start and edit.end <= end for edit in r.edits)]
        if not self._unit:
            return inside
        named: set[tuple[int, Hashable]] = set()
        chosen = []
        for replacement in inside:
            place = replacement.edits[0].start
            opened = max(start, *(c[n - 1] for c in (self._cuts, cuts, [0]) if (n := bisect_right(c, place))))
            # A name later in the sentence is in time: "Before she left, Ann ...".
            sentence = parse.sentence(self._discourse.mentions[replacement.number].head)
            closed = min(end, parse.ends[sentence.stop - 1], *cuts[(n := bisect_right(cuts, place)) : n + 1])
            missing = [
                (opened, entity)
                for entity, number in self._entities(replacement)
                if (opened, entity) not in named
                and (number is None or not self._is_mentioned(number, opened, closed))
            ]
            if missing:
                named.update(missing)
                chosen.append(replacement)
        return chosen


def edits_of(replacements: Sequence[Replacement]) -> tuple[Edit, ...]:
    """The edits of some replacements, in order."""
    return tuple(sorted(edit for replacement in replacements for edit in replacement.edits))
