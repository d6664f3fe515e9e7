"""The choices under the dialog "How to read": by field of `Reading`, a title, a help text and the options."""

CHOICES: dict[str, tuple[str, str, dict[str | bool | None, str]]] = {
    "kind": (
        "Holds",
        "What the file is to be opened as.",
        {None: "Automatic", "costs": "Costs", "graph": "A graph", "sequences": "Sequences"},
    ),
    "layout": (
        "Layout",
        "A matrix has a cell for each pair. A list has a line for each pair or edge.",
        {
            "auto": "Automatic",
            "matrix": "Matrix",
            "list": "List",
            "choices": "Ranked choices",
            "adjacency": "Adjacency list",
        },
    ),
    "labels": (
        "Labels",
        "Row labels stand in the first column. Column labels, or a list's header, stand in the first row.",
        {"auto": "Automatic", "none": "None", "rows": "Rows", "columns": "Columns", "both": "Both"},
    ),
    "separator": (
        "Separator",
        "What stands between two cells.",
        {
            "auto": "Automatic",
            "comma": "Comma",
            "semicolon": "Semicolon",
            "tab": "Tab",
            "space": "Space",
            "bar": "Bar",
        },
    ),
    "decimal": (
        "Decimal mark",
        "The other mark is then taken to group thousands.",
        {"auto": "Automatic", "point": "Point, as in 1.5", "comma": "Comma, as in 1,5"},
    ),
    "dates": (
        "Dates",
        "The order in a date such as 03/04/2025.",
        {"auto": "Automatic", "day-first": "Day first", "month-first": "Month first"},
    ),
    "totals": (
        "Totals",
        "Whether a row or column that looks like a total, a demand or a structure is a real one.",
        {"auto": "Automatic", "keep": "Keep", "drop": "Leave out"},
    ),
    "missing": (
        "Missing values",
        "Whether a name such as NA is a real one.",
        {"auto": "Automatic", "keep": "A real name", "drop": "Leave out"},
    ),
    "squared": ("Cost", "What a pair of places costs.", {False: "Distance", True: "Squared distance"}),
    "encoding": (
        "Encoding",
        "Choose another if letters are garbled.",
        {
            None: "Automatic",
            "utf-8": "UTF-8",
            "utf-16": "UTF-16",
            "cp1252": "Western",
            "cp1250": "Central European",
            "cp1251": "Cyrillic",
            "cp1253": "Greek",
            "cp1254": "Turkish",
            "gb18030": "Chinese",
            "cp932": "Japanese",
            "cp949": "Korean",
        },
    ),
}
