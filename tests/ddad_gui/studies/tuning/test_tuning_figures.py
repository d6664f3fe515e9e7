import ddad
import numpy as np

from ddad_gui.figure.arranging import small_multiples
from ddad_gui.figure.marks import Line
from ddad_gui.figure.model import Plot, PlotAxis
from ddad_gui.figure.page import PageSetup
from ddad_gui.figure.paper.live import live_sheet
from ddad_gui.studies.explorer.axes import heights
from ddad_gui.studies.tuning import learning_curve
from engine.bounds.curve import of_table
from engine.partition.candidates import CandidateTable


def means_plot(values):
    table = CandidateTable(np.arange(values.shape[1])[:, None], values, sign=-1)
    curve, seen = of_table(table, range(len(values)), 20), (values.min(), values.max())
    measured = learning_curve.MeasuredCurve(curve, len(values), ("a", "b"), "cost", None, None, 3, "", seen)
    return curve, learning_curve.figure(measured).plot("means")


def test_a_learning_curve_that_varies_only_by_rounding_is_flat():
    curve, plot = means_plot(np.array([4e6, 3e8, 1e9]) - np.random.default_rng(0).uniform(0, 3e3, (6, 1)))
    assert np.ptp(curve.train) > 0
    assert np.ptp(heights(plot.layers)) < 1e-6 * np.ptp(plot.home[2:])


def test_a_learning_curve_stays_within_the_values_seen():
    curve, plot = means_plot(np.array([[0, 1, 1.0]] * 3 + [[9, 9, 0.0]] * 3))
    assert curve.train.min() < 0 <= heights(plot.layers).min()


def test_a_live_figure_numbers_only_the_first_column_of_small_multiples():
    plots = [Plot(str(at), {"line": Line([0, 1], [0, at])}) for at in range(6)]
    figure = small_multiples(plots, PlotAxis("y"), "")
    numbered = [bool(axes.get_yticklabels()) for axes in live_sheet(figure, PageSetup("two-columns")).axes]
    assert numbered == [plot.column == 0 for plot in figure.plots]
    assert not all(numbered)


def test_a_sloping_mean_has_a_best_point_and_no_needle():
    tuned = ddad.tune(
        lambda worth, shop, price: price <= worth,
        [1.0, 2.0, 2.5],
        {"shop": ["small", "large"], "price": (0, 4)},
        lambda worth, sold, shop, price: price * sold * (1 + (shop == "large")),
    )
    sheet = tuned.plot("best")
    words, (low, high) = " ".join(text.get_text() for text in sheet.texts), sheet.axes[0].get_xlim()
    assert low < 1.7 < 2.3 < high < 10
    assert ("best point" in words, "piece" in words, "shop = large" in words) == (True, False, True)
