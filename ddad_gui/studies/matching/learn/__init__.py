"""Duals learned from a set of instances, and whether they pay."""
