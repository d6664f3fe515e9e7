"""What this package adds to the window."""

from typing import Any

from ddad_gui.studies.bounds.settings import CALCULATOR
from ddad_gui.studies.study import Example, Generator, Study

STUDIES: tuple[Study[Any, Any], ...] = (CALCULATOR,)
GENERATORS: tuple[Generator[Any], ...] = ()
EXAMPLES: tuple[Example, ...] = ()
