"""Pack the code that a Dask or Spark cluster needs into one zip file."""

import sys
from pathlib import Path
from zipfile import ZipFile

import workers
from mrcourse import files, summary_worker
from mrcourse.engine.pickling import CELL_MODULE_PREFIX

LOOPBACK = "127.0.0.1"
# In a workspace, `workers` is the learner's copy. The summary worker needs a part of `files`.
SHIPPED_PACKAGES = (workers, summary_worker, files)
# The zip holds only part of `mrcourse`, and must not hide the rest from a cluster that has it.
PARENT_PACKAGE = "import pkgutil\n__path__ = pkgutil.extend_path(__path__, __name__)\n"


def zip_workers(folder: Path) -> Path:
    """Write the shipped packages and any %%worker cells to a zip that Python can import from."""
    archive = folder / "mrcourse_workers.zip"
    with ZipFile(archive, "w", strict_timestamps=False) as packed:
        packed.writestr("mrcourse/__init__.py", PARENT_PACKAGE)
        for package in SHIPPED_PACKAGES:
            source, target = Path(package.__path__[0]), Path(*package.__name__.split("."))
            for file in sorted(source.rglob("*.py")):
                packed.write(file, target / file.relative_to(source))
        for name, module in list(sys.modules.items()):
            if name.startswith(CELL_MODULE_PREFIX):
                packed.write(str(module.__file__), f"{name}.py")
    return archive
