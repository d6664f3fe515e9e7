"""The renderer for the screen, on pyqtgraph."""
