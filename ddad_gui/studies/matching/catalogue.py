from typing import Any

from ddad_gui.studies.study import Example, Generator, Study

STUDIES: tuple[Study[Any, Any], ...] = ()
GENERATORS: tuple[Generator[Any], ...] = ()
EXAMPLES: tuple[Example, ...] = ()
