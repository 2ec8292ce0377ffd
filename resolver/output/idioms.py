"""Set phrases in which a pronoun cannot give way to a noun phrase."""

import re

from resolver.syntax.parse import Parse

# Patterns over lemmas, with "_" for the pronoun, "!" for it as an object, and "." for a mark or the end.
_IDIOMS = {
    "it": (
        r"(make|hit|lose|get|blow|cut|nail|wing|beat|overdo|mean|screw) ! (\.|and|but|when|because)",
        r"make [_!] (to(?! be)|through|home|back|out|up to|in \.|in time|there|here|big|past|onto|this far)",
        r"(take|keep) [_!] (easy|slow|real|simple|for granted|from i|upon|personally)",
        r"(damn|darn|dang|face|worth|forget|admit|believe|doubt|bet|guess|help|suffice|do|appreciate) !",
        r"(that|this|so) be (about |not )?[_!]|as _ (be|happen|stand) (\.|call|know)|call [_!] (a day|quit)",
        r"(go for|think of|think about|be at|get over|get to|out of|hang of|sake of|bottom of) ! \.",
        r"when _ come (down )?to|_ (all |just |really )?(depend (\.|on wh\w+|on how)|turn out|boil down)",
        r"_ do (not|n't) matter|_ be (about |high )?time|_ be (just )?(that|because|as if|up to|leave to)",
        r"_ (\w+ ){0,2}take (\w+ ){1,5}(to|for)|(have|put|owe) ! (that|this way|simply|mildly|to \w+sel\w+)",
        r"(love|like|hate) ! (when|if|that)|_ (look|seem|sound|feel) (like|as) (i|we|you|they|if)",
    ),
    "they": (r"_ (say|call it|tell i)|as _ be (call|know)",),
    "you": (r"thank [_!]|_ (know|see) \.|(mind|bless|see) ! \.",),
    "i": (r"_ mean \.|dear [_!]",),
    "possessive": (
        r"! (very )?(own|best (\.|to|and|but|when|in|for)|utmost|self|respective|due)",
        r"! (majesty|highness|lordship|ladyship|excellency|honou?r \.)",
        r"(make|find|work|pick|fight|push|force|on|have|get|lose|go|of) ! way",
        r"(take|bide) ! (time|toll|leave|course|turn)|(hold|catch|under) ! (breath|tongue)",
        r"(lose|keep) ! (temper|cool|mind|nerve)|(change|up) ! mind|in ! (entirety|turn)|to ! liking",
    ),
}
_PATTERNS = {kind: re.compile(rf"(?<!\S)({'|'.join(idioms)})(?!\S)") for kind, idioms in _IDIOMS.items()}


def _form(parse: Parse, token: int) -> str:
    if not parse.words[token][-1].isalnum():
        return "."
    # "They said" reports, where "they say" may mean people at large.
    return (
        parse.lower[token]
        if parse.tags[token][0] in "JR" or parse.lower[token] == "said"
        else parse.lemmas[token]
    )


def is_in_idiom(parse: Parse, token: int, kind: str) -> bool:
    """Whether a pronoun is in a set phrase. `kind` is its family, or "possessive"."""
    if kind not in _PATTERNS:
        return False
    sentence = parse.sentence(token)
    before = [_form(parse, t) for t in range(max(sentence.start, token - 3), token)]
    after = [_form(parse, t) for t in range(token + 1, min(sentence.stop, token + 9))]
    mark = "_" if parse.deps[token].startswith("nsubj") and kind != "possessive" else "!"
    return _PATTERNS[kind].search(" ".join([*before, mark, *after, "."])) is not None
