"""DDAD from Python, which is installed as the module `ddad`. It imports no Qt."""
