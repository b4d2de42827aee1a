import operator
import os
import signal
import subprocess
import sys

import pytest

from mrcourse.engine import NotImportable, SpawnPool, TaskFailed, map_tasks, run
from mrcourse.errors import BadInput
from tests.helpers.endless_job import start_endless_job
from tests.helpers.failing_workers import misbehave, own_pid, pids_in, slow_echo
from tests.helpers.support import PATIENCE, is_gone, wait_until

posix_only = pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="relies on Linux's SIGIO")


@pytest.mark.parametrize("engine", ["serial", "threads", "processes"])
def test_partials_merge_in_task_order_whoever_finishes_first(engine):
    assert run(slow_echo, range(5), operator.add, engine=engine, workers=2) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("action", "says"),
    [
        ("raise", "ValueError: no such zone\n  in misbehave, line"),
        ("raise unpicklable", "Unpicklable: this and that"),
        ("sys.exit", "SystemExit: 3"),
        ("os._exit", "exited with code 3"),
        pytest.param("kill", "killed by signal 9", marks=posix_only),
        ("return a generator", "cannot pickle 'generator'"),
    ],
)
def test_a_failure_names_its_task_and_stops_a_worker_that_would_sleep_on(tmp_path, action, says):
    tasks = [("sleep", str(tmp_path)), (action, str(tmp_path)), ("sleep", str(tmp_path))]
    with pytest.raises(TaskFailed, match=r"tasks\[1\]") as failure:
        map_tasks(misbehave, tasks, workers=2)
    assert says in str(failure.value)
    assert failure.value.task == tasks[1]
    assert all(map(is_gone, pids_in(tmp_path)))


@pytest.mark.parametrize("engine", ["serial", "threads", "processes"])
def test_every_engine_keeps_the_original_error(engine):
    with pytest.raises(TaskFailed, match=r"tasks\[1\], 'x', failed") as failure:
        map_tasks(int, ["1", "x"], engine=engine)
    assert isinstance(failure.value.__cause__, ValueError)


def test_code_that_cannot_be_imported_is_refused():
    def inner(task):
        return task

    with pytest.raises(NotImportable, match="inside another function"):
        map_tasks(inner, [1])
    with pytest.raises(NotImportable, match="has no name"):
        map_tasks(abs, [lambda: 1])


def test_a_warm_pool_is_reused_and_survives_a_death():
    with SpawnPool(1) as pool:
        first = map_tasks(own_pid, range(3), engine=pool)
        assert map_tasks(own_pid, range(3), engine=pool) == first
        with pytest.raises(TaskFailed):
            map_tasks(os._exit, [1], engine=pool)
        (second,) = map_tasks(own_pid, [0], engine=pool)
    assert second not in (*first, os.getpid())
    assert is_gone(second)


@posix_only
def test_an_interrupt_ends_the_job_and_its_processes(tmp_path):
    job, children = start_endless_job("sleep", tmp_path)
    os.killpg(job.pid, signal.SIGINT)  # as a terminal and Jupyter both do
    errors = job.communicate(timeout=PATIENCE)[1]
    assert "the job was stopped before it finished" in errors
    assert "SpawnProcess" not in errors
    wait_until(lambda: all(map(is_gone, children)))


@posix_only
@pytest.mark.parametrize("action", ["sleep", pytest.param("hold the lock", marks=linux_only)])
def test_workers_die_with_a_killed_parent(tmp_path, action):
    job, children = start_endless_job(action, tmp_path)
    job.kill()
    job.communicate(timeout=PATIENCE)
    assert set(pids_in(tmp_path)) <= set(children)
    wait_until(lambda: all(map(is_gone, children)))


def test_a_script_without_a_main_guard_is_told_so(tmp_path):
    script = tmp_path / "job.py"
    script.write_text("from mrcourse.engine import map_tasks\nmap_tasks(abs, [1])\n")
    result = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, timeout=PATIENCE
    )
    assert 'under `if __name__ == "__main__":`' in result.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("options", "says"),
    [({"workers": 0}, "at least one"), ({"engine": "thread"}, "Did you mean 'threads'")],
)
def test_bad_options(options, says):
    with pytest.raises(BadInput, match=says):
        map_tasks(abs, [1], **options)


def test_no_tasks():
    assert map_tasks(abs, []) == []
    with pytest.raises(BadInput, match="no tasks"):
        run(abs, [], max)
