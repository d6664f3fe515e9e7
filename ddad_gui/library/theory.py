"""The functions that need no instances: `bounds` and `playground`."""

from typing import Any, Literal, cast

from ddad_gui.library.calling import call, job_for
from ddad_gui.library.matching_results import OnlineResult
from ddad_gui.library.results import Result


class BoundsResult(Result, studies=["bounds"]):
    """Bounds on the sample complexity of tuning a class of algorithms."""

    @property
    def pseudo_dimension(self) -> int:
        """An upper bound on the pseudo-dimension of the class."""
        return int(self._json["pseudo_dimension"])

    @property
    def samples(self) -> int:
        """The number of instances that is enough for ``epsilon`` and ``delta``."""
        return int(self._json["samples"])

    @property
    def gap(self) -> float:
        """How far the sample mean may be from the true mean, with ``instances`` or else ``samples``."""
        return float(self._json["gap"])


def bounds(
    algorithm: Literal["mwis", "alignment", "duals", "general"] = "mwis",
    *,
    n: int | None = None,
    epsilon: float | None = None,
    delta: float | None = None,
    instances: int | None = None,
    **options: Any,
) -> BoundsResult:
    """Bound the pseudo-dimension of a class of algorithms, and the number of instances that tuning needs.

    Args:
        algorithm: The class. ``"general"`` is any class whose ``df``, ``dg`` and ``k`` you give.
        n: The size of an instance: its vertices, or the letters of its second sequence.
        epsilon: How far the sample mean may be from the true mean, by default 0.1.
        delta: The chance that the bound may fail, by default 0.05.
        instances: The number of instances that you have, to find their ``gap``.
        **options: The other flags of ``ddad bounds``.

    Example:
        >>> loose, tight = (ddad.bounds("mwis", n=100, epsilon=each) for each in (0.1, 0.01))
        >>> loose.samples < tight.samples
        True
    """
    options |= {"class": algorithm, "n": n, "epsilon": epsilon, "delta": delta, "instances": instances}
    return cast(BoundsResult, call(job_for(bounds, "bounds", options)))


def playground(
    *,
    domain: Literal["box", "ball", "triangle"] | None = None,
    loss: Literal["linear", "l1", "quadratic"] | None = None,
    sequence: Literal["independent", "drifting", "switching", "adversarial"] | None = None,
    rounds: int | None = None,
    **options: Any,
) -> OnlineResult:
    """Run online gradient descent in the plane.

    Args:
        domain: The convex set in which the learner plays.
        loss: The kind of loss.
        sequence: How the losses change from round to round.
        rounds: The number of rounds.
        **options: The other flags of ``ddad playground``.

    Example:
        >>> len(ddad.playground(domain="box", rounds=8).iterates)
        8
    """
    options |= {"domain": domain, "loss": loss, "sequence": sequence, "rounds": rounds}
    return cast(OnlineResult, call(job_for(playground, "playground", options)))
