"""An offline English pronoun resolver that shows the sentences it reasoned from."""

from indexing.errors import InputError, PrecedentError
from resolver.api import Resolver
from resolver.edits import Chunk, Edit
from resolver.indexes import build_index, mine_index
from resolver.results import Evidence, Mark, Pronoun, Question, Resolution, Span, Text
from resolver.syntax.questions import make_question

__all__ = [
    "Chunk",
    "Edit",
    "Evidence",
    "InputError",
    "Mark",
    "PrecedentError",
    "Pronoun",
    "Question",
    "Resolution",
    "Resolver",
    "Span",
    "Text",
    "build_index",
    "make_question",
    "mine_index",
]
