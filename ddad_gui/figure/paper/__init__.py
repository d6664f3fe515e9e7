"""The renderer for PDF, SVG and PNG files, on matplotlib."""
