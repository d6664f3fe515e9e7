"""Routes are joined end to end in order of the saving a + b − shape · gap + balance · |a − b|.

Here a and b are two stops' distances from the depot, and gap is theirs from each other. The method is Clarke
and Wright's (1964), with the two weights of Paessens, "The savings algorithm for the vehicle routing
problem", 1988.
"""

from itertools import combinations, pairwise
from math import dist

PARAMETERS = {"shape": (0.2, 2), "balance": (0, 1)}
DEFAULTS = {"Clarke and Wright": {"shape": 1, "balance": 0}}
UTILITY_NAME = "stops per km"
DEPOT, MOST_STOPS = (0, 0), 4


def run(stops, shape, balance):
    def saving(pair):
        a, b = (dist(DEPOT, stops[stop]) for stop in pair)
        return a + b - shape * dist(stops[pair[0]], stops[pair[1]]) + balance * abs(a - b)

    route = {stop: (stop,) for stop in range(len(stops))}

    def can_join(one, other):
        at_ends = all(stop in (route[stop][0], route[stop][-1]) for stop in (one, other))
        return at_ends and route[one] != route[other] and len(route[one] + route[other]) <= MOST_STOPS

    while pairs := [pair for pair in combinations(route, 2) if can_join(*pair)]:
        one, other = max(pairs, key=saving)
        first = route[one] if route[one][-1] == one else route[one][::-1]
        second = route[other] if route[other][0] == other else route[other][::-1]
        route.update(dict.fromkeys(first + second, first + second))
    return {min(each, each[::-1]) for each in route.values()}


def tour(stops, route):
    return [DEPOT, *(stops[stop] for stop in route), DEPOT]


def utility(stops, routes):
    return len(stops) / sum(dist(*leg) for route in routes for leg in pairwise(tour(stops, route)))


def generate(rng):
    return rng.uniform(-5, 5, (16, 2)).tolist()


def draw(stops, routes, axes):
    for route in sorted(routes):
        axes.plot(*zip(*tour(stops, route), strict=True), "o-")
    axes.plot(*DEPOT, "ks", markersize=9)
    axes.set_aspect("equal")
    axes.set_axis_off()
