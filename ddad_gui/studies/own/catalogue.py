"""The studies of a user's algorithm, its generator, and the gallery's algorithms."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from ddad_gui.resources import FOLDER
from ddad_gui.studies.own.opening import USUAL_COUNT, generated_instances, show_script
from ddad_gui.studies.own.script import Script
from ddad_gui.studies.own.settings import EXPLORE, OWN, TUNE, script_in
from ddad_gui.studies.study import AnyStudy, Behaviour, Example, Generator, Loader
from ddad_gui.workspace.settings import setting
from ddad_gui.workspace.state import Workspace
from engine.work import INLINE


@dataclass(frozen=True)
class Seeds:
    count: int = setting(USUAL_COUNT, "Instances", "How many to make.", minimum=1, maximum=2_000)
    seed: int = setting(1, "Seed", "The same seed makes the same instances. The first ones had 0.", minimum=0)


def _explorer() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.own.behaviour import BEHAVIOUR

    return BEHAVIOUR


def _tuning() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.own.result import tuning_problem
    from ddad_gui.studies.tuning.behaviour import behaviour

    return behaviour(OWN, tuning_problem)


def showing_algorithm(file: str, study: AnyStudy = EXPLORE) -> Workspace:
    """Return a workspace that shows one of the bundled algorithms, on any instances that it generates."""
    script = Script(file, (FOLDER / "algorithms" / file).read_text("utf-8")).started(INLINE)
    return show_script(Workspace(), script, files_follow=False).showing(study)


def _example(name: str, title: str, point: str, study: AnyStudy = EXPLORE) -> Example:
    build = partial(showing_algorithm, f"{name.replace('-', '_')}.py", study)
    return Example(name, title, point, "Parameter space", build, is_script=True)


STUDIES: dict[AnyStudy, Loader] = {EXPLORE: _explorer, TUNE: _tuning}
GENERATORS: tuple[Generator[Any], ...] = (
    Generator(
        "From its generate(rng)",
        "Instances that your algorithm's file makes.",
        "own",
        Seeds,
        lambda seeds, _: generated_instances(seeds.count, seeds.seed),
        lambda workspace: (script := script_in(workspace)) and "generate" in script.functions,
    ),
)
EXAMPLES: tuple[Example, ...] = (
    _example(
        "knapsack",
        "Greedy knapsack, in plain Python",
        "A few lines of code go in, and every packing that they can give comes out.",
    ),
    _example(
        "linkage",
        "From single to complete linkage",
        "On these points, a blend of the two finds clusters that neither finds alone.",
    ),
    _example(
        "set-cover",
        "Greedy set cover",
        "The textbook rule divides cost by new elements. Here a higher power of them does better.",
    ),
    _example(
        "scheduling",
        "A scheduling rule",
        "How far ahead the apparent-tardiness-cost rule looks decides how late the jobs are.",
    ),
    _example(
        "routing",
        "Delivery routes, in two parameters",
        "The savings method of Clarke and Wright has a region for each set of routes.",
    ),
    _example(
        "reserve-price",
        "An auction's reserve price",
        "Revenue need not be constant on a piece: it rises with the reserve until the item goes unsold.",
    ),
    _example(
        "tariff",
        "A two-part tariff",
        "Each region is one pattern of purchases, and revenue slopes across it.",
    ),
    _example(
        "courier",
        "A courier's rule with five weights",
        "Tuning moves all five weights at once, and shows which of them matter.",
        TUNE,
    ),
)
