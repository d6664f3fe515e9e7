"""Finding the texts on a page that overlap or are cut off."""

from itertools import combinations

from matplotlib.text import Text

from ddad_gui.figure.paper.saving import sheet_of

_SMALLEST_PLOT = 4.5
"""In sizes of the type."""


def faults(figure, setup):
    with sheet_of(figure, {}, setup, set()) as sheet:
        renderer, found, boxes = sheet.canvas.get_renderer(), [], []
        sheet.draw_without_rendering()
        every_axes = [each for axes in sheet.axes for each in (axes, *axes.child_axes)]
        sides = [side for axes in every_axes for side in (axes.xaxis, axes.yaxis)]
        unused = {text for side in sides for text in side.findobj(Text)}
        unused -= {text for side in sides for text in (side.label, *side.get_majorticklabels())}
        for text in sheet.findobj(Text):
            if text in unused or not (text.get_visible() and text.get_text().strip()):
                continue
            # Letters do not fill their line's box.
            box = text.get_window_extent(renderer).padded(-0.14 * text.get_size())
            frame = (
                text.axes.bbox if text.axes and text.get_clip_on() and text in text.axes.texts else sheet.bbox
            )
            if not (frame.contains(*box.min) and frame.contains(*box.max)):
                found.append(f"“{text.get_text()}” is cut off")
            boxes.append((text.get_text(), box))
        found += [
            f"“{a}” overlaps “{b}”" for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)
        ]
        return found + [
            f"{plot.key} is a stamp"
            for plot, axes in zip(figure.plots, sheet.axes, strict=False)
            if min(axes.bbox.size) < _SMALLEST_PLOT * setup.points
        ]
