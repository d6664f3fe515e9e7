"""Greedy maximum-weight independent set: one graph's parameter space, and tuning on a set."""
