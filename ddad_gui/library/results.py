"""What every result of the library has: its summary, JSON, figures and tables."""

import sys
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ddad_gui.figure.model import Figure, Table
from ddad_gui.headless.jobs import Finished
from ddad_gui.headless.options import PAGE_OPTIONS, keyword_of
from ddad_gui.headless.outputs import check_figure_name, jsonable
from ddad_gui.headless.session import Session
from ddad_gui.headless.text import encodable
from ddad_gui.library.keywords import checked_options
from ddad_gui.studies import running
from ddad_gui.studies.study import AnyScene, Chart
from ddad_gui.workspace.settings import changed
from engine.arrays import Floats
from engine.errors import InputError
from engine.words import shortened

if TYPE_CHECKING:
    from ddad_gui.figure.paper.live import LiveSheet

RESULT_TYPES: dict[str, type["Result"]] = {}
"""The subclass of `Result` for each study that has one."""


class Result:
    """The base of all results. ``print`` gives the summary, and Jupyter shows the main figure.

    A result shares no array or other mutable object with its caller: inputs are copied, and so is
    whatever an attribute returns.
    """

    def __init_subclass__(cls, studies: Iterable[str] = ()) -> None:
        RESULT_TYPES.update(dict.fromkeys(studies, cls))

    def __init__(self, finished: Finished, session: Session) -> None:
        self._answer, self._workspace, self._page = finished.answer, finished.workspace, finished.page
        self._cache, self._threads, self._notices = session.cache, session.threads, session.notices
        self._refined = False

    @property
    def figures(self) -> list[str]:
        """The names that ``plot`` takes. The main figure is first."""
        return [each.name for each in self._answer.exhibits if isinstance(each, Chart)]

    @property
    def notices(self) -> list[str]:
        """What was noticed in reading and solving. They are also printed on standard error."""
        return list(self._notices)

    def to_dict(self) -> dict[str, Any]:
        """Return what the command prints with ``--json``."""
        return dict(jsonable(self._json))

    def plot(self, name: str | None = None, **page: Any) -> "LiveSheet":
        """Return the main figure, or the one named, as a matplotlib ``Figure`` to restyle, save or show.

        ``page`` takes the page options, as in ``size="slide", legend=False``.
        """
        from ddad_gui.figure.paper.live import live_sheet

        options = checked_options(Result.plot, page, {keyword_of(each): [each] for each in PAGE_OPTIONS})
        shown = self._draw(name)
        if not isinstance(shown, Figure):
            raise InputError("That is a table, which table() returns.")
        return live_sheet(shown, changed(self._page, **options))

    def table(self, name: str | None = None) -> list[dict[str, Any]]:
        """Return the first table, or the table or figure named, as rows that make a data frame."""
        from ddad_gui.figure.data import as_table

        tables = (each.name for each in self._answer.exhibits if not isinstance(each, Chart))
        table = as_table(self._draw(name or next(tables, None)))
        return [dict(zip(table.columns, row, strict=True)) for row in table.rows]

    def __str__(self) -> str:
        with self._session() as session:
            return encodable(self._answer.behaviour.summary(self._scene(session)), sys.stdout)

    def __repr__(self) -> str:
        return encodable(f"<{type(self).__name__}: {shortened(str(self).splitlines()[0], 380)}>", sys.stdout)

    def _repr_png_(self) -> bytes | None:
        """Return the picture that Jupyter shows, or None if there are only tables."""
        shown, figures = self._workspace.page(self._answer.study).chart, self.figures
        return self.plot(shown if shown in figures else figures[0])._repr_png_() if figures else None

    @cached_property
    def _json(self) -> dict[str, Any]:
        """The study's JSON object, with arrays still in it. They may be cached, so hand out only copies."""
        with self._session() as session:
            return self._answer.behaviour.json(self._scene(session))

    def _value(self, key: str, needs: str = "") -> Any:
        """Return a copy of a value of the JSON. `needs` says which calls have it, if not all do."""
        return jsonable(self._member(key, needs))

    def _array(self, key: str, needs: str = "") -> Floats:
        """Return a value of the JSON as a new array."""
        return np.array(self._member(key, needs), float)

    def _member(self, key: str, needs: str) -> Any:
        if (value := self._json.get(key)) is None and needs:
            raise AttributeError(f"This result has no {key}, which needs {needs}.")
        return value

    def _session(self) -> Session:
        return Session(self._cache, self._threads)

    def _scene(self, session: Session, figure: str | None = None) -> AnyScene:
        return self._answer.scene(self._workspace, session.work, figure)

    def _draw(self, name: str | None) -> Figure | Table:
        """Return a figure or table. The first call computes the slow extras that only these need."""
        with self._session() as session:
            if not self._refined:
                self._answer, self._refined = running.refined(self._answer, session.work, self._cache), True
                vars(self).pop("_json", None)
            check_figure_name(name, [each.name for each in self._answer.exhibits])
            return self._answer.draw(self._scene(session, name))
