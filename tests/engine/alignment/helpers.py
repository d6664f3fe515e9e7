"""Every alignment of two short strings, listed one by one, as the answer to hold the engine against."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property

from Bio.Align import PairwiseAligner, substitution_matrices
from hypothesis import strategies as st

from engine.alignment import AlignmentFamily, Pair, Scoring
from engine.work import INLINE

MODES = ("global", "ends-free", "local")
NUC = substitution_matrices.load("NUC.4.4")


@dataclass(frozen=True)
class Listed:
    start: tuple
    moves: str
    steps: tuple
    """The features that each column adds."""
    pairs: frozenset
    rank: tuple
    """The lowest is the tie rule's choice."""

    @cached_property
    def features(self):
        return tuple(map(sum, zip((0,) * 5, *self.steps, strict=True)))


@cache
def paths(rows, columns):
    if not rows or not columns:
        return ["D" * rows + "I" * columns]
    last = {"M": (rows - 1, columns - 1), "D": (rows - 1, columns), "I": (rows, columns - 1)}
    return [path + move for move, size in last.items() for path in paths(*size)]


def _listed(pair, mode, start, moves):
    row, column = start
    steps, pairs = [], set()
    for index, move in enumerate(moves):
        at_edge = column in (0, len(pair.second)) if move == "D" else row in (0, len(pair.first))
        if move == "M":
            upper, lower = pair.first[row], pair.second[column]
            steps.append((upper == lower, upper != lower, int(NUC[upper][lower]), 0, 0))
            pairs.add((row, column))
        elif mode != "ends-free" or not at_edge:
            steps.append((0, 0, 0, moves[index - 1 : index] != move, 1))
        row, column = row + (move != "I"), column + (move != "D")
    scored = re.sub("(D+|I+)$", "", moves) if mode == "ends-free" else moves
    end = (row - moves[len(scored) :].count("D"), column - moves[len(scored) :].count("I"))
    rank = (end, ["MDI".index(move) for move in reversed(scored)])
    return Listed(start, moves, tuple(steps), frozenset(pairs), rank)


def every_alignment(pair, mode):
    rows, columns = len(pair.first), len(pair.second)
    if mode != "local":
        return [_listed(pair, mode, (0, 0), moves) for moves in paths(rows, columns)]
    return [_listed(pair, mode, (0, 0), "")] + [
        _listed(pair, mode, (top, left), moves)
        for top in range(rows)
        for left in range(columns)
        for height in range(1, rows - top + 1)
        for width in range(1, columns - left + 1)
        for moves in paths(height, width)
        if moves[0] == moves[-1] == "M"
    ]


def worth(features, weights):
    return sum(weight * count for weight, count in zip(weights, features, strict=True))


def optimal(listed, scoring, point):
    """The co-optimal alignments, with the tie rule's choice first."""
    weights = scoring.weights(point)
    values = {features: worth(features, weights) for features in {one.features for one in listed}}
    best = max(values.values())

    def wasteful(one):
        prefixes = [sum(worth(step, weights) for step in one.steps[:end]) for end in range(1, len(one.steps))]
        return bool(one.steps) and (best == 0 or any(not 0 < prefix < best for prefix in prefixes))

    tied = [one for one in listed if values[one.features] == best]
    return sorted(
        (one for one in tied if scoring.mode != "local" or not wasteful(one)), key=lambda one: one.rank
    )


def run_at(scoring, pair, point):
    """Align at a point of the plane of the two free weights."""
    family = AlignmentFamily(scoring)
    return family.run(pair, family.slice.point_at(point))


def plane_of(scoring, pair, work=INLINE):
    family = AlignmentFamily(scoring)
    return family.partition(pair, family.slice, work)


def biopython_score(pair, scoring, point):
    opening, extending = map(float, point)
    aligner = PairwiseAligner(mode="local" if scoring.mode == "local" else "global")
    aligner.substitution_matrix = substitution_matrices.load(scoring.matrix.name)
    aligner.open_gap_score, aligner.extend_gap_score = -opening - extending, -extending
    if scoring.mode == "ends-free":
        aligner.end_gap_score = 0
    return aligner.score(pair.first, pair.second)


def area(corners):
    following = [*corners[1:], corners[0]]
    return (
        sum(x * next_y - y * next_x for (x, y), (next_x, next_y) in zip(corners, following, strict=True)) / 2
    )


@st.composite
def short_pairs(draw):
    first, second = (draw(st.text("ACG", max_size=5)) for _ in range(2))
    moves = draw(st.sampled_from(paths(len(first), len(second))))
    rows = []
    for sequence, gap in ((first, "I"), (second, "D")):
        letters = iter(sequence)
        rows.append("".join("-" if move == gap else next(letters) for move in moves))
    return Pair(first, second, reference=tuple(rows))


def scorings(mode):
    affine = [
        Scoring.affine(nucleotide=True, mode=mode, box=(0, 8, 0, 5)),
        Scoring.affine(mode=mode, match=2, mismatch=-1.5, box=(0, 2.5, 0.1, 2)),
        Scoring.affine(
            mode=mode, match=1, gap_open=0.5, gap_extend=0, free=("mismatch", "match"), box=(-2, 1, -1, 3)
        ),
        Scoring.affine(mode=mode, matrix="NUC.4.4", match=-1, gap_open=2, free=("extend", "matrix")),
    ]
    return st.sampled_from([*affine, Scoring.edit()] if mode == "global" else affine)


def points(scoring):
    """Coarse, so that many lie on boundaries."""
    x_low, x_high, y_low, y_high = scoring.box
    shares = st.integers(0, 8).map(lambda eighths: Fraction(eighths, 8))
    return st.tuples(
        shares.map(lambda share: x_low + share * (x_high - x_low)),
        shares.map(lambda share: y_low + share * (y_high - y_low)),
    )
