"""An offline English pronoun resolver that shows the sentences it reasoned from."""

from indexing.errors import InputError, PrecedentError
from resolver.api import Resolver
from resolver.indexes import build_index, mine_index
from resolver.results import Evidence, Pronoun, Question, Resolution, Span
from resolver.syntax.questions import make_question

__all__ = [
    "Evidence",
    "InputError",
    "PrecedentError",
    "Pronoun",
    "Question",
    "Resolution",
    "Resolver",
    "Span",
    "build_index",
    "make_question",
    "mine_index",
]
