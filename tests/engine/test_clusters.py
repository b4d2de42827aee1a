"""The unchanged workers on Dask, Spark and Hadoop. Every server here listens on 127.0.0.1."""

import importlib.util
import json
import os
import shutil
import socket
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import SimpleNamespace

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mrcourse import paths
from mrcourse.datasets import practice_lines, practice_trips
from mrcourse.engine import (
    Job,
    Schedule,
    TaskFailed,
    java,
    map_tasks,
    on_dask,
    on_spark,
    opened,
    run,
    run_job,
    split_into,
)
from mrcourse.engine.dask_keys import private_dask_settings
from mrcourse.engine.hadoop import hadoop_word_count
from mrcourse.engine.shipping import zip_workers
from mrcourse.errors import BadInput
from mrcourse.summary import summarize
from tests.engine.bare_python import make_bare_python
from tests.helpers.kernel import real_kernel
from tests.helpers.support import PATIENCE, assert_refused, mrcourse, wait_until
from workers import taxi, words

slow, spark = pytest.mark.slow, pytest.mark.spark
COLUMNS = "--by=k", "--value=v", "--csv"


@pytest.fixture
def files(tmp_path):
    rows = range(900)
    table = pa.table({"k": [n % 7 or None for n in rows], "v": [1.1 ** (n % 300) for n in rows]})
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=200)
    (tmp_path / "b.csv").write_text("k,v\n1,0.1\n2.0,7\n")
    return [tmp_path / "a.parquet", tmp_path / "b.csv"]


def printed(files, *options):
    result = mrcourse("summarize", *files, *COLUMNS, *options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def listening_addresses():
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [
        s
        for process in processes
        if process.status() != "zombie"
        for s in process.net_connections()
    ]
    return {s.laddr.ip.removeprefix("::ffff:") for s in sockets if s.status == "LISTEN"}


def assert_lesson_04_is_unchanged(engine):
    job = taxi.map_partition, practice_trips().tasks, taxi.merge_partials
    assert run(*job, engine=engine).equals(run(*job, engine="serial"))


@contextmanager
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture
def bare_python(tmp_path):
    return make_bare_python(tmp_path / "bare")


def assert_only_shipped_code_is_there(cluster):
    def find(name):  # nested, so that its code is sent and not its name
        spec = importlib.util.find_spec(name)
        return spec and spec.origin

    names = ["workers.taxi", "mrcourse.summary_worker.partials", "mrcourse.engine"]
    lesson_worker, summary_worker, engine = map_tasks(find, names, engine=cluster)
    assert "mrcourse_workers.zip" in lesson_worker
    assert "mrcourse_workers.zip" in summary_worker
    assert engine is None


@pytest.fixture
def foreign_cluster(bare_python, tmp_path):
    """Start a Dask scheduler and two workers that do not have the course."""
    python, scheduler_file = [bare_python, "-P"], tmp_path / "scheduler.json"
    shared = ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-dashboard"]
    shared += [f"--scheduler-file={scheduler_file}"]
    roles = [["scheduler", "--port=0"], *[["worker", "--no-nanny", "--nthreads=1"]] * 2]
    commands = ([*python, "-m", "dask", *role, *shared] for role in roles)
    started = [subprocess.Popen(c, cwd=tmp_path, stderr=subprocess.DEVNULL) for c in commands]
    try:
        wait_until(
            lambda: scheduler_file.exists() and scheduler_file.read_text().strip().endswith("}")
        )
        address = json.loads(scheduler_file.read_text())["address"]
        with on_dask.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=PATIENCE)
        yield address, started
    finally:
        for process in started:
            process.kill()
            process.wait()


@slow
@pytest.mark.parametrize("engine", ["dask", pytest.param("spark", marks=spark)])
def test_summarize_is_byte_identical_on_a_local_cluster(files, engine):
    assert printed(files, "--engine", engine, "--workers=2") == printed(files, "--engine=serial")


