"""Write tokens out again as the text has them, in the case that their new place needs."""

import re
from collections.abc import Sequence
from functools import cached_property

from resolver.output.extents import whole_words
from resolver.syntax.lexicon import is_common_word
from resolver.syntax.parse import Parse

_CODE = re.compile(r"(`+)[^`|\r\n]{1,60}\1|<(code|tt|kbd|var)>[^<>|\r\n]{1,60}</\2>|[\w.]{1,60}\(\)")
# A word with one of these could open or close some markup in another place.
_UNSAFE = re.compile(r"[<>*`|\[\]{}()\\\s\x00-\x1f\"“”]|^_|_$")


def is_code(written: str) -> bool:
    """Whether a token as written is a short piece of inline code."""
    return _CODE.fullmatch(written) is not None


def opens_sentence(parse: Parse, token: int) -> bool:
    """Whether a capital here may be due to the place alone."""
    before = parse.words[token - 1]
    inside = before[-1].isalnum() or before in (",", "&") or (before == "-" and not parse.spaced[token])
    return token == parse.sentence(token).start or not inside


class Speller:
    """Knows which words a text capitalises wherever they stand."""

    def __init__(self, parse: Parse) -> None:
        self._parse = parse
        self.apostrophe = "’" if parse.text.count("’") > parse.text.count("'") else "'"

    @cached_property
    def _inside_sentences(self) -> set[str]:
        parse = self._parse
        return {word for token, word in enumerate(parse.words) if not opens_sentence(parse, token)}

    def written(self, token: int) -> str:
        """A token as the text has it, with its backticks or its HTML entities."""
        return self._parse.text[self._parse.starts[token] : self._parse.ends[token]]

    def can_copy(self, token: int) -> bool:
        """Whether a token can stand elsewhere without breaking any markup. An address is not repeated."""
        parse, written = self._parse, self.written(token)
        if token in parse.objects:
            return is_code(written)
        return parse.is_prose(parse.starts[token], parse.ends[token]) and not _UNSAFE.search(written)

    def is_shouted(self, token: int) -> bool:
        """Whether a token is in a sentence of several words that is all capitals."""
        if not self.written(token).isupper():
            return False
        sentence = self._parse.sentence(token)
        near = [self.written(t) for t in range(max(sentence.start, token - 6), min(sentence.stop, token + 6))]
        return " ".join(near).isupper() and sum(word.isalpha() for word in near) > 1

    def _inner_form(self, token: int, is_name: bool) -> str:
        parse, written = self._parse, self.written(token)
        if token in parse.objects or not written.istitle() or written == "I":
            return written
        if parse.tags[token] in ("DT", "PRP$") and not is_name:
            return written.lower()
        if not opens_sentence(parse, token):
            return written
        seen_lower, seen_capital = (form in self._inside_sentences for form in (written.lower(), written))
        proper = is_name or parse.tags[token].startswith("NNP") or parse.entity_types[token] == "NORP"
        common = parse.tags[token] == "CD" or is_common_word(parse.lemmas[token])
        ordinary = seen_lower or (common and not seen_capital)
        return written.lower() if ordinary and not proper else written

    def spell(self, tokens: Sequence[int], is_name: bool) -> str:
        """Tokens as they would stand inside a sentence, with one space wherever there was white space."""
        parse, last = self._parse, tokens[-1]
        text = "".join(
            " " * parse.spaced[token] + self._inner_form(token, is_name) for token in tokens
        ).strip()
        # The tokeniser leaves a sentence's full stop on "vitamin C."
        ends_sentence = last == parse.sentence(last).stop - 1 and re.fullmatch(r"\w\.", parse.words[last])
        return text[:-1] if ends_sentence else text

    def _is_coined(self, token: int) -> bool:
        """Whether a singular noun is no word of the dictionary, like "fastq" or "node-fetch"."""
        parse = self._parse
        tokens = whole_words(parse, token, token + 1)
        word = parse.lemmas[token] if len(tokens) == 1 else "".join(parse.lower[token : tokens.stop])
        is_noun = parse.tags[tokens[-1]] in ("NN", "NNP") and (
            len(tokens) == 1 or parse.deps[tokens[-1]] != "compound"
        )
        return is_noun and not is_common_word(word)

    def keeps_lower_case(self, token: int, is_name: bool) -> bool:
        """Whether a word takes no capital even at the start of a sentence, like "npm" or "iPhone"."""
        parse, written = self._parse, self.written(token)
        if parse.tags[token] in ("DT", "PRP$") or written[0].isupper():
            return False
        opened_so = token == parse.sentence(token).start and parse.tags[token][0] == "N"
        return is_name or opened_so or not written.islower() or self._is_coined(token)

    def possessive(self, text: str, plural: bool) -> str:
        """A phrase with its possessive ending."""
        if text.lower().endswith(("'s", "’s")):
            return text
        return text + self.apostrophe + ("" if plural and text[-1] in "sS" else "s")
