"""The command line: its flags, and how it prints answers and errors."""
