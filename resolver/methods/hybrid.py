"""The default: the document model, with the reader for questions and for doubtful pronouns."""

from resolver.discourse.neural_linker import NeuralLinker
from resolver.discourse.rescoring import Doubt
from resolver.methods.base import Settings
from resolver.methods.panel import Panel
from resolver.methods.reader import ReaderSource
from resolver.models import DOCUMENTS, Model

DOUBT = Doubt(elsewhere=0.15, in_one_clause=0.003)


class Hybrid(Panel):
    """Each model is loaded when it is first needed."""

    name = "hybrid"

    def __init__(self, settings: Settings) -> None:
        model = Model(settings.model)
        linker, reader = NeuralLinker(model.path(DOCUMENTS)), ReaderSource(settings.reader, model)
        super().__init__(settings, linker, "reader", reader, DOUBT)
