"""Sequence alignment: one pair's regions of two weights, and tuning on families."""
