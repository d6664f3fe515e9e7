import pytest

from ddad_gui.cli import main
from tests.ddad_gui.helpers import write_costs, write_family, write_graph


@pytest.fixture
def ddad(capsys, tmp_path, monkeypatch):
    """Runs a command line in a folder of small files, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    write_costs(tmp_path / "costs.csv")
    write_graph(tmp_path / "graph.col")
    write_graph(tmp_path / "other.col", 1)
    write_family(tmp_path / "pair.fa")

    def call(line, *more):
        try:
            status = main([*line.split(), *more])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call
