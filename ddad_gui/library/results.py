"""What the functions of `ddad` return."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any

from ddad_gui.commands.answer import plain
from ddad_gui.commands.terminal import terminal_work
from ddad_gui.figure.data import as_table
from ddad_gui.figure.model import Figure, Table
from ddad_gui.figure.page import PageSetup
from ddad_gui.studies import running
from ddad_gui.studies.running import Answer
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.settings import changed
from ddad_gui.workspace.state import Workspace
from engine.errors import InputError
from engine.words import shortened
from engine.work import Work

if TYPE_CHECKING:
    from ddad_gui.figure.paper.live import LiveSheet


@dataclass(eq=False, repr=False)
class Result:
    """A study's answer. In Jupyter it shows as its main figure, and `print` gives its summary."""

    _answer: Answer
    _workspace: Workspace
    _setup: PageSetup
    _cache: Cache
    _in_place: bool
    _refined: bool = False

    @property
    def figures(self) -> list[str]:
        """The names that `plot` takes."""
        return [each.name for each in self._answer.exhibits if isinstance(each, Chart)]

    @property
    def notices(self) -> list[str]:
        return list(self._answer.notices)

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with --json."""
        with self._work() as work:
            answer: dict[str, Any] = plain(
                self._answer.behaviour.json(self._answer.scene(self._workspace, work))
            )
        return answer

    def plot(self, name: str | None = None, **page: Any) -> "LiveSheet":
        """A matplotlib Figure. `page` takes the page flags, as in size="slide" or headline=False."""
        from ddad_gui.figure.paper.live import live_sheet

        known = [each.name for each in fields(PageSetup)]
        for keyword in page.keys() - known:
            raise TypeError(f"plot() takes no keyword {keyword!r}. It takes {', '.join(known)}.")
        shown = self._drawn(name)
        if not isinstance(shown, Figure):
            raise InputError(f"“{name}” is a table, which table() gives.")
        return live_sheet(shown, changed(self._setup, **page))

    def table(self, name: str | None = None) -> list[dict[str, Any]]:
        """The rows of the first table, or of the table or figure named. They can make a data frame."""
        tables = (each.name for each in self._answer.exhibits if not isinstance(each, Chart))
        table = as_table(self._drawn(name or next(tables, None)))
        return [dict(zip(table.columns, row, strict=True)) for row in table.rows]

    def __str__(self) -> str:
        with self._work() as work:
            return self._answer.behaviour.summary(self._answer.scene(self._workspace, work))

    def __repr__(self) -> str:
        return f"<ddad: {shortened(str(self).splitlines()[0], 400)}>"

    def _repr_png_(self) -> bytes:
        return self.plot()._repr_png_()

    def _changed(self, result: Any) -> "Result":
        return replace(self, _answer=replace(self._answer, result=result))

    def _work(self) -> AbstractContextManager[Work]:
        return terminal_work(threads=not self._in_place)

    def _drawn(self, name: str | None) -> Figure | Table:
        with self._work() as work:
            if not self._refined:
                self._answer, self._refined = running.refined(self._answer, work, self._cache), True
            names = [each.name for each in self._answer.exhibits]
            if name and name not in names:
                raise InputError(f"There is no figure “{name}”. Choose from {', '.join(names)}.")
            return self._answer.draw(self._answer.scene(self._workspace, work, name))
