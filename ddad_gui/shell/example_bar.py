"""The bar under the figure that explains the open example, with the buttons of a tour."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from ddad_gui.panels.timeline import Timeline
from ddad_gui.panels.widgets import ElidedLabel, button, column, label, row, styled
from ddad_gui.shell.guide import Guide
from ddad_gui.shell.session import Session


class ExampleBar(QFrame):
    """Its buttons are anchored to the bottom right corner, so that they stay under the pointer."""

    def __init__(self, session: Session, guide: Guide, timeline: Timeline) -> None:
        super().__init__()
        styled(self, "example")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self._session, self._guide, self._timeline = session, guide, timeline
        self.title, self.point = ElidedLabel("title"), ElidedLabel(lines=4)
        self.counter = label(look="MUTED", wrap=False)
        self.reset = button("Reset", "Go back to the example as it was opened.", guide.reset, "chip")
        self.resume = button("Resume", "Go back to the tour.", guide.resume, "primary")
        self.back = button("Back", "The previous step or stop (Page Up).", partial(guide.move, -1))
        self.next = button("Next", "Go on (Page Down).", self._go_on, "primary")
        self.skip = button("Skip steps", "Go on to the next stop (Ctrl+Page Down).", partial(guide.skip, 1))
        self.exit = button("Exit", "Go back to your own work.", guide.close)
        self.counter.setAlignment(Qt.AlignmentFlag.AlignRight)
        buttons = row(self.reset, self.resume, self.back, self.next, self.skip, self.exit, spacing=4)
        layout = row(
            column(self.title, self.point, spacing=1),
            column(None, self.counter, buttons, spacing=2),
            spacing=10,
        )
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 5, 5, 5)
        self.setLayout(layout)

    def refresh(self) -> None:
        session, visit = self._session, self._session.visit
        if visit is None:
            return
        tour, shown = visit.tour, session.shows_example
        at_stop = shown and session.workspace.study == visit.opened.study
        self.point.say(visit.example.point if at_stop else "")
        self.point.setVisible(at_stop)
        # The explanation was written for the example as it was opened.
        styled(self.point, "MUTED" if visit.document.modified else "")
        self.reset.setVisible(shown and (visit.document.modified or not at_stop))
        self.resume.setVisible(not shown)
        for part in self.back, self.next, self.skip:
            part.setVisible(shown and tour is not None)
        self.counter.setVisible(tour is not None)
        self.exit.setText("Exit" if tour else "Close example")
        self.exit.setAccessibleName(self.exit.text())
        if tour is None:
            self.title.say(f"Example: {visit.example.title}")
            return
        result = tour.stops[visit.index].result
        self.title.say(f"{result}: {visit.example.title}" if shown else f"{tour.title} is paused.")
        behind, ahead = self._timeline.place
        steps = (
            f", step {behind + 1} of {behind + ahead + 1}"
            if shown and (ahead or (behind and visit.example.stepwise))
            else ""
        )
        self.counter.setText(f"Stop {visit.index + 1} of {len(tour.stops)}{steps}")
        self.back.setEnabled(self._guide.can_move(-1))
        self.next.setText("Next step" if ahead else "Next stop" if self._guide.can_skip(1) else "Finish")
        self.next.setAccessibleName(self.next.text())
        # One width for all three texts keeps the buttons still.
        self.next.setFixedWidth(self.skip.sizeHint().width() + self.fontMetrics().height())
        self.skip.setEnabled(ahead > 0 and self._guide.can_skip(1))

    def _go_on(self) -> None:
        self._guide.move(1) if self._guide.can_move(1) else self._guide.close()