@slow
@pytest.mark.parametrize("engine", ["dask", pytest.param("spark", marks=spark)])
def test_a_local_cluster(engine, files):
    with opened(engine, 2) as cluster:
        assert_lesson_04_is_unchanged(cluster)
        assert listening_addresses() == {"127.0.0.1"}
        job = Job(words.map_words, words.reduce_counts, words.combine_counts, reducers=2)
        traced = run_job(job, [["a b a"], ["b"]], Schedule(1), engine=cluster)
        assert traced.result == {"a": 2, "b": 2}
        for value in (1, 2):  # the same tasks, on a file that has been rewritten
            pq.write_table(pa.table({"k": [1], "v": [value]}), files[0])
            assert summarize(files[:1], "k", "v", engine=cluster).groups[0].sum == value
        files[1].write_text("k,v\n1,twelve\n")
        with pytest.raises(BadInput, match="line 2: 'twelve'"):
            summarize(files, "k", "v", engine=cluster)


@slow
def test_an_existing_dask_cluster_is_sent_the_workers_and_may_lose_one(foreign_cluster, files):
    address, (_, victim, _) = foreign_cluster
    assert printed(files, "--engine=dask", "--address", address) == printed(
        files, "--engine=serial"
    )
    pid_to_kill, tasks = victim.pid, practice_trips().tasks

    def die_on_one_worker(task):
        if os.getpid() == pid_to_kill:
            psutil.Process().kill()
        return taxi.map_partition(task)

    with opened("dask", address=address) as cluster:
        assert_only_shipped_code_is_there(cluster)
        totals = run(die_on_one_worker, tasks, taxi.merge_partials, engine=cluster)
        assert listening_addresses() == {"127.0.0.1"}
    assert victim.wait(PATIENCE) != 0
    assert totals.equals(run(taxi.map_partition, tasks, taxi.merge_partials, engine="serial"))


@slow
@spark
def test_spark_executors_without_the_course_are_sent_the_workers(bare_python, files, monkeypatch):
    java.java_gateway()  # first, so that only the executors get the other Python
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(bare_python))
        context = on_spark.start_spark("local[2]")
    context.environment["PYTHONSAFEPATH"] = "1"  # or they would import from the current folder
    with context, on_spark._OneJobForEachCall(context) as cluster:
        assert_only_shipped_code_is_there(cluster)
        ours = summarize(files, "k", "v", engine=cluster)
        with pytest.raises(TaskFailed, match=r"No module named 'mrcourse\.errors'") as failure:
            map_tasks(BadInput, ["not shipped"], engine=cluster)
    assert len(failure.value.reason.splitlines()) == 2  # and not a page of Java
    assert repr(ours) == repr(summarize(files, "k", "v", engine="serial"))


def test_the_zip_replaces_an_installed_summary_worker_and_hides_nothing_else(tmp_path):
    code = (
        "import sys; sys.path.insert(0, sys.argv[1]); from mrcourse import engine, summary_worker\n"
        "print(engine.__file__, summary_worker.__file__, sep='\\n')"
    )
    command = [sys.executable, "-X", "utf8", "-c", code, archive := zip_workers(tmp_path)]
    engine, summary_worker = subprocess.check_output(command, encoding="utf-8").splitlines()
    assert Path(engine).is_relative_to(paths.ROOT)
    assert Path(summary_worker).is_relative_to(archive)


@slow
def test_an_edited_worker_replaces_the_one_that_was_shipped_before(foreign_cluster, tmp_path):
    (package := tmp_path / "mine" / "workers").mkdir(parents=True)
    (package / "__init__.py").touch()
    code = (
        "import sys; from workers.rules import rate; from mrcourse.engine.engines import opened\n"
        "with opened('dask', address=sys.argv[1]) as dask: print(set(dask.map(rate, range(9))))"
    )
    (package / "hashing.py").write_bytes((paths.WORKERS / "hashing.py").read_bytes())
    for rate in (1, 20):
        (package / "rules.py").write_text(f"def rate(task):\n    return {rate}\n")
        command = [sys.executable, "-B", "-c", code, foreign_cluster[0]]
        assert subprocess.check_output(command, cwd=package.parent, text=True) == f"{{{rate}}}\n"


