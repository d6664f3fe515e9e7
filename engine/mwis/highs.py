"""A script that solves pickled independent-set problems with HiGHS: python highs.py FOLDER SECONDS.

It has a process to itself, because HiGHS cannot be interrupted but a process can be ended.
"""

import pickle
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array


def main(folder: Path, seconds: float) -> None:
    """Each answer is the best set found, whether it is proven best, and an upper bound on the weight."""
    answers = []
    for weights, edges in pickle.loads((folder / "problems").read_bytes()):
        ends = csr_array(
            (np.ones(edges.size), edges.ravel(), np.arange(0, edges.size + 1, 2)), (len(edges), len(weights))
        )
        found = milp(
            -weights,
            constraints=LinearConstraint(ends, ub=1),
            integrality=1,
            bounds=Bounds(0, 1),
            options={"time_limit": seconds, "mip_rel_gap": 0},
        )
        vertices = np.flatnonzero([] if found.x is None else found.x > 0.5)
        answers.append(
            (vertices, found.success, np.inf if found.mip_dual_bound is None else -found.mip_dual_bound)
        )
    (folder / "answers").write_bytes(pickle.dumps(answers))


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
