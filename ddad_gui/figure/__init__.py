"""The plain description of a plot, and its renderers for the screen and for files."""
