from pathlib import Path

import numpy as np
import pytest

from ddad_gui.shell.reading_dialog import ReadingDialog
from ddad_gui.shell.reading_preview import preview
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.workspace import project
from engine.formats.load import load
from engine.formats.reading import Reading, Source
from engine.instances import Costs, Sequences


@pytest.fixture
def ask(user, tmp_path):
    """Opens the dialog on a file. What it hands back gathers in `ask.accepted`."""

    def open_dialog(content):
        path = tmp_path / "input"
        if isinstance(content, str):
            path.write_text(content, "utf-8")
        else:
            with path.open("wb") as stream:
                np.save(stream, content)
        dialog = ReadingDialog(user.window.services, [Source(str(path))], Reading())
        dialog.used.connect(lambda _, batch: open_dialog.accepted.extend(batch.parsed))
        dialog.open()
        user.settle()
        return dialog

    open_dialog.accepted = []
    return open_dialog


def choose(user, dialog, field, text):
    assert dialog.choices[field].isVisible()
    dialog.choices[field].setCurrentText(text)
    user.settle()


def test_the_user_sees_the_reading_and_overrules_it(user, ask):
    dialog = ask("7,11,12\n21,1,\n22,3,4\n")
    assert dialog.headline.text() == "3 × 3 costs, 1 forbidden pair"
    choose(user, dialog, "labels", "Both")
    assert dialog.headline.text() == "2 × 2 costs, 1 forbidden pair"
    dialog.use.click()
    (instance,) = ask.accepted
    assert (instance.data.row_labels, instance.reading) == (("21", "22"), Reading(labels="both"))


def test_a_fault_is_shown_at_its_line_until_it_is_settled(user, ask):
    dialog = ask("1\t2\n" * 90 + "3\t1,250\n")
    choose(user, dialog, "kind", "Costs")
    choose(user, dialog, "separator", "Comma")
    assert not dialog.use.isEnabled()
    choose(user, dialog, "separator", "Tab")
    choose(user, dialog, "decimal", "Comma, as in 1,5")
    assert not dialog.problem.isVisible()
    dialog.use.click()
    faulty = ask("1\t2.5\n" * 90 + "3\t4x\n")
    assert faulty.problem.text().startswith("Line 91:")
    assert faulty.excerpt.textCursor().block().text() == ">91 │ 3→4x"
    assert ask.accepted[0].data.values[-1].tolist() == [3, 1.25]


def test_a_two_way_file_becomes_a_graph_with_chosen_weights(user, ask, tmp_path, monkeypatch):
    (tmp_path / "masses").write_text("4\n5\n6\n")
    monkeypatch.setattr(user.window.services.paths, "to_open", lambda _: [tmp_path / "masses"])
    dialog = ask("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n")
    assert not dialog.choices["separator"].isVisible()
    dialog.offers.setCurrentRow(1)
    user.settle()
    for total in (15, 3):
        dialog.weights.click()
        user.settle()
        assert dialog.headline.text() == f"3 vertices, 1 edge, total weight {total}"


def test_each_matrix_of_a_stack_can_be_seen_and_all_are_opened(ask):
    dialog = ask(np.array([[[1, 2]], [[3, np.inf]]]))
    dialog.parts.setCurrentIndex(1)
    assert dialog.headline.text().endswith("1 × 2 costs, 1 forbidden pair")
    assert not dialog.excerpt.isVisible()
    dialog.use.click()
    assert len(ask.accepted) == 2


def write_days(folder, corner, rows):
    for day in range(3):
        lines = [f"{corner},11,12,13", *(f"{row},15,25,{day}" for row in rows)]
        (folder / f"day{day}.csv").write_text("\n".join(lines))
    (folder / "other.csv").write_text("x,y\n1,2\n")
    return sorted(folder.glob("*.csv"))


def column_labels(window):
    return sorted(each.data.column_labels for each in window.workspace.instances)


def test_an_overruled_reading_can_serve_all_files_of_its_sort(user, tmp_path):
    window = user.window
    user.open(*write_days(tmp_path, "30", (21, 28, 23)))
    window.opener.reread(window.workspace.instances[0])
    user.settle()
    dialog = window.findChild(ReadingDialog)
    choose(user, dialog, "labels", "Both")
    assert "2 other files" in dialog.also.text()
    dialog.also.setChecked(True)
    dialog.use.click()
    user.settle()
    assert column_labels(window) == [("11", "12", "13")] * 3 + [("x", "y")]


def test_a_doubt_opens_the_dialog_once_and_the_project_keeps_the_answer(user, tmp_path):
    window = user.window
    first, *later = write_days(tmp_path, "hub", ("Ada", "Bo", "Cy"))
    user.open(first)
    dialog = window.findChild(ReadingDialog)
    assert (dialog.offers.count(), dialog.offers.currentRow()) == (2, 0)
    dialog.use.click()
    user.settle()
    user.open(*later)
    assert column_labels(window) == [("11", "12", "13")] * 3 + [("x", "y")]
    project.save(window.workspace, tmp_path / "days.ddad")
    assert project.load(tmp_path / "days.ddad", STUDIES).answers == window.workspace.answers != {}


def test_a_role_is_given_above_its_column(user, ask):
    dialog = ask("van,stop,cost,km\na,x,1,30\na,y,2,40\n")
    dialog.roles.boxes[3].setCurrentText("Cost")
    user.settle()
    assert [box.currentText() for box in dialog.roles.boxes] == ["Row", "Column", "Ignore", "Cost"]
    dialog.use.click()
    assert ask.accepted[0].data.values.ravel().tolist() == [30, 40]


def test_cancel_hands_back_nothing(user, ask):
    dialog = ask("1,2\n")
    dialog.choices["labels"].setCurrentText("Rows")
    dialog.reject()
    user.settle()
    assert ask.accepted == []


def test_the_preview_of_sparse_costs_is_their_corner():
    table = preview(Costs.sparse((500, 900), [0, 0, 1, 400], [1, 800, 0, 0], [1200.5, 7, 0, 9]))
    assert [row[:3] for row in table.rows[:2]] == [["row 0", "∞", "1200.5"], ["row 1", "0", "∞"]]
    assert "The first 100 of 500 rows." in table.caption


def test_the_preview_of_sequences_counts_residues_without_gaps():
    table = preview(Sequences(("a", "b"), ("AC-T", "ACGT"), aligned=True))
    assert (table.headline, table.rows[0]) == ("2 aligned sequences, 4 columns", ["a", "3", "AC-T"])


def test_a_format_1_project_keeps_its_answers_and_they_read_as_they_did():
    workspace = project.load(Path(__file__).with_name("answered-in-format-1.ddad"), STUDIES)
    [instance], [answer] = workspace.instances, workspace.answers.values()
    assert answer == instance.reading
    assert (instance.data.capacities.tolist(), instance.data.values.sum()) == ([2, 1], 2 * 71 + 55)
    [again] = load(instance.sources, answer).parsed
    assert again.data.values.tolist() == instance.data.values.tolist()
