"""A tour for each lecture: examples in its order."""

from ddad_gui.studies.tours import duals, piecewise

LECTURES = duals.TOUR, piecewise.TOUR
