"""The five best candidates are picked, by test score + weight · interview score."""

# Edit this file, and DDAD draws it again. It needs only PARAMETERS, run and utility.

# Each parameter's range. The first two are the axes of the map.
PARAMETERS = {"weight": (0, 3)}

# What tuning has to beat.
DEFAULTS = {"equal weights": {"weight": 1}}


def run(candidates, weight):
    """Your algorithm. Return what it decides."""

    def score(index):
        test, interview, _ = candidates[index]
        return test + weight * interview

    return set(sorted(range(len(candidates)), key=score)[-5:])


def utility(candidates, picked):
    """How good an outcome is. Larger is better."""
    return sum(candidates[index][2] for index in picked)


def generate(rng):
    """One random instance, from a NumPy generator. To use files, open them or define load(path)."""
    return [(skill + rng.normal(0, 1), skill + rng.normal(0, 2), skill) for skill in rng.normal(0, 1, 40)]


def draw(candidates, picked, axes):
    """A picture of an outcome, on matplotlib's axes."""
    for index, (test, interview, _) in enumerate(candidates):
        axes.plot(test, interview, "C0o" if index in picked else "k.")
    axes.set(xlabel="test", ylabel="interview")
