from ddad_gui.figure.model import Table
from ddad_gui.panels.table_view import TableView


def test_a_columns_decimals_line_up_and_blur_no_number(qtbot):
    rows = [(0.7259259, 1.0, 3), (0.4, 2.5, None), (-1.0, 1234.0, 12_000), (1.234e-7, 0.0, "text")]
    qtbot.addWidget(view := TableView())
    view.show_table(Table(("share", "cost", "count"), rows))
    assert [[view.model().index(row, column).data() for row in range(4)] for column in range(3)] == [
        ["0.72593", "0.40000", "−1.00000", "1.23 × 10⁻⁷"],
        ["1.0", "2.5", "1,234.0", "0.0"],
        ["3", "–", "12,000", "text"],
    ]
