from pathlib import Path
from zipfile import ZipFile

import nbformat
import pyarrow.parquet as pq
import pytest

from mrcourse import paths
from mrcourse.authoring.recording import execute
from mrcourse.datasets.practice import generate_month
from mrcourse.errors import BadInput
from mrcourse.notebook_files import is_answer, is_test, read_notebook
from mrcourse.study import restoring, workspace
from mrcourse.study.merging import notes_in
from mrcourse.study.record import RECORD
from mrcourse.study.student_version import student_files
from tests.helpers.classes import FIXTURES, unpacked
from tests.helpers.support import (
    ASSIGNMENTS,
    assert_refused,
    mrcourse,
    with_short_audits,
    write_notebook,
)

spark = pytest.mark.spark
OLD_FILES = {Path(name).stem for name in ZipFile(FIXTURES / "workspace-format-1.zip").namelist()}
IN_FORMAT_1 = [name for name in ASSIGNMENTS if name in OLD_FILES]


@pytest.fixture
def course(monkeypatch):
    """The files of a small course, which a test may update."""
    files = {"workers/a.py": b"a1", "workers/b.py": b"b1", "notebooks/01_one.ipynb": b"c1"}
    for module in (workspace, restoring):
        monkeypatch.setattr(module, "student_files", lambda: iter(files.items()))
    return files


def test_a_new_workspace_has_everything_but_outputs_and_solutions(tmp_path):
    root = tmp_path / "my wörk"
    assert mrcourse("start", root, "--no-launch").returncode == 0
    notebooks = list(root.rglob("*.ipynb"))
    assert len(notebooks) == len(paths.lessons() + paths.exercise_sources())
    for path in notebooks:
        assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)
        assert "BEGIN" not in path.read_text(encoding="utf-8")
    assert (root / "workers/taxi.py").read_bytes() == (paths.WORKERS / "taxi.py").read_bytes()
    assert not list(root.rglob("*.toml"))
    assert not list(root.glob("workers/summary*"))
    assert "0 files added, 0 updated" in mrcourse("start", root, "--no-launch").stderr


def test_an_update_adds_what_is_new_and_spares_what_was_changed(tmp_path, course):
    workspace.refresh(tmp_path, None)
    (tmp_path / "workers/a.py").write_bytes(b"mine")
    (tmp_path / "notebooks/01_one.ipynb").write_bytes(b"also mine")
    course |= {"workers/a.py": b"a2", "workers/b.py": b"b2", "workers/new.py": b"n1"}
    changes = workspace.refresh(tmp_path, None)
    assert changes == workspace.Changes(["workers/new.py"], ["workers/b.py"], ["workers/a.py"])
    contents = [(tmp_path / name).read_bytes() for name in course]
    assert contents == [b"mine", b"b2", b"also mine", b"n1"]
    assert workspace.refresh(tmp_path, None).outdated == ["workers/a.py"]
    restoring.reset(tmp_path, "a")
    assert workspace.refresh(tmp_path, None) == workspace.Changes()


def test_a_retired_file_is_removed_unless_it_was_changed(tmp_path, course):
    workspace.refresh(tmp_path, None)
    (tmp_path / "workers/a.py").write_bytes(b"mine")
    (tmp_path / "workers/own.py").write_bytes(b"b1")
    (tmp_path / "notebooks/01_one.ipynb").unlink()
    course.clear()
    assert workspace.refresh(tmp_path, None) == workspace.Changes(removed=["workers/b.py"])
    assert not (tmp_path / "workers/b.py").exists()
    (tmp_path / "workers/b.py").write_bytes(b"b1")  # put back by the learner, so it is theirs
    assert workspace.refresh(tmp_path, None) == workspace.Changes()
    kept = {path.name: path.read_bytes() for path in tmp_path.glob("workers/*")}
    assert kept == {"a.py": b"mine", "b.py": b"b1", "own.py": b"b1"}


@pytest.fixture
def old_workspace(tmp_path):
    return unpacked("workspace-format-1", tmp_path / "work")


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["processes", "dask", pytest.param("spark", marks=spark)])
def test_an_old_workspace_summarizes_before_and_after_a_start(old_workspace, engine):
    (changed := old_workspace / "workers/summary.py").write_text("raise SystemExit('mine')\n")
    (old_workspace / "notebooks/a.csv").write_text("k,v\n1,2\n1,3\n")
    probe = write_notebook(
        old_workspace / "notebooks/probe.ipynb",
        "%load_ext mrcourse\nfrom mrcourse.summary import summarize",
        f"print(summarize(['a.csv'], 'k', 'v', engine={engine!r}, workers=1).groups[0].sum)",
    )
    assert execute(probe).cells[1].outputs[0].text == "5\n"
    assert mrcourse("start", old_workspace, "--no-launch").returncode == 0
    assert "0 files added, 0 updated" in mrcourse("start", old_workspace, "--no-launch").stderr
    assert list(old_workspace.glob("workers/summary*")) == [changed]
    assert execute(probe).cells[1].outputs[0].text == "5\n"


