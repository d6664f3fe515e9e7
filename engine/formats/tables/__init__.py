"""A table is columns with roles. One plausible reading of it is taken, and several are asked about."""
