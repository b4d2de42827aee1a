import pytest

from mrcourse import paths
from tests.helpers.classes import new_grader

paths.put_scripts_on_path()


@pytest.fixture(scope="session")
def grader():
    """One serves every test, as one serves a whole class."""
    with new_grader() as shared:
        yield shared
