"""The chance that a pronoun's antecedent is right: a logistic model of a few signals, fitted on documents."""

from collections.abc import Mapping
from math import exp, log

from resolver.discourse.entities import Option, Referent
from resolver.discourse.mention_features import Sheet

_SUREST = 0.9995


def _logit(probability: float) -> float:
    probability = min(max(probability, 1 - _SUREST), _SUREST)
    return log(probability / (1 - probability))


def signals_of(
    sheet: Sheet, number: int, chosen: Option, options: list[Option], referent: Referent
) -> dict[str, float]:
    """The model's inputs: the probability of the link and of its path to a noun phrase, and distance."""
    family, sentences = sheet.mentions[number].family, sheet["sentence"]
    naming = (chosen.naming + 1e-6) / (sum(option.naming for option in options) + 2e-6)
    return {
        "bias": 1.0,
        "link": _logit(chosen.probability),
        "whole way": _logit(referent.reliability),
        "noun phrase": _logit(naming),
        "distance": log(1 + abs(int(sentences[number] - sentences[referent.mentions[0]]))),
        "it": float(family == "it"),
        "they": float(family == "they"),
    }


def calibrated(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """The probability that these signals give."""
    return 1 / (1 + exp(-sum(weights.get(name, 0.0) * value for name, value in signals.items())))
