"""Find what is not prose although no Markdown or HTML marks it: code, addresses and citation marks."""

import re
from collections.abc import Iterator

from resolver.text.mapped import BREAK, OBJECT, Splice

_FRONT_MATTER = re.compile(
    r"\n?(---|\+\+\+) *\n(?=(?:#.*\n)*+[\w\"-]+ ?[:=])(?:.*\n){1,200}?(?:\1|\.\.\.) *$", re.MULTILINE
)
_TERMINAL = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][A-Z0-9])")
# reStructuredText: what is indented under "::" or under a directive that holds code.
_LITERAL = re.compile(
    r"""^(?P<indent>[ \t]*+)
        (?:(?P<directive>\.\.\ +(?:code|code-block|sourcecode|math|doctest|test\w+|raw|image|toctree)::.*)
          |(?!\.\.\ ).*::\ *)
        (?P<body>(?:\n(?:[ \t]*+\n)*+(?P=indent)[ \t]++\S.*)*+)""",
    re.MULTILINE | re.VERBOSE,
)
_PROMPT = re.compile(r"^[ \t]*+>>> .*(?:\n(?![ \t]*+(?:```|~~~|</))[ \t]*+\S.*)*+", re.MULTILINE)
_CODE_LINE = re.compile(
    r"""^[ \t]*+(?:
         \$\ [a-z./][\w./-]*+(?:\ .*)?
        |(?:const|let|var)\ [\w{}\[\], ]{1,80}?\ ?=\ .*
        |(?:def|function)\ \w++\(.*
        |(?:for|while|if|elif|with)\ (?=.*(?:\w\(|==|\w\[))[^.!?\n]*+(?:\.\w[^.!?\n]*+)*+(?<=:)
        |for\ \w++(?:,\ \w++)?\ in\ [\w.]++:
        |import\ .{1,200}\ from\ ['"].*
        |[a-z_][\w.\[\]]*+\ [-+*:]?=\ \S++(?:\ (?![A-Za-z]++\ [A-Za-z]++\ )\S++)*+
        |[a-z_][\w.]*+\((?!e?s\)).*(?:\);?|\{)
        |[a-z_}].*\)\ ?\{
        |\}[)\];,]*+
       )\ *$""",
    re.MULTILINE | re.VERBOSE,
)
_CODE_SIGN = re.compile(
    r"[={}\\|<>`]|\w[(\[](?![\d^]|e?s\))|[A-Za-z]_[A-Za-z]|[a-z]\.[a-z]{2}|\s--?[a-z]|^\s*[#$/%]"
)
_SITE = re.compile(r"(?<!\S)(?=\S*?(?:://|\.(?:com|org|net|edu|gov|uk)\b))\S+")
_SENTENCE = re.compile(
    r"""\s*+["'(\[*_,-]*+\s?(?:[A-Z][a-z' ,]|\d+[.)] )|.*[.!?,]["')\]*_,]*\s*$""", re.DOTALL
)

_NUMBERS = r"\ ?\d{1,3}(?:\ ?[,;–-]\ ?\d{1,3}){0,20}\ ?"
_CITATION = rf"""
    (?:[ \u00a0]?|(?<=\d\])[,–-]\ ?(?=\[\d))
        \[(?:{_NUMBERS}|\^[\w-]{{1,30}}|(?:note|nb|n)\ \d{{1,3}}|edit|update|[a-z]{{2,9}}\?
                 |[a-z ]{{4,25}}\ needed)\](?:_|:\u200a?\d{{1,4}}(?:–\d{{1,4}})?\b)?
   |(?<=[\w.,\]])\[[a-z]\](?!\w)
   |(?:(?<=[^\W\d]{{3}})|(?<=[.,;:!?)"”]))[⁰¹²³⁴-⁹]++(?:[,˒⁻–][⁰¹²³⁴-⁹]++)*+"""
