"""The connectives of the paper's Table 1 and their near relatives, with the relation that each marks."""

CONNECTIVES = {
    "because": "cause",
    "since": "cause",
    "out of": "cause",
    "but": "contrast",
    "however": "contrast",
    "even though": "concession",
    "although": "concession",
    "though": "concession",
    "so": "result",
    "hence": "result",
    "and": "sequence",
    "then": "sequence",
    "that": "content",
    "what": "content",
    "if": "condition",
    "when": "time",
    "while": "time",
    "as": "time",
    "after": "after",
    "until": "before",
    "before": "before",
}

# The connectives whose clause can stand before the main clause.
SUBORDINATING = frozenset(
    word
    for word, relation in CONNECTIVES.items()
    if relation in {"cause", "concession", "condition", "time", "after", "before"} and word != "out of"
)
