"""The window around the panels: instances, jobs, menus, theme and dialogs."""
