"""The figures, cursor and inspector for one instance of any Family, on a line or a plane of parameters."""
