import csv
import io
import math
from dataclasses import replace

import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QImage

from ddad_gui.figure import typeset
from ddad_gui.figure.arranging import small_multiples
from ddad_gui.figure.data import as_table, csv_text
from ddad_gui.figure.marks import Arrows, Image, Line, Points, Polygons, Rule, Scale, Text, rectangles, shaded
from ddad_gui.figure.model import NO_AXIS, Figure, Plot, PlotAxis, Pointer, Table
from ddad_gui.figure.page import PageSetup, for_page, wording
from ddad_gui.figure.paper import saving, strips
from ddad_gui.figure.paper.saving import save, save_pages
from ddad_gui.figure.placing import Viewport, placed_texts
from ddad_gui.figure.screen.figure_view import FigureView
from ddad_gui.figure.screen.prepared import prepare
from ddad_gui.figure.theme import DARK, LIGHT, Role
from ddad_gui.figure.ticks import ticks
from engine.words import number
from tests.ddad_gui.figure.legibility import faults

HOSTILE = "<b> $x^$ \\frac _a"
SCALE = Scale(0, 1)
UNIT = PlotAxis(range=(0, 1), shown=False)
SOLID = {
    "line": Line([0, 0.5], [0.75, 0.75], Role.BAD, width=12),
    "long line": Line(np.linspace(0, 0.5, 50_000), 0.75 + 0.1 * (-1) ** np.arange(50_000), Role.BAD),
    "rule": Rule("x", [0.25], Role.BAD, width=12),
    "arrow": Arrows([0.25], [0.55], [0.25], [1], Role.BAD, width=12),
    "point": Points([0.25], [0.75], Role.BAD, size=60),
    "polygon": Polygons(rectangles(0, 0.5, 0.5, 1), Role.BAD),
}


def written(figure, suffix, zoom=None, **setup):
    stream = io.BytesIO()
    save(figure, zoom or {}, PageSetup(**setup), stream, suffix)
    return stream.getvalue()


@pytest.fixture(params=["screen", "file"])
def render(request, qtbot):
    def on_screen(figure, zoom=None):
        view = FigureView()
        qtbot.addWidget(view)
        view.resize(600, 400)
        view.show()
        view.show_figure(prepare(figure, LIGHT), zoom or {})
        return view.grab().toImage()

    def in_file(figure, zoom=None):
        return QImage.fromData(written(figure, "png", zoom, dpi=100))

    return on_screen if request.param == "screen" else in_file


def colour_at(image, across, up):
    return image.pixelColor(round(across * image.width()), round((1 - up) * image.height())).name()


@pytest.mark.parametrize("name", SOLID)
def test_both_renderers_put_a_mark_in_the_same_place(render, name):
    image = render(Figure([Plot("plot", {"mark": SOLID[name]}, UNIT, UNIT)]))
    # A smoothed hairline lets a little of the paper through.
    found, wanted = (QColor(each).getRgb() for each in (colour_at(image, 0.255, 0.742), LIGHT[Role.BAD]))
    assert found == pytest.approx(wanted, abs=40)
    assert colour_at(image, 0.75, 0.25) == LIGHT[Role.PAPER]


def test_a_zoom_that_a_log_axis_cannot_show_is_passed_over(render):
    plot = Plot(
        "plot",
        {"mark": Points([10], [0.5], Role.BAD, size=60)},
        PlotAxis("", (1, 100), log=True, shown=False),
        UNIT,
    )
    assert colour_at(render(Figure([plot]), {"plot": (-1, 1, 0, 1)}), 0.5, 0.5) == LIGHT[Role.BAD]


@pytest.mark.parametrize("inverted", [False, True])
def test_an_images_first_row_is_at_y_from(render, inverted):
    values = np.array([[0, 0.3], [np.nan, 1]])
    y = PlotAxis(range=(0, 1), shown=False, inverted=inverted)
    image = render(Figure([Plot("plot", {"map": Image(values, (0, 1, 0, 1), SCALE)}, UNIT, y)]))
    for (row, column), value in np.ndenumerate(values):
        expected = "#ffffff" if np.isnan(value) else QColor(*SCALE.rgba(value)[0]).name()
        assert colour_at(image, 0.25 + column / 2, 0.25 + (row ^ inverted) / 2) == expected


