"""Items are packed in order of value / size^rho, skipping those that do not fit.

The family is from Gupta and Roughgarden, "A PAC approach to application-specific algorithm selection", 2017.
"""

PARAMETERS = {"rho": (0, 3)}
DEFAULTS = {"density order": {"rho": 1}, "value order": {"rho": 0}}
UTILITY_NAME, UTILITY_RANGE = "share of the value", (0, 1)
CAPACITY = 200


def run(items, rho):
    room, packed = CAPACITY, set()
    for index in sorted(range(len(items)), key=lambda at: items[at][0] / items[at][1] ** rho, reverse=True):
        if items[index][1] <= room:
            room -= items[index][1]
            packed.add(index)
    return packed


def utility(items, packed):
    return sum(items[index][0] for index in packed) / sum(value for value, _ in items)


def BOUNDARIES(items):
    """Any two items change places at most once."""
    return len(items) * (len(items) - 1) // 2


def generate(rng):
    """Larger items tend to be worth more, which makes the choice hard."""
    return [(size**0.9 * rng.uniform(1, 2), size) for size in rng.uniform(8, 70, 30).tolist()]


def draw(items, packed, axes):
    for name, inside, marker, colour in ("packed", True, "o", "C0"), ("left out", False, "x", "0.6"):
        group = [item for index, item in enumerate(items) if (index in packed) == inside]
        axes.plot([size for _, size in group], [value for value, _ in group], marker, c=colour, label=name)
    for index in packed:
        axes.annotate(index, items[index][::-1], (3, 3), textcoords="offset points", size="small")
    axes.set(xlabel="size", ylabel="value")
    axes.margins(0.1)
    axes.legend()
