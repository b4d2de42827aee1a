"""A student's work outlives the folder of a handout."""

import os
import shutil

import pytest

from mrcourse import paths
from mrcourse.study import spare_copy, workspace
from mrcourse.study.location import is_workspace

ANSWER = "notebooks/mine.ipynb"


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Does what `start` does in a handout, which it unpacks if need be."""
    monkeypatch.setenv(paths.SPARE_VARIABLE, str(tmp_path / "home/copies"))
    monkeypatch.setattr(workspace, "student_files", lambda: [("workers/a.py", b"given")])

    def run(folder="course", class_id="one", name="work"):
        monkeypatch.setattr(paths, "ROOT", tmp_path / folder)
        if class_id:
            paths.write_file(paths.ROOT / paths.CLASS_ID, class_id.encode())
        notes = workspace.refresh(paths.ROOT / name, None).notes
        return paths.ROOT / name, " ".join(notes)

    return run


def save(root, text, name=ANSWER, day=1):
    paths.write_file(root / name, text.encode())
    os.utime(root / name, (4e9 + day * 86400,) * 2)
    spare_copy.update(root)


@pytest.mark.parametrize("new_place", ["course", "elsewhere"])
def test_work_comes_back_week_after_week_but_data_does_not(start, new_place):
    root, _ = start()
    kept = {"workers/a.py": "mine", "notes/a.md": "x", ".mrcourse/scores/a.json": "{}"}
    kept["big.ipynb"] = large = "x" * (spare_copy.MAX_BYTES + 1)
    left = {"big.csv": large, "a.parquet": "x", "env/pyvenv.cfg": "", "env/lib/a.py": "x"}
    for name, text in (kept | left | {"deleted.py": "x"}).items():
        save(root, text, name)
    (root / "deleted.py").unlink()
    for week in (2, 3):
        save(root, f"week {week}", day=week)
        shutil.rmtree(root.parent)
        root, said = start(new_place)
        assert "brought back" in said
        assert (root / ANSWER).read_text() == f"week {week}"
    assert {name: (root / name).read_text() for name in kept} == kept
    assert not [name for name in (*left, "deleted.py") if (root / name).exists()]
    assert not start(new_place)[1]


def test_deleting_only_the_workspace_starts_afresh_and_destroys_no_copy(start, tmp_path):
    root, _ = start()
    save(root, "old")
    shutil.rmtree(root)
    assert not start()[1]
    assert not (root / ANSWER).exists()
    save(root, "new", day=2)
    shutil.rmtree(root.parent)
    start()
    assert (root / ANSWER).read_text() == "new"
    assert "old" in {file.read_text() for file in (tmp_path / "home").rglob("mine.ipynb")}


def test_a_second_folder_starts_blank_while_the_first_is_there(start):
    save(start()[0], "mine")
    second, said = start("second")
    assert (said, (second / ANSWER).exists()) == ("", False)


def test_each_class_gets_its_own_work_back_even_in_the_same_place(start):
    for class_id in ("one", "two"):
        root, said = start(class_id=class_id)
        assert not said
        save(root, class_id)
        shutil.rmtree(root.parent)
    assert (start(class_id="one")[0] / ANSWER).read_text() == "one"


def test_a_look_at_an_older_duplicate_does_not_displace_newer_work(start, tmp_path):
    root, _ = start()
    save(root, "old")
    shutil.copytree(root.parent, tmp_path / "duplicate")
    save(root, "new", day=2)
    assert (start("duplicate")[0] / ANSWER).read_text() == "old"
    shutil.rmtree(root.parent)
    assert (start()[0] / ANSWER).read_text() == "new"


def test_a_server_that_outlives_its_folder_neither_empties_the_copy_nor_hides_it(start):
    root, _ = start()
    save(root, "mine")
    shutil.rmtree(root.parent)
    paths.write_file(paths.ROOT / paths.CLASS_ID, b"one")
    save(root, "{}", ".mrcourse/layouts/tabs")
    assert (start()[0] / ANSWER).read_text() == "mine"


def test_a_home_that_cannot_be_written_gives_a_warning_and_stops_nothing(start, tmp_path):
    (tmp_path / "home").write_text("not a folder")
    root, said = start()
    assert "No spare copy" in said
    save(root, "mine")
    assert is_workspace(root)


@pytest.mark.parametrize("options", [{"class_id": None}, {"name": "../outside"}])
def test_only_the_workspace_inside_a_handout_is_copied(start, tmp_path, options):
    save(start(**options)[0], "mine")
    assert not (tmp_path / "home").exists()
    assert not (paths.ROOT / spare_copy.TOKEN).exists()
