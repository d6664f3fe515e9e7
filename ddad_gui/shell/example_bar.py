"""The title and the point of the example on show, and its place on a tour."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from ddad_gui.panels.widgets import button, column, label, row, styled
from ddad_gui.shell.guide import Guide
from ddad_gui.shell.session import Session


class ExampleBar(QFrame):
    def __init__(self, session: Session, guide: Guide) -> None:
        super().__init__()
        styled(self, "example")
        self._session, self._guide = session, guide
        self.title, self.point = label(look="title"), label()
        self.place = label(look="MUTED", wrap=False)
        self.reset = button("Reset", "Go back to the example as it was opened.", guide.reset, "chip")
        self.back = button("‹", "Back (Page Up).", partial(guide.move, -1))
        self.next = button(
            "Next ›", "The next step, or the next example (Page Down).", partial(guide.move, 1)
        )
        self.back.setAccessibleName("Back")
        keys = row(self.reset, self.place, self.back, self.next)
        keys.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        top = row(self.title, keys, spacing=10)
        top.setStretch(0, 1)
        layout = column(top, self.point, spacing=0)
        layout.setContentsMargins(10, 4, 5, 6)
        self.setLayout(layout)

    def refresh(self) -> None:
        session, visit = self._session, self._session.visit
        self.setVisible(bool(visit and session.workspace.study))
        if visit is None:
            return
        stop, tour = visit.stop, visit.tour
        own = session.shows_example and session.workspace.study == visit.opened.study
        self.title.setText(": ".join(filter(None, (stop.result, stop.example.title))) if own else "An aside")
        self.point.setText(stop.example.point * own)
        self.point.setVisible(own)
        # The point was made about the example as it was.
        styled(self.point, "MUTED" if session.unsaved else "")
        self.place.setText(f"{tour.title}, {visit.index + 1} of {len(tour.stops)}" if tour.title else "")
        self.reset.setVisible(session.unsaved or not own)
        self.back.setEnabled(self._guide.can_move(-1))
        self.next.setEnabled(self._guide.can_move(1))
