"""NetworkX's shortest path, by a blend of time and toll that is stored on the edges."""

import networkx as nx

PARAMETERS = {"per_minute": (0.1, 2), "per_coin": (0, 2)}


def run(graph, per_minute, per_coin):
    for _, _, edge in graph.edges(data=True):
        edge["weight"] = per_minute * edge["time"] + per_coin * edge["toll"]
    return nx.path_graph(nx.shortest_path(graph, (0, 0), (3, 3), weight="weight"))


def cost(graph, path):
    return sum(graph.edges[edge]["time"] ** 2 + graph.edges[edge]["toll"] for edge in path.edges)


def generate(rng):
    graph = nx.grid_2d_graph(4, 4)
    for _, _, edge in graph.edges(data=True):
        edge.update(time=rng.random(), toll=rng.random())
    return graph
