"""Recipes for the corpora that `index build` knows by name."""
