"""Dask and Spark on four hosts: a client, a head and two workers, which the test cuts off.

A cluster takes long to start, so one test takes each through all of its steps.
"""

import os
import random
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE

import pytest

if sys.platform != "linux":
    pytest.skip("needs Linux, for its network namespaces", allow_module_level=True)

import pandas as pd

from tests.engine import lesson_client
from tests.engine.manual_cluster import cluster_of_two
from tests.engine.network import ip, network, why_no_network
from tests.helpers.support import PATIENCE, is_gone, mrcourse, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def namespaces():
    if reason := why_no_network():
        (pytest.fail if os.environ.get("MRCOURSE_NEED_HOSTS") else pytest.skip)(reason)


@pytest.fixture
def data(tmp_path):
    """Fares of very different sizes, so that the order of adding them would show."""
    (folder := tmp_path / "data").mkdir()
    rng = random.Random(0)
    for number in range(4):
        rows = [(rng.randrange(9), rng.random() * 10 ** rng.randrange(9)) for _ in range(500)]
        trips = pd.DataFrame(rows, columns=["PULocationID", "fare_amount"])
        trips.to_parquet(folder / f"{number}.parquet")
        trips.to_csv(folder / f"{number}.csv", index=False)
    return folder


@pytest.mark.parametrize("engine", ["dask", pytest.param("spark", marks=pytest.mark.spark)])
def test_a_cluster_of_several_hosts(engine, data, tmp_path):
    with cluster_of_two(engine, tmp_path, data, settings=["to notice sooner"]) as cluster:
        first, second = cluster.workers
        assert_the_course_is_only_on_the_client(cluster)
        if engine == "spark":
            assert_spark_asks_before_it_listens_on_the_network(cluster)
        assert_summarize_survives_the_loss_of(first, cluster, "*.parquet")
        cluster.start_workers(first)
        assert_summarize_survives_the_loss_of(second, cluster, "*.csv")
        assert_a_lesson_survives_until_no_worker_is_left(cluster, early=first, late=second)


def assert_the_course_is_only_on_the_client(cluster):
    for host in (cluster.client, cluster.head, *cluster.workers):
        for package in ("mrcourse", "workers"):
            _, errors = cluster.start(host, f"python -c 'import {package}'").communicate()
            assert (f"No module named '{package}'" in errors) == (host is not cluster.client)


def assert_spark_asks_before_it_listens_on_the_network(cluster):
    command = f"mrcourse summarize {cluster.data}/0.csv --engine spark --address {cluster.address}"
    job = cluster.start(cluster.client, command)
    output, errors = job.communicate(timeout=PATIENCE)
    assert (job.returncode, output) == (2, "")
    assert f"SPARK_LOCAL_IP={cluster.client.address}" in errors


def assert_summarize_survives_the_loss_of(victim, cluster, pattern):
    script = f"FILES='{cluster.data}/{pattern}'\n{cluster.commands('on your machine')}"
    with cluster.holding(pattern, cluster.workers) as all_are_in_a_task:
        job = cluster.start(cluster.client, script, text=False)
        wait_for(all_are_in_a_task, job)
        assert_servers_listen_only_where_told(cluster)
        victim.set_link("down")
    serial = mrcourse("summarize", *cluster.data.glob(pattern), "--csv", "--engine=serial")
    assert len(serial.stdout.splitlines()) == 10
    assert job.communicate(timeout=PATIENCE) == (serial.stdout.encode(), b"")
    assert job.returncode == 0


def assert_servers_listen_only_where_told(cluster):
    for host in (cluster.head, *cluster.workers):
        assert {address for address, _ in host.listening()} - {"127.0.0.1"} == {host.address}


def assert_a_lesson_survives_until_no_worker_is_left(cluster, early, late):
    """The late worker joins after the code was shipped, and has to finish the job alone."""
    shutil.copy(cluster.data / "0.parquet", cluster.data / "only_here")
    command = (
        f"python -u {lesson_client.__file__} {cluster.engine} {cluster.address} {cluster.data}"
    )
    job = cluster.start(cluster.client, cluster.commands() + command, stdin=PIPE)
    lesson_worker, summary_worker, engine = next_line(job).split("\t")
    assert "mrcourse_workers.zip" in lesson_worker
    assert "mrcourse_workers.zip" in summary_worker
    assert engine == "None"
    assert "FileNotFoundError" in next_line(job)

    cluster.start_workers(late)
    with cluster.holding("*.parquet", cluster.workers) as all_are_in_a_task:
        print(file=job.stdin, flush=True)
        wait_for(all_are_in_a_task, job)
        early.set_link("down")
    assert next_line(job) == lesson_client.fares(cluster.data, "serial")

    with cluster.holding("*.parquet", [late]) as is_in_a_task:
        print("1", file=job.stdin, flush=True)
        wait_for(is_in_a_task, job)
        late.set_link("down")
    assert f"{cluster.address} has had no worker for this job for 1 " in next_line(job)
    assert (job.communicate(timeout=PATIENCE), job.returncode) == (("", ""), 0)


def wait_for(condition, job):
    wait_until(lambda: condition() or job.poll() is not None)
    assert job.poll() is None, job.communicate()


def next_line(job):
    reader = ThreadPoolExecutor(1)  # so that a hang fails the test
    line = reader.submit(job.stdout.readline)
    reader.shutdown(wait=False)
    assert line.result(PATIENCE), job.communicate()
    return line.result().removesuffix("\n")


def test_the_network_is_closed_and_is_removed_even_after_a_failure():
    links = ip("-brief link")
    with pytest.raises(ZeroDivisionError), network("one") as [host]:
        assert ip("-brief link") == links
        [route] = ip(f"-n {host.namespace} route").splitlines()
        assert route.startswith("10.77.0.0/24 dev eth0 ")
        orphan = int(host.start("setsid sleep 600 & echo $!", stdout=PIPE).stdout.readline())
        raise ZeroDivisionError
    assert host.namespace not in ip("netns list")
    wait_until(lambda: is_gone(orphan))
