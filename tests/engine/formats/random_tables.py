"""Random tables as people export them, each with the instances that it means.

`python -m tests.engine.formats.random_tables [COUNT [SEED]]` reads them, and counts the outcomes by kind.
A table is *clean* if its headings or its structure leave no doubt, so that it should be read unasked.
"""

import csv
import io
import random
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from engine.formats.load import load
from engine.formats.reading import Ambiguous, Reading, Source

_PEOPLE = "Ada Bo Cy Dee Eli Fay Gus Hal Ivy Jo Kim Lee Max Nan Olu Pia Raj Sam Tom Uma Zoë Jörg"
_JOBS = "Painting Wiring Plumbing Roofing Tiling Chess Pottery Rowing Judo Drama Leeds York Bath Hull"
PEOPLE, JOBS = _PEOPLE.split(), _JOBS.split()
KNOWN_CORNERS = ["", "driver", "Worker", "name", "Employee ID", "machine"]
OTHER_CORNERS = ["Room", "Team", "Kolonne", "Ploeg", "Bus", "Reviewer", "Squadra", "Booth"]
LIMITS = ["max load", "Max jobs", "max_papers", "slots", "Seats", "limit", "Quota", "Supply", "Plätze"]
DEMANDS = ["demand", "Required", "Bedarf", "min staff", "needed"]
TOTALS = ["Total", "Sum", "Grand Total", "Summe", "Totaal", "Razem", "All"]


@dataclass
class Case:
    rows: list
    truth: list
    """For each instance, its costs by pair of labels or its set of edges."""
    clean: bool = True
    kind: str = "costs"
    capacities: dict = field(default_factory=dict)


def labels(rng, count, words, prefix):
    """Return names, a numbered series or ids, and whether they are numbers."""
    style = rng.choice(["words", "words", "series", "count", "ids", "long ids"])
    if style == "words":
        return rng.sample(words, count), False
    if style == "series":
        return [f"{prefix}{number + 1}" for number in range(count)], False
    if style == "count":
        start = rng.choice([1, 101])
        return [str(start + number) for number in range(count)], True
    ids = rng.sample(range(1, 60) if style == "ids" else range(10_000, 99_999), count)
    return list(map(str, sorted(ids))), True


def cost_maker(rng):
    top, digits = rng.choice([(9, 0), (99, 0), (99, 0), (900, 0), (50, 1), (500, 2)])
    return lambda: round(rng.uniform(1, top), digits) if digits else rng.randint(1, top)


def pairs_of(names, jobs, costs):
    return {(name, job): costs[i][j] for i, name in enumerate(names) for j, job in enumerate(jobs)}


def grid(rng, words=False):
    """Return row labels, column labels and costs."""
    height, width, cost = rng.randint(3, 9), rng.randint(3, 8), cost_maker(rng)
    names, jobs = labels(rng, height, PEOPLE, "W"), labels(rng, width, JOBS, rng.choice(["Job ", "P"]))
    if words and (names[1] or jobs[1]):
        return grid(rng, words)
    return names[0], jobs[0], [[cost() for _ in range(width)] for _ in range(height)]


def labelled(corner, names, jobs, costs):
    return [[corner, *jobs], *([name, *row] for name, row in zip(names, costs, strict=True))]


def numbers_alone(rng):
    cost, height, width = cost_maker(rng), rng.randint(2, 12), rng.randint(2, 12)
    costs = [[cost() for _ in range(width)] for _ in range(height)]
    return Case(costs, [pairs_of(range(height), range(width), costs)])


def matrix(rng):
    names, jobs, costs = grid(rng)
    corner = rng.choice(KNOWN_CORNERS + OTHER_CORNERS)
    numeric = [side[0].isdigit() for side in (names, jobs)]
    clean = not any(numeric) or (corner in KNOWN_CORNERS and (bool(corner) or not all(numeric)))
    return Case(labelled(corner, names, jobs, costs), [pairs_of(names, jobs, costs)], clean)


def one_labelled_side(rng):
    names, jobs, costs = grid(rng, words=True)
    if rng.random() < 0.5:
        return Case(labelled("", names, jobs, costs)[1:], [pairs_of(names, range(len(jobs)), costs)])
    return Case([jobs, *costs], [pairs_of(range(len(names)), jobs, costs)], clean=jobs[0][-1].isdigit())


