"""Make the Python of a machine that has our libraries, but not the course."""

import os
import subprocess
import sysconfig
import venv
from pathlib import Path


def make_bare_python(folder):
    venv.create(folder, symlinks=os.name != "nt")
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if library.name != "workers" and "mrcourse" not in library.name:  # also its .pth file
            (packages / library.name).symlink_to(library, library.is_dir())
    for package in ("mrcourse", "workers"):
        trial = subprocess.run([python, "-P", "-c", f"import {package}"], capture_output=True)
        assert f"No module named '{package}'".encode() in trial.stderr
    return python
