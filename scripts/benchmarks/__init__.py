"""Timings of each feature beside its baseline: `python -m scripts.benchmarks [NAME...]`.

A benchmark is a module in this folder with a docstring and `run() -> Iterable[Row]`.
"""
