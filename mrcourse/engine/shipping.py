"""What Dask and Spark both need: an address to listen on, and our code in one file."""

import sys
from pathlib import Path
from zipfile import ZipFile

import workers
from mrcourse.engine.pickling import CELL_MODULE_PREFIX

LOOPBACK = "127.0.0.1"


def zip_workers(folder: Path) -> Path:
    """`workers` (in a workspace, the learner's copy) and any %%worker cells, ready to import."""
    package, archive = Path(workers.__file__).parent, folder / "mrcourse_workers.zip"
    with ZipFile(archive, "w", strict_timestamps=False) as packed:
        for file in sorted(package.rglob("*.py")):
            packed.write(file, file.relative_to(package.parent))
        for name, module in list(sys.modules.items()):
            if name.startswith(CELL_MODULE_PREFIX):
                packed.write(str(module.__file__), f"{name}.py")
    return archive
