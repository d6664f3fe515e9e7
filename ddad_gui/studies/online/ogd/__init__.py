"""Online gradient descent (OGD) on the canonical duals of a sequence of cost matrices."""
