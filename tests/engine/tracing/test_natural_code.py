"""Algorithms from the literature, written as their authors would, are exact."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from tests.engine.tracing.helpers import check, traced


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("algorithms").glob("*.py")), ids=lambda each: each.stem
)
def test_it_is_exact(path):
    text, instance = path.read_text("utf-8"), runpy.run_path(str(path))["generate"](np.random.default_rng(0))
    check(text, instance, traced(text, instance), count=20)
