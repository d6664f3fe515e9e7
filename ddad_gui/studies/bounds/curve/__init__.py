"""The measured learning curve, under the bounds."""
