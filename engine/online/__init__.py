"""Projected online gradient descent, on matching duals and in the plane."""
