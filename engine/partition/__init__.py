"""Parameter spaces: the Family protocol, pieces and regions, and tuning over a set."""
