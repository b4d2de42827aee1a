import functools
import os
import stat
import sys
import zipfile

import pytest

from mrcourse import paths
from mrcourse.classroom import downloads
from mrcourse.classroom.collection import collect
from mrcourse.classroom.notes import CollectionNote
from mrcourse.classroom.roster import read_roster
from mrcourse.errors import BadInput
from tests.helpers.classes import NAME, as_bytes, exported, grade_all, notebook, small_class
from tests.helpers.support import assert_refused, mrcourse

FILE = f"{NAME}.ipynb"


@functools.cache
def work(mark):
    return as_bytes(notebook(blank=True, written=mark))


@pytest.fixture
def course(tmp_path):
    return small_class(tmp_path / "class", names=(NAME, "distance_means"))


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def run(course, files, roster=None, as_folder=False):
    """Collects, and returns what was said."""
    scratch, said = course.root.parent, []
    download = scratch / "download" if as_folder else zipped(scratch / "download.zip", files)
    for name, content in files.items() if as_folder else ():
        paths.write_file(download / name, content)
    if roster:
        (scratch / "roster.csv").write_text(roster, encoding="utf-8")
    collect(course, NAME, download, roster and scratch / "roster.csv", said.append)
    return said


def filed(course):
    return {
        path.parts[-3]: path.read_bytes() for path in course.root.glob(f"submitted/*/{NAME}/{FILE}")
    }


@pytest.mark.parametrize("as_folder", [False, True])
def test_canvas(course, as_folder):
    files = {
        f"chenada_101_9001_{FILE}": work("old"),
        f"chenada_101_9002_{NAME}-1.ipynb": work("new"),
        f"zoë李_LATE_102_9003_{FILE}.json": work("zoe"),
        "okaforben_103_9004_hw_1_2_final.ipynb": work("ben"),
        "okaforben_103_9005_notes.pdf": b"%PDF",
        f"anon_aB3xZ_9006_{FILE}": work("anon"),
        "novakdev_104_text.html": b"<p>I forgot",
        "novakeve_105_9007_distance_means.ipynb": as_bytes(notebook("distance_means")),
    }
    said = run(course, files, as_folder=as_folder)
    assert filed(course) == {
        "chenada_101": work("new"),
        "zoë李_102": work("zoe"),
        "okaforben_103": work("ben"),
        "anon_aB3xZ": work("anon"),
    }
    assert sum("collected " in line or "passed over" in line for line in said) == len(files)
    assert CollectionNote.load(course, NAME, "zoë李_102").late
    assert (
        "a notebook of distance_means" in CollectionNote.load(course, NAME, "novakeve_105").problem
    )


def test_moodle_with_and_without_folders(course):
    run(
        course,
        {
            f"Ada Chen_11_assignsubmission_file/{FILE}": work("ada"),
            "Ada Chen_11_assignsubmission_onlinetext/onlinetext.html": b"hello",
            f"o[k]_12_assignsubmission_file_/{NAME} (2).ipynb": work("new"),
            f"o[k]_12_assignsubmission_file_/{NAME} (1).ipynb": work("old"),
            f"Jun Li_13_assignsubmission_file_{FILE}": work("one"),
            f"Jun Li_14_assignsubmission_file_{FILE}": work("other"),
        },
    )
    assert filed(course) == {
        "Ada Chen": work("ada"),
        "o[k]": work("new"),
        "Jun Li_13": work("one"),
        "Jun Li_14": work("other"),
    }
    assert "several students" in CollectionNote.load(course, NAME, "Jun Li_13").review_reasons[0]


@pytest.mark.parametrize("wrapper", ["", "week 1/"])
def test_a_folder_for_each_student(course, wrapper):
    files = {
        f"ada/{NAME}/{FILE}": work("ada"),
        f"ada/{NAME}/.ipynb_checkpoints/{NAME}-checkpoint.ipynb": work("older"),
        f"ada/{NAME}/timestamp.txt": b"2030-01-02 06:00:00 UTC",
        f"ben/{FILE}": work("ben"),
        f"ben/{NAME}-Copy1.ipynb": work("ben, perhaps"),
    }
    run(course, {wrapper + name: data for name, data in files.items()} | {"__MACOSX/ada/._x": b""})
    assert filed(course) == {"ada": work("ada"), "ben": work("ben")}
    assert (course.folder("submitted", "ada", NAME) / "timestamp.txt").is_file()
    assert "may be the later one" in CollectionNote.load(course, NAME, "ben").review_reasons[0]


