"""The functions that run something ready-made: `example` and `plot`."""

from os import PathLike
from pathlib import Path
from typing import Any, cast

from ddad_gui.headless.jobs import outputs_from, run_example, run_project
from ddad_gui.headless.options import options_of
from ddad_gui.headless.session import Session
from ddad_gui.library.calling import SHARED_CACHE, result_of
from ddad_gui.library.keywords import checked_options
from ddad_gui.library.results import Result


def example(name: str, **options: Any) -> Result:
    """Run an example of the gallery, and return the type of result that its study has.

    Args:
        name: The example's name. A wrong one lists the right ones.
        **options: The flags of ``ddad example``.
    """
    outputs = outputs_from(checked_options(example, options, options_of("example")))
    with Session(SHARED_CACHE) as session:
        return cast(Result, result_of(run_example(name, outputs, session), session))


def plot(
    project: str | PathLike[str], /, *, trust: bool = False, study: str | None = None, **options: Any
) -> Result:
    """Open a saved project, run the study that it shows, and return the type of result that this has.

    Args:
        project: The path of a ``.ddad`` file.
        trust: Run the Python code that the project holds. It can do whatever you can.
        study: The name of another study to run.
        **options: The other flags of ``ddad plot``.
    """
    outputs = outputs_from(checked_options(plot, options, options_of("plot")))
    with Session(SHARED_CACHE) as session:
        return cast(
            Result, result_of(run_project(Path(project), trust is True, study, outputs, session), session)
        )
