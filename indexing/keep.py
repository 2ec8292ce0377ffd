"""Which sentences are worth indexing. A filter is plain data, so the manifest can record it whole."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from indexing.sentences import MAX_SENTENCE

_NOTHING = r"\z.\A"

# After the lines that Raffel et al. (2020) removed from C4.
WEB_BOILERPLATE = (
    r"[{}]|lorem ipsum|terms of (?:use|service)|(?:privacy|cookies?) policy|all rights reserved"
    r"|(?:uses?|use of) cookies|(?:enable|requires?) javascript|javascript (?:is|must be) (?:dis|en)abled"
    r"|click here|to unsubscribe|i am a bot"
)


@dataclass(frozen=True)
class Keep:
    """Keep a sentence that is `wanted` and is not `boilerplate`. The patterns are RE2's and ignore case.

    `wanted` maps each pattern to the length of the longest sentence that it admits. With
    `ignore_numbers`, sentences that differ only in their digits are duplicates.
    """

    name: str
    wanted: dict[str, int]
    boilerplate: str = _NOTHING
    shortest: int = 1
    ignore_numbers: bool = False

    def select(self, sentences: list[str], dropped: Counter[str]) -> list[str]:
        """The sentences to keep. The others are counted in `dropped`, by reason."""
        match = _compile(self.boilerplate, *self.wanted).Match
        longest = [0, *self.wanted.values()]
        shortest, surely, at_most = self.shortest, min(longest[1:]), max(longest)
        sized = [sentence for sentence in sentences if shortest <= len(sentence) <= at_most]
        found = [(text, matched) for text in sized if (matched := match(text.encode()))]
        clean = [pair for pair in found if 0 not in pair[1]]
        kept = [
            text
            for text, matched in clean
            if len(text) <= surely or len(text) <= max(map(longest.__getitem__, matched))
        ]
        dropped["length"] += len(sentences) - len(sized) + len(clean) - len(kept)
        dropped["unwanted"] += len(sized) - len(found)
        dropped["boilerplate"] += len(found) - len(clean)
        return kept


KEEP_ALL = Keep("all", {"": MAX_SENTENCE})


@lru_cache
def _compile(*patterns: str) -> Any:
    """One automaton that tells in a single pass which of the patterns match."""
    import re2

    options = re2.Options()
    options.case_sensitive = False
    automaton = re2.Set.SearchSet(options)
    for pattern in patterns:
        automaton.Add(pattern)
    automaton.Compile()
    return automaton
