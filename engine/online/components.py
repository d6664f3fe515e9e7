"""Looking at many duals in a plane."""

import numpy as np

from engine.arrays import Floats

_SAMPLE = 200


def principal_axes(points: Floats) -> Floats:
    """Two orthonormal columns along which a sample of the points varies most.

    The sample is drawn, with a fixed seed, since an evenly spaced one could miss every other round.
    """
    sample = points[np.random.default_rng(0).permutation(len(points))[:_SAMPLE]]
    centred = sample - sample.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[2][:2].T
    # An axis that flipped as the step changed would make the picture jump.
    return np.asarray(axes * np.where((points[-1] - points[0]) @ axes < 0, -1, 1))


def box_shadow(axes: Floats, radius: float) -> Floats:
    """The corners of the image of [−B, B]ⁿ: a polygon whose edges are the n axes' images, by angle."""
    edges = axes[np.abs(axes).sum(axis=1) > 0]
    edges = edges * np.where((edges[:, 1] < 0) | ((edges[:, 1] == 0) & (edges[:, 0] < 0)), -1, 1)[:, None]
    edges = edges[np.argsort(np.arctan2(np.abs(edges[:, 1]), edges[:, 0]))]
    half = 2 * np.cumsum(edges, axis=0) - edges.sum(axis=0)
    return np.asarray(radius * np.vstack([half, -half]))
