"""The cold solution of an instance, which every study of duals shares."""

from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance
from engine.errors import InputError
from engine.instances import Costs
from engine.matching import Infeasible, Solution, solve
from engine.work import Work


def costs_of(instance: Instance) -> Costs:
    assert isinstance(instance.data, Costs)
    return instance.data


def solved(instance: Instance, maximize: bool, work: Work, cache: Cache) -> Solution:
    """A refusal, such as `Infeasible`, names the instance."""
    costs = costs_of(instance)
    try:
        return cache.get(
            (Solution, costs.digest, maximize), lambda: solve(costs, maximize=maximize, work=work)
        )
    except InputError as error:
        error.file = instance.name
        raise


def solve_all(
    instances: tuple[Instance, ...], maximize: bool, work: Work, cache: Cache
) -> tuple[list[tuple[Instance, Solution]], list[str]]:
    """The feasible instances with their solutions, and a notice for each of the others."""

    def attempt(instance: Instance, inner: Work) -> Solution | str:
        try:
            return solved(instance, maximize, inner, cache)
        except Infeasible as infeasible:
            reason = infeasible.violator.describe(costs_of(instance))
            return f"Skipped {instance.name}, which is infeasible: {reason}."

    answers = work.map(attempt, instances, "Solving")
    feasible = [
        (each, answer)
        for each, answer in zip(instances, answers, strict=True)
        if isinstance(answer, Solution)
    ]
    return feasible, [answer for answer in answers if isinstance(answer, str)]
