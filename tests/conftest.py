import pytest

from mrcourse import paths
from mrcourse.grading.execution import CellRunner
from tests.support import PATIENCE

paths.put_scripts_on_path()


@pytest.fixture(scope="session")
def _one_kernel():
    with CellRunner(PATIENCE) as runner:
        yield runner


@pytest.fixture
def kernel(_one_kernel):
    """A real kernel with an empty namespace. One serves all tests, since it is slow to start."""
    _one_kernel.run("%reset -f\n%load_ext mrcourse", needed_later=False)
    return _one_kernel
