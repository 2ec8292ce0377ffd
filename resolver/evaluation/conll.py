"""Read coreference documents in the CoNLL-2012 and CoNLL-U formats."""

import re
from collections.abc import Iterator
from pathlib import Path

from indexing.errors import InputError
from indexing.textfiles import display_name
from resolver.evaluation.documents import Document, Tokens, as_one_file, distinct, with_speakers
from resolver.evaluation.files import at_line, numbered_lines, read_text, with_line_feeds
from resolver.evaluation.spacing import ordinary_gaps

type NumberedLines = list[tuple[int, str]]

_BEGIN = re.compile(r"#\s*begin document\s*(.*)")
NEWDOC = re.compile(r"#\s*newdoc\b\s*(?:id\s*=)?(.*)")
_NAME_AND_PART = re.compile(r"\((.*)\);?\s*(?:part\s+(\d{1,9}))?")
_BRACKETS = re.compile(r"(?:\|?(?:\(\d+\b\)?|\d+\)))+\|?")
_BRACKET = re.compile(r"(\(?)([^()|]+)(\)?)")
_WORD_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_QUOTED = re.compile(r'"((?:[^"\s]|"")+)"')
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {"/.": ".", "/?": "?"}
_SPEAKER_COLUMN = 9


class _Brackets:
    """Pairs the brackets of one document."""

    def __init__(self) -> None:
        self.mentions: dict[str, list[Tokens]] = {}
        self.fields: dict[Tokens, list[str]] = {}
        self._open: dict[str, list[tuple[int, int, list[str]]]] = {}

    def add(self, brackets: str, first: int, end: int, line: int) -> None:
        """Take the brackets that stand on the tokens from `first` to `end`: one word, or an empty node."""
        for opens, label, closes in _BRACKET.findall(brackets):
            entity, *_ = fields = label.split("-")
            if not (opens or closes):
                raise InputError(f"{brackets!r:.60} is not a list of brackets such as (1 or 1)")
            if entity.endswith("]"):
                raise InputError(f"the mention {entity:.60} is discontinuous, which cannot be scored")
            if opens:
                self.mentions.setdefault(entity, [])
                self._open.setdefault(entity, []).append((first, line, fields))
            if closes:
                if not self._open.get(entity):
                    raise InputError(f"a mention of entity {entity:.60} ends here but never began")
                start, _, fields = self._open[entity].pop()
                if start < end:
                    self.mentions[entity].append((start, end))
                    self.fields.setdefault((start, end), fields)

    def check_closed(self, name: str) -> None:
        """Refuse a mention that never ends."""
        for entity, unclosed in self._open.items():
            for _, line, _ in unclosed:
                with at_line(name, line):
                    raise InputError(f"a mention of entity {entity:.60} begins here but never ends")


def _split(text: str, header: re.Pattern[str]) -> Iterator[tuple[str, NumberedLines]]:
    """Each document's title and lines. Comments above a header stay with the document that follows."""
    lines: NumberedLines = []
    title, has_words = "", False
    for number, line in numbered_lines(text):
        if match := header.match(line):
            if has_words or title:
                yield title, lines
                lines, has_words = [], False
            title = match[1].strip()
        has_words = has_words or bool(line.strip() and not line.startswith("#"))
        lines.append((number, line))
    if has_words or title:
        yield title, lines


def _word(cell: str) -> str:
    """A word without the Penn Treebank's escapes, or the quotes that a spreadsheet puts round a comma."""
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else _ESCAPES.get(cell, cell)


def _cells(line: str) -> list[str]:
    return line.split("\t") if "\t" in line.strip() else line.split()


def _speaker(name: str) -> str:
    """A speaker's name with spaces for underscores, or nothing for a placeholder."""
    return "" if name.strip() in ("-", "*") else name.replace("_", " ").strip()


def conll_cells(line: str) -> tuple[str, str, str]:
    """A CoNLL-2012 line's word, its brackets, and what stands before the coreference column."""
    cells = _cells(line)
    word = cells[3 if len(cells) > 4 else 1].strip() if len(cells) > 2 else "_"
    last = line.split()[-1]
    if last == "-" or _BRACKETS.fullmatch(last):
        return word, last.strip("-"), line.rstrip().removesuffix(last)
    if not cells[-1].strip():
        return word, "", line.rstrip(" ")
    if last in ("_", "*"):
        return word, "", line.rstrip().removesuffix(last)
    raise InputError(f"the last column must be - or brackets such as (1 or (2)|1), not {last!r:.60}")


def _conll_document(title: str, lines: NumberedLines, name: str) -> Document:
    words: list[str] = []
    starts, speakers, chains = [], [], _Brackets()
    fresh, ended = True, False
    for number, line in lines:
        if not line.strip() or line.startswith("#"):
            fresh, ended = fresh or not line.strip(), ended or line.startswith("#end document")
            continue
        with at_line(name, number):
            if ended:
                raise InputError("this line is outside any document: #begin document is missing")
            word, brackets, _ = conll_cells(line)
            chains.add(brackets, len(words), len(words) + 1, number)
        if fresh:
            starts.append(len(words))
        fresh = False
        words.append(_word(word) or "_")
        cells = _cells(line)
        speakers.append(_speaker(cells[_SPEAKER_COLUMN]) if len(cells) > _SPEAKER_COLUMN + 1 else "")
    chains.check_closed(name)
    named = _NAME_AND_PART.fullmatch(title)
    document = Document(
        named[1] if named else title,
        tuple(words),
        ordinary_gaps(words, starts),
        tuple(starts),
        distinct(chains.mentions.values()),
        part=int(named[2] or 0) if named else 0,
        format="conll",
        lines=tuple(line for _, line in lines),
    )
    return with_speakers(document, speakers)


