"""A courier goes next to the stop with the least distance + a weighted sum of five features.

A stop is (x, y, the minute that it opens, the minute that it is due, the minutes that it takes). The courier
covers one unit of distance in a minute.
"""

from math import dist

PARAMETERS = {
    "slack": (0, 1),
    "wait": (0, 2),
    "overdue": (-20, 20),
    "remote": (-1, 1),
    "service": (-1, 1),
}
DEFAULTS = {"nearest stop": dict.fromkeys(PARAMETERS, 0)}
UTILITY_NAME = "time driven plus lateness"
DEPOT = (0, 0)


def run(stops, slack, wait, overdue, remote, service):
    here, now, route = DEPOT, 0, []

    def score(index):
        x, y, opens, due, minutes = stops[index]
        arrival = now + dist(here, (x, y))
        return (
            arrival
            + slack * max(due - arrival, 0)
            + wait * max(opens - arrival, 0)
            + overdue * (arrival > due)
            + remote * dist(DEPOT, (x, y))
            + service * minutes
        )

    left = list(range(len(stops)))
    while left:
        route.append(min(left, key=score))
        left.remove(route[-1])
        x, y, opens, _, minutes = stops[route[-1]]
        now = max(now + dist(here, (x, y)), opens) + minutes
        here = x, y
    return route


def cost(stops, route):
    here, now, total = DEPOT, 0, 0
    for x, y, opens, due, minutes in (stops[index] for index in route):
        leg = dist(here, (x, y))
        now = max(now + leg, opens)
        total += leg + max(now - due, 0)
        here, now = (x, y), now + minutes
    return total + dist(here, DEPOT)


def generate(rng):
    stops = rng.uniform((-15, -15, 0, 50, 2), (15, 15, 100, 130, 6), (12, 5)).tolist()
    return [(x, y, opens, opens + window, minutes) for x, y, opens, window, minutes in stops]


def draw(stops, route, axes):
    axes.plot(*zip(DEPOT, *(stops[index][:2] for index in route), DEPOT, strict=True), "o-")
    axes.plot(*DEPOT, "ks", markersize=9)
    axes.set_aspect("equal")
    axes.set_axis_off()
