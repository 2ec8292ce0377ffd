"""Whole documents: mention ranking, entities, centering and rewriting."""
