"""Greedy knapsack on a few named items. An instance maps each name to a value and a size."""

PARAMETERS = {"ρ": (0, 3)}
UTILITY_NAME = "value packed"
CAPACITY = 200


def run(items, ρ):
    room, packed = CAPACITY, set()
    for name in sorted(items, key=lambda name: items[name][0] / items[name][1] ** ρ, reverse=True):
        if items[name][1] <= room:
            room -= items[name][1]
            packed.add(name)
    return packed


def utility(items, packed):
    return sum(items[name][0] for name in packed)


def BOUNDARIES(items):
    """Any two items change places at most once."""
    return len(items) * (len(items) - 1) // 2


def draw(items, packed, axes):
    """Draw the packed items end to end in the top row, and each other item in a row of its own."""
    used, row = 0, 0
    for name, (value, size) in items.items():
        if name in packed:
            bar, used = axes.barh(0, size, left=used, color="#9ecae9", edgecolor="white"), used + size
        else:
            bar = axes.barh(row := row + 1, size, color="0.88")
        axes.bar_label(bar, [f"{name}\nvalue {value}\nsize {size}"], label_type="center", size=9)
    axes.axvline(CAPACITY, color="black")
    axes.set_title(r"score = value / size$^\rho$", size=10)
    axes.invert_yaxis()
    axes.set_xticks([0, CAPACITY], ["0", f"capacity {CAPACITY}"], size=9)
    axes.set_yticks(range(row + 1), ["packed", *["left out"] * row], rotation=90, va="center", size=9)