class _ConlluReader:
    """Gathers one CoNLL-U document, a line at a time."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.gaps: list[str] = []
        self.starts: list[int] = []
        self.heads: list[int | None] = []
        self.expletives: set[int] = set()
        self.comments: list[dict[str, str]] = []
        self.chains = _Brackets()
        self._pending: dict[str, str] = {}
        self._range = (0, " ")

    def comment(self, line: str) -> None:
        key, _, value = line[1:].partition("=")
        self._pending[key.strip()] = value.strip()
        if key.split()[:1] == ["newpar"] and self.gaps:
            self.gaps[-1] = "\n\n"

    def row(self, line: str, number: int) -> None:
        cells = line.rstrip().split("\t")
        id_ = _WORD_ID.fullmatch(cells[0])
        if len(cells) != 10 or not id_ or not cells[1].strip():
            raise InputError("expected CoNLL-U's ten tab-separated columns, starting with an id and a word")
        misc = {key: value for key, _, value in (part.partition("=") for part in cells[9].split("|"))}
        gap = "" if misc.get("SpaceAfter") == "No" else " "
        position = len(self.words)
        if id_[2] == "-":
            self._range = (position + int(id_[3]) - int(id_[1]) + 1, gap)
            return
        if not id_[2]:
            self._add_word(cells, int(id_[1]), gap)
        self.chains.add(misc.get("Entity", ""), position, len(self.words), number)

    def _add_word(self, cells: list[str], index: int, gap: str) -> None:
        position = len(self.words)
        if index == 1:
            self.starts.append(position)
            self.comments.append(self._pending)
            self._pending = {}
        elif not self.starts or index != position - self.starts[-1] + 1:
            raise InputError(f"word {index} is out of order: a sentence's words count from 1")
        range_end, range_gap = self._range
        self.gaps.append("" if position + 1 < range_end else range_gap if position < range_end else gap)
        self.words.append(_word(cells[1].strip()))
        head = int(cells[6]) if re.fullmatch(r"\d{1,9}", cells[6]) else None
        self.heads.append(None if head is None else self.starts[-1] + head - 1 if head else position)
        if cells[7].partition(":")[0] == "expl":
            self.expletives.add(position)


def _conllu_document(title: str, lines: NumberedLines, name: str) -> Document:
    reader = _ConlluReader()
    for number, line in lines:
        if line.startswith("#"):
            reader.comment(line)
        elif line.strip():
            with at_line(name, number):
                reader.row(line, number)
    reader.chains.check_closed(name)
    about = reader.comments[0] if reader.comments else {}
    field_names = about.get("global.Entity", "").split("-")
    heads = tuple(head for head in reader.heads if head is not None)
    parsed = len(heads) == len(reader.words)
    document = Document(
        title,
        tuple(reader.words),
        (*reader.gaps[:-1], "") if reader.gaps else (),
        tuple(reader.starts),
        distinct(reader.chains.mentions.values()),
        genre=about.get("meta::genre", ""),
        heads=heads if parsed else None,
        expletives=frozenset(reader.expletives) if parsed else None,
        comments=tuple(reader.comments),
        labels={
            mention: dict(zip(field_names, fields, strict=False))
            for mention, fields in reader.chains.fields.items()
            if len(fields) > 1
        },
        format="conllu",
        lines=tuple(line for _, line in lines),
    )
    sentences = zip(document.sentences, document.comments, strict=True)
    return with_speakers(
        document, [_speaker(said.get("speaker", "")) for tokens, said in sentences for _ in range(*tokens)]
    )


def document_format(text: str) -> str | None:
    """The format, "conll" or "conllu", if the text begins as one of them."""
    for _, line in numbered_lines(text):
        if _BEGIN.match(line):
            return "conll"
        if NEWDOC.match(line) or re.match(r"(1|1-\d+|0\.1)(\t[^\t]*){9}\s*$", line):
            return "conllu"
        if line.strip() and not line.startswith("#"):
            break
    return None


def parse_documents(text: str, name: str) -> list[Document]:
    """The documents of a file's text."""
    text = with_line_feeds(text)
    format_ = document_format(text)
    if not format_:
        raise InputError(f"{name} is neither CoNLL-2012 (which starts with #begin document) nor CoNLL-U")
    header, build = (_BEGIN, _conll_document) if format_ == "conll" else (NEWDOC, _conllu_document)
    documents = [build(title, lines, name) for title, lines in _split(text, header)]
    if not any(document.words for document in documents):
        raise InputError(f"{name} has no words: each must stand on a line of its own")
    return as_one_file(documents)


def read_documents(path: str | Path, encoding: str = "utf-8") -> list[Document]:
    """The documents of a CoNLL-2012 or CoNLL-U file, in its order."""
    return parse_documents(read_text(path, encoding), display_name(path))
