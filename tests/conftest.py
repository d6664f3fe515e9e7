import gc
import os

import pytest
from hypothesis import settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"

# No deadline, since the first example compiles the kernels.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="module")
def collect_on_the_main_thread():
    """As in the app: a worker must never be the one to finalise a widget."""
    gc.disable()
    yield
    gc.collect(1)
