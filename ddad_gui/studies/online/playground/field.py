"""The plane itself: the domain, a round's step and projection, and the two points that can be dragged."""

import math

import numpy as np

from ddad_gui.figure.marks import Arrows, Line, Mark, Points, Polygons, Text
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.online import drawing
from ddad_gui.studies.online.drawing import xy
from ddad_gui.studies.online.playground.result import PlaygroundScene
from ddad_gui.studies.study import Drag
from ddad_gui.workspace.state import Box, Edit
from engine.arrays import Floats
from engine.online.domains import circle
from engine.online.plane import Game
from engine.words import number

_HALVES = 1.6, 2.5
_HANDLE_PIXELS = 12
_NAME_PIXELS = 18
_MOST_DOTS = 100
_TICKS = {-1.0: "−1", 0.0: "0", 1.0: "1"}


def base(game: Game) -> Plot:
    """By default there is room for a step of the best η out of the domain. No drag changes that."""
    half = float(np.clip(1.05 + game.bound.distance / math.sqrt(game.rounds), *_HALVES))
    outline, corner = game.domain.outline, game.domain.extreme((1, -1))
    layers: dict[str, Mark] = {
        "inside": Polygons([outline], Role.PRIMARY, opacity=0.06),
        "domain": Line(*drawing.loops([outline]), Role.INK, width=1.4),
        "domain name": _name("K", corner, corner),
    }
    axis = PlotAxis("", (-half, half), ticks=_TICKS)
    return Plot("plane", layers, axis, axis, equal_aspect=True, grid=False)


def _name(text: str, place: Floats, side: Floats) -> Text:
    angle = math.atan2(side[1], side[0])
    offset = _NAME_PIXELS * math.cos(angle), _NAME_PIXELS * math.sin(angle)
    return Text(*xy(place), [text], offset=offset, size=13, bold=True)


def handles(game: Game) -> dict[str, Mark]:
    start, comparator = game.points[0], game.comparator
    return {
        "start": drawing.point(start, Role.PAPER, outline=Role.INK, symbol="square"),
        "comparator": drawing.point(
            comparator, Role.INK, symbol="star", size=17, label="x*, to compare with"
        ),
        "start name": _name("x₁", start, start),
        "comparator name": _name("x*", comparator, comparator),
    }


def is_projected(game: Game, index: int) -> bool:
    return bool(np.abs(game.unprojected(index) - game.points[index + 1]).max() > 1e-12)


def _move(game: Game, index: int) -> dict[str, Mark]:
    """The projection keeps its place in the legend in rounds that need none, so that nothing jumps."""
    here, stepped, following = game.points[index], game.unprojected(index), game.points[index + 1]
    ends = np.array([stepped, following]) if is_projected(game, index) else np.empty((0, 2))
    return {
        "gradient step": Arrows(*xy(here), *xy(stepped), Role.SECONDARY, width=2.4, label="Gradient step"),
        "projection": Arrows(
            *xy(ends[:1]), *xy(ends[1:]), Role.TERTIARY, width=2.4, label="Projection into K"
        ),
        "next": drawing.point(following, Role.PAPER, outline=Role.PRIMARY, size=8, label="Next point"),
        "iterate": drawing.point(here, Role.PRIMARY, size=10),
    }


def _loss(game: Game, index: int, view: Box) -> dict[str, Mark]:
    layers = drawing.contours(game.losses, index, view)
    if game.losses.kind != "linear":
        layers["target"] = drawing.point(
            game.losses.data[index], Role.SELECTED, symbol="diamond", label="Where this loss is least"
        )
    return layers


def _circles(game: Game, index: int) -> dict[str, Mark]:
    """Round the comparator, through this round's point and through the next."""

    def through(place: Floats) -> tuple[Floats, Floats]:
        return drawing.loops([game.comparator + np.linalg.norm(place - game.comparator) * circle()])

    return {
        "distance before": Line(*through(game.points[index]), width=1.2, dash="dashed", label="Distance now"),
        "distance after": Line(
            *through(game.points[index + 1]), Role.TERTIARY, width=1.6, dash="dotted", label="Distance next"
        ),
    }


def _widest_gap(game: Game, index: int) -> Floats:
    """The direction from an iterate that is furthest from the lines that meet there."""
    ends = np.array([game.points[index - 1], game.unprojected(index), game.points[index + 1]])
    across, up = xy(ends - game.points[index])
    angles, sides = np.arctan2(up, across), circle(16)
    closeness = sides @ np.array([np.cos(angles), np.sin(angles)])
    return np.array(sides[closeness.max(axis=1).argmin()])


def path(game: Game, index: int) -> dict[str, Mark]:
    """As far as it has come."""
    played = game.points[: index + 1]
    dots = {"iterates": Points(*xy(played), size=4, opacity=0.6)} if game.rounds <= _MOST_DOTS else {}
    return {"path": drawing.whole_path(played), **dots}


def with_round(figure: Figure, game: Game, index: int, circles: bool = False) -> Figure:
    background = _circles(game, index) if circles else _loss(game, index, figure.plot("plane").home)
    layers = {
        **background,
        **path(game, index),
        "trail": drawing.trail(game.points, index),
        **_move(game, index),
        **handles(game),
    }
    if index:
        layers["iterate name"] = _name("xₜ", game.points[index], _widest_gap(game, index))
    title = f"Round {number(index + 1)}: {'distances to x*' if circles else 'its loss, as contours'}"
    return drawing.titled(figure.over("plane", layers), "plane", title)


def _handle(scene: PlaygroundScene, pointer: Pointer) -> str | None:
    game = scene.result.game
    found = pointer.nearest(*xy(np.array([game.comparator, game.points[0]])), within=_HANDLE_PIXELS)
    return None if found is None else ("comparator", "start")[found]


def grab(scene: PlaygroundScene, pointer: Pointer) -> Drag | None:
    name = _handle(scene, pointer)
    if name is None:
        return None

    def drag(moved: Pointer) -> Edit:
        x, y = np.clip([moved.x, moved.y], -_HALVES[1], _HALVES[1]).round(4).tolist()
        return scene.set_settings(**{name: (x, y)})

    return drag


def _round_near(game: Game, pointer: Pointer) -> int | None:
    """Only the points in a small square are measured, since there can be 100,000."""
    across = game.points[:-1, 0]
    close = np.flatnonzero(np.abs(across - pointer.x) < _HANDLE_PIXELS * pointer.pixel[0])
    found = pointer.nearest(*game.points[close].T)
    return None if found is None else int(close[found])


def hover(scene: PlaygroundScene, pointer: Pointer) -> str | None:
    game = scene.result.game
    if name := _handle(scene, pointer):
        place = game.points[0] if name == "start" else game.comparator
        return f"{name.capitalize()} {pair(place)}: drag to move it"
    index = _round_near(game, pointer)
    return None if index is None else f"Round {number(index + 1)}: {pair(game.points[index])}"


def click(scene: PlaygroundScene, pointer: Pointer) -> Edit | None:
    index = _round_near(scene.result.game, pointer)
    return None if index is None else scene.set_view(step=index)


def pair(place: Floats) -> str:
    return f"({', '.join(number(round(each, 3)) for each in place.tolist())})"
