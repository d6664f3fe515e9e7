"""Each customer pays a fee to join and a price for each visit, and comes as often as suits them best.

Learning such a two-part tariff is studied by Balcan, Prasad and Sandholm, "Efficient algorithms for learning
revenue-maximizing two-part tariffs", 2020. A customer is what each further visit is worth to them.
"""

PARAMETERS = {"fee": (0, 30), "price": (0, 12)}
DEFAULTS = {"pay per visit": {"fee": 0, "price": 6}}
UTILITY_NAME = "revenue"


def run(customers, fee, price):
    visits = []
    for worths in customers:
        wanted = [w for w in worths if w > price]
        gain = sum(wanted) - price * len(wanted)
        visits.append(len(wanted) if gain > fee else 0)
    return visits


def utility(customers, visits, fee, price):
    return sum(fee + price * n for n in visits if n)


def generate(rng):
    """Three customers, to whom each of four visits is worth less than the last."""
    first, decay = rng.uniform((7, 0.6), (12, 0.85), (3, 2)).T
    return [[a * b**n for n in range(4)] for a, b in zip(first.tolist(), decay.tolist(), strict=True)]
