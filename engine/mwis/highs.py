"""A script that solves independent-set problems with HiGHS, from a pickle on its input to one on its output.

It has a process to itself, because HiGHS cannot be interrupted but a process can be ended. It ends
with its parent, whose death closes the input.
"""

import os
import pickle
import sys
from threading import Thread

import numpy as np


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    """Each answer is the best set found, whether it is proven best, and an upper bound on the weight."""
    problems, seconds = pickle.load(sys.stdin.buffer)
    Thread(target=_end_with_parent, daemon=True).start()
    # Imported only now, since the parent cannot heed Cancel while its problems lie unread.
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import csr_array

    # HiGHS prints now and then, whatever it is told.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    answers = []
    for weights, edges in problems:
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
    with output:
        pickle.dump(answers, output)


if __name__ == "__main__":
    main()
