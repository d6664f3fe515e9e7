"""Exact partitions of a user's algorithm, by running it on numbers that record their comparisons.

| Part | Modules |
|---|---|
| The user's code | `modules`, `algorithm`, `user_code`, `inputs`, `copying`, `outcomes` |
| Where it runs | `hosts`, `worker`, `runner` |
| Traced numbers | `scalars`, `operators`, `operations`, `forms`, `chebyshev`, `evaluation`, `comparisons` |
| Python's functions on them | `stand_ins`, `selections`, `purity` |
| NumPy on them | `arrays`, `numpy_calls`, `elementwise`, `array_functions`, `call_cache` |
| One run | `trace`, `cells`, `escapes`, `executions` |
| A whole slice | `search`, `assembly`, `merging`, `family` |
"""