@pytest.mark.parametrize("name", [*SOLID, "image"])
def test_log_axes_show_a_mark_where_linear_ones_show_its_logarithm(render, name):
    def picture(axis):
        def moved(values):
            return 1e4 ** np.asarray(values, float) if axis.log else values

        mark = SOLID.get(name) or Image(np.array([[0, 1.0, 0.5]] * 2), (0.2, 0.8, 0, 0.5), SCALE)
        names = {"x", "y", "to_x", "to_y", "at", "shapes", "box"} & vars(mark).keys()
        mark = replace(mark, **{each: moved(getattr(mark, each)) for each in names})
        image = render(Figure([Plot("plot", {"mark": mark}, axis, axis)]))
        return np.frombuffer(image.constBits(), np.uint8).astype(int)

    assert np.mean(np.abs(picture(UNIT) - picture(replace(UNIT, range=(1, 1e4), log=True))) > 60) < 0.002


def test_a_shaded_polygon_has_the_colour_of_its_linear_function(render):
    corners = np.array([[0, 0], [1, 0], [1, 0.5], [0.5, 0.5], [0.5, 1], [0, 1]])
    mark = shaded([corners], [corners @ (0.7, 0.3)], SCALE)
    image = render(Figure([Plot("plot", {"mark": mark}, UNIT, UNIT)]))
    for x, y in (0.1, 0.1), (0.9, 0.3), (0.3, 0.9):
        wanted = SCALE.rgba(0.7 * x + 0.3 * y)[0]
        assert QColor(colour_at(image, x, y)).getRgb() == pytest.approx(wanted, abs=10)
    assert colour_at(image, 0.6, 0.6) == LIGHT[Role.PAPER]


def test_the_pointer_rounds_to_what_its_axes_can_tell():
    axes = PlotAxis(log=True), PlotAxis(integer=True)
    assert Pointer("p", 0.000123456, 2.6, (0.01, 0.01), axes).rounded() == (0.000123, 3)
    assert Pointer("p", 12345.6, -0.2, (0.01, 0.01), axes).rounded() == (12300, 0)


def test_whole_numbers_and_choices_get_only_their_own_ticks():
    for low, high in (0.8, 4), (0.3, 300):
        found = ticks(PlotAxis(log=True, integer=True), math.log10(low), math.log10(high), 60, False)
        assert len(found) > 2
        assert all(float(label) == round(10**at) for at, label in found)
    choices = PlotAxis(integer=True, ticks=dict(enumerate(["euclidean", "manhattan", "cosine"])))
    assert [at for at, _ in ticks(choices, -0.5, 2.5, 12, False)] == [0, 1, 2]


def test_choices_keep_their_whole_names_where_those_fit():
    names = ["linear", "polynomial", "radial basis", "None"]
    found = ticks(PlotAxis(integer=True, ticks=dict(enumerate(names))), -0.5, 3.5, 25, False)
    assert [name for _, name in found] == names


def test_a_text_that_is_wider_than_its_plot_shrinks():
    mark, viewport = Text([0], [0.5], ["x" * 60], anchor=(0, 0)), Viewport(0, 1, 0, 1, 300, 100)
    _, [box] = placed_texts(Plot("plot", {"text": mark}), mark, viewport, lambda text: 0.6 * len(text))
    assert 0 <= box.left < box.left + box.width <= 300


def test_a_clipped_colour_bar_says_so_at_its_end():
    found = ticks(PlotAxis.of(Scale(0, 12.1, clipped=True)), 0, 12.1, 30, True)
    assert found[-2:] == [(10, "10"), (12.1, "≥ 12.1")]


def many_small_plots(count):
    axes = [
        PlotAxis("ridge", (1e-4, 1e4), log=True),
        PlotAxis("neighbours", (0.5, 15.5), integer=True),
        PlotAxis("metric", (-0.5, 1.5), integer=True, ticks={0: "euclidean", 1: "cosine"}),
    ]
    plots = [
        Plot(f"p{at}", {"mean": Line(axes[at % 3].range, [1000, 1010 + at], label="mean")}, axes[at % 3])
        for at in range(count)
    ]
    return small_multiples(plots, PlotAxis("Mean utility of the tuned rule"), "A headline")


