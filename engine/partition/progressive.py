"""Progressive validation (Blum, Kalai and Langford, 1999): each file is scored before it is learned from."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.partition.family import Point
from engine.partition.survey import Survey
from engine.work import INLINE, Work

FEWEST_FILES = 4
EVERY_FILE_UP_TO = 50
_BATCH_GROWTH = 1.1


@dataclass(frozen=True, eq=False)
class Progression:
    order: tuple[int, ...]
    warm_up: int
    """So many files at the start of the order are only learned from. Each of the others is a round."""
    points: tuple[Point, ...]
    learned_from: tuple[int, ...]
    """For each round, how many files its point was tuned on."""
    utilities: Floats
    hindsight: Point
    """The best fixed point for the rounds' files."""
    in_hindsight: Floats

    @property
    def files(self) -> list[int]:
        return list(self.order[self.warm_up :])

    @property
    def regret(self) -> Floats:
        """After each round, against the point that is best in hindsight for them all."""
        return np.cumsum(self.in_hindsight - self.utilities)

    @property
    def batched(self) -> bool:
        return len(set(self.learned_from)) < len(self.learned_from)


def progress(survey: Survey[Any], seed: int = 0, work: Work = INLINE) -> Progression:
    """Follow the leader through the scored files, of which there must be four, in a seeded order."""
    order = np.random.default_rng(seed).permutation(survey.scored).tolist()
    warm_up = max(2, len(order) // 5)
    marks = [warm_up]
    while marks[-1] < len(order):
        grown = marks[-1] + 1 if marks[-1] < EVERY_FILE_UP_TO else round(marks[-1] * _BATCH_GROWTH)
        marks.append(min(grown, len(order)))

    def play(sets: tuple[list[int], list[int]], inner: Work) -> tuple[Point, Floats]:
        point = survey.best(sets[0], inner).centre
        return point, survey.score(point, sets[1], inner)

    batches = [(order[:start], order[start:stop]) for start, stop in pairwise(marks)]
    *played, hindsight = work.map(play, [*batches, (order[warm_up:],) * 2], "Scoring each file in turn")
    return Progression(
        tuple(order),
        warm_up,
        tuple(point for point, scores in played for _ in scores),
        tuple(len(seen) for seen, new in batches for _ in new),
        np.concatenate([scores for _, scores in played]),
        *hindsight,
    )
