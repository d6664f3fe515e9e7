"""The compiled loops of the greedy rule.

Three kernels are called from Python: `tournament.run` at one point, `line_sweep.sweep` along a line, and
`plane_search.search` over a box. Each is a generator that pauses every few milliseconds, and returns once
`stop[0]` is set.

The *size* of a vertex is d + 1, and its *neighbourhood weight* W is the weight of it and its neighbours,
both in the graph that remains. So its log score is ln w − α·ln size − β·ln W.
"""