@pytest.mark.slow
def test_a_lesson_saved_in_an_old_workspace_still_runs(old_workspace):
    (lesson,) = old_workspace.glob("notebooks/08_*.ipynb")
    saved = lesson.read_bytes()
    assert mrcourse("start", old_workspace, "--no-launch").returncode == 0
    assert not list(old_workspace.glob("workers/summary*"))
    (unmerged := lesson.with_stem("08_as_saved")).write_bytes(saved)
    cells = execute(with_short_audits(unmerged, lesson.parent)).cells
    assert "The tuned worker: " in str([cell.get("outputs") for cell in cells])


def test_an_old_workspace_is_brought_up_to_date_and_keeps_its_answers_and_scores(old_workspace):
    before = {path: read_notebook(path) for path in old_workspace.rglob("*.ipynb")}
    saved = sorted(path.read_bytes() for path in before)
    assert mrcourse("start", old_workspace, "--no-launch").returncode == 0
    latest = dict(student_files())
    for path, theirs in before.items():
        answers = {cell.id: cell.source for cell in filter(is_answer, theirs.cells)}
        ours = nbformat.reads(latest[path.relative_to(old_workspace).as_posix()], 4)
        nbformat.validate(merged := read_notebook(path))
        # Seven of its tasks now start with more given, which is shown below the saved answer.
        assert notes_in(merged) == (7 if path.stem == "combinable_statistics" else 0)
        kept = [c.source for c in merged.cells if "newer" not in c.metadata.get("mrcourse", {})]
        assert kept == [answers.get(c.id, c.source) for c in ours.cells]
    assert workspace.refresh(old_workspace, None) == workspace.Changes()
    assert sorted(path.read_bytes() for path in old_workspace.glob("saved/*")) == saved
    assert "12 of 12 points\n" in mrcourse("progress", cwd=old_workspace).stdout
    assert mrcourse("check", "safe_retries", cwd=old_workspace).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", IN_FORMAT_1)
def test_an_assignment_saved_in_an_old_workspace_still_runs_and_passes(old_workspace, name):
    cells = execute(old_workspace / f"notebooks/exercises/{name}/{name}.ipynb").cells
    assert {cell.outputs[0].text[:7] for cell in cells if is_test(cell)} == {"Passed:"}
    assert mrcourse("check", name, cwd=old_workspace).returncode == 0


def test_losing_the_record_loses_no_work(tmp_path, course):
    workspace.refresh(tmp_path, None)
    (tmp_path / "workers/a.py").write_bytes(b"mine")
    (tmp_path / RECORD).write_text("{")
    with pytest.raises(BadInput, match="damaged"):
        workspace.refresh(tmp_path, None)
    (tmp_path / RECORD).unlink()
    workspace.refresh(tmp_path, None)
    assert (tmp_path / "workers/a.py").read_bytes() == b"mine"


def test_every_reset_keeps_its_own_copy(tmp_path, course):
    workspace.refresh(tmp_path, None)
    for work in (b"first", b"second"):
        (tmp_path / "notebooks/01_one.ipynb").write_bytes(work)
        restoring.reset(tmp_path, "01")
        assert (tmp_path / "notebooks/01_one.ipynb").read_bytes() == b"c1"
    assert [path.read_bytes() for path in sorted(tmp_path.glob("saved/*"))] == [b"first", b"second"]


@pytest.mark.slow
def test_unusable_places_and_data(tmp_path):
    assert_refused(mrcourse("start", paths.ROOT, "--no-launch"), "part of the course")
    (tmp_path / "file").touch()
    assert_refused(mrcourse("start", tmp_path / "file", "--no-launch"), tmp_path / "file")
    assert_refused(mrcourse("--data", tmp_path, "--no-launch"), "no .parquet file")


def test_lessons_use_the_workspaces_workers_and_data_but_exercises_do_not(tmp_path):
    root, trips = tmp_path / "work", tmp_path / "trips"
    trips.mkdir()
    pq.write_table(generate_month(1, 6000), trips / "month.parquet", row_group_size=1000)
    mrcourse("start", root, "--data", trips, "--no-launch")
    with (root / "workers/taxi.py").open("a") as module:
        module.write("\ndef count_trips(task): return -1\n")
    probe = """%load_ext mrcourse
from mrcourse.datasets import taxi_data
from mrcourse.engine import map_tasks
from workers.taxi import count_trips
print(taxi_data().rows, map_tasks(count_trips, taxi_data().tasks[:1]))
assert [count_trips(taxi_data().tasks[0])] == map_tasks(count_trips, taxi_data().tasks[:1])"""

    def output_in(folder):
        return (
            execute(write_notebook(root / folder / "probe.ipynb", probe)).cells[0].outputs[0].text
        )

    assert output_in("notebooks") == "6000 [-1]\n"
    assert output_in("notebooks/exercises/distance_means") == "6000000 [1048576]\n"
