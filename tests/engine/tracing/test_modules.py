"""The modules that an algorithm imports from beside it."""

import shutil
import site

from engine.instances import OwnData
from engine.tracing.family import TracedFamily
from engine.tracing.hosts import InProcesses
from engine.tracing.modules import Program, find_modules, is_library
from tests.engine.tracing.helpers import whole

FILES = {
    "engine.py": "from resources import LIMIT\ndef over(x): return x > LIMIT",
    "resources.py": "LIMIT = 0.125",
    "random.py": "LIMIT = 0.25",
    "engine_model.py": "import math\ndef over(x): return math.exp(x) > math.exp(0.375)",
    "rules/__init__.py": "from .inner import deep",
    "rules/inner/deep.py": "from ..limits import LIMIT",
    "rules/limits.py": "LIMIT = 0.5",
    "rules/unused.py": "",
    "lazy.py": "LIMIT = 0.625",
    "named.py": "LIMIT = 0.75",
    "fractions.py": "raise SystemExit",
}
MAIN = """
import importlib, statistics
import engine, engine_model, random, rules
PARAMETERS = {"x": (0, 1)}
generate = utility = lambda *_: 0
def run(_, x):
    import lazy
    holders = random, rules.deep, lazy, importlib.import_module("named")
    return engine.over(x) + engine_model.over(x) + sum(x > each.LIMIT for each in holders)
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_a_program_runs_without_its_folder_whatever_its_modules_are_called(tmp_path):
    write(folder := tmp_path / "mine", FILES)
    modules = find_modules(str(folder / "main.py"), MAIN)
    assert {each.path for each in modules} == {
        str(folder / name) for name in FILES.keys() - {"rules/unused.py", "fractions.py"}
    }
    shutil.rmtree(folder)
    family = TracedFamily.of(InProcesses(Program(str(folder / "main.py"), MAIN, modules), 20))
    found = family.partition(OwnData.seeded(0), whole(family))
    assert found.exact
    assert [round(8 * piece.high, 9) for piece in found.pieces] == [1, 2, 3, 4, 5, 6, 8]


def test_a_computed_name_may_be_any_module(tmp_path):
    write(tmp_path, {"one.py": "", "rules/two.py": "", "elsewhere/three.py": ""})
    text = "from importlib import import_module\nimport_module(f'rules.{input()}')"
    assert [each.name for each in find_modules(str(tmp_path / "main.py"), text)] == ["one", "rules.two"]


def test_libraries_are_told_from_the_users_code(tmp_path):
    assert is_library(f"{site.getusersitepackages()}/networkx/graph.py")
    assert is_library(shutil.__file__)
    assert not is_library(str(tmp_path / "engine_model.py"))
