"""How large an instance may be. A size is checked before memory is spent on it."""

from engine.errors import InputError

FILE_BYTES = 2 << 30
"""After decompression."""
EXPANSION = 100
"""The most that an archive may grow, once it has given `FREE_EXPANSION_BYTES`."""
FREE_EXPANSION_BYTES = 256 << 20
LINE_CHARACTERS = 32 << 20
DOCUMENT_BYTES = 256 << 20
"""For the formats that are held whole in memory: GraphML, GML and those of sequences."""
CELLS = 200_000_000
SHEET_CELLS = 30_000_000
VERTICES = 10_000_000
"""Also the most rows, and the most columns, of a cost matrix."""
EDGES = 50_000_000
INSTANCES = 100_000
"""In one stack of matrices, and the most files in one folder."""


def check_count(count: int, limit: int, what: str, line: int | None = None) -> None:
    """Refuse a count above its limit. `what` names the things counted."""
    if count > limit:
        raise InputError(f"Too many {what}: {count:,}, where the limit is {limit:,}.", line=line)


def check_size(size: int) -> None:
    """Refuse content of too many bytes."""
    if size > FILE_BYTES:
        raise InputError(f"The content is too large: the limit is {FILE_BYTES >> 30} GiB.")


def check_expansion(expanded: int, stored: int) -> None:
    """Refuse an archive that unpacks to too many bytes, or to too many times its stored size."""
    check_size(expanded)
    if expanded > max(FREE_EXPANSION_BYTES, EXPANSION * stored):
        raise InputError(
            f"The archive expands past the limit of {EXPANSION} times its size. "
            "If it is sound, unpack it first."
        )
