"""The names of the domains, losses and sequences on offer. Importing them does not load numba."""

from typing import Literal

DomainName = Literal["box", "ball", "triangle"]
LossKind = Literal["linear", "l1", "quadratic"]
ObliviousPattern = Literal["independent", "drifting", "switching"]
"""A kind of sequence that is fixed in advance, whatever the learner does."""
Pattern = Literal[ObliviousPattern, "adversarial"]
