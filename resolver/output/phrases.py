"""The short, definite wording of a mention, to stand where a pronoun stood."""

from collections.abc import Mapping

from resolver.syntax.lexicon import is_common_word
from resolver.syntax.mentions import Mention, conjuncts, describe, extent, name_tokens
from resolver.syntax.parse import Parse
from resolver.syntax.words import PRONOUNS, THIRD_PERSON

_INDEFINITE = frozenset({"a", "an", "some", "another"})
_ESSENTIAL = frozenset({"det", "poss", "compound", "nmod", "nummod"})
LONGEST = 5


def _wording(parse: Parse, tokens: list[int], replaced: Mapping[int, str]) -> str:
    """Tokens as they were written, with one space wherever there was white space."""
    text = ""
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if previous is not None and any(
            map(str.isspace, parse.text[parse.ends[previous] : parse.starts[token]])
        ):
            text += " "
        text += replaced.get(token, parse.text[parse.starts[token] : parse.ends[token]])
    return text


def _short_tokens(parse: Parse, mention: Mention) -> list[int]:
    head = mention.head
    tokens = list(range(mention.first, head + 1))
    if mention.form == "name" and parse.child(head, "det", "poss") is None:
        tokens = list(name_tokens(parse, head))
    elif len(tokens) > LONGEST or "," in parse.words[mention.first : head]:
        kept = [child for child in parse.children[head] if child < head and parse.deps[child] in _ESSENTIAL]
        tokens = [t for child in kept for t in range(parse.left_edge(child), parse.right_edge(child) + 1)] + [
            head
        ]
    # "The Bank of England" and "the cup of tea" need their ending; longer endings only describe.
    ending = [token for token in range(head + 1, mention.end) if parse.tags[token] != "POS"]
    needed = ending and (parse.lower[ending[0]] == "of" or parse.tags[ending[0]] in ("CD", "NNP"))
    return tokens + ending if needed and len(ending) <= 3 else tokens


def short_form(parse: Parse, mention: Mention, replaced: Mapping[int, str]) -> str:
    """A mention without its clauses, with "the" for "a", and lower-case unless it is a name.

    `replaced` has the new wording of earlier pronouns, for a mention such as "her umbrella".
    """
    if mention.form == "coordination":
        members = [describe(parse, *extent(parse, head), head) for head in conjuncts(parse, mention.head)]
        joiner = "and" if mention.plural else "or"
        return listed([short_form(parse, member, replaced) for member in members], joiner)
    tokens = _short_tokens(parse, mention)
    first = tokens[0]
    word = parse.lower[first]
    changes = {
        t: replaced[t]
        for t in tokens
        if t in replaced and PRONOUNS.get(parse.lower[t], "_")[0] in THIRD_PERSON
    }
    if word in _INDEFINITE and first != mention.head:
        changes[first] = "the"
    elif first not in changes and parse.words[first].istitle() and word != "i":
        ordinary = parse.tags[first] in ("DT", "PRP$", "CD") or is_common_word(parse.lemmas[first])
        if (
            ordinary
            and not parse.tags[first].startswith("NNP")
            and (mention.form != "name" or first != mention.head)
        ):
            changes[first] = parse.text[parse.starts[first] : parse.ends[first]].lower()
    counted = parse.deps[first] == "nummod" and parse.heads[first] == mention.head
    return "the " * counted + _wording(parse, tokens, changes)


def listed(phrases: list[str], joiner: str = "and") -> str:
    """ "A", "A and B" or "A, B and C"."""
    return f"{', '.join(phrases[:-1])} {joiner} {phrases[-1]}" if len(phrases) > 1 else phrases[0]
