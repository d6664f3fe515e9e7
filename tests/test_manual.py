"""The manual's links lead somewhere, its code runs, and its table of the lectures agrees with the tours."""

import doctest
import inspect
import re
import shlex
from pathlib import Path

import pytest

from ddad_gui.cli import main
from ddad_gui.library import ddad
from ddad_gui.studies.tours import LECTURES
from tests import api_page

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def follow(page):
    """Do as a page says, in the current folder. A block with PARAMETERS is the algorithm's file."""
    commands = [shlex.split(line)[1:] for block in blocks(page, "sh") for line in block.splitlines()]
    for code in blocks(page, "python"):
        if "PARAMETERS =" in code:
            Path(commands[0][1]).write_text(code, "utf-8")
        else:
            exec(code, {})
    return [main(words) for words in commands]


@pytest.mark.parametrize("page", ["README.md", "docs/adding-an-algorithm.md", "docs/api.md"])
def test_the_code_of_the_manual_runs_and_is_exact(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert not any(follow(page))
    printed = capsys.readouterr()
    assert printed.out
    assert "ampled" not in printed.out + printed.err
    assert any(path.suffix in (".pdf", ".png") for path in tmp_path.iterdir())


def test_the_api_page_is_current():
    assert api_page.PAGE.read_text("utf-8") == api_page.current_page(), "Run python -m tests.api_page"


@pytest.mark.parametrize("name", ["", *(each for each in ddad.__all__ if each.islower())])
def test_a_docstring_explains_each_argument_and_its_example_holds(name):
    thing = getattr(ddad, name, ddad)
    for argument in inspect.signature(thing).parameters if name else ():
        assert re.search(f"{argument}[:`]", thing.__doc__)
    example = doctest.DocTestParser().get_doctest(
        thing.__doc__, {"ddad": ddad, name: thing}, name, None, None
    )
    assert not doctest.DocTestRunner().run(example).failed


def test_the_commands_of_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert set(follow("docs/commands.md")) == {0}


def test_the_dispatch_walk_through_ends_in_an_explained_assignment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert not any(follow("docs/walkthroughs/dispatch-engineer.md"))
    header = Path("explained.csv").read_text("utf-8-sig").splitlines()[0].lower().split(",")
    assert header[:3] + header[-2:] == ["driver", "job", "minutes", "runner-up", "margin"]


def test_the_lecturers_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert not any(follow("docs/walkthroughs/lecturer.md"))
    assert {path.suffix for path in tmp_path.iterdir()} >= {".gif", ".pdf", ".svg"}


@pytest.mark.parametrize("tour", LECTURES, ids=lambda tour: tour.title)
def test_the_manual_lists_each_tours_stops(tour):
    section = (ROOT / "docs/lectures.md").read_text("utf-8").split(f"## {tour.title}")[1].split("\n## ")[0]
    listed = re.findall(r"^\| ([^|]+) \| `(.*?)` \|", section, re.MULTILINE)
    assert listed == [(stop.result, stop.example.name) for stop in tour.stops]
