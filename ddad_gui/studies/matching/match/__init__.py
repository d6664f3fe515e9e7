"""One instance, step by step."""
