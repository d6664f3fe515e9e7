"""Why a partition is not exact."""

from engine.tracing.search import TracedPartition
from engine.tracing.trace import Cause
from engine.words import percent, shortened

_CAUSES: dict[Cause, tuple[str, str]] = {
    "float": (
        "a parameter is turned into a plain number",
        "Leave out float(), dtype=float and assignments into an array of floats. Of math's functions, only "
        "exp, log, sqrt and pow can be followed.",
    ),
    "rounding": ("a parameter is rounded to very many steps", "Compare the numbers without rounding them."),
    "hash": ("a parameter is used as a key or in a set", "Key by the item instead, and drop any cache."),
    "text": ("a parameter is turned into text", "Only print() may format it."),
    "sum of powers": (
        "terms with a parameter in the exponent are added",
        "Products and quotients of them are exact, as are sums of their logarithms.",
    ),
    "two parameters": (
        "parameters are multiplied or divided by each other",
        "Fix one of the two, or multiply out so that each term holds only one.",
    ),
    "form": (
        "a formula is not linear, a power with a linear exponent, or a ratio of low-degree polynomials in "
        "the only free parameter",
        "If two parameters are free, fix one. If the number is only compared, drop any outer step that keeps "
        "the order, such as a root or a log.",
    ),
    "outcome": (
        "the outcome or the utility contains a parameter",
        "Return only the decisions, such as what was chosen. A utility that needs the parameter itself, as "
        "revenue needs a price, has no constant pieces and stays sampled.",
    ),
    "library": (
        "a parameter reaches compiled code",
        "Write that step with Python's operators, or with NumPy's on an array of objects.",
    ),
    "random": ("the algorithm draws random numbers", "Seed a generator inside run, as in random.Random(0)."),
    "ties": (
        "two scores are equal on paper, so that rounding decides between them",
        "Compute equal scores by equal steps: add up whole counts first, and weight them last.",
    ),
    "unstable sort": ("NumPy orders equal scores as it likes", 'Use argsort with kind="stable".'),
    "overflow": (
        "scores grow too large or too small for doubles",
        "Compare their logarithms, or narrow the range.",
    ),
    "unrepeatable": (
        "plain runs disagree with the trace",
        "Look for randomness, state that is kept between runs, or numbers that overflow or fall to 0.",
    ),
    "budget": ("the budget ran out", "Narrow the range, or raise the budget."),
}


def reason(partition: TracedPartition) -> str | None:
    """Why it is not exact, and the rewrite that would make it so."""
    if (escape := partition.escape) is None:
        return None
    (cause, remedy), share = _CAUSES[escape.cause], partition.sampled_share
    whole = "plane" if len(partition.axes) == 2 else "range"
    extent = (
        "Sampled" if share > 1 - 1e-9 else f"Sampled on {percent(share)} of the {whole} and exact on the rest"
    )
    where = f" Line {escape.line.number}: “{shortened(escape.line.text, 110)}”." if escape.line else ""
    return f"{extent}, since {cause}.{where} {remedy}"
