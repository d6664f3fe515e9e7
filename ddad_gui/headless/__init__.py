"""Running a study without a window. The command line and the library are both thin layers over this."""
