"""One machine takes next the job with the top weight / length · exp(−urgency · slack).

This is the apparent-tardiness-cost rule of Vepsalainen and Morton, "Priority rules for job shops with
weighted tardiness costs", 1987. A job is (weight, length, due), and slack is counted in mean lengths.
"""

from math import exp

PARAMETERS = {"urgency": (0, 3)}
DEFAULTS = {"look-ahead 2": {"urgency": 0.5}, "Smith's rule": {"urgency": 0}}
UTILITY_NAME = "punctuality"


def run(jobs, urgency):
    waiting, order, now = list(range(len(jobs))), [], 0
    usual = sum(length for _, length, _ in jobs) / len(jobs)

    def priority(job):
        weight, length, due = jobs[job]
        return weight / length * exp(-urgency * max(due - length - now, 0) / usual)

    while waiting:
        order.append(max(waiting, key=priority))
        waiting.remove(order[-1])
        now += jobs[order[-1]][1]
    return order


def timetable(jobs, order):
    now = 0
    for weight, length, due in (jobs[job] for job in order):
        yield weight, now, now + length, due
        now += length


def utility(jobs, order):
    """0 less the weighted lateness."""
    return -sum(weight * max(end - due, 0) for weight, _, end, due in timetable(jobs, order))


def generate(rng):
    return rng.uniform((1, 1, 10), (9, 9, 70), (15, 3)).tolist()


def draw(jobs, order, axes):
    for place, (_, start, end, due) in enumerate(timetable(jobs, order)):
        late = end > due
        axes.barh(place, end - start, left=start, color="C3" if late else "C0", hatch="///" * late)
        axes.plot(due, place, "k|", markersize=9)
    axes.set(yticks=range(len(order)), yticklabels=order, ylabel="job", xlabel="time; | due, hatched if late")
    axes.invert_yaxis()