@slow
def test_a_job_never_runs_on_with_another_users_code(foreign_cluster, tmp_path):
    address, task = foreign_cluster[0], practice_trips().tasks[0]
    theirs = shutil.copytree(paths.WORKERS, tmp_path / "theirs" / "workers")
    connect = f"from mrcourse.engine import opened\nwith opened('dask', address={address!r}): pass"
    with opened("dask", address=address) as ours:
        subprocess.run([sys.executable, "-B", "-c", connect], cwd=theirs.parent, check=True)
        assert map_tasks(taxi.count_trips, [task], engine=ours) == [taxi.count_trips(task)]
        with (theirs / "taxi.py").open("a") as file:
            file.write("\ndef count_trips(task):\n    return 0\n")
        subprocess.run([sys.executable, "-B", "-c", connect], cwd=theirs.parent, check=True)
        with pytest.raises(TaskFailed, match="other code since you connected"):
            map_tasks(taxi.count_trips, [task], engine=ours)


@slow
def test_a_job_fails_in_one_line_when_the_scheduler_is_lost(foreign_cluster):
    code = """
import sys, time
from mrcourse.engine import ClusterLost, map_tasks, opened

def task(scheduler):
    import psutil
    psutil.Process(scheduler).kill()
    time.sleep(600)

try:
    with opened("dask", address=sys.argv[1]) as dask:
        map_tasks(task, [int(sys.argv[2])], engine=dask)
except ClusterLost as error:
    print(error)
"""
    address, (scheduler, *_) = foreign_cluster
    command = [sys.executable, "-c", code, address, str(scheduler.pid)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert result.stdout.startswith(f"The connection to the cluster at {address} was lost.")
    assert result.stderr == ""


@slow
@spark
def test_spark_retries_a_task_whose_process_is_killed(tmp_path):
    def die_once(task):
        if not (marker := tmp_path / "died").exists():
            marker.touch()
            psutil.Process().kill()
        return taxi.count_trips(task)

    with opened("spark", address="local[2,3]") as cluster:
        total = run(die_once, practice_trips().tasks, int.__add__, engine=cluster)
    assert (total, (tmp_path / "died").exists()) == (practice_trips().rows, True)


@slow
@spark
def test_spark_with_executors_in_processes_of_their_own(files):
    with opened("spark", address="local-cluster[2,1,1024]") as cluster:
        assert_lesson_04_is_unchanged(cluster)
        ours = summarize(files, "k", "v", engine=cluster)
        assert listening_addresses() == {"127.0.0.1"}
    assert repr(ours) == repr(summarize(files, "k", "v", engine="serial"))


@slow
@spark
@pytest.mark.parametrize(("reducers", "combine"), [(1, False), (3, True)])
def test_the_teaching_engine_has_hadoops_counters(reducers, combine):
    partitions = split_into([*practice_lines(500), "", "señor  señor\tzoë"], 3)
    mapper = lambda line: [(word, 1) for word in line.split()]  # noqa: E731
    job = Job(mapper, words.reduce_counts, words.combine_counts if combine else None)
    trace = run_job(Job(**vars(job) | {"reducers": reducers}), partitions)
    assert hadoop_word_count(partitions, reducers, combine=combine) == (
        trace.result,
        trace.counters,
    )


def test_the_streaming_scripts_through_a_sort():
    def through(script, lines):
        command = [sys.executable, paths.WORKERS / f"streaming_{script}.py"]
        return subprocess.check_output(command, input=b"\n".join(lines)).splitlines()

    text = "a ab a\n\nseñor\ta b\r\nseñor"
    output = through("reducer", sorted(through("mapper", [text.encode()])))
    pairs = [line.decode().split("\t") for line in output]
    assert sorted((word, int(count)) for word, count in pairs) == sorted(
        Counter(text.split()).items()
    )


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--address=tcp://127.0.0.1:1"], "dask or spark"),
        (["--engine=dask", "--address=tcp://127.0.0.1:1", "--workers=2"], "its own workers"),
        (["--engine=dask", "--address="], "is empty"),
        (["--engine=spark", "--address=127.0.0.1"], "such as spark://"),
    ],
)
def test_an_address_that_cannot_be_meant(files, options, says):
    assert_refused(mrcourse("summarize", files[0], *COLUMNS, *options), says)