_ADDRESS = rf"""
    (?:[A-Za-z][A-Za-z0-9+]{{1,15}}://|www\.|mailto:)(?:[^\s<>"“”()\[\]{OBJECT}]|\([^\s()]*+\))++
   |[\w.+-]++@[\w-]++(?:\.[\w-]++)++
   |(?:~|\.\.?)?/[\w.-]++(?:/[\w.-]*+)++
   |[A-Z]:\\[\w.\\-]++
   |[\w-]++(?:\.[\w-]++)*+(?:/[\w-]++)++\.[a-z]{{1,4}}\b
   |[a-z_][\w.]*+\((?!(?:i?e?s|ren|e?d|ing|ly|al)\)|\d)[\w.]*+\)(?!\w)
   |\{{\{{[^{{}}\n]{{1,200}}\}}\}}|\$\{{[^{{}}\n]{{1,80}}\}}|\$\$[^$\n]{{1,200}}\$\$
   |(?::[\w-]{{1,20}}){{1,2}}:{OBJECT}
   |`[^`'\s][^`'\n]{{0,80}}`(?!\w)"""
_INLINE = re.compile(
    rf"(?P<citation>{_CITATION}|\{{%[^{{}}\n]{{1,200}}%\}})|(?<![\w.+@/`-])(?P<address>{_ADDRESS})|{OBJECT}",
    re.VERBOSE,
)
# Only lines with one of these can hold any of the above.
_SUSPECT_LINE = re.compile(rf"^(?=.*www\.|[^\n\[/@\\({{$`⁰¹²³⁴-⁹{OBJECT}]*+.).+", re.MULTILINE)
_AFTER_SENTENCE = re.compile(r"(?<![A-Za-z]\.[a-z])[.!?][\"”']? $")
_BEFORE_SENTENCE = re.compile(r" *(?:$|\n|\u2029)| [A-Z]")


def front_matter(text: str) -> int:
    """The length of the YAML or TOML that opens a text."""
    match = _FRONT_MATTER.match(text)
    return match.end() if match else 0


def has_code_signs(text: str) -> bool:
    """Whether a text has more operators, calls and identifiers than prose does."""
    return 15 * len(_CODE_SIGN.findall(_SITE.sub("site", text))) > len(text.split())


def is_prose_chunk(lines: str) -> bool:
    """Whether indented lines read as sentences, not as code."""
    return not has_code_signs(lines) and _SENTENCE.match(lines) is not None


def unmarked_code(text: str) -> Iterator[Splice]:
    """Terminal codes, literal blocks and interactive sessions."""
    if "\x1b" in text:
        yield from (Splice(*match.span()) for match in _TERMINAL.finditer(text))
    if "::" in text:
        for match in _LITERAL.finditer(text):
            if match["directive"] or match["body"]:
                yield Splice(match.start("directive" if match["directive"] else "body"), match.end(), BREAK)
    if ">>> " in text:
        for match in _PROMPT.finditer(text):
            # Mail that is quoted three deep has the same mark.
            first = match[0].partition("\n")[0].lstrip(" \t>")
            follows_quote = text[text.rfind("\n", 0, max(match.start() - 1, 0)) + 1] == ">" and match.start()
            if not follows_quote and not (first[:1].isupper() and is_prose_chunk(first + " ")):
                yield Splice(*match.span(), BREAK)


def code_lines(text: str) -> list[Splice]:
    """Lines that can only be code."""
    return [Splice(*match.span(), BREAK) for match in _CODE_LINE.finditer(text)]


def _object(text: str, start: int, end: int, is_link: bool) -> Splice:
    """An object is a noun of its sentence, unless it stands in brackets or between two sentences."""
    before = text[max(start - 6, 0) : start]
    if before.endswith(" (") and text.startswith(")", end):
        return Splice(start - 2, end + 1)
    aside = _AFTER_SENTENCE.search(before) or (is_link and before[-1:] in ("", "\n"))
    return Splice(start, end, "" if aside and _BEFORE_SENTENCE.match(text, end) else OBJECT)


def inline_literals(text: str) -> Iterator[Splice]:
    """Citation marks, and the objects: URLs, paths, calls, template fields and code that is found already."""
    for line in _SUSPECT_LINE.finditer(text):
        for match in _INLINE.finditer(text, *line.span()):
            if match["citation"]:
                yield Splice(*match.span())
            else:
                found = match[0].rstrip(".,;:!?'’*")
                yield _object(text, match.start(), match.start() + len(found), "://" in found)
