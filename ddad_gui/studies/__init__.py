"""Each kind of work: its settings, its run and its figures. No Qt."""
