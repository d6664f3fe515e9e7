"""Seeded random programs over all that the manual calls exact, at wild magnitudes and with narrow pieces.

    python -m tests.engine.tracing.programs FIRST_SEED COUNT

holds each exact result against plain runs, and prints how many were exact, sampled and falsely exact.
"""

import math
import random
import sys
import warnings
from collections import Counter
from contextlib import redirect_stdout
from typing import NamedTuple

from engine.errors import AlgorithmError
from tests.engine.tracing.helpers import check, source, traced

RANGES = [
    (0, 1),
    (0, 2),
    (0.1, 3),
    (-2, 5),
    (0, 1e-9),
    (0, 1e12),
    (1.7e9, 1.7e9 + 3600),
    (1e-4, 1e4),
    (1e-10, 1e10),
]

# A formula is in u and v, the parameters brought to about [0, 2], and in an item's p, q and r. In a template,
# each {} is another formula, and M is the module: math for numbers, np for arrays.
STRAIGHT = [
    "p * u + q * v", "(1 - u) * p + u * q - v", "abs(p * u - q) + r * v", "MAX(p * u, q * v)",
    "MIN(p - u, q * v) * r", "M.log(p * M.exp(q * u) / r ** v)", "p * M.floor(2 * u + q) - r * v",
    "(u + p) % q + v", "(u + p) // q - r * v", "p / q ** u / r ** v", "-p * M.exp(-q * u + r * v)",
    "p ** u * M.sqrt(q ** v) * r", "(p - 2) * q ** (u - v)", "p / (q + u + r * v + 3)",
    "M.sqrt(p * u + q * v + 9)", "(p * u + q * v) / (u + v + 3)",
]  # fmt: skip
SMOOTH = [
    "({} + {})", "({} - {})", "({} * {})", "({} / (1 + {} ** 2))", "M.sqrt(1e-3 + {} ** 2)",
    "M.exp(-abs({}))", "M.log(1 + abs({}))", "M.tanh({})", "M.sin({})", "M.atan({})", "abs({})",
    "MAX({}, {})", "MIN({}, {})", "({}) ** 3", "(1 + abs({})) ** u", "M.hypot({}, {})", "(p ** u + q ** u)",
    "1 / (1 + M.exp(-M.tanh({}) * 20))", "(p * u - q)", "p / (u - q / 3)", "M.sqrt(abs({}))",
    "M.log1p(u * u * p)", "abs(u) ** p",
]  # fmt: skip
SCALES = ["{}"] * 8 + [
    "({}) * 1e-150",
    "({}) * 1e150",
    "({}) + 1e6",
    "({}) + 1.7e12",
    "({}) * 1e-7 + 1",
    "({}) * 1e-310",
]

