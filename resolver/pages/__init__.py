"""Self-contained HTML pages: one for resolved texts, and one for an evaluation."""

from resolver.pages.evaluation import write_evaluation
from resolver.pages.resolutions import write_resolutions

__all__ = ["write_evaluation", "write_resolutions"]
