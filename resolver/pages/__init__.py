"""Self-contained HTML pages: for resolved texts, for an evaluation, and for a comparison."""

from resolver.pages.evaluation import write_comparison, write_evaluation
from resolver.pages.resolutions import render_article, write_articles, write_resolutions

__all__ = ["render_article", "write_articles", "write_comparison", "write_evaluation", "write_resolutions"]
