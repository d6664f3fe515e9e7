"""The parts of the command line: its flags, its inputs and its outputs."""
