"""Greedy maximum-weight independent set, and how its result depends on its parameters."""

from engine.mwis.family import GreedyFamily, partition
from engine.mwis.graphs import complement
from engine.mwis.optimum import Optimum, optima
from engine.mwis.rule import IndependentSet, greedy

__all__ = ["GreedyFamily", "IndependentSet", "Optimum", "complement", "greedy", "optima", "partition"]
