"""The window and the command line, both over the same studies."""
