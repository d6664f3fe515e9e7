from ddad_gui.figure.theme import LIGHT
from ddad_gui.panels.inspector import Inspection, Inspector
from ddad_gui.panels.widgets import column, holding, scrolling
from ddad_gui.studies.blocks import Code, Facts, Formula, Note

BLOCKS = [
    Code(["ACGT" * 8] * 12),
    Formula(r"$R_T \leq \frac{D^2}{2\eta} + \frac{\eta L^2 T}{2} = \frac{1}{2} + \frac{3}{4} + 5$"),
    Facts([("A rather long name", "1,234,567"), ("Short", "a value that has to wrap")]),
    Note("Some words that wrap. " * 4),
]


def test_the_need_to_scroll_does_not_change_the_width(qtbot):
    """A change of width can undo that need, and Qt would then recurse until it crashed."""
    inspector = Inspector(None)
    qtbot.addWidget(pane := scrolling(holding(column(inspector, None))))
    inspector.show_blocks(Inspection.of(BLOCKS, LIGHT))
    pane.show()
    seen = set()
    for height in range(150, 900, 5):
        pane.resize(260, height)
        qtbot.wait(1)
        seen.add((inspector.width(), pane.verticalScrollBar().isEnabled()))
    assert seen == {(inspector.width(), True), (inspector.width(), False)}
