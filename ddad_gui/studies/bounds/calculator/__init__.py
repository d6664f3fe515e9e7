"""The calculator of worst-case bounds."""
