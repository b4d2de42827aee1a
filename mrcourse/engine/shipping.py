"""Pack the code that a Dask or Spark cluster needs into one zip file."""

import hashlib
import sys
from collections.abc import Iterator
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
DIGEST_MODULE = "mrcourse_shipped"  # by which a task can tell whose code a worker has


def zip_workers(folder: Path) -> Path:
    """Write the shipped packages and any %%worker cells to a zip that Python can import from."""
    archive = folder / "mrcourse_workers.zip"
    with ZipFile(archive, "w", strict_timestamps=False) as packed:
        packed.writestr("mrcourse/__init__.py", PARENT_PACKAGE)
        packed.writestr(f"{DIGEST_MODULE}.py", f"DIGEST = {code_digest()!r}\n")
        for file, name_in_zip in _shipped_files():
            packed.write(file, name_in_zip)
        for name, module in list(sys.modules.items()):
            if name.startswith(CELL_MODULE_PREFIX):
                packed.write(str(module.__file__), f"{name}.py")
    return archive


def code_digest() -> str:
    """Identify the shipped packages. A %%worker cell has a digest in its name already."""
    return hashlib.sha256(b"".join(file.read_bytes() for file, _ in _shipped_files())).hexdigest()


def _shipped_files() -> Iterator[tuple[Path, Path]]:
    for package in SHIPPED_PACKAGES:
        source, target = Path(package.__path__[0]), Path(*package.__name__.split("."))
        for file in sorted(source.rglob("*.py")):
            yield file, target / file.relative_to(source)
