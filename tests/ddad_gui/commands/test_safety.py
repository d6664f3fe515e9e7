"""No slip on the command line loses a file, and no mishap ends in a traceback."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

from ddad_gui.commands.flags import shell_line
from ddad_gui.studies import running
from ddad_gui.studies.forecast import Forecast
from ddad_gui.workspace.files import replacing, write_text
from tests.ddad_gui.helpers import write_costs

PROGRAM = [sys.executable, "-c", "import sys; from ddad_gui.cli import main; sys.exit(main())"]
linux = pytest.mark.skipif(sys.platform != "linux", reason="uses /dev and /proc")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "match costs.csv --save costs.csv",
        "match costs.csv --data soft.csv",
        "match costs.csv --project hard.csv",
        "match soft.csv --data days/../costs.csv",
        "match costs.csv --start duals.csv --save duals.csv",
        "match costs.csv --save new.csv --data new.csv",
        "match all-assignment.csv --plot all.pdf --all",
        "learn days --save days/day1.csv",
        "learn days --data days/broken.csv",
        "learn days --test costs.csv --save costs.csv",
        "align pair.fa --fasta pair.fa",
        "mwis net.edges --save net.weights",
        "plot work.ddad --data work.ddad",
        "match costs.csv --figure absent",
        "match costs.csv --plot absent/figure.pdf",
        "match costs.csv --figure assignment --plot table.pdf",
        "match costs.csv --plot huge.png --width 120 --height 120 --dpi 1200",
    ],
)
def test_a_bad_name_is_refused_before_computing(ddad, tmp_path, monkeypatch, line):
    (tmp_path / "days").mkdir()
    for name in "days/day1.csv", "days/day2.csv", "all-assignment.csv":
        write_costs(tmp_path / name)
    for name, text in {
        "days/broken.csv": "1,2\n3",
        "net.edges": "a b\nb c",
        "net.weights": "a 1\nb 2\nc 3",
    }.items():
        Path(name).write_text(text)
    Path("soft.csv").symlink_to("costs.csv")
    Path("hard.csv").hardlink_to("costs.csv")
    ddad("match costs.csv --save duals.csv --project work.ddad")
    before = contents(tmp_path)
    monkeypatch.setattr(running, "run", lambda *_: pytest.fail("it computed"))
    status, out, _ = ddad(line)
    assert (bool(status), out, contents(tmp_path)) == (True, "", before)


def test_a_project_and_a_figure_may_be_written_again(ddad, tmp_path):
    (tmp_path / "days").mkdir()
    write_costs(tmp_path / "days" / "day.csv")
    for line in ["match days --plot days/figure.svg --project days/work.ddad"] * 2:
        assert ddad(line)[0] == 0
    assert ddad("plot days/work.ddad --project days/work.ddad")[0] == 0


@linux
def test_a_stream_is_written_to_and_not_replaced(ddad, tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as stream:
        subprocess.run([*PROGRAM, "match", "costs.csv", "--save", "/dev/stdout"], stdout=stream, check=True)
        assert ddad(f"match costs.csv --data /dev/fd/{stream.fileno()} --save /dev/null")[0] == 0
    text = log.read_text()
    assert (
        0
        == text.index("earlier")
        < text.index('"side"')
        < text.index("least cost")
        < text.index("plot,layer")
    )


@linux
def test_a_full_disk_is_one_line(ddad):
    assert ddad("match costs.csv --data /dev/full")[::2] == (
        1,
        "ddad: /dev/full: could not be written: No space left on device\n",
    )
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*PROGRAM, "bounds", "mwis"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "ddad: No space left on device\n")


def test_the_next_write_sweeps_a_dead_draft_and_spares_a_live_one(tmp_path):
    (tmp_path / ".ddad-0123abcd.part").write_text("half")
    with replacing(tmp_path / "slow") as stream:
        stream.write(b"whole")
        write_text(tmp_path / "quick", "too")
    assert {path.name: text for path, text in contents(tmp_path).items()} == {
        "slow": b"whole",
        "quick": b"too",
    }


def test_kernels_run_with_nowhere_to_cache(monkeypatch):
    from numba.core.caching import CacheImpl

    from engine.compiling import kernel

    monkeypatch.setattr(CacheImpl, "_locator_classes", [])
    assert kernel(lambda x: x + 1)(1) == 2


@pytest.mark.parametrize("scale", [1e-300, 1e140])
@pytest.mark.parametrize("command", ["learn", "ogd"])
@pytest.mark.filterwarnings("error")
def test_extreme_costs(ddad, tmp_path, scale, command):
    np.save("days.npy", np.random.default_rng(0).uniform(1, 9, (7, 3, 3)) * scale)
    assert ddad(f"{command} days.npy --plot all.svg --all")[::2] == (0, "")


@linux
@pytest.mark.filterwarnings("error")
def test_awkward_text_gives_a_sound_file_and_one_notice(ddad):
    name = os.fsdecode(b"caf\xe9.csv")
    Path(name).write_text(",a\x01b,\U0010fffd\nx,1,2\ny\U0010fffd,3,1\n")
    status, _, errors = ddad("match --plot a.svg --data a.csv --project a.ddad", name)
    assert (status, errors.count("\n"), "No installed font" in errors) == (0, 1, True)
    ElementTree.parse("a.svg")
    ddad("match costs.csv --figure matrix --plot a.svg --relabel Row -log(x)")
    assert "-log(x)" in Path("a.svg").read_text()
    assert ddad("learn --plot b.pdf --all", name)[0] == 0


def test_the_users_matplotlibrc_changes_no_export(ddad):
    ddad("match costs.csv --plot plain.svg")
    with matplotlib.rc_context(
        {"axes.grid": True, "lines.marker": "x", "svg.fonttype": "none", "font.weight": "bold"}
    ):
        ddad("match costs.csv --plot styled.svg")
    assert Path("plain.svg").read_bytes() == Path("styled.svg").read_bytes()


def test_a_command_is_quoted_for_the_platform(monkeypatch):
    words = ["ddad", r"C:\my work\a.ddad", "-log(x)", "", "R&D"]
    monkeypatch.setattr(sys, "platform", "linux")
    assert shlex.split(shell_line(words)) == words
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_line(words) == r'ddad "C:\my work\a.ddad" "-log(x)" "" "R&D"'


def start_solver(folder):
    """Return a command that waits for HiGHS, and the id of its one child process, in which HiGHS runs."""
    edges = np.random.default_rng(0).integers(0, 400, (3000, 2))
    np.savetxt(folder / "hard.edges", edges, "%d")
    line = ["mwis", "hard.edges", "--utility", "optimum", "--solver-seconds", "20"]
    command = subprocess.Popen([*PROGRAM, *line], cwd=folder, stderr=subprocess.PIPE, text=True)
    while command.poll() is None:
        time.sleep(0.05)
        for status in Path("/proc").glob("[0-9]*/status"):
            if f"PPid:\t{command.pid}\n" in read_if_there(status) and is_worker(status.parent.name):
                return command, int(status.parent.name)
    pytest.fail(command.stderr.read())


def is_worker(process):
    return "engine." in read_if_there(Path(f"/proc/{process}/cmdline"))


def read_if_there(path):
    try:
        return path.read_text()
    except OSError:
        return ""


@linux
def test_a_crashed_solver_is_called_that(tmp_path):
    command, solver = start_solver(tmp_path)
    os.kill(solver, signal.SIGKILL)
    errors = command.communicate()[1]
    assert (command.returncode, "crashed with signal 9" in errors, "seconds" in errors) == (1, True, False)


@linux
@pytest.mark.timeout(40)
@pytest.mark.parametrize(("stop", "pause"), [(signal.SIGINT, 0), (signal.SIGTERM, 2)])
def test_a_signal_ends_the_command_quietly_and_the_solver_with_it(tmp_path, stop, pause):
    command, solver = start_solver(tmp_path)
    time.sleep(pause)
    command.send_signal(stop)
    assert ("Traceback" in command.communicate()[1], command.returncode) == (False, 128 + stop)
    while is_worker(solver):
        time.sleep(0.05)


def test_work_of_hours_is_refused_or_quick(ddad):
    Path("long.fa").write_text(f">a\n{'ACGT' * 250_000}\n>b\n{'AGT' * 333_333}\n")
    status, _, errors = ddad("align long.fa")
    assert (status, "too long" in errors) == (1, True)
    Path("lonely.col").write_text("p edge 100000 2\nn 2 3\ne 1 2\ne 2 3\n")
    answer = json.loads(ddad("mwis lonely.col --json")[1])
    assert (answer["exact"], [piece["weight"] for piece in answer["pieces"]]) == (True, [100_000, 99_999])


def test_a_forecast_follows_the_pace():
    times = iter([0, 30, 40, 41])
    forecast = Forecast(lambda: next(times))
    assert [forecast.time_left(share) for share in (0, 0.01, 0.02, 0.001)] == ["", "", "about 16 minutes", ""]
