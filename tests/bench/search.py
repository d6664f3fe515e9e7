"""Tuning many parameters, against Optuna's default sampler: python -m tests.bench.search

Both tune on the same 20 instances, and are judged on 300 fresh ones. Times are processor seconds on one
thread. DDAD should reach Optuna's training value in half its time, and do no worse on the fresh instances.
"""

import time
from contextlib import redirect_stderr
from io import StringIO

import ddad
import numpy as np
import optuna

from engine.partition.space import Parameter
from tests.bench.many_parameters import PROBLEMS

TRIALS, SEEDS, TRAINING, FRESH = 300, 5, 20, 300


def instances(problem, seed):
    rng = np.random.default_rng(seed)
    made = [problem.generate(rng) for _ in range(TRAINING + FRESH)]
    return made[:TRAINING], made[TRAINING:]


def mean_cost(problem, some, parameters):
    return np.mean([problem.cost(each, problem.run(each, **parameters)) for each in some])


def suggest(trial, parameter):
    if parameter.choices:
        return trial.suggest_categorical(parameter.name, parameter.choices)
    if parameter.discrete:
        return trial.suggest_int(parameter.name, int(parameter.low), int(parameter.high))
    return trial.suggest_float(parameter.name, parameter.low, parameter.high, log=parameter.kind == "log")


def with_optuna(problem, train, seed):
    """Return its best value, its best parameters and its time."""
    declared, start = [Parameter.declared(*each) for each in problem.parameters.items()], time.process_time()
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(
        lambda trial: mean_cost(problem, train, {p.name: suggest(trial, p) for p in declared}), TRIALS
    )
    return study.best_value, study.best_params, time.process_time() - start


def with_ddad(problem, train, goal):
    """Return the result, its time, and the time at which some point had been shown to reach the goal."""
    costs, reached, start = {}, [], time.process_time()

    def run(instance, **parameters):
        outcome = problem.run(instance, **parameters)
        seen = costs.setdefault(tuple(parameters.values()), [])
        seen.append(problem.cost(instance, outcome))
        if not reached and len(seen) == len(train) and np.mean(seen) <= goal + 1e-12:
            reached.append(time.process_time() - start)
        return outcome

    with redirect_stderr(StringIO()):
        tuned = ddad.tune(run, train, problem.parameters, cost=problem.cost)
    return tuned, time.process_time() - start, reached[0] if reached else np.inf


def main():
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    first = next(iter(PROBLEMS.values()))
    with_ddad(first, instances(first, 0)[0][:4], 0)  # Imports.
    print("problem: training cost, ours and Optuna's; fresh cost; time to reach its value, in all, as ratios")
    for name, problem in PROBLEMS.items():
        rows = []
        for seed in range(SEEDS):
            train, fresh = instances(problem, seed)
            value, parameters, seconds = with_optuna(problem, train, seed)
            tuned, whole, reached = with_ddad(problem, train, value)
            ours, theirs = (mean_cost(problem, fresh, each) for each in (tuned.best_params, parameters))
            rows.append((tuned.best_value, value, ours, theirs, reached / seconds, whole / seconds))
        means, (reach, whole) = np.mean(rows, axis=0)[:4], np.median(rows, axis=0)[4:]
        in_time = sum(row[4] <= 0.5 for row in rows)
        print(
            "{} ({}): {:.4g}, {:.4g}; {:.4g}, {:.4g};".format(name, len(problem.parameters), *means),
            f"{reach:.2f}, {whole:.2f}; in half its time on {in_time} of {SEEDS} seeds",
            flush=True,
        )


if __name__ == "__main__":
    main()
