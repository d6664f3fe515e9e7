"""Parameter spaces, their slices, piecewise functions on those, and tuning, for any algorithm."""
