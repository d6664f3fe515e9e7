"""How far a tuned parameter can be trusted: pseudo-dimension, sample sizes, counting and shattering."""
