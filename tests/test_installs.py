"""The course as pip installs it, away from the checkout. This needs a package index."""

import json
import os
import subprocess
import sys

import pytest

from mrcourse import paths
from tests.helpers.support import compile_only_what_is_used

pytestmark = pytest.mark.slow
PROOF = """from mrcourse.proofs import prove
def add(left, right):
    return left + right
print(prove(0, add, add).status)"""


def from_a_wheel(scratch):
    build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", scratch, paths.ROOT]
    subprocess.run(build, check=True)
    return next(scratch.glob("mrcourse-*.whl"))


def from_git(scratch):
    if not (paths.ROOT / ".git").exists():
        pytest.skip("this copy is not a git clone")
    return f"git+{paths.ROOT.as_uri()}"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """One environment serves both, since the libraries take minutes to install."""
    environment = tmp_path_factory.mktemp("installs") / "mon café" / "venv"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    return environment / ("Scripts" if os.name == "nt" else "bin")


@pytest.mark.parametrize("origin", [from_a_wheel, from_git])
def test_an_installed_course_works(origin, programs, tmp_path, monkeypatch):
    compile_only_what_is_used(monkeypatch)
    home = tmp_path / "mes leçons"
    home.mkdir()
    settings = os.environ | {
        "LANG": "C",
        "LC_ALL": "C",
        paths.CACHE_VARIABLE: str(home / "données"),
    }

    def run(program, *arguments, exits=0):
        result = subprocess.run(
            [programs / program, *arguments], cwd=home, env=settings, capture_output=True
        )
        assert result.returncode == exits, result.stderr
        return result.stdout.decode()

    run("pip", "uninstall", "-qy", "mrcourse")
    run("pip", "install", "-q", origin(tmp_path))
    run("mrcourse", "start", "cours d'été", "--no-launch")
    for lesson in ("01_word_count", "03_real_processes", "07_shuffle_and_combiners"):
        run("jupyter-execute", f"cours d'été/notebooks/{lesson}.ipynb")
    assert (home / "cours d'été/notebooks/glossary.md").is_file()

    checked = run("mrcourse", "check", "sketches", "--json", "--workspace", "cours d'été", exits=1)
    assert [(r["score"], r["max_score"]) for r in json.loads(checked)] == [(0, 20)]

    (home / "preuve.py").write_text(PROOF)
    assert run("python", "preuve.py").strip() == "proved"

    assert run("mrcourse", "check", "spark_plans", "--workspace", "cours d'été", exits=2) == ""
    progress = run("mrcourse", "progress", "--workspace", "cours d'été")
    assert progress.count("needs Spark") == 3  # this environment has no PySpark

    (home / "prix.csv").write_text("ville,prix\nZürich,1.5\nZürich,2\n", encoding="utf-8")
    printed = run("mrcourse", "summarize", "prix.csv", "--by=ville", "--value=prix", "--csv")
    assert printed.splitlines()[1] == "Zürich,2,2,3.5,1.5,2.0,1.75"

    run("mrcourse", "class", "demo", "ma classe")
    assert (home / "ma classe/submitted/sample-complete/capstone/capstone.ipynb").is_file()