def test_a_roster_names_students_and_shows_who_is_absent(course):
    roster = "Student,ID,Section\n    Points Possible,,\n"
    roster += '"Chen, Ada",101,A\n"Li, Jun",102,A\n"Li, Jun",103,A\n'
    files = {f"chenada_101_1_{FILE}": work("a"), f"lijun_103_2_{FILE}": work("b")}
    run(course, files | {f"lijun_999_3_{FILE}": b"{"}, roster)
    grade_all(course)
    rows = exported(course)
    statuses = {student: (row["status"], row["auto_score"]) for student, row in rows.items()}
    assert statuses == {
        "101": ("graded", "0"),
        "102": ("missing", ""),
        "103": ("graded", "0"),
        "lijun_999": ("unreadable", ""),
    }


def test_a_namesake_from_another_canvas_id_never_overwrites_a_student(course):
    roster = 'Student,ID,Section\n"Li, Jun",103,A\n"Student, Test",1,A\n'
    run(course, {f"lijun_999_3_{FILE}": work("a stranger's")}, roster)
    run(course, {f"lijun_103_2_{FILE}": work("ours")})
    with course.gradebook() as book:
        assert len(book.students) == 2
    assert filed(course) == {"103": work("ours"), "lijun_999": work("a stranger's")}


def test_names_match_a_roster_and_a_late_roster_makes_no_second_student(course):
    run(course, {f"Ben Okafor_10_assignsubmission_file/{FILE}": work("b")})
    roster = "id;first_name;last_name\nac1;Ada;Chen\nbo2;Ben;Okafor\n"
    files = {
        f"{name}_{len(name)}_assignsubmission_file/{FILE}": work(name)
        for name in ("Ada Chen", "Ben Okafor")
    }
    run(course, files, roster)
    run(course, files, roster)
    assert filed(course) == {"ac1": work("Ada Chen"), "Ben Okafor": work("Ben Okafor")}
    with course.gradebook() as book:
        assert len(book.students) == 2


@pytest.mark.parametrize(
    ("roster", "says"),
    [
        ("who\nada\n", "column called id"),
        ("id\nada\nAda\n", "2 times"),
        ("id,name\n../x,A\n", "no usable id"),
        ("id,name\n,A\n", "no usable id"),
    ],
)
def test_bad_rosters(tmp_path, roster, says):
    (tmp_path / "roster.csv").write_text(roster)
    with pytest.raises(BadInput, match=says):
        read_roster(tmp_path / "roster.csv")


def test_collecting_again_keeps_every_attempt_and_never_goes_back(course):
    run(course, {f"ada_1_10_{FILE}": work("first")})
    run(course, {f"ada_1_20_{FILE}": work("second")})
    run(course, {f"ada_1_10_{FILE}": work("first")})
    run(course, {"ada_1_30_scan.pdf": b"%PDF", f"ben_2_31_{FILE}": work("ben")})
    assert filed(course)["ada_1"] == work("second")
    assert [path.read_bytes() for path in course.root.glob("replaced/**/*.ipynb")] == [
        work("first")
    ]
    assert (
        "kept the earlier attempt" in CollectionNote.load(course, NAME, "ada_1").review_reasons[0]
    )


def test_hostile_entries_are_refused_and_cost_nobody_else(course, tmp_path):
    link = zipfile.ZipInfo(f"link/{FILE}")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = {
        f"ada/{FILE}": work("a"),
        link: str(course.source(NAME)),
        f"bomb/{FILE}": bytes(101 * 2**20),
    }
    files |= dict.fromkeys(
        [f"../{FILE}", f"ada/../../{FILE}", f"{tmp_path}/{FILE}", f"..\\{FILE}"], work("x")
    )
    said = "\n".join(run(course, files))
    assert filed(course) == {"ada": work("a")}
    assert said.count("points outside its folder") >= 4
    assert not list(tmp_path.glob(FILE))
    grade_all(course)
    notes = {
        student: row["note"]
        for student, row in exported(course).items()
        if row["status"] == "unreadable"
    }
    assert notes == {
        "bomb": f"{FILE} is larger than 100 MB",
        "link": f"{FILE} is a link, which is refused",
    }