@pytest.mark.parametrize(("count", "size"), [(5, "one-column"), (20, "two-columns"), (20, "slide")])
def test_small_multiples_share_one_scale_and_are_legible(count, size):
    figure = many_small_plots(count)
    assert len({plot.home[2:] for plot in figure.plots}) == 1
    assert not faults(figure, PageSetup(size))


def test_an_export_has_the_cursor_only_if_asked():
    figure = Figure([Plot("plot", {"mark": SOLID["line"], "cursor dot": SOLID["point"]})])
    drawn = [list(for_page(figure, PageSetup(show_cursor=asked)).plots[0].layers) for asked in (False, True)]
    assert drawn == [["mark"], ["mark", "cursor dot"]]


def test_a_deep_zoom_shows_what_is_there(render):
    figure = Figure([Plot("plot", {"mark": SOLID["polygon"]}, UNIT, UNIT)])
    image = render(figure, {"plot": (0.5 - 1e-8, 0.5 + 1e-8, 0.7, 0.7 + 1e-8)})
    assert [colour_at(image, across, 0.5) for across in (0.4, 0.6)] == [LIGHT[Role.BAD], LIGHT[Role.PAPER]]


def test_marks_without_data_are_harmless(render):
    empty = {
        "line": Line([], []),
        "gaps": Line([np.nan] * 3, [np.nan] * 3),
        "points": Points([], [], label="none"),
        "shapes": Polygons([]),
        "arrows": Arrows([], [], [], []),
        "texts": Text([], [], []),
        "rules": Rule("y", []),
    }
    assert colour_at(render(Figure([Plot("plot", empty, NO_AXIS, NO_AXIS)])), 0.5, 0.5) == "#ffffff"


def test_the_pointer_reads_data_coordinates_on_a_log_axis(qtbot):
    view = FigureView()
    qtbot.addWidget(view)
    view.show_figure(
        prepare(Figure([Plot("p", {}, PlotAxis("x", (1, 1e4), log=True), PlotAxis("y", (0, 8)))]), DARK), {}
    )
    item = view.plots["p"]
    pointer = item.pointer(item.pos() + QPointF(item.area.center().x(), item.area.top()), shift=False)
    assert (pointer.x, pointer.y) == pytest.approx((100, 8))
    assert pointer.nearest([1, 101, 1e4], [8, 8, 8]) == 1


def test_nothing_is_nearest_beyond_reach():
    assert Pointer("p", 0, 0, (0.01, 0.01)).nearest([0.5], [0.0]) is None


def test_unchanged_layers_are_not_prepared_again():
    base = Figure([Plot("plot", {"regions": SOLID["polygon"]})])
    first = prepare(base.over("plot", {"cursor": Points([9], [9])}), LIGHT)
    second = prepare(base.over("plot", {"cursor": Points([0], [0])}), LIGHT, first)
    assert len(set(first.drawings.values()) & set(second.drawings.values())) == 1
    assert first.figure.plots[0].home == base.plots[0].home


@pytest.fixture(scope="module")
def worded():
    layers = {"line": Line([0, 1], [0, 1], label=HOSTILE), "text": Text([0.5], [0.5], [HOSTILE])}
    plot = Plot("plot", layers, PlotAxis(HOSTILE, ticks={0.5: HOSTILE}), PlotAxis("cost"), title=HOSTILE)
    return Figure([plot, typeset.sheet("sheet", [typeset.TypesetLine(r"$\frac{1}{2}$")], column=1)], HOSTILE)


@pytest.mark.parametrize("suffix", ["pdf", "svg", "png"])
def test_files_are_repeatable(worded, suffix):
    assert written(worded, suffix, dpi=60) == written(worded, suffix, dpi=60)


def test_users_text_stays_text_in_svg_and_is_not_read_as_mathematics(worded):
    drawn = written(worded, "svg").decode()
    assert drawn.count("&lt;b&gt; $x^$ \\frac _a</text>") == 6
    assert ("sans-serif" in drawn, "'STIX" in drawn) == (True, False)


@pytest.mark.filterwarnings("error:Glyph")
def test_a_letter_that_the_pages_font_lacks_comes_from_another_font():
    plot = Plot("plot", {"text": Text([0.5], [0.5], ["\N{MATHEMATICAL SCRIPT CAPITAL A}"], mono=True)})
    assert b"LastResort" not in written(Figure([plot]), "pdf")


