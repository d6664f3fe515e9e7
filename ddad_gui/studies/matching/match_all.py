"""The `match-all` study: every instance of a set solved, such as each day of a month."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ddad_gui.figure.model import Cell, Table
from ddad_gui.studies.blocks import Block, Button
from ddad_gui.studies.matching.match import report, table
from ddad_gui.studies.matching.match.result import MatchResult, all_changes, amount, solve_instance
from ddad_gui.studies.matching.settings import MATCH, MatchAllSettings, MatchSettings, NoView
from ddad_gui.studies.matching.solving import costs_of, headings, maximise_button
from ddad_gui.studies.study import Behaviour, Listing, Request, Scene
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Edit, Instance
from engine.errors import InputError
from engine.matching.costs import total
from engine.words import count, tags
from engine.work import Work


@dataclass(frozen=True, eq=False)
class AllResults:
    results: list[tuple[Instance, MatchResult]]
    notices: list[str]


AllScene = Scene[MatchAllSettings, NoView, AllResults]


def solve_each(instances: Sequence[Instance], settings: MatchSettings, work: Work) -> AllResults:
    """Solve each instance as it was given. A forced or forbidden pair applies to those that have it."""
    changes, refusals = zip(
        *(all_changes(replace(each, changes=()), settings) for each in instances), strict=True
    )
    notices = []
    for refusal, times in Counter(each for own in refusals for each in dict.fromkeys(own)).items():
        if times == len(instances):
            raise InputError(refusal)
        notices.append(f"In {times:,} of {count(len(instances), 'instance')}: {refusal}")

    def solve(index: int, inner: Work) -> MatchResult:
        try:
            return solve_instance(costs_of(instances[index]), changes[index], settings, inner)
        except InputError as error:
            error.file = instances[index].name
            raise

    results = list(zip(instances, work.map(solve, range(len(instances)), "Solving"), strict=True))
    notices += dict.fromkeys(notice for _, result in results for notice in result.notices)
    return AllResults(results, notices)


def run(request: Request[MatchAllSettings], work: Work, cache: Cache) -> AllResults:
    shared = request.settings_of(MATCH)
    settings = MatchSettings(**vars(request.settings), maximize=shared.maximize, largest=shared.largest)
    return solve_each(request.instances, settings, work)


def _status(result: MatchResult) -> str:
    """Return why an instance has no full matching, or else who is left out."""
    if result.violator and not result.answer:
        return f"No matching: {result.violator.describe(result.costs)}."
    return table.left_out_sentence(result)


def _headline(solved: AllResults) -> str:
    costs = [result.answer.cost for _, result in solved.results if result.answer]
    failed = len(solved.results) - len(costs)
    whole = f"The optima of {count(len(costs), 'instance')} total {amount(total(np.array(costs, float)))}."
    return whole + f" {failed:,} {'has' if failed == 1 else 'have'} no matching." * bool(failed)


def _totals(scene: AllScene) -> Table:
    instances, results = zip(*scene.result.results, strict=True)
    lines = [
        (name, result.answer.cost if result.answer else None, len(result.pairs), _status(result))
        for name, result in zip(tags([each.name for each in instances], 60), results, strict=True)
    ]
    return Table(("Instance", headings(results[0].costs)[2], "Pairs", "Note"), lines, _headline(scene.result))


def assignment_table(solved: AllResults, with_margins: bool, work: Work) -> Table:
    """Return every instance's pairs and who is left out. An instance with no matching has one line."""
    columns = (
        "Instance",
        *headings(solved.results[0][1].costs),
        "Status",
        *table.MARGIN_HEADINGS * with_margins,
    )
    lines: list[list[Cell]] = []
    for instance, result in solved.results:
        own = table.table_rows(result, with_margins, work) or [[None] * 3 + [_status(result)]]
        lines += [[instance.name, *line, *[None] * (len(columns) - 1 - len(line))] for line in own]
    return Table(columns, lines, _headline(solved))


def _open(scene: AllScene, line: int) -> Edit:
    """Return the edit that shows the instance on a line of the totals."""
    return lambda workspace: workspace.selecting(scene.result.results[line][0].id).showing(MATCH)


def _inspect(scene: AllScene) -> list[Block]:
    help_text = "Give each line its runner-up, and the loss if it gets that."
    add = Button("Add the margins", help_text, scene.set_settings(margins=True))
    return [
        *maximise_button(scene, MATCH),
        *[add] * (scene.chart == "assignment" and not scene.settings.margins),
    ]


def _summary(scene: AllScene) -> str:
    lines = [_headline(scene.result)]
    for (_, result), (name, *_, note) in zip(scene.result.results, _totals(scene).rows, strict=True):
        answer = result.answer and f"{amount(result.answer.cost)} for {count(len(result.pairs), 'pair')}."
        unique = table.uniqueness(result, scene.work) if scene.settings.margins else ""
        lines.append(f"  {name}: {' '.join(map(str, filter(None, [answer, note, unique])))}")
    return "\n".join([*lines, "--figure assignment --data FILE saves every pair."])


def _json(scene: AllScene) -> dict[str, Any]:
    results = scene.result.results
    return {"instances": [{"name": each.name} | report.json(result, scene.work) for each, result in results]}


def _no_solution(solved: AllResults) -> str | None:
    if any(result.answer for _, result in solved.results):
        return None
    instance, result = solved.results[0]
    return (
        f"Every instance is infeasible. {instance.name}: {_status(result)} --largest gives partial matchings."
    )


def _assignments(scene: AllScene) -> Table:
    return scene.memo(Table, lambda: assignment_table(scene.result, scene.settings.margins, scene.work))


BEHAVIOUR = Behaviour(
    run,
    (
        Listing("totals", "Totals", _totals, pick=_open, hint="Choose a line to open that instance."),
        Listing("assignment", "Assignment", _assignments),
    ),
    _inspect,
    _summary,
    _json,
    notices=lambda solved: solved.notices,
    no_solution=_no_solution,
)
