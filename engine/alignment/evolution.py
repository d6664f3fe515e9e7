"""Simulated families of sequences, whose true alignment is known."""

from typing import Literal

import numpy as np

from engine.alignment.matrices import load_matrix
from engine.arrays import Floats, Ints
from engine.instances import Sequences

Alphabet = Literal["protein", "dna", "rna"]

_LETTERS = {"protein": "ARNDCQEGHILKMFPSTWYV", "dna": "AGCT", "rna": "AGCU"}
_GAP = -1


def evolve(
    seed: int | tuple[int, ...],
    alphabet: Alphabet = "protein",
    count: int = 4,
    length: int = 120,
    divergence: float = 1.2,
    gap_rate: float = 0.05,
    gap_length: float = 3.0,
) -> Sequences:
    """Return the true alignment of `count` independent descendants of one random ancestor.

    Between any two of them, a site expects `divergence` substitutions and `gap_rate` insertions or
    deletions, whose lengths are geometric with the mean `gap_length`.
    """
    random = np.random.default_rng(seed)
    letters = _LETTERS[alphabet]
    thresholds = np.cumsum(_substitutions(alphabet), axis=1)[:, :-1]
    ancestor = random.integers(len(letters), size=length)
    rows = np.array([_mutated(ancestor, thresholds, divergence / 2, random) for _ in range(count)])
    places, insertions = [], []
    for descendant in range(count):
        for _ in range(random.poisson(length * gap_rate / 2)):
            place, size = int(random.integers(length + 1)), int(random.geometric(1 / gap_length))
            if random.random() < 0.5:
                columns = np.full((count, size), _GAP)
                columns[descendant] = random.integers(len(letters), size=size)
                places.extend([place] * size)
                insertions.append(columns)
            elif (np.delete(rows[descendant], slice(place, place + size)) != _GAP).any():
                rows[descendant, place : place + size] = _GAP
    if insertions:
        rows = np.insert(rows, places, np.hstack(insertions), axis=1)
    symbols = np.array([*letters, "-"])[rows[:, (rows != _GAP).any(axis=0)]]
    names = tuple(f"simulated_{number}" for number in range(1, count + 1))
    return Sequences(names, tuple("".join(row) for row in symbols), aligned=True)


def _substitutions(alphabet: Alphabet) -> Floats:
    """Return the probability that a substitution turns letter a into letter b, as entry [a, b]."""
    if alphabet == "protein":
        odds = 2 ** (load_matrix("BLOSUM62").among(_LETTERS[alphabet]) / 2)  # Its scores are half-bits.
    else:
        odds = 1 + 3 * np.kron(np.eye(2), np.ones((2, 2)))  # Two transitions for each transversion.
    np.fill_diagonal(odds, 0)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float64)


def _mutated(ancestor: Ints, thresholds: Floats, rate: float, random: np.random.Generator) -> Ints:
    """Return a copy with Poisson substitutions. `thresholds` are their cumulative probabilities by letter."""
    sequence = ancestor.copy()
    hits = random.poisson(rate, len(sequence))
    for hit in range(hits.max()):
        sites = np.flatnonzero(hits > hit)
        sequence[sites] = (random.random((len(sites), 1)) > thresholds[sequence[sites]]).sum(axis=1)
    return sequence
