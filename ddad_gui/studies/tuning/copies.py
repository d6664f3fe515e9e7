"""Files that are copies or near-copies of each other, which count as one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ddad_gui.studies.study import Request
from ddad_gui.studies.tuning.settings import TuningProblem
from engine.words import count


@dataclass(frozen=True, eq=False)
class Merged:
    """The first file of each group holds the instances of them all, and the others hold none."""

    files: Sequence[Sequence[Any]]
    origins: Sequence[Sequence[tuple[int, int]]]
    """For each of those instances, its own file and its position there."""
    firsts: Sequence[int]
    """For each file, the first of its group."""
    notices: tuple[str, ...]

    @staticmethod
    def of(problem: TuningProblem, request: Request[Any]) -> "Merged":
        """The user's own marks stand, so copies on the two sides of them are only pointed out."""
        given, firsts = request.instances, list(range(len(request.instances)))
        sides = [each.test and request.holdout is None for each in given]
        seen: dict[object, int] = {}
        equal = [(seen.setdefault((each.data.digest, sides[at]), at), at) for at, each in enumerate(given)]
        notices, merged = [], []
        for one, other in (*equal, *problem.near_copies):
            if sides[one] != sides[other] and given[one].data.digest != given[other].data.digest:
                notices.append(
                    f"The test is flattered, since {given[other].name} is much like {given[one].name}."
                )
            elif sides[one] == sides[other] and firsts[one] != firsts[other]:
                kept, gone = sorted((firsts[one], firsts[other]))
                firsts = [kept if each == gone else each for each in firsts]
                merged.append(f"{given[other].name} with {given[one].name}")
        if merged:
            more = f", and {count(len(merged) - 1, 'more file')} likewise" if merged[1:] else ""
            notices.append(f"Copies and near-copies count as one: {merged[0]}{more}.")
        origins: list[list[tuple[int, int]]] = [[] for _ in given]
        for file, instances in enumerate(problem.files):
            origins[firsts[file]] += [(file, position) for position in range(len(instances))]
        files = [[problem.files[file][position] for file, position in group] for group in origins]
        return Merged(files, origins, firsts, tuple(notices))
