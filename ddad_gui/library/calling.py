"""Running a job for a function of `ddad`, and wrapping its answer in the right type of result."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from numbers import Number
from os import PathLike
from typing import Any, TypeVar

from ddad_gui.headless.inputs import Inputs
from ddad_gui.headless.jobs import MOST_INSTANCES, Finished, Job, run_job
from ddad_gui.headless.options import options_of
from ddad_gui.headless.session import Session
from ddad_gui.library.keywords import checked_options
from ddad_gui.library.objects import inputs, table_of_places
from ddad_gui.library.results import RESULT_TYPES, Result
from ddad_gui.workspace.cache import Cache
from engine.errors import InputError
from engine.instances import Kind

Item = TypeVar("Item")

SHARED_CACHE = Cache()
"""Kept between calls, so that asking again with another split recomputes little."""


def job_for(
    function: Callable[..., Any],
    command: str,
    keywords: Mapping[str, Any],
    kind: Kind | None = None,
    train: Any = None,
    test: Any = None,
    *,
    to: Any = None,
    reads: Kind | None = None,
) -> Job:
    """Return the job for a call of `function`. `train` and `test` are paths or objects of that `kind`.

    With `to`, they and `to` are tables of places.
    """
    known = options_of(command)
    options = checked_options(function, keywords, known)
    # A switch at its default is like a flag that was left out, so it applies to every study.
    options = {name: v for name, v in options.items() if type(v) is not bool or v != known[name][0].default}
    job = Job.of(command, options, reads=reads)
    if kind is None:
        return job
    reading = job.inputs.reading if to is None else replace(job.inputs.reading, to=table_of_places(to))

    def converted(given: Any) -> list[Any]:
        if given is None or (isinstance(given, list | tuple) and not given):
            return []
        return inputs(given, kind, reading) if to is None or _are_paths(given) else [table_of_places(given)]

    train, test = (listed(each) if isinstance(each, Iterator) else each for each in (train, test))
    if isinstance(train, list | tuple) and test is not None:
        train = without_test(train, test if isinstance(test, list | tuple) else [test])
    return replace(job, inputs=Inputs(converted(train), converted(test), reading, job.inputs.split))


def without_test(train: Sequence[Item], test: Sequence[Item]) -> list[Item]:
    """Return the training objects that are not themselves among the test ones.

    Python may keep equal numbers or strings as one object, so those count as separate instances.
    """
    held_out = {id(each) for each in test if not isinstance(each, Number | str | PathLike)}
    kept = [each for each in train if id(each) not in held_out]
    if not kept:
        raise InputError("There are no instances to train on" + (" but the test ones." if train else "."))
    return kept


def _are_paths(given: Any) -> bool:
    """Return whether this is a path or a list of paths."""
    return all(isinstance(each, str | PathLike) for each in (given if isinstance(given, list) else [given]))


def listed(instances: Iterable[Item]) -> list[Item]:
    """Return the instances as a list. Refuse too many, as an endless iterator would give."""
    items = list(islice(instances, MOST_INSTANCES + 1))
    if len(items) > MOST_INSTANCES:
        raise InputError(f"Too many instances: the limit is {MOST_INSTANCES:,}.")
    return items


def result_of(finished: Finished, session: Session) -> Any:
    """Return the answer as the subclass of `Result` that is registered for its study."""
    return RESULT_TYPES.get(finished.answer.study.name, Result)(finished, session)


def call(job: Job, cache: Cache = SHARED_CACHE, threads: bool = True) -> Any:
    """Run a job, and return its result."""
    with Session(cache, threads) as session:
        return result_of(run_job(job, session), session)
