"""The first screen, which also stands in for a study that has nothing to work on yet."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from ddad_gui.panels.gallery import Gallery
from ddad_gui.panels.host import Host
from ddad_gui.panels.widgets import button, column, discard, label, row
from ddad_gui.studies.catalogue import EXAMPLES, FEATURED
from ddad_gui.studies.study import AnyStudy
from ddad_gui.studies.tours import LECTURES

_WELCOME = "See how an algorithm depends on its parameters, and learn them from data."
_NO_SCRIPT = "Write an algorithm in plain Python, and see every outcome that its parameters can give."
_NEEDS = {
    "costs": "Open or drop cost matrices: CSV, xlsx, OR-Library, Matrix Market and more.",
    "graph": "Open or drop graphs: METIS, DIMACS, GraphML, edge lists and more.",
    "sequences": "Open or drop sequences: FASTA, Clustal, Stockholm and more.",
    "own": "Open or drop your algorithm's instances, or give it a function generate(rng).",
}


class StartPage(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._shown: tuple[AnyStudy | None, bool, str] | None = None
        self.heading, self.gallery = label(look="headline"), Gallery(EXAMPLES, host.open_example)
        self.offers: list[QPushButton] = []
        self.show_all = button(f"All {len(EXAMPLES)} examples", "Show or hide the other examples.")
        self.show_all.setCheckable(True)
        self.show_all.toggled.connect(self._show_gallery)
        self._buttons = row(None, self.show_all)
        self.setLayout(column(self.heading, self._buttons, self.gallery, None, spacing=8, margin=4))

    def show_for(self, study: AnyStudy | None, lacks_script: bool) -> None:
        """Say what a study needs and offer its panel's examples. Without a study, welcome the user."""
        host = self._host
        kind = study.kind_in(host.workspace) if study else None
        heading = _NO_SCRIPT if lacks_script else _NEEDS[kind] if kind else _WELCOME
        if (study, lacks_script, heading) == self._shown:
            return
        self._shown = study, lacks_script, heading
        self.heading.setText(heading)
        self.show_all.setVisible(study is None)
        for old in self.offers:
            discard(old)
        if study:
            examples = [
                each for each in EXAMPLES if each.panel == study.panel and each.is_script >= lacks_script
            ]
            self.gallery.show_examples(examples)
            offers = [(each.label, each.help, partial(host.attempt, each.edit)) for each in study.instead]
        else:
            self._show_gallery()
            offers = [(tour.title, tour.point, partial(host.open_tour, tour)) for tour in LECTURES]
        self.offers = [button(*offer, "primary") for offer in offers]
        if lacks_script or not study:
            look = "primary" if lacks_script else ""
            self.offers += [
                button(
                    "New algorithm…",
                    "Start from a small Python file.",
                    partial(host.open_algorithm, True),
                    look,
                ),
                button("Open algorithm…", "Run a Python file of yours.", partial(host.open_algorithm, False)),
            ]
        for index, offer in enumerate(self.offers):
            self._buttons.insertWidget(index, offer)

    def _show_gallery(self) -> None:
        everything = self.show_all.isChecked()
        self.gallery.show_examples(EXAMPLES if everything else FEATURED, grouped=everything)
