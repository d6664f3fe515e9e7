"""Splitting a table's rows among its instances."""

from collections.abc import Iterator

from engine.errors import InputError
from engine.formats import limits
from engine.formats.reading import Reading
from engine.formats.tables.dates import instance_keys
from engine.formats.tables.headings import SUMMARY
from engine.formats.tables.outline import Outline
from engine.formats.tables.plan import Plan


class Parts:
    """A table's instances in order, by date where they are days. With no instance column there is one."""

    def __init__(self, table: Outline, plan: Plan, reading: Reading) -> None:
        self._table, self._headed, self._places = table, plan.headed, plan.places("instance")
        self._numbers: dict[tuple[str, ...], int] = {(): 0}
        self.names: list[str | None] = [None]
        if not self._places:
            return
        spelt: dict[tuple[str, ...], None] = {}
        count = 0
        for _, cells in table.rows(plan.headed):
            count += 1
            if all(values := self._values(cells)) and not SUMMARY.fullmatch(values[0]):
                spelt[values] = None
        if not spelt:
            raise InputError("There is no data: no row names its instance.", line=table.first_line)
        keys = [instance_keys(dict.fromkeys(column), count, reading) for column in zip(*spelt, strict=True)]
        keyed = {values: tuple(map(dict.__getitem__, keys, values)) for values in spelt}
        order = {key: number for number, key in enumerate(sorted(set(keyed.values())))}
        limits.at_most(len(order), limits.INSTANCES, "instances")
        self._numbers = {values: order[key] for values, key in keyed.items()}
        self.names = [" ".join(name for _, name in key) for key in order]

    def rows(self) -> Iterator[tuple[int, int, list[str]]]:
        """Each row under the header, with its instance's number and its line."""
        for line, cells in self._table.rows(self._headed):
            number = self._numbers.get(self._values(cells)) if self._places else 0
            if number is not None:
                yield number, line, cells
            elif not any(SUMMARY.fullmatch(cell.strip()) for cell in cells):
                raise InputError("This row does not say which instance it belongs to.", line=line)

    def _values(self, cells: list[str]) -> tuple[str, ...]:
        return tuple(cells[at].strip() if at < len(cells) else "" for at in self._places)
