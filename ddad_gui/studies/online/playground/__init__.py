"""Online gradient descent in the plane, with the proof of its regret bound."""
