"""Graphs that are built around their components, so that the right labels are known."""

import random
from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from .audit import LONG_NUMBERS

CHAIN = 200


class Graph(NamedTuple):
    links: dict[int, list[int]]
    labels: dict[int, int]

    def first_states(self) -> dict[int, tuple[int, list[int]]]:
        return {node: (node, list(neighbours)) for node, neighbours in self.links.items()}

    def __str__(self) -> str:
        edges = [f"{a}-{b}" for a in self.links for b in self.links[a] if a < b]
        alone = [f"{node} alone" for node in self.links if not self.links[node]]
        return "The graph is " + ", ".join(edges + alone) + "."


def small_graphs(seed: int) -> list[Graph]:
    """List graphs, the simplest first, so that the first to fail is easy to read."""
    rng = random.Random(seed)
    orders = [order for size in (2, 3, 4) for order in permutations(range(size))]
    chains = [[list(order)] for order in orders if order[0] < order[-1]]
    chains += [[[7]], [[1, 4], [2, 3], [5]]]
    # Where the two smallest lie far apart, a round can look quiet before the work is done.
    chains += [[[0, *range(size, 0, -1)]] for size in (4, 5, 6, 8)]
    chains += [[[0, 5, 1, 4, 2, 3]], [[1, 2, 6, 5, 3, 4, 7, 0]]]
    graphs = [_planted(groups, [e for g in groups for e in pairwise(g)], rng) for groups in chains]
    graphs += [_tangle(rng.sample(range(20), size), rng) for size in (5, 6, 7, 8, 9, 10, 12, 14)]
    traced = sorted(rng.sample(LONG_NUMBERS, 4))
    return [*graphs, _planted([traced], list(pairwise(traced)), rng)]


def long_chains(seed: int) -> dict[str, Graph]:
    """Make two chains. A seed changes the numbers but not their order, which decides the rounds."""
    rng = random.Random(seed)
    rising = sorted(rng.sample(LONG_NUMBERS, CHAIN))
    orders = {"in rising order": rising, "in random order": random.Random(16).sample(rising, CHAIN)}
    return {name: _planted([nodes], list(pairwise(nodes)), rng) for name, nodes in orders.items()}


def _tangle(nodes: list[int], rng: random.Random) -> Graph:
    """Make one or two trees, each with up to three more edges."""
    cut = rng.choice([0, 0, 1, 3])
    groups = [group for group in (nodes[:cut], nodes[cut:]) if group]
    edges: list[tuple[int, int]] = []
    for group in groups:
        edges += [(rng.choice(group[:n][-3:]), group[n]) for n in range(1, len(group))]
        edges += rng.sample(list(combinations(group, 2)), min(len(group) - 1, rng.randint(0, 3)))
    return _planted(groups, edges, rng)


def _planted(groups: list[list[int]], edges: list[tuple[int, int]], rng: random.Random) -> Graph:
    labels = dict(sorted((node, min(group)) for group in groups for node in group))
    links: dict[int, list[int]] = {node: [] for node in labels}
    for a, b in rng.sample(sorted(set(edges)), len(set(edges))):
        links[a].append(b)
        links[b].append(a)
    return Graph(links, labels)