ON_NUMBERS = [
    "return max(range(n), key=score)",
    "return sorted(range(n), key=score, reverse=True)[:3]",
    "return set(sorted(range(n), key=lambda i: (score(i) > score(0), score(i)))[:4])",
    "order = [(score(i), i) for i in range(n)]; order.sort(); return [i for _, i in order[::4]]",
    "return heapq.nsmallest(2, range(n), key=score)",
    "return np.argsort([score(i) for i in range(n)])[-2:]",
    "return dict.fromkeys(sorted(range(4), key=score))",
    "return int(np.argmax(np.array([float(score(i)) for i in range(n)])))",
    "return max(range(n), key=lambda i: min(score(j) for j in (i, (i + 1) % n, (i + 3) % n)))",
    "items.sort(key=lambda item: formula(*item)); return int(items[0][0] * 100)",
    "return sum(score(i) > statistics.mean(map(score, range(n))) for i in range(4))",
    "return bisect.bisect(sorted(map(score, range(1, n))), score(0))",
    "return random.Random(1).choices(range(n), [1 + abs(score(i)) for i in range(n)], k=3)",
    "return (score(0) > score(1)) + (score(1) > score(2)), type(score(0)) is float",
    """left, picks = set(range(n)), []
    while len(picks) < 3:
        picks.append(min(left, key=score))
        left.discard(picks[-1])
        items[(picks[-1] + 1) % n][0] += 1
    return picks""",
    """calls = []
    def counted(i):
        calls.append(i)
        return score(i)
    return max(range(n), key=counted), min(range(n), key=counted), len(calls)""",
    """sizes, load, packed = [abs(score(i)) for i in range(n)], 0, 0
    for size in sizes:
        load += size
        packed += load <= sum(sizes) * SHARE
    return packed""",
    """best = [0.0] * 4
    for i in range(min(n, 6)):
        best = [max(best[j] + score(i), best[j - 1] + score((i + j) % n)) for j in range(4)]
    return best[0] > best[2] + score(0) / 7""",
    """weight = 1
    for i in range(120):
        weight *= exp(-abs(u) * items[i % n][0] / 200)
    return 0.309 < weight < 0.311""",
    """try:
        return bool(np.isfinite([score(0)])[0] and score(0) > score(1))
    except Exception:
        return False""",
    "logging.debug(f'{score(0):.3f}'); print('%g' % x); return score(0) < score(1)",
]
ON_ARRAYS = [
    "return int(s.argmax())",
    "return np.argsort(s, kind='stable')[:3]",
    "return np.sort(np.argpartition(s, 2)[:2])",
    "return (s > np.median(s) + s.std() / 9).nonzero()[0]",
    "return int((s > s.mean()).sum()), (s[0] > s[1]) + (s[1] > s[2])",
    "w = np.exp(np.tanh(s) * 3); return int(np.searchsorted(np.cumsum(w / w.sum()), 0.37))",
    "t = np.zeros((2, n)); row = t[1]; row[:] = s; t[0, 1] = s[0]; return t.argmin(axis=0)[:4]",
    "w = np.ones(n) / n; w *= 1 + abs(s); return np.where(w > w[0], 1, 0)[:5]",
    "return np.linalg.norm(s[:3]) > np.linalg.norm(s[2:5], 1) / 2",
    "A = np.array(items)[:3]; return np.linalg.solve(A @ A.T + (1 + u * u) * np.eye(3), s[:3]) > 0",
    "return np.argmin(np.array(items)[:4] @ s[:3] - s[:4])",
    "return np.clip(s, s[0], None)[:4] > s[1]",
    "return int(np.random.default_rng(2).choice(n, p=(1 + abs(s)) / (1 + abs(s)).sum()))",
    """z = s[:3].copy()
    for k in range(30):
        z -= np.array([0.2, 0.4, 0.3]) * (1 + np.tanh(u)) * z
        if abs(z).max() < abs(s[:3]).max() / 50:
            break
    return k""",
]
NEEDLES = [
    "abs(x - C) < W",
    "C < x < C + W or x == C",
    "((x - C) / W) ** 2 <= 1",
    "((x - C) / W) ** 8 <= 0.5",
    "exp(-(((x - C) / W) ** 2)) > 0.5",
    "1e-9 / (((x - C) / L) ** 2 + (W / L) ** 2) > 0.5e-9 * (L / W) ** 2",
    "((x - C) / L) ** 2 / (((x - C) / L) ** 2 + (W / L) ** 2) < 0.5",
    "math.tanh(((x - C) / W) ** 2) < 0.5",
    "np.linalg.norm([x - C, W / 2]) < W",
    "math.sqrt(abs(x - C) / W) < 1",
    "abs(np.linalg.solve([[1, 0], [0, (x - C) / L + W / L / 2]], [1, W / L])[1]) > 1",
    "abs(M.tanh(u) - M.tanh(U)) < W / L",
    "abs((1e3 * L + 3 * (x - C)) - (1e3 * L + 2 * (x - C))) < W",
]


class Case(NamedTuple):
    text: str
    instance: list
    special: list
    """Points that may lie in a narrow piece."""