def ids_without_header(rng):
    names, jobs, costs = grid(rng)
    start = rng.choice([1001, 20_417, *[1] * (len(names) > 4)])
    names = [str(start + number) for number in range(len(names))]
    return Case(labelled("", names, jobs, costs)[1:], [pairs_of(names, range(len(jobs)), costs)], False)


def indexed_matrix(rng):
    names, jobs, costs = grid(rng, words=True)
    if numbered := rng.random() < 0.4:
        names = list(map(str, rng.sample(range(100, 400), len(names))))
    rows = labelled(rng.choice(["Room", "Team"] if numbered else ["driver", "Ploeg"]), names, jobs, costs)
    rows = [[index, *row] for index, row in zip(["", *range(len(names))], rows, strict=True)]
    return Case(rows, [pairs_of(names, jobs, costs)], not numbered)


def matrix_with_summary(rng):
    names, jobs, costs = grid(rng, words=True)
    rows = labelled(rng.choice(KNOWN_CORNERS), names, jobs, costs)
    name, statistic = rng.choice([*((each, sum) for each in TOTALS), ("Average", np.mean), ("Min", min)])
    below, beside = rng.choice([(True, False), (False, True), (True, True)])
    if beside:
        rows = [[*rows[0], name], *([*row, round(float(statistic(row[1:])), 2)] for row in rows[1:])]
    if below:
        rows.append(
            [name, *(round(float(statistic(each)), 2) for each in [*zip(*rows[1:], strict=True)][1:])]
        )
    return Case(rows, [pairs_of(names, jobs, costs)], name not in ("Razem", "Min"))


def unlabelled_totals(rng):
    costs = grid(rng)[2]
    rows = [[*row, round(sum(row), 2)] for row in costs] if rng.random() < 0.5 else [*costs]
    if rows == costs or rng.random() < 0.5:
        rows.append([round(sum(column), 2) for column in zip(*rows, strict=True)])
    return Case(rows, [pairs_of(range(len(costs)), range(len(costs[0])), costs)], False)


def matrix_with_max(rng):
    names, jobs, costs = grid(rng, words=True)
    names = [*(name for name in names if name != "Max"), "Max"][-len(costs) :]
    costs[-1] = [max(column) for column in zip(*costs[:-1], strict=True)]
    return Case(labelled("driver", names, jobs, costs), [pairs_of(names, jobs, costs)], False)


def matrix_with_constraint(rng):
    names, jobs, costs = grid(rng, words=True)
    rows, heading = labelled("driver", names, jobs, costs), rng.choice([*LIMITS, *DEMANDS, "capacity", "Age"])
    if heading in DEMANDS and rng.random() < 0.6:
        rows.append([heading, *(rng.randint(1, 3) for _ in jobs)])
        return Case(rows, [pairs_of(names, jobs, costs)], False)
    amounts, index = [rng.randint(1, 3) for _ in names], rng.choice([1, len(jobs) + 1])
    for row, cell in zip(rows, [heading, *amounts], strict=True):
        row.insert(index, cell)
    capacities = dict(zip(names, amounts, strict=True)) if heading in (*LIMITS, "capacity") else {}
    return Case(rows, [pairs_of(names, jobs, costs)], heading == "capacity", capacities=capacities)


def thousands(rng):
    names, jobs, _ = grid(rng, words=True)
    mark, low = rng.choice(".,"), rng.choice([200, 200, 900])
    costs = [[rng.randint(low, 4000) for _ in jobs] for _ in names]
    costs[0][0], costs[-1][-1] = 980, 1250
    spelt = [[f"{cost:,}".replace(",", mark) for cost in row] for row in costs]
    return Case(labelled("driver", names, jobs, spelt), [pairs_of(names, jobs, costs)], False)


