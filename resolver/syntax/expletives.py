"""The constructions in which "it" and "there" refer to nothing."""

from resolver.syntax.lexicon import look_up
from resolver.syntax.parse import Parse
from resolver.syntax.roles import predicate_of

_WEATHER_VERBS = frozenset("rain snow hail drizzle sleet thunder pour".split())
_WEATHER = frozenset(
    "cloudy dawn dusk foggy humid midnight noon o'clock overcast rainy snowy stormy sunny windy".split()
)
_AMBIENT = frozenset("dark early late freezing chilly cold hot warm".split())
_RAISING = frozenset("appear feel follow happen look matter occur seem sound turn".split())
_ATTITUDES = frozenset(
    "amaze annoy believe bother cost estimate expect help hope hurt know note pay please recommend report "
    "say strike suggest surprise take think understand worry".split()
)
_OBJECT_EXTRAPOSING = frozenset({"make", "find", "think", "consider", "deem"})


def _has_clause(parse: Parse, *heads: int) -> bool:
    """Whether a that-clause, wh-clause or infinitive follows one of these words."""
    for head in heads:
        for child in parse.children[head]:
            if child > head and parse.deps[child] in ("ccomp", "xcomp", "advcl", "csubj", "relcl", "acl"):
                opener = parse.lower[parse.left_edge(child)]
                if parse.deps[child] == "ccomp" or opener in ("to", "for", "whether", "how"):
                    return True
    return False


def expletive_cue(parse: Parse, token: int) -> str:
    """The construction that an "it" seems to be part of, or "" if none."""
    verb = parse.heads[token]
    if parse.deps[verb] == "aux":
        verb = parse.heads[verb]
    lemma, dep = parse.lemmas[verb], parse.deps[token]
    if dep == "expl":
        return "existential"
    if parse.lemmas[token - 1] in _OBJECT_EXTRAPOSING and token + 1 < len(parse):
        return "extraposition" if parse.tags[verb][:2] in ("JJ", "NN") and _has_clause(parse, verb) else ""
    if dep not in ("nsubj", "nsubjpass"):
        return ""
    inner = parse.child(verb, "xcomp")
    complement = parse.child(verb, "acomp", "attr")
    words = {parse.lemmas[word] for word in (verb, inner) if word is not None}
    words.update([] if complement is None else [parse.lower[complement].removesuffix("ing")])
    if words & _WEATHER_VERBS and parse.child(verb, "dobj") is None:
        return "weather"
    if complement is not None and lemma in ("be", "get", "grow"):
        if parse.lower[complement] in _WEATHER:
            return "weather"
        if parse.tags[complement][0] == "N" and look_up(parse.lemmas[complement], "n").category == "time":
            return "setting" if "since" in parse.lower[complement + 1 : complement + 2] else "time"
        if parse.lower[complement] in _AMBIENT:
            timely = parse.lower[complement] in ("dark", "early", "late")
            return "setting" if timely and _has_clause(parse, verb, complement) else "ambient"
        focus = parse.tags[complement] in ("PRP", "NNP")
        if focus and {"that", "who", "whom"} & set(parse.lower[complement + 1 : complement + 2]):
            return "cleft"
    if lemma in _RAISING:
        comparison = {"like", "as"} & set(parse.lower[verb + 1 : verb + 2]) and parse.child(verb, "advcl")
        if (
            parse.child(verb, "ccomp")
            or comparison
            or (complement is not None and _has_clause(parse, complement))
        ):
            return "raising"
    elif lemma == "be" or lemma in _ATTITUDES:
        predicate = predicate_of(parse, verb)
        if _has_clause(parse, verb) and (predicate != verb or lemma != "be"):
            return "extraposition"
        if predicate != verb and _has_clause(parse, predicate):
            return "complement"
    return ""


def looks_expletive(parse: Parse, token: int) -> bool:
    """Whether an "it" may refer to nothing. This errs towards yes."""
    return expletive_cue(parse, token) not in ("", "ambient")
