import os

from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"

# No deadline, since the first example compiles the kernels.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
