"""Polynomials in one variable, as their coefficients with the constant first."""

import math
from collections.abc import Sequence

import numpy as np

Polynomial = tuple[float, ...]


def product(one: Polynomial, other: Polynomial) -> Polynomial:
    terms = [0.0] * (len(one) + len(other) - 1)
    for power, coefficient in enumerate(one):
        for place, factor in enumerate(other, power):
            terms[place] += coefficient * factor
    return tuple(terms)


def evaluate(coefficients: Sequence[float], x: float) -> float:
    """A polynomial's value, by Horner's rule."""
    total = 0.0
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def real_roots(coefficients: Sequence[float]) -> list[float]:
    if len(coefficients) == 3 and coefficients[2]:
        c, b, a = coefficients
        discriminant = b * b - 4 * a * c
        if discriminant < 0:
            return []
        # This order of the terms adds two of one sign, so no digits cancel.
        half = -(b + math.copysign(math.sqrt(discriminant), b)) / 2
        return [half / a, c / half] if half else [0.0]
    slopes = [power * coefficient for power, coefficient in enumerate(coefficients)][1:]
    roots = []
    for root in np.roots(coefficients[::-1]).tolist():
        # A spare cut costs one run, and a missed one would be an error, so nearly real roots count.
        if abs(root.imag) <= 1e-6 * (1 + abs(root.real)):
            slope = evaluate(slopes, root.real)
            step = evaluate(coefficients, root.real) / slope if slope else 0.0
            roots.append(root.real - step * (abs(step) < 1e-6))
    return roots
