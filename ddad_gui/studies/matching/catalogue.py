"""What the Matching panel offers."""

from ddad_gui.studies.matching.examples import EXAMPLES
from ddad_gui.studies.matching.generators import GENERATORS
from ddad_gui.studies.matching.settings import LEARN, MATCH

STUDIES = MATCH, LEARN

__all__ = ["EXAMPLES", "GENERATORS", "STUDIES"]
