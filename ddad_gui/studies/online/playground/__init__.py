"""The general regret theorem, in the plane."""
