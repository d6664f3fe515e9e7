"""The studies, generators and examples of the Matching panel."""

from typing import Any

from ddad_gui.studies.matching.examples import EXAMPLES
from ddad_gui.studies.matching.generators import GENERATORS
from ddad_gui.studies.matching.grid import BLANK
from ddad_gui.studies.matching.settings import LEARN, MATCH, MATCH_ALL
from ddad_gui.studies.study import AnyStudy, Behaviour, Loader

__all__ = ["BLANK", "EXAMPLES", "GENERATORS", "STUDIES"]


def _match() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.matching.match.behaviour import BEHAVIOUR

    return BEHAVIOUR


def _match_all() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.matching.match_all import BEHAVIOUR

    return BEHAVIOUR


def _learn() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.matching.learn.behaviour import BEHAVIOUR

    return BEHAVIOUR


STUDIES: dict[AnyStudy, Loader] = {MATCH: _match, MATCH_ALL: _match_all, LEARN: _learn}
