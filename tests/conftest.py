import pytest

from mrcourse import paths
from tests.helpers.classes import new_grader

paths.put_scripts_on_path()


@pytest.fixture(scope="session", autouse=True)
def spare_copies_outside_the_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(paths.SPARE_VARIABLE, str(tmp_path_factory.mktemp("spare")))
        yield


@pytest.fixture(scope="session")
def grader():
    """One serves every test, as one serves a whole class."""
    with new_grader() as shared:
        yield shared
