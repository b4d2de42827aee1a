"""Lint %%worker cells, which ruff passes over. Run as `python -m mrcourse.authoring.lint`."""

import subprocess
import sys
from pathlib import Path

import nbformat

from mrcourse import paths
from mrcourse.engine.worker_magic import MAGIC


def lint_notebook(path: Path) -> bool:
    """Lint each such cell as the module it becomes, then look for undefined names anywhere."""
    notebook, verdicts = nbformat.read(path, as_version=4), []
    settings = ["--config", str(paths.ROOT / "pyproject.toml"), "--ignore", "ANN"]
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.source.startswith(MAGIC):
            cell.source = f"# {cell.source}\n"
            verdicts.append(_ruff(cell.source, f"{path.stem}-{cell.id}.py", settings))
    verdicts.append(_ruff(nbformat.writes(notebook), path.name, ["--isolated", "--select", "F821"]))
    return all(verdicts)


def _ruff(source: str, name: str, settings: list[str]) -> bool:
    command = [sys.executable, "-m", "ruff", "check", "-q", *settings, "--stdin-filename", name]
    return subprocess.run(command, input=source.encode(), check=False).returncode == 0


if __name__ == "__main__":
    verdicts = [lint_notebook(path) for path in paths.lessons() + paths.exercise_sources()]
    sys.exit(0 if all(verdicts) else 1)
