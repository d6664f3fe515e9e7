"""Exponential smoothing that sets an order quantity, which is a whole number."""

import math

PARAMETERS = {"alpha": (0, 1)}


def run(demands, alpha):
    level, orders = demands[0], []
    for demand in demands[1:]:
        orders.append(math.ceil(1.05 * level))
        level = alpha * demand + (1 - alpha) * level
    return orders


def cost(demands, orders):
    return sum(
        max(order - demand, 3 * (demand - order)) for order, demand in zip(orders, demands[1:], strict=True)
    )


def generate(rng):
    return rng.poisson(9, 15).tolist()
