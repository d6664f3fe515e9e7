import pytest

from tests.engine.formats.helpers import Files


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    """For property tests, whose examples share one folder."""
    return Files(tmp_path_factory.mktemp("examples"))
