"""The small linear models that rank programs, pick the asked unknowns and give the confidence."""

import math


def weighted_sum(features: dict[str, float], weights: dict[str, float]) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in features.items())


def sigmoid(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2
