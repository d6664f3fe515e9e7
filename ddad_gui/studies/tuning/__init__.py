"""What any Family gets: the drawing of its parameter space, and tuning over a set of files."""
