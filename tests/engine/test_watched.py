"""The executor that fails a job when its cluster is gone, here in front of a stand-in."""

import gc
import threading
import weakref
from concurrent.futures import Executor, Future
from types import SimpleNamespace

import pytest

from mrcourse.engine import ClusterLost, map_tasks, on_dask, on_spark, watched
from mrcourse.errors import BadInput
from tests.helpers.support import PATIENCE

ADDRESS = "tcp://127.0.0.1:1"


class Stalled(Executor):
    """Its calls end only when the test ends them."""

    def __init__(self):
        self.futures = []

    def submit(self, fn, /, *args):
        self.futures.append(Future())
        return self.futures[-1]


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(watched, "CHECK_EVERY", 0.001)
    monkeypatch.setenv(watched.WAIT_VARIABLE, "0.01")


def no_answer(*_):
    raise OSError


@pytest.mark.parametrize("count_workers", [lambda: 0, no_answer])
def test_a_job_with_no_workers_fails_and_blames_no_task(count_workers):
    with (
        watched.watched(Stalled(), count_workers, ADDRESS) as cluster,
        pytest.raises(ClusterLost, match=r"no worker for this job for 0\.01 seconds"),
    ):
        map_tasks(abs, [1, 2], engine=cluster)


def test_a_task_may_take_longer_than_the_wait():
    asked = threading.Semaphore(0)
    with watched.watched(stalled := Stalled(), lambda: asked.release() or 1, ADDRESS) as cluster:
        future = cluster.submit(abs, -1)
        assert all(asked.acquire(timeout=PATIENCE) for _ in range(30))  # three times the wait
        stalled.futures[0].set_result(1)
        assert future.result() == 1


def test_cancelling_reaches_the_cluster():
    with watched.watched(stalled := Stalled(), lambda: 1, ADDRESS) as cluster:
        cluster.submit(abs, 1).cancel()
        cluster.submit(abs, 2)
        assert [future.cancelled() for future in stalled.futures] == [True, False]
    assert stalled.futures[1].cancelled()


def test_a_result_is_freed_without_the_garbage_collector():
    with watched.watched(stalled := Stalled(), lambda: 1, ADDRESS) as cluster:
        future = cluster.submit(set)
        gc.disable()
        try:
            stalled.futures.pop().set_result(set())
            result = weakref.ref(future.result())
            del future
            assert result() is None
        finally:
            gc.enable()


@pytest.mark.parametrize("text", ["soon", "0", "-1", "nan"])
def test_a_wait_that_cannot_be_meant(monkeypatch, text):
    monkeypatch.setenv(watched.WAIT_VARIABLE, text)
    with pytest.raises(BadInput, match="number of seconds"), watched.watched(Stalled(), int, ""):
        pass


def test_sparks_list_of_executors_is_not_believed_while_the_master_is_silent(monkeypatch):
    tracker = SimpleNamespace(getExecutorInfos=lambda: ["driver", "executor"])
    spark = SimpleNamespace(master="spark://127.0.0.1:1", statusTracker=lambda: tracker)
    monkeypatch.setattr(on_spark, "_own_address_towards", no_answer)
    with (
        watched.watched(Stalled(), lambda: on_spark._count_executors(spark), "") as cluster,
        pytest.raises(ClusterLost),
    ):
        cluster.submit(abs, 1).result(PATIENCE)


def test_shipping_is_tried_again_after_a_worker_has_vanished(monkeypatch):
    client = SimpleNamespace(status="running", wait_for_workers=lambda *_, timeout: None)
    attempts = [no_answer, lambda: None]
    monkeypatch.setattr(on_dask, "_ship_workers", lambda client: attempts.pop(0)())
    on_dask._prepare(client, ADDRESS)
    assert attempts == []
    monkeypatch.setattr(on_dask, "_ship_workers", no_answer)
    with pytest.raises(ClusterLost, match="was lost"):
        on_dask._prepare(client, ADDRESS)
