"""One instance of any Family: its line or plane, with the cursor, slices, boundaries and table of parts."""