def test_a_zip_that_unpacks_to_too_much_is_refused_unread(course, monkeypatch):
    monkeypatch.setattr(downloads, "MOST_UNPACKED", 1000)
    with pytest.raises(BadInput, match="Collect it in parts"):
        run(course, {f"ada/{FILE}": work("a")})
    assert filed(course) == {}


def test_from_the_command_line(course, tmp_path):
    download = zipped(tmp_path / "d.zip", {f"ada/{FILE}": work("a"), "whose.ipynb": work("?")})
    assert_refused(
        mrcourse("class", "collect", course.root, "distance_means", download),
        "nothing was collected",
    )
    assert_refused(mrcourse("class", "collect", course.root, NAME, course.source(NAME)), "zip file")
    assert_refused(mrcourse("class", "export", tmp_path), "not a class folder")
    result = mrcourse("class", "collect", course.root, NAME, download)
    assert result.returncode == 1
    assert result.stdout.splitlines() == [
        f"ada: collected {FILE}",
        "not collected: whose.ipynb: whose is it?",
    ]


def moodle(number, mark):
    return {f"Ada Chen_{number}_assignsubmission_file/{FILE}": work(mark)}


def test_moodle_namesakes_in_separate_downloads_stay_two_people(course):
    run(course, moodle(11, "one"))
    assert "several students" in " ".join(run(course, moodle(12, "other")))
    run(course, moodle(12, "other again"))
    run(course, moodle(11, "one again"))
    assert filed(course) == {"Ada Chen": work("one again"), "Ada Chen_12": work("other again")}


def test_moodles_worksheet_tells_namesakes_apart(course):
    roster = "Identifier,Full name,Email address\n"
    roster += "Participant 11,Ada Chen,a@example.org\nParticipant 12,Ada Chen,b@example.org\n"
    said = run(course, moodle(11, "one") | moodle(12, "other"), roster)
    assert filed(course) == {"a@example.org": work("one"), "b@example.org": work("other")}
    assert "review" not in " ".join(said)


def test_collecting_the_same_file_again_leaves_a_repair_alone(course):
    run(course, {f"ada/{FILE}": b"{"})
    (course.folder("submitted", "ada", NAME) / FILE).write_bytes(work("mended"))
    run(course, {f"ada/{FILE}": b"{"})
    assert filed(course) == {"ada": work("mended")}
    assert CollectionNote.load(course, NAME, "ada").problem is None


def test_a_latest_attempt_that_is_blank_goes_to_review(course):
    files = {f"ada/{FILE}": as_bytes(notebook()), f"ada/{NAME} (1).ipynb": work("blank")}
    assert "is more complete" in " ".join(run(course, files))


@pytest.mark.parametrize(
    "time", ["2030-01-31 20:00:00 -0800", "2030-02-01T05:00:00+01:00", "2030-02-01 04:00:00.0 UTC"]
)
def test_times_become_utc_and_one_that_goes_missing_is_noticed(course, time):
    run(course, {f"ada/{FILE}": work("first"), "ada/timestamp.txt": time.encode()})
    stamp = course.folder("submitted", "ada", NAME) / "timestamp.txt"
    assert stamp.read_text() == "2030-02-01 04:00:00 UTC"
    assert "this one has none" in " ".join(run(course, {f"ada/{FILE}": work("second")}))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_text_stops_nobody(course):
    odd = os.fsdecode(b"zo\xeb")
    run(course, {f"{odd}/{odd}.ipynb": b"{", f"ada/{FILE}": work("a")}, as_folder=True)
    grade_all(course)
    assert [row["status"] for row in exported(course).values()] == ["graded", "unreadable"]
