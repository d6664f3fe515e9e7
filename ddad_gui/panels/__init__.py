"""The four panels: layout and controls, derived from the studies."""