def test_the_page_has_the_size_asked_for_and_no_type_3_fonts(worded):
    image = QImage.fromData(written(worded, "png", width=12.7, height=7.62, dpi=100))
    assert (image.width(), image.height()) == (500, 300)
    stream = io.BytesIO()
    save_pages([worded] * 3, {}, PageSetup(), stream)
    assert b"/Count 3" in stream.getvalue()
    assert b"/Type3" not in stream.getvalue() + written(worded, "pdf")


def test_a_png_that_is_written_in_strips_is_the_same_picture(worded, monkeypatch):
    layers = {"map": Polygons(rectangles(0, 0, 1, 1), values=[0.5], scale=Scale(0, 1, "bar")), **SOLID}
    del layers["long line"]
    figure = worded.replacing(Plot("plot", layers, equal_aspect=True))
    whole = PIL.Image.open(io.BytesIO(written(figure, "png", dpi=90)))
    for module in saving, strips:
        monkeypatch.setattr(module, "STRIP_PIXELS", 50_000)
    joined = PIL.Image.open(io.BytesIO(written(figure, "png", dpi=90)))
    assert (joined.mode, joined.size, joined.info["dpi"]) == ("RGB", whole.size, whole.info["dpi"])
    assert np.mean(np.abs(np.asarray(joined, int) - np.asarray(whole)[..., :3]) > 60) < 0.003


def test_wording_can_be_changed_or_left_out(worded):
    assert wording(for_page(worded, PageSetup(relabel=((HOSTILE, "mine"), ("cost", ""))))) == ["mine"]
    bare = for_page(worded, PageSetup(headline=False, legend=False))
    assert (bare.headline, bare.legend) == ("", {})


def test_csv_has_numbers_as_typed_and_formulas_inert():
    table = Table(["=name", "cost"], [["=1+1", -0.1 - 0.2], ['@a,"b"', None], [2.0, 1 / 3]])
    rows = list(csv.reader(io.StringIO(csv_text(table))))
    assert rows == [["'=name", "cost"], ["'=1+1", "-0.3"], ['\'@a,"b"', ""], ["2", repr(1 / 3)]]


def test_a_figures_data_is_its_marks():
    layers = {
        "steps": Line([0, 1, np.nan, 2], [5, 6, np.nan, 7]),
        "map": Image(np.array([[3.0, 4]]), (0, 2, 0, 1), SCALE),
    }
    assert [row[1:] for row in as_table(Figure([Plot("p", layers)])).rows] == [
        ("steps", 0, 0, 5, None),
        ("steps", 0, 1, 6, None),
        ("steps", 1, 2, 7, None),
        ("map", 0, 0.5, 0.5, 3),
        ("map", 0, 1.5, 0.5, 4),
    ]


@given(st.floats(-1e3, 1e3), st.floats(1e-3, 1e3), st.integers(-12, 12), st.booleans(), st.booleans())
def test_ticks_are_in_range_and_distinct(low, span, power, upright, log):
    low, high = (low, low + span) if log else (low * 10.0**power, (low + span) * 10.0**power)
    found = ticks(PlotAxis(log=log), low, high, 40, upright)
    assert all(low - 1e-6 * (high - low) <= at <= high + 1e-6 * (high - low) for at, _ in found)
    assert len({text for _, text in found}) == len(found) >= (0 if log else 1)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (305.0, "305"),
        (-0.25, "−0.25"),
        (24502500, "24,502,500"),
        (1234.56, "1,235"),
        (2e-12, "2 × 10⁻¹²"),
        (10**400, "1 × 10⁴⁰⁰"),
        (9.99999e20, "1 × 10²¹"),
        (math.inf, "∞"),
    ],
    ids=str,
)
def test_numbers_in_words(value, text):
    assert number(value) == text


def test_a_picture_takes_the_dark_background_and_keeps_its_hues():
    white, black, red = (255, 255, 255, 255), (0, 0, 0, 255), (255, 0, 0, 255)
    picture = Image(np.array([[white, black, red]], np.uint8), (0, 1, 0, 1), None)
    assert (picture.colours(LIGHT) == picture.values).all()
    [[paper, ink, coloured]] = picture.colours(DARK)
    assert (f"#{bytes(paper[:3]).hex()}", tuple(ink)) == (DARK[Role.PAPER], white)
    assert coloured[0] == 255 > 4 * int(coloured[1:3].max())
