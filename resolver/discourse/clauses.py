"""Find the statement, event or activity that a pronoun stands for, once a linker says that it is one."""

from resolver.results import Span
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from resolver.syntax.roles import clause_of

_SUBJECTS = ("nsubj", "nsubjpass", "csubj")


def clause_before(parse: Parse, pronoun: Mention) -> Span | None:
    """The clause before the pronoun's own or, for a subject "it", that clause's subject if it is an activity."""
    start, end = parse.sentence(pronoun.head).start, parse.left_edge(clause_of(parse, pronoun.head))
    if not any(parse.deps[token] in _SUBJECTS for token in range(start, end)):
        if not start:
            return None
        start, end = parse.sentence(start - 1).start, start
    activity = next((t for t in range(start, end) if parse.deps[t] in _SUBJECTS), None)
    is_subject = pronoun.family == "it" and pronoun.role.relation == "nsubj"
    if is_subject and activity is not None and parse.tags[activity] == "VBG":
        start, end = parse.left_edge(activity), min(parse.right_edge(activity) + 1, end)
    while start < end and (not parse.words[end - 1][-1].isalnum() or parse.tags[end - 1] == "CC"):
        end -= 1
    while start < end and not parse.words[start][0].isalnum():
        start += 1
    return parse.span(start, end) if any(parse.tags[token][0] == "V" for token in range(start, end)) else None
