"""The Python API: typed functions and their results. ddad.py is installed as `ddad`, and exports them."""
