"""Projecting an instance's points onto a flat map, and drawing duals as an image under them."""

from dataclasses import dataclass

import numpy as np

from ddad_gui.figure.marks import Image, Mark, Scale
from ddad_gui.figure.model import Plot, PlotAxis
from ddad_gui.workspace.state import Box
from engine.arrays import Floats
from engine.instances import EARTH_RADIUS, Places
from engine.matching.spatial import duals_at
from engine.work import Work

_KM_PER_DEGREE = np.pi * EARTH_RADIUS / 180
_DISTANCES_PER_PICTURE = 3e6
_PIXELS = 240


@dataclass(frozen=True, eq=False)
class Projection:
    """Equirectangular on the globe, in km from the points' middle. Elsewhere, the first two coordinates."""

    places: Places
    middle: Floats
    stretch: Floats

    @staticmethod
    def of(places: Places) -> "Projection":
        if not places.globe:
            return Projection(places, np.zeros(2), np.ones(2))
        east, north = np.vstack([places.rows, places.columns]).T
        # Longitudes are averaged as directions, so that the date line parts no neighbours.
        middle = np.round([np.angle(np.exp(1j * np.radians(east)).sum(), deg=True), north.mean()], 2)
        return Projection(
            places, middle, _KM_PER_DEGREE * np.array([max(np.cos(np.radians(middle[1])), 0.1), 1])
        )

    @property
    def is_flat(self) -> bool:
        return bool(self.places.rows.shape[1] == 2)

    def project(self, points: Floats) -> Floats:
        """Return the x and y of some points on the map."""
        offsets = np.column_stack([points, np.zeros(len(points))])[:, :2] - self.middle
        if self.places.globe:
            offsets[:, 0] = (offsets[:, 0] + 180) % 360 - 180
        return np.asarray(offsets * self.stretch)

    @property
    def box(self) -> Box:
        """The part of the map that holds all points, with a margin."""
        points = self.project(np.vstack([self.places.rows, self.places.columns]))
        margin = 0.07 * float(np.ptp(points, axis=0).max()) or 1.0
        (left, bottom), (right, top) = points.min(axis=0) - margin, points.max(axis=0) + margin
        return left, right, bottom, top

    def dual_image(self, rows: Floats, duals: Floats, maximize: bool, label: str, work: Work) -> Image:
        """Return the dual that a column would have at each spot, given rows with these points and duals."""
        from scipy.ndimage import zoom

        box, side = self.box, int(np.clip(np.sqrt(_DISTANCES_PER_PICTURE / len(rows)), 24, _PIXELS))
        grid = np.stack(np.meshgrid(np.linspace(*box[:2], side), np.linspace(*box[2:], side)), axis=-1)
        values = duals_at(
            self.places, grid.reshape(-1, 2) / self.stretch + self.middle, rows, duals, maximize, work
        )
        smooth = zoom(values.reshape(side, side), _PIXELS / side, order=1, mode="nearest")
        return Image(smooth, box, Scale(float(values.min()), float(values.max()), label, "terrain"))

    def plot(self, key: str, layers: dict[str, Mark]) -> Plot:
        across, up = ("x", "y") if self.is_flat else ("First coordinate", "Second coordinate")
        if self.places.globe:
            across, up = "km east", "km north"
        box = self.box
        return Plot(
            key, layers, PlotAxis(across, box[:2]), PlotAxis(up, box[2:]), equal_aspect=True, grid=False
        )
