"""Every parameterised algorithm that can be tuned and bounded, by the name that projects save."""

from ddad_gui.studies.alignment.settings import TUNABLE as ALIGNMENT
from ddad_gui.studies.mwis.settings import TUNABLE as MWIS
from ddad_gui.studies.partition.tunable import Tunable

FAMILIES: dict[str, Tunable] = {"mwis": MWIS, "alignment": ALIGNMENT}
