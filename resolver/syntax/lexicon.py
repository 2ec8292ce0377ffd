"""What the resolver needs from WordNet, compiled at set-up into a table that opens at once."""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from indexing.home import home, install_folder, require_intact

_TABLE = "entries.sqlite"
COMMON_SENSES = 3
ORGANISATIONS = {"organization.n.01", "social_group.n.01", "people.n.01"}


class Lexeme(NamedTuple):
    """One lemma in one part of speech. The shares weigh its senses by how often they are used."""

    category: str = ""
    person: float = 0.0
    group: float = 0.0
    common: bool = False
    synonyms: tuple[str, ...] = ()
    antonyms: tuple[str, ...] = ()
    hypernyms: tuple[str, ...] = ()
    irregular_forms: tuple[str, ...] = ()


def folder() -> Path:
    """Where the table is. Its name changes whenever its content does."""
    return home() / "lexicon-2"


def _names(lemmas: list[Any], but: str) -> tuple[str, ...]:
    return tuple(name for name in dict.fromkeys(lemma.name().lower() for lemma in lemmas) if name != but)


def _entry(word: str, lemmas: list[Any], forms: list[str]) -> Lexeme:
    weights: Counter[str] = Counter()
    group = 0.0
    ancestors = []
    for rank, lemma in enumerate(lemmas):
        synset = lemma.synset()
        weight = (lemma.count() + 1 / (1 + rank) ** 2) * (1 if lemma.name().islower() else 0.3)
        category = synset.lexname().partition(".")[2]
        # The few senses at the top of the hierarchy, such as person.n.01, are the categories themselves.
        weights[synset.name().partition(".")[0] if category == "Tops" else category] += weight
        if synset.pos() == "n" and (rank < COMMON_SENSES or synset.lexname() == "noun.group"):
            above = sorted(synset.closure(lambda s: s.hypernyms() + s.instance_hypernyms()))
            group += weight * any(s.name() in ORGANISATIONS for s in [synset, *above])
            ancestors += [s.lemmas()[0] for s in above if s.min_depth() > 3 and rank < 2]
    senses = [lemma.synset() for lemma in lemmas[:COMMON_SENSES]]
    similar = [head for synset in senses if synset.pos() == "s" for head in sorted(synset.similar_tos())]
    opposed = lemmas[:COMMON_SENSES] + [head.lemmas()[0] for head in similar[:1]]
    return Lexeme(
        category=weights.most_common(1)[0][0],
        person=round(weights["person"] / weights.total(), 2),
        group=round(group / weights.total(), 2),
        common=any(lemma.name().islower() for lemma in lemmas),
        synonyms=_names([lemma for synset in senses for lemma in synset.lemmas()], word),
        antonyms=_names([other for lemma in opposed for other in sorted(lemma.antonyms())], word),
        hypernyms=_names(ancestors, word),
        irregular_forms=tuple(sorted(forms)),
    )


def install(wordnet: Any) -> None:
    """Write the table from NLTK's reader."""
    try:
        install_folder(folder(), lambda draft: _compile(wordnet, draft / _TABLE))
    except sqlite3.OperationalError as error:  # Such as a full disk.
        raise OSError(str(error)) from None


def _compile(wordnet: Any, target: Path) -> None:
    counts = {key: int(count) for key, _, count in map(str.split, wordnet.raw("cntlist.rev").splitlines())}
    # NLTK searches the file for every count, which would take minutes.
    wordnet.lemma_count = lambda lemma: counts.get(lemma.key(), 0)
    with closing(sqlite3.connect(target)) as database, database:
        database.execute("CREATE TABLE entries (word, pos, entry, PRIMARY KEY (word, pos)) WITHOUT ROWID")
        for pos, name in (("n", "noun"), ("v", "verb"), ("a", "adj")):
            forms: dict[str, list[str]] = {}
            for form, *bases in map(str.split, wordnet.raw(f"{name}.exc").splitlines()):
                for base in bases:
                    forms.setdefault(base, []).append(form)
            for word in sorted(wordnet.all_lemma_names(pos)):
                if (pos == "v" or "_" not in word) and (lemmas := wordnet.lemmas(word, pos)):
                    entry = json.dumps(_entry(word, lemmas, forms.get(word, [])))
                    database.execute("INSERT INTO entries VALUES (?, ?, ?)", (word, pos, entry))


@cache
def _database() -> sqlite3.Connection:
    table = (require_intact(folder()) / _TABLE).resolve()
    return sqlite3.connect(f"{table.as_uri()}?immutable=1", uri=True, check_same_thread=False)


@lru_cache(maxsize=40_000)
def look_up(word: str, pos: str) -> Lexeme:
    """The entry of a lower-case lemma as a noun ("n"), verb ("v") or adjective ("a"); empty if unknown."""
    row = _database().execute("SELECT entry FROM entries WHERE word = ? AND pos = ?", (word, pos)).fetchone()
    fields: list[Any] = [tuple(f) if isinstance(f, list) else f for f in json.loads(row[0])] if row else []
    return Lexeme(*fields)


def is_common_word(word: str) -> bool:
    """Whether a lower-case lemma is an ordinary noun, verb or adjective."""
    return any(look_up(word, pos).common for pos in "nva")


def third_singular(verb: str) -> str:
    """A verb's present form after "he"."""
    if verb in ("be", "have"):
        return {"be": "is", "have": "has"}[verb]
    if verb.endswith(("s", "x", "z", "ch", "sh")) or (verb.endswith("o") and not verb.endswith("oo")):
        return verb + "es"
    return verb[:-1] + "ies" if verb.endswith("y") and verb[-2:-1] not in "aeiou" else verb + "s"


def inflections(lemma: str, pos: str) -> set[str]:
    """A lemma's forms, for searching. Forms that do not exist are harmless there, and some are included."""
    stem = lemma.removesuffix("e")
    regular = {
        "v": {third_singular(lemma), stem + "ed", stem + "ing", lemma + "ing"},
        "n": {third_singular(lemma), lemma + "s"},
        "a": {stem + "er", stem + "est"},
    }
    return {lemma, *regular[pos], *look_up(lemma, pos).irregular_forms}
