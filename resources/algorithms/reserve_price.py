"""The highest bid wins if it meets the reserve, and pays the second bid or the reserve.

Learning the reserve from past bids is studied by Mohri and Muñoz Medina, "Learning theory and algorithms
for revenue optimization in second-price auctions with reserve", 2014.
"""

PARAMETERS = {"reserve": (0, 100)}
DEFAULTS = {"no reserve": {"reserve": 0}}
UTILITY_NAME, UTILITY_RANGE = "revenue", (0, 100)
BOUNDARIES = 2


def run(bids, reserve):
    *_, second, best = sorted(bids)
    if best < reserve:
        return {"winner": None, "price": 0}
    price = max(second, reserve)
    return {"winner": bids.index(best), "price": price}


def utility(bids, sale):
    return sale["price"]


def generate(rng):
    """One keen bidder and two casual ones."""
    return rng.uniform((40, 5, 5), (100, 50, 50)).tolist()
