import io
import json
import os
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pytest

from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.workspace import project
from ddad_gui.workspace.files import write_text
from ddad_gui.workspace.state import Instance, Workspace
from engine.errors import InputError
from engine.instances import Costs
from tests.ddad_gui.helpers import costs, family, graph


def comparable(workspace):
    instances = [{**vars(each), "data": each.data.digest} for each in workspace.instances]
    return instances, replace(workspace, instances=())


@pytest.fixture
def saved(tmp_path):
    sparse = Costs.sparse((2, 2), [0, 1], [1, 0], [0.0, -2.5], ("<b>", "=1+1"), ("Köln", "$x^$"))
    dense = Costs.dense([[np.inf, 0.1 + 0.2], [1e-300, 4]])
    workspace = (
        Workspace()
        .adding([graph(), Instance("sparse", sparse), Instance("dense", dense), costs(), family()])
        .marking({4}, test=True)
        .with_settings(STUDIES["mwis"], alpha=(0.5, np.inf))
        .with_zoom(STUDIES["mwis"], "pieces", {"plot": (0.5, 1.5, 2.0, 3.0)})
        .showing(STUDIES["mwis"])
    )
    project.save(workspace, tmp_path / "work.ddad")
    return workspace, tmp_path / "work.ddad"


def rewritten(path, member, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, change(content) if name == member else content)
    return path


def as_npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def test_a_project_reopens_whole(saved):
    workspace, path = saved
    assert comparable(project.load(path, STUDIES)) == comparable(workspace)


def test_a_newer_format_is_refused(saved):
    path = rewritten(saved[1], "project.json", lambda text: json.dumps({**json.loads(text), "version": 99}))
    with pytest.raises(InputError, match="newer DDAD"):
        project.load(path, STUDIES)


def test_a_pickle_is_never_loaded(saved):
    path = rewritten(saved[1], "arrays/0.npy", lambda _: as_npy(np.array([{}], object)))
    with pytest.raises(InputError, match="damaged"):
        project.load(path, STUDIES)


def test_indices_that_would_overrun_a_kernel_are_refused(saved):
    path = rewritten(saved[1], "arrays/1.npy", lambda content: as_npy(np.load(io.BytesIO(content)) + 1000))
    with pytest.raises(InputError, match="graph 0"):
        project.load(path, STUDIES)


def test_any_damage_is_a_refusal_that_names_the_file(saved):
    _, path = saved
    whole = path.read_bytes()
    rng, refusals = np.random.default_rng(0), []
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[rng.integers(len(whole))] ^= 0xFF
        path.write_bytes(damaged)
        try:
            assert comparable(project.load(path, STUDIES)) == comparable(saved[0])
        except InputError as error:
            refusals.append(str(error))
    assert refusals
    assert all("work.ddad" in refusal for refusal in refusals)


def test_a_failed_write_says_why_and_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "duals.csv"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"duals\.csv.*No space left"):
        write_text(path, "new")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("duals.csv", "old")]


def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_text(tmp_path / "pipe", "new")
    assert (os.read(reader, 9), (tmp_path / "pipe").is_fifo()) == (b"new", True)
    os.close(reader)
