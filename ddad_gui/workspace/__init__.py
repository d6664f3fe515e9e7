"""The state of a session, its undo history, its cache and its files. No Qt."""
