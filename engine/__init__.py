"""The algorithms: arrays in, frozen results out, with no window and no plotting."""
