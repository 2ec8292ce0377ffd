"""Find the statement, event or activity that a pronoun stands for, once a linker says that it is one."""

from resolver.results import Span
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from resolver.syntax.roles import clause_of

_SUBJECTS = ("nsubj", "nsubjpass", "csubj")


def _words(parse: Parse, start: int, end: int) -> Span | None:
    """These tokens without the marks and conjunctions round them, if there is a verb among them."""
    while start < end and (not parse.words[end - 1][-1].isalnum() or parse.tags[end - 1] == "CC"):
        end -= 1
    while start < end and (not parse.words[start][0].isalnum() or parse.deps[start] in ("mark", "cc")):
        start += 1
    return (
        parse.span(start, end) if any(parse.tags[token][:1] == "V" for token in range(start, end)) else None
    )


def clause_of_verb(parse: Parse, verb: int, pronoun: Mention) -> Span | None:
    """A verb with what depends on it, up to the pronoun's own clause."""
    own = parse.left_edge(clause_of(parse, pronoun.head))
    return _words(
        parse, parse.left_edge(verb), min(parse.right_edge(verb) + 1, own if own > verb else pronoun.head)
    )


def clause_before(parse: Parse, pronoun: Mention, quotation: list[int]) -> Span | None:
    """The clause before the pronoun's own. A subject "it" takes that clause's subject if it is a gerund."""
    start, end = parse.sentence(pronoun.head).start, parse.left_edge(clause_of(parse, pronoun.head))
    if not any(parse.deps[token] in _SUBJECTS for token in range(start, end)):
        if not start:
            return None
        start, end = parse.sentence(start - 1).start, start
    if end and quotation[end - 1] == quotation[pronoun.head]:
        start = next(
            token for token in range(min(start, end - 1), end) if quotation[token] == quotation[end - 1]
        )
    subject = next((token for token in range(start, end) if parse.deps[token] in _SUBJECTS), start)
    if pronoun.family == "it" and pronoun.role.relation == "nsubj" and parse.tags[subject] == "VBG":
        return clause_of_verb(parse, subject, pronoun)
    return _words(parse, start, end)
