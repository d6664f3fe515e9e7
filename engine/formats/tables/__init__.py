"""Reading tables. A *plan* gives a table a layout, and each of its columns a role.

`table` finds the table in a file. The `*_plan` modules decide one matter after another, and raise a question
at the first that the table does not settle. `choosing` follows each answer through to a complete offer.
`matrix`, `pairs`, `places` and `edges` read the rows.
"""
