"""What the studies of matching and of duals share: cached solutions, headings, and the offer to maximise."""

from dataclasses import replace
from typing import Any

from ddad_gui.studies.blocks import Block, Button
from ddad_gui.studies.study import AnyScene, AnyStudy, Request
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance, Split
from engine.errors import InputError
from engine.formats.tables.headings import GAIN
from engine.instances import Costs
from engine.matching import Infeasible, Solution, solve
from engine.words import capital, count
from engine.work import Work


def costs_of(instance: Instance) -> Costs:
    assert isinstance(instance.data, Costs)
    return instance.data


def headings(costs: Costs) -> tuple[str, str, str]:
    """Return the headings for a row, a column and a cost, in the user's words where the file has them."""
    return capital(costs.nouns[0]), capital(costs.nouns[1]), capital(costs.headings[2] or "cost")


def maximise_notice(costs: Costs, maximize: bool) -> list[str]:
    """Return a notice if the least total is sought of what the file calls a gain."""
    if maximize or not GAIN.search(costs.headings[2]):
        return []
    return [f"This is the least total of “{costs.headings[2]}”. For the greatest, maximise (--maximize)."]


def maximise_button(scene: AnyScene, study: AnyStudy) -> list[Block]:
    """Return a button that makes a study maximise, wherever `maximise_notice` gives a notice."""
    costs = costs_of(scene.request.instances[0])
    if not maximise_notice(costs, scene.workspace.settings(study).maximize):
        return []
    help_text = "Find the greatest total instead of the least."
    return [
        Button(
            f"Maximise {costs.headings[2]}", help_text, lambda each: each.with_settings(study, maximize=True)
        )
    ]


def _solved(instance: Instance, maximize: bool, hungarian: bool, work: Work, cache: Cache) -> Solution:
    """Return an instance's cached solution. An error, such as `Infeasible`, names the instance."""
    costs = costs_of(instance)
    try:
        return cache.get(
            (Solution, costs.digest, maximize, hungarian),
            lambda: solve(costs, maximize=maximize, hungarian=hungarian, work=work),
        )
    except InputError as error:
        error.file = instance.name
        raise


def solve_all(
    request: Request[Any], maximize: bool, work: Work, cache: Cache, hungarian: bool = True
) -> tuple[list[tuple[Instance, Solution]], list[str]]:
    """Return the feasible instances, marked train or test, with their solutions; and notices of the rest.

    With `hungarian`, each solution's scans are those of the Hungarian method from a cold start.
    """
    instances = request.instances

    def attempt(instance: Instance, inner: Work) -> Solution | str:
        try:
            return _solved(instance, maximize, hungarian, inner, cache)
        except Infeasible as infeasible:
            reason = infeasible.violator.describe(costs_of(instance))
            return f"Skipped {instance.name}, which is infeasible: {reason}."

    answers = work.map(attempt, instances, "Solving")
    feasible = [
        (each, answer)
        for each, answer in zip(instances, answers, strict=True)
        if isinstance(answer, Solution)
    ]
    notices = [answer for answer in answers if isinstance(answer, str)]
    if request.holdout is not None:
        held = Split(request.holdout).held_out("costs", len(feasible))
        feasible = [
            (replace(each, test=at in held), solution) for at, (each, solution) in enumerate(feasible)
        ]
    tested = {each.data.digest for each, _ in feasible if each.test}
    copies = [each for each, _ in feasible if not each.test and each.data.digest in tested]
    if copies and all(each.data.digest in tested for each, _ in feasible):
        notices.append("Every training instance is a copy of a test instance, so the test shows nothing.")
    elif copies:
        notices.append(
            f"Held out {count(len(copies), 'copy', 'copies')} of test instances, from {copies[0].name}."
        )
        feasible = [
            (replace(each, test=True) if each in copies else each, solution) for each, solution in feasible
        ]
    return feasible, notices
