"""The proof of the pseudo-dimension bound, carried out on the selected instances."""
