"""The Sample complexity panel: the calculator, the proof on loaded instances, and the learning curve."""
