"""Consoles, folders and versions of Python that differ from a developer's."""

import io
import subprocess
import sys
import threading

import networkx as nx
import pytest

from ddad_gui.cli import main
from ddad_gui.headless import session
from ddad_gui.library import ddad
from ddad_gui.workspace.cache import Cache


def python(code, folder):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)


def test_only_a_users_engine_clashes_and_is_named(tmp_path):
    (tmp_path / "resources.py").write_text("mine = 1")
    code = "import ddad, resources, ddad_gui.resources as ours; print(resources.mine, ours.FOLDER.is_dir())"
    assert python(code, tmp_path).stdout == "1 True\n"
    (tmp_path / "engine.py").write_text("print('ran')")
    done = python(code, tmp_path)
    assert not done.stdout
    assert done.stderr.splitlines()[-1].startswith(f"ImportError: {tmp_path / 'engine.py'}")


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_code_page_gets_symbols_spelt_out(monkeypatch, encoding):
    console = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", console)
    result = ddad.mwis(nx.path_graph(4))
    print(result, [result], ddad.playground())
    assert main(["bounds", "alignment", "--epsilon", "1e-9"]) == 0
    with pytest.raises(SystemExit):
        main(["mwis", "--help"])
    console.flush()
    printed = console.buffer.getvalue()
    assert all(word in printed for word in (b"alpha", b"beta", b"10^"))
    assert b"\\u" not in printed


def test_the_progress_bar_takes_no_lock_between_processes(monkeypatch, capsys):
    """On Python 3.14, such a lock starts a process that imports from the current folder."""
    monkeypatch.setattr("multiprocessing.RLock", lambda: pytest.fail("it made one"))
    monkeypatch.setattr(session, "_BAR_DELAY_SECONDS", 0)
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    with session.Session(Cache()) as running:
        running.work.report(0.5, "Solving")
        running.notify("half")
    assert "%|" in capsys.readouterr().err


def test_long_work_needs_no_standard_error(monkeypatch):
    monkeypatch.setattr(session, "_BAR_DELAY_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", None)  # As under pythonw.
    assert ddad.match([[[4, 1], [2, 6]], [[1, 5], [7, 1]]]).instances[1].cost == 2


def test_a_small_call_starts_no_thread_and_no_bar(monkeypatch):
    ddad.match([[4, 1], [2, 6]])
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("it started a thread"))
    monkeypatch.setattr(session, "_bar_class", lambda: pytest.fail("it made a bar"))
    assert ddad.match([[4, 1], [2, 7]]).cost == 3


def test_a_figure_can_be_shown_again_and_again(monkeypatch):
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    shown = []
    monkeypatch.setattr(pyplot, "show", lambda: shown.append(pyplot.gcf()))
    figure = ddad.match([[4, 1], [2, 6]]).plot()
    assert not pyplot.get_fignums()
    for _ in range(2):
        figure.show()
        pyplot.close("all")
    assert shown == [figure, figure]
