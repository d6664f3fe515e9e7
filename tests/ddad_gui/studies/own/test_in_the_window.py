"""Clicking a boundary of the user's algorithm, in the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

SCRIPT = """PARAMETERS = {"x": (0, 2), "y": (0, 2), "shift": (-1, 1)}
def generate(rng): return 0
def run(_, x, y, shift):
    if x + y > 2 + shift:
        return "high"
    return "low"
def utility(_, outcome): return len(outcome)
"""


def test_a_click_on_a_boundary_marks_its_line_until_a_slider_moves_the_boundary_away(user, tmp_path):
    (path := tmp_path / "rule.py").write_text(SCRIPT)
    user.open(path)
    code, inspector = user.window.editor.code, user.window.workbench.inspector
    QTest.mouseClick(
        user.stage.figure.viewport(), Qt.MouseButton.LeftButton, pos=user.place("plane", 0.3, 0.7)
    )
    user.settle()
    assert list(code.marks) == [4]
    shift = next(view for view in inspector.views if getattr(view.block, "label", "") == "shift")
    shift.editor.slider.setValue(300)
    user.settle()
    assert not code.marks
    assert "shift = 0.5" in user.stage.caption.text()
