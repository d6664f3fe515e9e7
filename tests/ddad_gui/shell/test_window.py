import shlex
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QMessageBox, QSlider
from scipy.optimize import linear_sum_assignment

from ddad_gui.cli import main
from ddad_gui.figure.theme import DARK
from ddad_gui.shell.desktop import install_entry
from ddad_gui.shell.reading_dialog import ReadingDialog
from ddad_gui.studies.catalogue import GENERATORS, STUDIES
from tests.ddad_gui.helpers import costs, write_costs, write_family, write_graph

Answer = QMessageBox.StandardButton


def optimum(seed):
    matrix = costs(seed).data.values
    return f"{matrix[linear_sum_assignment(matrix)].sum():g}"


def test_showing_the_window_loads_no_heavy_library(tmp_path):
    program = (
        "import sys; from ddad_gui import cli; from ddad_gui.shell.application import start; start([]);"
        "print(*{'numba', 'scipy', 'matplotlib', 'Bio', 'networkx'} & set(sys.modules))"
    )
    home = {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", program], env=home, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "\n"), done.stderr


def test_each_kind_of_file_opens_its_panel_with_a_result(user, tmp_path):
    for write, study in ((write_costs, "match"), (write_graph, "mwis"), (write_family, "align")):
        user.open(write(tmp_path / study))
        assert user.stage.frame.answer.study.name == study
        assert (
            user.window.workbench.tabs.tabText(user.window.workbench.tabs.currentIndex())
            == STUDIES[study].panel
        )


def test_a_bad_file_is_named_and_the_rest_stay(user, tmp_path):
    user.open(write_costs(tmp_path / "good.csv"))
    (tmp_path / "bad.csv").write_text("1,2\n3,NaN\n")
    user.open(tmp_path / "bad.csv")
    assert "bad.csv, line 2" in user.problems[0]
    assert optimum(0) in user.headline
    user.example("repair")
    assert not user.problems


def test_a_folder_that_is_opened_again_is_read_anew_and_counts_once(user, tmp_path):
    (folder := tmp_path / "days").mkdir()
    for day in range(2):
        write_costs(folder / f"day{day}.csv", day)
    user.open(folder)
    for day in (1, 2):
        write_costs(folder / f"day{day}.csv", 10 + day)
    user.open(folder)
    digests = [each.data.digest for each in user.session.workspace.instances]
    assert digests == [costs(seed).data.digest for seed in (0, 11, 12)]


def test_an_example_leaves_the_users_work_as_it_was(user, tmp_path, prompt):
    user.open(write_costs(tmp_path / "one.csv"))
    user.window.apply(lambda workspace: workspace.with_settings(STUDIES["match"], maximize=True))
    mine = user.session.workspace
    user.example("repair")
    user.window.example_bar.exit.click()
    assert (user.session.workspace, prompt.asked) == (mine, 0)
    user.example("repair")
    user.open(write_costs(tmp_path / "two.csv", seed=1))
    assert list(user.session.workspace.sets) == ["one.csv", "two.csv"]
    user.menu("Undo")
    assert user.session.workspace is mine
    user.example("repair")
    prompt.answer = Answer.Cancel
    assert not user.window.close()


def test_a_study_runs_on_the_selected_set_and_lists_only_those_that_it_can_read(user, tmp_path):
    (folder := tmp_path / "many").mkdir()
    for seed in range(3):
        write_graph(folder / f"g{seed}.col", seed)
    user.menu("Draw a graph")
    user.open(write_costs(tmp_path / "costs.csv"))
    user.open(write_graph(tmp_path / "lone.col", 9))
    user.open(folder)

    def studied():
        answer = user.stage.frame.answer
        return answer.study.name, [each.name for each in answer.request.instances]

    assert studied() == ("mwis-tune", ["g0.col", "g1.col", "g2.col"])
    sets = user.window.sidebar.sets
    listed = [sets.topLevelItem(at).text(0).split(" (")[0] for at in range(sets.topLevelItemCount())]
    assert listed == ["drawn graph", "lone.col", "many"]
    user.click_row("g1")
    assert studied() == ("mwis", ["g1.col"])
    user.click_row("lone")
    assert studied() == ("mwis", ["lone.col"])
    user.click_row("many")
    assert len(studied()[1]) == 3


def test_a_test_file_that_is_opened_again_through_its_folder_counts_once(user, tmp_path):
    (folder := tmp_path / "days").mkdir()
    files = [write_costs(folder / f"day{day}.csv", day) for day in range(4)]
    user.open(files[1])
    user.window.apply(lambda workspace: workspace.marking({1}, test=True))
    user.open(folder, files[1])
    assert [each.test for each in user.stage.frame.answer.request.instances] == [False, True, False, False]


def test_a_copy_of_a_test_instance_is_held_out_with_it(user, tmp_path):
    user.open(*(write_costs(tmp_path / f"day{day}.csv", day % 3) for day in range(4)))
    user.show("learn")
    assert any("Held out 1 copy" in each for each in user.stage.notices.messages)


def test_dropping_and_pasting(user, tmp_path):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(write_costs(tmp_path / "dropped.csv", seed=3))])
    user.window.dropEvent(
        QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            content,
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    user.settle()
    assert optimum(3) in user.headline
    QGuiApplication.clipboard().setText("700\t20\n3\t900")
    user.menu("Paste a table or sequences")
    assert "23" in user.headline


def test_the_user_settles_a_two_way_file(user, tmp_path):
    path = tmp_path / "either.mtx"
    path.write_text("%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 4\n")
    user.open(path)
    dialog = user.window.findChild(ReadingDialog)
    dialog.offers.setCurrentRow(1)
    user.settle()
    dialog.use.click()
    user.settle()
    assert (user.session.workspace.study, user.problems) == ("mwis", [])


def test_a_lone_table_of_places_asks_for_its_partner(user, tmp_path, monkeypatch):
    (vans := tmp_path / "vans.csv").write_text("van,x,y\nA,0,0\nB,10,0\nC,20,0\n")
    (stops := tmp_path / "stops.csv").write_text("stop,x,y\nP,3,4\nQ,10,2\nR,20,30\n")
    user.open(vans)
    dialog = user.window.findChild(ReadingDialog)
    monkeypatch.setattr(dialog._paths, "to_open", lambda _: [stops])
    dialog.partner.click()
    user.settle()
    dialog.use.click()
    user.settle()
    assert "37" in user.headline


def test_the_list_selects_marks_and_removes(user, tmp_path):
    user.open(*(write_costs(tmp_path / f"day{seed}.csv", seed) for seed in range(4)))
    user.click_row("day2")
    assert optimum(2) in user.headline
    user.session.apply(lambda workspace: workspace.marking({4}, test=True))
    user.click_row("day0", column=1)
    assert [each.test for each in user.session.workspace.instances] == [True, False, False, True]
    user.click_row("day2")
    user.menu("Remove selected instances")
    assert [each.name for each in user.session.workspace.instances] == ["day0.csv", "day1.csv", "day3.csv"]
    assert optimum(0) in user.headline


def choose_generator(user, title):
    user.menu("Generate instances")
    dialog = QApplication.activeModalWidget()
    dialog.list.setCurrentItem(dialog.list.findItems(title, Qt.MatchFlag.MatchEndsWith)[0])
    return dialog


@pytest.mark.parametrize(
    "generator", [each for each in GENERATORS if each.kind != "own"], ids=lambda each: each.title
)
def test_a_generator_adds_a_set_or_says_what_it_lacks(user, generator, qtbot):
    dialog = choose_generator(user, generator.title)
    needs_file = any(editor.setting.file for editor in dialog.form.editors.values())
    dialog.generate.click()
    if needs_file:
        user.settle()
        assert "file" in dialog.status.text()
        dialog.reject()
    else:
        qtbot.waitUntil(lambda: bool(user.session.workspace.instances), timeout=60_000)
        assert list(user.session.workspace.sets) == [generator.title]
        assert {each.data.kind for each in user.session.workspace.instances} == {generator.kind}


def test_a_huge_count_is_refused_before_anything_is_generated(user):
    dialog = choose_generator(user, GENERATORS[0].title)
    field = dialog.form.editors["count"].field
    field.selectAll()
    user.qtbot.keyClicks(field, "1e8")
    dialog.generate.click()
    assert (dialog.form.has_errors, user.window.services.jobs.active) == (True, [])
    dialog.reject()


def test_a_project_opens_elsewhere_without_its_files(launch, tmp_path):
    first = launch()
    first.open(write_costs(tmp_path / "costs.csv"))
    first.answer_with(tmp_path / "work.ddad")
    first.menu("Save")
    (tmp_path / "costs.csv").unlink()
    second = launch()
    second.open(second.window.projects.recent[0])
    assert second.headline == first.headline
    assert "work.ddad" in second.window.windowTitle()


def test_closing_asks_only_about_real_work(launch, tmp_path, prompt, qtbot):
    looker = launch()
    looker.open(write_costs(tmp_path / "costs.csv"))
    assert looker.window.close()
    assert prompt.asked == 0

    user = launch()
    user.open(tmp_path / "costs.csv")
    user.window.apply(lambda workspace: workspace.with_settings(STUDIES["match"], maximize=True))
    prompt.answer = Answer.Cancel
    assert not user.window.close()
    prompt.answer = Answer.Save
    user.answer_with(tmp_path / "absent" / "work.ddad")
    user.window.close()
    user.settle()
    assert user.window.isVisible()
    assert "could not be written" in user.problems[0]
    user.answer_with(tmp_path / "work.ddad")
    user.window.close()
    qtbot.waitUntil(lambda: not user.window.isVisible())
    assert (tmp_path / "work.ddad").exists()


def test_work_is_recovered_after_a_crash_but_not_from_a_running_window(launch):
    crashed = launch()
    crashed.window.opener._add([costs(7)])
    crashed.window.recovery.autosave()
    crashed.settle()
    assert not launch().window.recovered.messages
    for copy in crashed.window.recovery.copies.values():
        copy.lock.unlock()
    user = launch()
    user.window.recovered.buttons[0].click()
    user.settle()
    assert optimum(7) in user.headline
    assert user.session.unsaved


def test_the_copied_command_redraws_the_exported_file(user, tmp_path, monkeypatch):
    user.open(write_graph(tmp_path / "graph.col"))
    user.window.appearance.choose("dark")
    plot = next(iter(user.stage.figure.plots))
    user.stage.zoom({plot: (0.5, 2.0, 0.0, 200.0)}, None)
    user.settle()
    assert user.stage.figure.prepared.theme is DARK
    user.window.export()
    dialog = QApplication.activeModalWidget()
    dialog.form.more.click()
    dialog.plots.activated.emit(1)
    dialog.form.editors["serif"].box.click()
    user.type(dialog.form.editors["width"].field, "12")
    user.type(next(iter(dialog.fields.values())), "My 'own' $words$")
    user.qtbot.waitUntil(lambda: not dialog.preview.image.isNull(), timeout=20_000)
    assert dialog.preview.image.pixelColor(0, 0).name() == "#ffffff"
    user.answer_with(tmp_path / "window.pdf")
    dialog.save.click()
    user.answer_with(tmp_path / "my work.ddad")
    next(each for each in dialog.findChildren(QAbstractButton) if each.text() == "Copy as command").click()
    user.settle()
    dialog.reject()
    monkeypatch.chdir(tmp_path)
    words = shlex.split(QGuiApplication.clipboard().text())
    assert main(words[1:]) == 0
    assert (tmp_path / words[words.index("--plot") + 1]).read_bytes() == (
        tmp_path / "window.pdf"
    ).read_bytes()
    user.menu("Copy figure")
    assert QGuiApplication.clipboard().image().width() == int(12 / 2.54 * 300)


def test_every_control_has_a_name_and_a_tooltip_and_every_study_its_help(user, tmp_path):
    user.open(
        write_costs(tmp_path / "costs"), write_graph(tmp_path / "graph"), write_family(tmp_path / "pair")
    )
    for name in STUDIES:
        user.show(name)
        kinds = (QAbstractButton, QComboBox, QLineEdit, QSlider)
        controls = [each for kind in kinds for each in user.window.findChildren(kind) if each.isVisible()]
        assert [each for each in controls if not (each.accessibleName() and each.toolTip())] == [], name
        assert user.window.minimumSizeHint().width() <= 1280
        assert user.window.minimumSizeHint().height() <= 720
        user.window.show_help()


def test_the_layout_and_the_theme_are_remembered(launch):
    first = launch()
    first.window.appearance.choose("dark")
    first.window.panes.splitter.setSizes([333, 900])
    width = first.window.sidebar.width()
    first.window.close()
    second = launch().window
    assert second.appearance.theme is DARK
    assert second.sidebar.width() == pytest.approx(width, abs=2)


def test_the_desktop_entry_starts_the_gui_script(tmp_path):
    entry = dict(line.split("=", 1) for line in install_entry(tmp_path / "apps").read_text().splitlines()[1:])
    assert shlex.split(entry["Exec"])[0].endswith("ddad-gui")
    assert entry["Icon"].endswith("ddad.svg")