def pair_list(rng):
    names, jobs, costs = grid(rng)
    known = ["driver", "job", "cost"], ["worker_id", "task_id", "minutes"], ["Student", "Project", "Score"]
    header = rng.choice([*known, *known, ["kurier", "paket", "sek"], None])
    pairs = {pair: cost for pair, cost in pairs_of(names, jobs, costs).items() if rng.random() < 0.85}
    rows = [[*pair, cost] for pair, cost in pairs.items()]
    if header and rng.random() < 0.3:
        rng.shuffle(rows)
    case = Case([header] * bool(header) + rows, [pairs], header in known or not jobs[0].isdigit())
    extra = rng.choice(["", "", "index", "note", "total", "limit", "demand", "other"]) if header else ""
    if extra == "index":
        case.rows = [[index, *row] for index, row in zip(["", *range(len(rows))], case.rows, strict=True)]
    elif extra == "total":
        case.rows.append(["Total", "", round(sum(pairs.values()), 2)])
    elif extra:
        amounts = {name: rng.randint(1, 3) for name in (*names, *jobs)}
        heading, cell = {
            "note": ("Notes", lambda row: rng.choice(["", "", "late", "new client"])),
            "limit": (rng.choice(LIMITS), lambda row: amounts[row[0]]),
            "demand": (rng.choice(DEMANDS), lambda row: amounts[row[1]]),
            "other": ("Stufe", lambda row: rng.randint(1, 5)),
        }[extra]
        case.rows = [[*header, heading], *([*row, cell(row)] for row in rows)]
        case.clean &= extra == "note"
        case.capacities = {name: amounts[name] for name, _ in pairs} if extra == "limit" else {}
    return case


def several_days(rng):
    names, jobs, _ = grid(rng)
    cost, heading = cost_maker(rng), rng.choice(["date", "Day", "Woche"])
    days = [f"2025-03-{day:02}" if heading == "date" else str(day) for day in range(1, rng.randint(3, 5))]
    costs = [[[cost() for _ in jobs] for _ in names] for _ in days]
    truth = [pairs_of(names, jobs, each) for each in costs]
    if rng.random() < 0.5:
        rows = [
            [day, *pair, cost] for day, pairs in zip(days, truth, strict=True) for pair, cost in pairs.items()
        ]
        return Case([[heading, "driver", "job", "cost"], *rows], truth, heading != "Woche")
    rows = [
        [day, *row]
        for day, each in zip(days, costs, strict=True)
        for row in labelled("", names, jobs, each)[1:]
    ]
    return Case([[heading, "driver", *jobs], *rows], truth, heading != "Woche")


def choices(rng):
    names, jobs, depth = rng.sample(PEOPLE, rng.randint(3, 9)), rng.sample(JOBS, 5), rng.randint(2, 4)
    wishes = [rng.sample(jobs, depth) for _ in names]
    gap = rng.choice(["", "", "", "NA"])
    if gap or rng.random() < 0.3:
        wishes[-1][-1] = gap
    truth = {
        (name, job): rank
        for name, row in zip(names, wishes, strict=True)
        for rank, job in enumerate(row, 1)
        if job in jobs
    }
    ordinals = ["1st", "2nd", "3rd", "4th"]
    style = rng.choice(["Choice {n}", "{nth} choice", "Wunsch {n}", "Keuze {n}", "grid", "none"])
    if style == "grid":
        jobs = sorted({job for _, job in truth})
        cells = [
            [f"{ordinals[truth[name, job] - 1]} choice" if (name, job) in truth else "" for job in jobs]
            for name in names
        ]
        return Case(labelled("Pupil", names, jobs, cells), [truth])
    rows = labelled(
        "Pupil", names, [style.format(n=rank + 1, nth=ordinals[rank]) for rank in range(depth)], wishes
    )
    is_known = style not in ("Keuze {n}", "none")
    if is_known and rng.random() < 0.3:
        rows = [[row[0], *row[:0:-1]] for row in rows]
    if is_known and rng.random() < 0.3:
        stamps = ["Timestamp", *(f"2025-03-01 09:{minute + 10}:07" for minute in range(len(names)))]
        rows = [[stamp, *row] for stamp, row in zip(stamps, rows, strict=True)]
    elif style == "none" and rng.random() < 0.5:
        rows = [[*row, rng.randint(0, 9)] for row in rows]
    return Case(rows[style == "none" :], [truth], is_known and not gap)


def word_grid(rng):
    names, jobs, _ = grid(rng, words=True)
    words = rng.choice(
        [["Preferred", "Available", "Conflict"], ["yes", "no", "maybe"], ["high", "low", "mid"]]
    )
    jobs = jobs[: rng.choice([3, 3, 8])]
    cells = [rng.sample(words, 3) if len(jobs) == 3 else rng.choices(words, k=len(jobs)) for _ in names]
    return Case(labelled("Tutor", names, jobs, cells), [], False)


