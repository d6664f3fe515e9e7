"""The account of how a table was read."""

from engine.formats.numerals import Numerals
from engine.formats.tables.outline import Outline
from engine.formats.tables.plan import Plan
from engine.words import count, quoted


def described(name: str, table: Outline, numerals: Numerals | None, shape: str) -> str:
    commas = "decimal commas" if numerals and numerals.has_decimal_commas else ""
    return ", ".join(filter(None, [name, table.cells.description, commas, shape]))


def table_notices(table: Outline, plan: Plan) -> list[str]:
    """Of the columns and the rows that were left out."""
    header = table.sample[0] if plan.headed else []
    roles = zip(header, plan.arrangement(table).roles, strict=False)
    notices = [
        f"Ignored the column {quoted(heading)}." for heading, role in roles if heading and role == "ignore"
    ][:10]
    if hidden := table.cells.commented_rows:
        notices.append(f"Skipped {count(len(hidden), 'row')} marked as a comment, from line {min(hidden)}.")
    return notices
