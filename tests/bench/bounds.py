"""How long the calculator and the proof take: python -m tests.bench.bounds DATA_FOLDER

The peer of the pseudo-dimension is the plain scan in exact integers. A keystroke is timed up to the
finished figure, against a frame of 33 ms.
"""

import math
import sys
import time
from itertools import count
from pathlib import Path

from ddad_gui.studies import running
from ddad_gui.studies.bounds.settings import CALCULATOR, CURVE, PROOF
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance, Workspace
from engine.bounds import classes
from engine.bounds.growth import sauer
from engine.formats.load import load
from engine.formats.reading import Reading, Source
from engine.work import INLINE

FRAME = 0.033
KEYSTROKES = {
    "MWIS, 100 vertices": {"algorithm": "mwis"},
    "MWIS in (α, β), 10⁶ vertices": {"algorithm": "mwis", "vertices": 10**6, "parameters": 2},
    "alignment, 10,000 letters": {"algorithm": "alignment", "first_length": 10**4, "second_length": 10**4},
    "10⁶ duals": {"algorithm": "duals", "duals": 10**6},
}
FOLDERS = {"graphs/mesh_ecat": "mwis", "graphs/amazon": "mwis", "alignments/balifam": "alignment"}


def seconds(task, *arguments, repeats=1):
    best = math.inf
    for _ in range(repeats):
        start = time.process_time()
        task(*arguments)
        best = min(best, time.process_time() - start)
    return best


def scan(structure):
    pieces, boundaries, k = structure.piece_dimension, structure.boundary_dimension, int(structure.boundaries)
    return next(m for m in count(1) if 1 << m > sauer(boundaries, k * m) * sauer(pieces, m)) - 1


def draw(study, workspace, cache=None):
    outcome = running.solve(study, workspace, cache=cache)
    outcome.draw(outcome.scene(workspace))


def main(data):
    for name, structure in {
        "alignment, 1,000": classes.alignment(1000, 1000, 2),
        "100 duals": classes.duals(100),
    }.items():
        ours, plain = seconds(structure.pseudo_dimension, repeats=5), seconds(scan, structure)
        print(f"pseudo-dimension, {name}: {ours * 1e3:.2f} ms, {ours / plain:.4f} of the plain scan")
    for name, inputs in KEYSTROKES.items():
        taken = seconds(draw, CALCULATOR, Workspace().with_settings(CALCULATOR, **inputs), repeats=3)
        print(f"keystroke, {name}: {taken * 1e3:.1f} ms, {taken / FRAME:.2f} of a frame")
    for folder, family in FOLDERS.items():
        batch = load([Source(str(data / folder))], Reading(), INLINE)
        workspace, cache = Workspace().adding(map(Instance.of, batch.parsed)), Cache()
        for study in CURVE, PROOF:
            taken = seconds(draw, study, workspace.with_settings(study, family=family), cache)
            print(f"{folder}, {study.subject}: {taken:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