def _formula(rng, depth):
    if not depth:
        return rng.choice(["u", "p", "q", "(u * p)", "(r - u)", "(u + q)"])
    template = rng.choice(SMOOTH)
    return template.format(
        *(f"({_formula(rng, depth - rng.randint(1, depth))})" for _ in range(template.count("{}")))
    )


def _rescaled(name, low, high):
    if low > 0 and high >= 1000 * low:
        return f"(log({name}) - {math.log(low)!r}) / {math.log(high / low) / 2!r}"
    return name if 1 <= high - low <= 7 else f"({name} - {low!r}) / {(high - low) / 2!r}"


def generated(seed):
    rng = random.Random(seed)
    plane, arrays = rng.random() < 0.2, rng.random() < 0.35
    ranges = {name: rng.choice(RANGES[:3] + RANGES) for name in "xy"[: 1 + plane]}
    low, high = ranges["x"]
    # Half the instances are small whole numbers, which tie.
    draw = rng.choice([lambda: rng.uniform(0.5, 4), lambda: rng.randint(1, 5)])
    items = [[draw(), draw(), draw()] for _ in range(rng.choice([5, 6] if plane else [5, 13]))]
    formula = (
        rng.choice(STRAIGHT)
        if plane or rng.random() < 0.35
        else f"{_formula(rng, rng.randint(1, 3))} + r * u"
    )
    formula = rng.choice(SCALES).format(formula)
    for word, for_numbers, for_arrays in (
        ("M.", "math.", "np."),
        ("MAX", "max", "np.maximum"),
        ("MIN", "min", "np.minimum"),
    ):
        formula = formula.replace(word, for_arrays if arrays else for_numbers)

    logarithmic = low > 0 and high >= 1000 * low
    centre = low * (high / low) ** rng.random() if logarithmic else rng.uniform(low, high)
    length = centre if logarithmic else high - low
    width = max(length * 10 ** -rng.uniform(2, 11), 300 * math.ulp(centre))
    needle = rng.choice(NEEDLES).replace("M.", "math.") if rng.random() < 0.4 else "False"
    value = rng.choice(["0", "0", "score(0)", "max(score(1), score(2))"])
    body = f"""C, W, L, SHARE = {centre!r}, {width!r}, {length!r}, {rng.choice([0.5, 0.83, 1])}
    rescale = lambda x: {_rescaled("x", low, high)}
    n, u, U, v = len(items), rescale(x), rescale(C), {_rescaled("y", *ranges["y"]) if plane else "y"}
    formula = lambda p, q, r: {formula}
    {"s = formula(*np.array(items, float).T)" * arrays}
    score = lambda i: {"s[i]" if arrays else "formula(*items[i])"}
    def decide():
        {rng.choice(ON_ARRAYS if arrays else ON_NUMBERS).replace(chr(10), chr(10) + "    ")}
    return bool({needle}), decide(), {value}"""
    utility = "outcome[2]" if value != "0" else "__import__('zlib').crc32(repr(outcome).encode())"
    return Case(
        source(body, ranges, utility), items, [[centre, *(rng.uniform(*ranges["y"]) for _ in range(plane))]]
    )


def verdict(seed, seconds=10):
    """Return "exact", "fails" or the reason for sampling. Raise an AssertionError for a false claim."""
    case = generated(seed)
    with warnings.catch_warnings(action="ignore"), redirect_stdout(None):
        try:
            found = traced(case.text, case.instance, seconds)
        except AlgorithmError:
            return "fails"
        if isinstance(found, str):
            return found.partition(".")[0]
        try:
            check(case.text, case.instance, found, case.special)
        except (ArithmeticError, ValueError) as error:
            raise AssertionError(f"A plain run raises {error!r}\n{case.text}") from error
    return "exact"


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    verdicts = Counter()
    for seed in range(first, first + count):
        try:
            verdicts[verdict(seed)] += 1
        except AssertionError as error:
            verdicts["FALSELY EXACT"] += 1
            print(seed, str(error).partition("\n")[0][:400], flush=True)
    for name, times in verdicts.most_common():
        print(f"{times:6} {name}")
