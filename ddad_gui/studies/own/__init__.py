"""A user's own algorithm: its parameter space on one instance, and its tuning on several."""
