"""The functions that take a user's own algorithm: `partition`, `tune` and `explore`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, TypeVar, cast

from ddad_gui.headless.jobs import Job
from ddad_gui.headless.session import Session
from ddad_gui.library.calling import SHARED_CACHE, call, job_for, listed, without_test
from ddad_gui.library.objects import named
from ddad_gui.library.partition_results import PartitionResult
from ddad_gui.library.tuning_results import TuningResult
from ddad_gui.studies.own.opening import with_ranges_and_fixed, with_script
from ddad_gui.studies.own.script import LiveScript, Script
from ddad_gui.workspace.state import Workspace
from engine.errors import InputError

Instance = TypeVar("Instance")
Ranges = Mapping[str, tuple[float, float]]
Declarations = Mapping[str, Sequence[Any]]
Params = Mapping[str, Any]


def partition(
    run: Callable[..., Any],
    instance: Instance,
    parameters: Declarations,
    utility: Callable[..., float] | None = None,
    *,
    cost: Callable[..., float] | None = None,
    axes: Sequence[str] = (),
    fix: Params | None = None,
    defaults: Mapping[str, Params] | None = None,
    utility_name: str | None = None,
    draw: Callable[[Any, Any, Any], object] | None = None,
    **options: Any,
) -> PartitionResult:
    """Find every outcome that your algorithm has on one instance, and the parameters that give each.

    The functions run in your own process, on one core, so they may be closures or stand in a notebook.

    Args:
        run: The algorithm, which is called as ``run(instance, **parameters)`` and returns an outcome.
        instance: Any object that can be copied.
        parameters: For each, a range such as ``(0, 3)`` or ``(1, 50, "log")``, whole numbers such as
            ``range(1, 16)``, or a list of choices.
        utility: ``utility(instance, outcome)`` says how good an outcome is. Greater is better.
            It may name parameters after those two arguments, and gets their values.
        cost: In place of ``utility``, where smaller is better.
        axes: The one or two parameters to map. By default they are the first two that are not fixed.
        fix: The values of the parameters to hold still. Any others off the map are at the first default.
        defaults: Named settings to mark, as in ``{"usual": {"rho": 1}}``.
        utility_name: What the figures call the utility.
        draw: ``draw(instance, outcome, axes)`` draws an outcome beside the map.
        **options: ``utility_range`` and ``boundaries``, as in an algorithm's file, and those of ``explore``.

    Example:
        >>> def run(jobs, x):
        ...     return min(jobs, key=lambda job: job[0] + x * job[1])
        >>> found = ddad.partition(run, [(1, 2), (2, 1)], {"x": (0, 3)}, lambda jobs, first: first[0])
        >>> found.exact, found.pieces[-1]
        (True, Piece(low=1.0, high=3.0, utility=2.0, outcome=[2, 1]))
    """
    declared = {"run": run, "PARAMETERS": parameters, "utility": utility, "cost": cost, "DEFAULTS": defaults}
    job = _live_job(
        partition,
        declared | {"UTILITY_NAME": utility_name, "draw": draw},
        fix,
        options | {"axes": axes or None},
    )
    inputs = replace(job.inputs, train=named([instance], "own"))
    return cast(PartitionResult, call(replace(job, inputs=inputs), threads=False))


def tune(
    run: Callable[..., Any],
    instances: Iterable[Instance],
    parameters: Declarations,
    utility: Callable[..., float] | None = None,
    *,
    cost: Callable[..., float] | None = None,
    test: Iterable[Instance] = (),
    fix: Params | None = None,
    defaults: Mapping[str, Params] | None = None,
    utility_name: str | None = None,
    trials: int | None = None,
    **options: Any,
) -> TuningResult:
    """Find the parameters with the best mean utility on some instances, and judge whether they pay.

    Args:
        run: The algorithm, which is called as ``run(instance, **parameters)`` and returns an outcome.
        instances: The training instances, which are any objects that can be copied.
        parameters: For each, a range such as ``(0, 3)`` or ``(1, 50, "log")``, whole numbers such as
            ``range(1, 16)``, or a list of choices.
        utility: ``utility(instance, outcome)`` says how good an outcome is. Greater is better.
            It may name parameters after those two arguments, and gets their values.
        cost: In place of ``utility``, where smaller is better.
        test: Instances to hold out. One that is also among ``instances`` is not trained on.
        fix: The values of the parameters to hold still.
        defaults: Named settings for tuning to beat, as in ``{"usual": {"rho": 1}}``.
        utility_name: What the figures call the utility.
        trials: How many points to try where tuning cannot be exact, as with three or more real parameters.
        **options: Those of ``partition``.

    Example:
        >>> def revenue(bid, sold):
        ...     return bid if sold else -1
        >>> tuned = ddad.tune(lambda bid, x: bid > x, [-2, 1, 3], {"x": (-4, 4)}, revenue)
        >>> tuned.best_params, tuned.best_value
        ({'x': 0.0}, 1.0)
    """
    declared = {"run": run, "PARAMETERS": parameters, "utility": utility, "cost": cost, "DEFAULTS": defaults}
    job = _live_job(tune, declared | {"UTILITY_NAME": utility_name}, fix, options | {"trials": trials})
    held_out = listed(test)
    train = without_test(listed(instances), held_out)
    both = named([*train, *held_out], "own")
    inputs = replace(job.inputs, train=both[: len(train)], test=both[len(train) :])
    return cast(TuningResult, call(replace(job, inputs=inputs, always_tune=True), threads=False))


def explore(
    algorithm: str | PathLike[str] | ModuleType,
    instances: Any = None,
    *,
    test: Any = None,
    generate: int | None = None,
    range: Ranges | None = None,
    fix: Params | None = None,
    reads: Literal["graph", "costs", "sequences"] | None = None,
    **options: Any,
) -> PartitionResult | TuningResult:
    """Run an algorithm's file on all cores: partition one instance, or tune on several.

    Args:
        algorithm: The path of the file, or the module that it was imported as.
        instances: A path, or a list of paths or of objects. Without any, the file's ``generate`` makes one.
        test: Paths or objects to hold out.
        generate: How many instances its ``generate`` is to make.
        range: Other ranges than it declares, as in ``{"rho": (0, 1)}``.
        fix: The values of the parameters to hold still.
        reads: What the files hold, where that is in doubt.
        **options: The other flags of ``ddad explore``.
    """
    if generate is not None and not isinstance(generate, Integral):
        raise InputError(f"generate takes a whole number, not {generate!r}.")
    if reads not in (None, "graph", "costs", "sequences"):
        raise InputError(f"reads must be graph, costs or sequences, not {reads!r}.")
    with Session(SHARED_CACHE) as session:
        path = algorithm.__file__ or "" if isinstance(algorithm, ModuleType) else algorithm
        script = Script.open(Path(path), session.work)
    to, options = options.pop("to", None), _listing_compare(options, script, fix)
    job = job_for(explore, "explore", options, "own", instances, test, to=to, reads=reads)
    workspace = _workspace_with(script, range, fix)
    return cast(PartitionResult | TuningResult, call(replace(job, algorithm=workspace, generate=generate)))


def _live_job(
    function: Callable[..., Any], declared: dict[str, Any], fix: Params | None, options: dict[str, Any]
) -> Job:
    """Return a job, still without instances, for functions that are `declared` as a file would name them."""
    for keyword, name in ("draw", "draw"), ("utility_range", "UTILITY_RANGE"), ("boundaries", "BOUNDARIES"):
        declared.setdefault(name, options.pop(keyword, None))
    ranges = options.pop("range", None)
    script = LiveScript.holding(declared)
    job = job_for(function, "explore", _listing_compare(options, script, fix))
    if job.outputs.project or job.outputs.texts:
        raise InputError("These functions have no file to save, alone or in a project. Use explore().")
    return replace(job, algorithm=_workspace_with(script, ranges, fix))


def _listing_compare(options: dict[str, Any], script: Script, fixed: Params | None) -> dict[str, Any]:
    """Return the options with `compare`, which may be given by name, in the order of the tuned parameters."""
    if not isinstance(by_name := options.get("compare"), Mapping):
        return options
    tuned = [each.name for each in script.parameters if each.name not in (fixed or {})]
    if missing := [name for name in tuned if name not in by_name]:
        raise InputError(f"compare gives no value for {', '.join(missing)}.")
    return options | {"compare": [by_name[name] for name in tuned]}


def _workspace_with(script: Script, ranges: Ranges | None, fixed: Params | None) -> Workspace:
    """Return a workspace that holds an algorithm, with some ranges changed and some parameters fixed."""
    return with_ranges_and_fixed(with_script(Workspace(), script), ranges or {}, fixed or {})
