"""Reading tables. A *plan* gives a table a layout, and each of its columns a role.

`table` finds the table in a file. The `*_plans` modules list every plausible plan, and `choosing` takes the
only one or asks. `matrix`, `pairs`, `places` and `edges` then read the rows.
"""
