"""The widgets that show a study: its figure, controls, inspector and instances, and the gallery."""
