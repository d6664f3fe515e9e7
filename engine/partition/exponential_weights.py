"""Online tuning by exponential weights over a table of candidates, with its regret bound."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.partition.candidates import CandidateTable


@dataclass(frozen=True, eq=False)
class ExponentialWeights:
    """Each round draws a candidate with probability in proportion to exp(η · its total utility so far).

    The rounds are the scored files, in the order given. No independence is assumed.
    """

    table: CandidateTable

    @cached_property
    def files(self) -> Ints:
        return np.flatnonzero(~np.isnan(self.table.values[:, 0]))

    @cached_property
    def values(self) -> Floats:
        """The utilities or costs, as [round, candidate]."""
        return self.table.values[self.files]

    @cached_property
    def spread(self) -> float:
        """H, the largest spread of one round's utilities. It is read from the data, so it looks ahead."""
        return float(np.ptp(self.values, axis=1).max())

    @property
    def eta(self) -> float:
        """The learning rate √(8 ln K / T) / H, for K candidates and T rounds."""
        rounds, candidates = self.values.shape
        return float(np.sqrt(8 * np.log(candidates) / rounds) / (self.spread or 1))

    @property
    def bound(self) -> float:
        """The expected regret is at most this: H √(T ln K / 2)."""
        rounds, candidates = self.values.shape
        return float(self.spread * np.sqrt(rounds * np.log(candidates) / 2))

    @cached_property
    def totals(self) -> Floats:
        """Each candidate's total before each round, and in a last row after them all."""
        return np.vstack([np.zeros(self.values.shape[1]), self.values.cumsum(axis=0)])

    @cached_property
    def distributions(self) -> Floats:
        """The probabilities before each round, and in a last row after them all."""
        exponents = self.eta * self.table.sign * self.totals
        weights = np.exp(exponents - exponents.max(axis=1, keepdims=True))
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    @property
    def expected(self) -> Floats:
        """The expected value in each round."""
        return np.asarray((self.distributions[:-1] * self.values).sum(axis=1))

    @property
    def following_the_leader(self) -> Floats:
        """The value in each round of the best candidate so far."""
        return self.values[np.arange(len(self.values)), self.table.leaders(self.totals[:-1])]

    def regret(self, played: Floats) -> Floats:
        """Return the regret of some played values after each round, against the best candidate until then."""
        sign = self.table.sign
        return np.asarray((sign * self.totals[1:]).max(axis=1) - sign * played.cumsum())