def edge_list(rng):
    names, numeric = labels(rng, rng.randint(5, 12), PEOPLE, "n")
    edges = list(
        {frozenset(pair): pair for pair in (rng.sample(names, 2) for _ in range(2 * len(names)))}.values()
    )
    known = [["source", "target"], ["From", "To"], ["node1", "node2"]]
    header = rng.choice([*known, ["Kind", "Freund"], None, None])
    rows = [list(row) for row in (header, *edges) if row]
    case = Case(rows, [set(map(frozenset, edges))], header is None or header in known or numeric, "graph")
    extra = rng.choice(["", "", "weight", "id", "missing", "total", "header"])
    if extra == "weight":
        for row in rows:
            row.append("weight" if header and row is rows[0] else rng.randint(1, 9))
        case.clean |= bool(header)
    elif extra in ("id", "total") and header:
        for number, row in enumerate(rows):
            row.insert(0, number or "id")
        if extra == "total":
            sums = [sum(int(edge[end]) for edge in edges) if numeric else len(edges) for end in (0, 1)]
            rows.append([rng.choice(TOTALS), *sums])
            case.clean = False
    elif extra == "total" and numeric:
        rows.append([sum(int(edge[end]) for edge in edges) for end in (0, 1)])
        case.clean = False
    elif extra == "missing":
        rows.insert(
            rng.randint(2, len(rows)), [names[0], rng.choice(["NA", "NULL", "N/A", "None", "-", "nan"])]
        )
        case.clean = False
    elif extra == "header" and header:
        return Case(rows[:1], [], False, "graph")
    return case


KINDS = [
    *(numbers_alone, matrix, one_labelled_side, ids_without_header, indexed_matrix, matrix_with_summary),
    *(
        unlabelled_totals,
        matrix_with_max,
        matrix_with_constraint,
        thousands,
        pair_list,
        several_days,
        choices,
        word_grid,
        edge_list,
    ),
]


def saved(rows, rng):
    """Return the text that a spreadsheet or a script would write."""
    separator, text = rng.choice(",,;\t"), io.StringIO()
    if separator == ";":
        rows = [
            [str(cell).replace(".", ",") if isinstance(cell, float) else cell for cell in row] for row in rows
        ]
    if rng.random() < 0.1 and len(rows) > 2 and len(rows[0]) > 2:
        rows = [["Plan for week 12", *[""] * (len(rows[0]) - 1)], [], *rows]
    quoting = rng.choice([csv.QUOTE_MINIMAL] * 3 + [csv.QUOTE_NONNUMERIC])
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    return text.getvalue()


def is_right(batch, case):
    def content(data):
        if data.kind == "graph":
            return {frozenset(data.labels[end] for end in edge) for edge in data.edges}
        names, jobs = (
            data.given_labels or range(data.given_height),
            data.column_labels or range(data.shape[1]),
        )
        stated = [1] * len(names) if data.stated_capacities is None else data.stated_capacities.tolist()
        if stated != [case.capacities.get(name, 1) for name in names]:
            return None
        costs = data.matrix()
        return {(names[data.holders[i]], jobs[j]): costs[i, j] for i, j in np.argwhere(np.isfinite(costs))}

    return bool(batch.parsed) and [content(parsed.data) for parsed in batch.parsed] == case.truth


def outcome(case, text):
    """Return "right", "misread", "refused", "asked" if an offer is right, or else "asked in vain"."""
    source = Source(text=text)
    batch = load([source], Reading(case.kind))
    if batch.parsed:
        return "right" if is_right(batch, case) else "misread"
    [(_, error)] = batch.failures
    if not isinstance(error, Ambiguous):
        return "refused"
    return (
        "asked"
        if any(is_right(load([source], each.reading), case) for each in error.offers)
        else "asked in vain"
    )


def trial(count, seed=0):
    """Yield the kind of each table, the case, its text and its outcome."""
    rng = random.Random(seed)
    for number in range(count):
        kind = KINDS[number % len(KINDS)]
        case = kind(rng)
        text = saved(case.rows, rng)
        yield kind.__name__, case, text, outcome(case, text)


def main(count=4000, seed=0):
    counts = defaultdict(Counter)
    for kind, case, _, result in trial(count, seed):
        group = "clean" if case.clean else "doubtful" if case.truth else "meaningless"
        counts[kind, group][result] += 1
        counts["~all", group][result] += 1
    for (kind, group), results in sorted(counts.items()):
        print(f"{kind:24}{group:12}{dict(results)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