@pytest.mark.parametrize(("engine", "scheme"), [("dask", "tcp"), ("spark", "spark")])
def test_nothing_at_the_address(engine, scheme, monkeypatch):
    monkeypatch.setattr(on_dask, "CONNECT_TIMEOUT", 0.3)
    with (
        closed_port() as port,
        pytest.raises(BadInput, match="Cannot connect"),
        opened(engine, address=f"{scheme}://127.0.0.1:{port}"),
    ):
        pass


def test_spark_does_not_listen_beyond_loopback_unless_told(monkeypatch):
    monkeypatch.delenv("SPARK_LOCAL_IP", raising=False)
    connection = SimpleNamespace(getsockname=lambda: ("10.77.0.1", 50000))
    monkeypatch.setattr(socket, "create_connection", lambda *_: nullcontext(connection))
    with (
        pytest.raises(BadInput, match=r"SPARK_LOCAL_IP=10\.77\.0\.1"),
        opened("spark", address="spark://a.invalid:7077"),
    ):
        pass


def test_a_missing_spark_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(java, "find_spec", lambda name: None)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    with pytest.raises(BadInput, match=r'-m pip install "pyspark>=4.3,<5"\nInstall Java 17'):
        java.java_gateway.__wrapped__()


@slow
def test_in_a_notebook_the_line_that_installs_pyspark_is_one_for_a_cell(tmp_path):
    with real_kernel(tmp_path) as run_cell:
        run_cell("from mrcourse.engine import java; java.find_spec = lambda name: None")
        error = run_cell("java.java_gateway()")
    assert '    %pip install "pyspark>=4.3,<5"' in error.message.splitlines()


@pytest.fixture
def log_at_home(monkeypatch, tmp_path):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setenv(paths.CACHE_VARIABLE, str(tmp_path / "shared"))
    return tmp_path / ".cache" / "mrcourse" / "spark.log"


def test_two_kernels_add_to_one_log_in_the_users_own_folder(log_at_home):
    with java._open_log() as first:
        print("one", file=first, flush=True)
        with java._open_log() as second:
            print("two", file=second)
        print("three", file=first)
    assert log_at_home.read_text().split() == ["one", "two", "three"]


def test_a_large_log_is_set_aside(log_at_home):
    for text in "x" * (java.LARGEST_LOG + 1), "new":
        with java._open_log() as log:
            log.write(text)
    assert log_at_home.read_text() == "new"
    assert log_at_home.with_name("spark.old.log").stat().st_size > java.LARGEST_LOG


PRIVATE_CLUSTER = """
import os, subprocess, sys
from mrcourse.engine import opened
from mrcourse.engine.on_dask import local_cluster

with local_cluster(1) as cluster:
    print(cluster.scheduler_address.partition(":")[0])
    with opened("dask", address=cluster.scheduler_address) as dask:
        print(dask.submit(abs, -3).result())
    connect = f"import distributed; distributed.Client({cluster.scheduler_address!r}, timeout=2)"
    theirs = {k: v.replace("/ada/", "/ben/") for k, v in os.environ.items() if "DASK" in k}
    print(subprocess.run([sys.executable, "-c", connect], env=os.environ | theirs).returncode)
"""


@slow
def test_with_private_settings_a_cluster_works_for_its_owner_alone(tmp_path):
    pytest.importorskip("cryptography")
    for user in ("ben", "ada"):
        (tmp_path / user).mkdir()
        settings = private_dask_settings(tmp_path / user)
    command = [sys.executable, "-c", PRIVATE_CLUSTER]
    result = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert result.stdout.split() == ["tls", "3", "1"], result.stderr
    assert "SSL" in result.stderr
