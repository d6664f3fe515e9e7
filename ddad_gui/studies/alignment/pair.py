"""The study of one pair: which figures it has, and what can be done on them."""

from dataclasses import replace

from ddad_gui.studies.alignment import columns, paths, plane, report, short, slices
from ddad_gui.studies.alignment.result import Aligned, run
from ddad_gui.studies.running import Exhibit
from ddad_gui.studies.study import Behaviour, Chart, Listing
from engine.alignment.census import is_short

_MAP = Chart(
    "regions",
    "Regions",
    plane.base,
    reads=("colour", "boundaries"),
    overlay=plane.overlay,
    hover=plane.hover_with_bits,
    click=plane.click,
    hint="Click a region for its alignment.",
)
_SLICE = Chart(
    "slice",
    "Slice",
    slices.base,
    reads=("colour", "line"),
    overlay=slices.overlay,
    hover=slices.hover,
    click=slices.click,
    grab=slices.grab,
    hint="Shift-drag a line across the map. Click a piece for its alignment.",
)
_ALIGNMENT = Chart(
    "alignment",
    "Alignment",
    columns.figure,
    reads=("point", "step"),
    hover=columns.hover,
    steps=columns.pages,
)
_PATH = Chart(
    "path",
    "Path",
    paths.base,
    reads=("colour",),
    overlay=paths.overlay,
    hover=plane.hover,
    click=plane.click,
    hint="Click a region for its path.",
)
_PATH_ALONE = Chart("path", "Path", paths.base, overlay=paths.overlay)
_TABLE = Chart(
    "table",
    "Table",
    short.table_figure,
    reads=("point",),
    hover=short.table_hover,
    hint="Type other weights under “Selected point”.",
)
_CENSUS = Chart(
    "census",
    "All alignments",
    short.census_figure,
    overlay=short.census_overlay,
    hover=short.census_hover,
    click=short.census_click,
    hint="Click a ringed point to select its region.",
)
_LIST = Listing(
    "list", "List", report.regions_table, pick=report.pick_region, hint="Double-click a row to select it."
)


def _short(result: Aligned) -> bool:
    return result.finished and is_short(result.pair)


_EXHIBITS: tuple[Exhibit, ...] = (
    replace(_MAP, when=lambda result: result.plane),
    replace(_SLICE, when=lambda result: result.plane and result.finished),
    _ALIGNMENT,
    replace(_PATH, when=lambda result: result.plane and not _short(result)),
    replace(_PATH_ALONE, when=lambda result: not result.plane and not _short(result)),
    replace(_TABLE, when=_short),
    replace(_CENSUS, when=lambda result: result.plane and _short(result)),
    replace(_LIST, when=lambda result: result.plane),
)
BEHAVIOUR = Behaviour(
    run, _EXHIBITS, report.inspect, report.summary, report.json, notices=lambda result: result.notices
)
