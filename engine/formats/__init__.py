"""Readers of instance files. `engine.formats.load` is the way in."""
