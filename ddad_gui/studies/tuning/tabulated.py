"""A tuning problem with its table of candidates, which the learning curve and exponential weights read."""

from dataclasses import dataclass
from typing import Any

from ddad_gui.studies.tuning.result import Tuned, TuningResult
from ddad_gui.studies.tuning.settings import Tunable, TuningProblem
from ddad_gui.workspace.cache import Cache
from engine.errors import InputError
from engine.partition.candidates import CandidateTable, score_candidates
from engine.partition.dataset import Dataset
from engine.partition.survey import Survey
from engine.work import Work


@dataclass(frozen=True, eq=False)
class Tabulated(TuningResult):
    table: CandidateTable
    survey: Survey[Any] | None
    """The partitions that the table was read from, if they are of one line or plane."""

    @staticmethod
    def of(result: "Tuned | Tabulated") -> "Tabulated":
        """Return the table of a finished tuning, or a result that is only a table as it is."""
        if isinstance(result, Tabulated):
            return result
        known = result.tunable, result.problem, result.data, result.train, result.test
        return Tabulated(*known, result.tuning.table, result.tuning.survey)


def tabulate(tunable: Tunable, problem: TuningProblem, work: Work, cache: Cache) -> Tabulated:
    """Score the same candidates as a tuning would, without searching for the best point."""
    data = Dataset.of(problem.family, problem.files, problem.near_copies, work)
    if not data.scored:
        raise InputError(f"No {tunable.file_noun[0]} has a defined {problem.family.utility_name}.")
    table, surveys = score_candidates(data, problem.domain, work, cache.get, problem.start)
    return Tabulated(
        tunable, problem, data, data.scored, (), table, surveys[0] if len(surveys) == 1 else None
    )
