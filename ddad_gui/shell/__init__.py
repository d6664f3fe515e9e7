"""The window around the panels: the session, jobs, menus, files, theme and dialogs."""
