"""The proof of the piecewise theorem, on the loaded instances."""
