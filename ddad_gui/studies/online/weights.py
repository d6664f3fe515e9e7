"""The study of exponential weights over any algorithm's parameters. Its figure is also a tuning's."""

from typing import Any

from ddad_gui.studies.problems import borrowed_table
from ddad_gui.studies.study import Behaviour
from ddad_gui.studies.tuning import weights

BEHAVIOUR: Behaviour[Any, Any, Any] = Behaviour(
    borrowed_table,
    (weights.WEIGHTS,),
    lambda scene: list(weights.inspect(scene)),
    lambda scene: f"{weights.headline(scene)}\n{weights.caption(scene)}",
    weights.json,
    notices=lambda result: result.problem.notices,
)
