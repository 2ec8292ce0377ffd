"""From documents to sentences, by rule: a parser would be a hundred times slower."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

MAX_SENTENCE = 2_000
_MAX_PARAGRAPH = 500_000
_MAX_WRAP = 132

_ABBREVIATIONS = (
    "Mr|Ms|Dr|St|Mt|Jr|Sr|Lt|Co|Ft|mr|ms|dr|st|vs|cf|pp",
    "Mrs|mrs|Gen|Gov|Sen|Rep|Rev|Col|Sgt|Hon|Inc|Ltd|Fig|Vol|Ave|Jan|Feb|Aug|Oct|Nov|Dec|viz",
    "Prof|Capt|Corp|Sept|Dept|Mlle",
    r"[A-HJ-Z]",
)
_AFTER_NO_ABBREVIATION = "".join(rf"(?<!\b(?:{words})\.)" for words in _ABBREVIATIONS) + r"(?<!\.\w\.)"
_CLOSERS = "\"'”’)\\]"
# A lower-case word opens a sentence only after a lone full stop: not after "Stop!", "well..." or "etc.".
_END = re.compile(
    rf"([.!?](?:[{_CLOSERS}]{{0,3}}(?= [^a-z])|(?<=\w\.)(?= )(?<!etc\.)){_AFTER_NO_ABBREVIATION}) "
)
_FINAL_MARK = re.compile(rf"[.!?][{_CLOSERS}]*$")
_LONGEST = re.compile(rf"\S.{{0,{MAX_SENTENCE - 1}}}(?= |$)|\S{{{MAX_SENTENCE}}}")
_BROKEN_PHRASE = re.compile(r"[a-z,] *\r?\n *[a-z]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\u200b]")


def tidy(text: str) -> str:
    """The text on one line, with single plain spaces and no control characters or lone surrogates."""
    if "  " in text or not text.isprintable():
        return " ".join(_CONTROLS.sub(" ", _COLOUR_CODE.sub("", text)).split())
    return text.strip()


def split_record(text: str) -> list[str]:
    """The sentences of a record, where a line break ends a sentence unless the text is plainly wrapped."""
    lines = text.splitlines()
    if len(lines) > 1 and max(map(len, lines)) <= _MAX_WRAP and _BROKEN_PHRASE.search(text):
        return [sentence for paragraph in paragraphs(lines) for sentence in split_paragraph(paragraph)]
    return _split(map(tidy, lines))


def split_paragraph(paragraph: str) -> list[str]:
    """The sentences of one of `paragraphs`, where a line break may be only a wrap."""
    lines = [line for line in map(tidy, paragraph.splitlines()) if line]
    if len(lines) < 2 or not any(_FINAL_MARK.search(line) or _END.search(line) for line in lines):
        return _split(lines)
    width = max(map(len, lines))
    parts = [lines[0]]
    for line, following in pairwise(lines):
        full = width <= _MAX_WRAP and len(line) + 1 + len(following.partition(" ")[0]) > 0.8 * width
        continues = following[0].islower() and not _FINAL_MARK.search(line)
        parts += [" " if full or continues else "\n", following]
    return _split("".join(parts).split("\n"))


def paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """The runs of lines between blank lines. A very long run is cut, at a sentence's end if it has one."""
    held: list[str] = []
    size = 0
    for line in lines:
        if line := line.rstrip():
            held.append(line)
            size += len(line)
        if held and (not line or size > _MAX_PARAGRAPH * (1 if line[-1] in ".!?" else 2)):
            yield "\n".join(held)
            held, size = [], 0
    if held:
        yield "\n".join(held)


def _split(lines: Iterable[str]) -> list[str]:
    parts = _END.split("\n".join(filter(None, lines)))
    parts[1::2] = [mark + "\n" for mark in parts[1::2]]
    sentences = "".join(parts).split("\n")
    if max(map(len, sentences)) > MAX_SENTENCE:
        return [part for sentence in sentences for part in _cut(sentence)]
    return sentences if sentences[0] else []


def _cut(sentence: str) -> list[str]:
    return [part.strip() for part in _LONGEST.findall(sentence)]
