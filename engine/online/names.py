"""The choices on offer. Importing them compiles nothing."""

from typing import Literal

Shape = Literal["box", "ball", "triangle"]
LossKind = Literal["linear", "l1", "quadratic"]
Oblivious = Literal["independent", "drifting", "switching"]
Pattern = Literal[Oblivious, "adversarial"]
