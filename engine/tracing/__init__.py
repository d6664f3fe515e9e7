"""The exact parameter space of a plain Python function, found by tracing its comparisons."""
