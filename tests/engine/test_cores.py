"""By default, an engine starts no more workers than it has cores to run them on."""

import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mrcourse.engine import cores

V1 = "4:memory:/a\n3:cpu,cpuacct:/a/b\n2:cpuset:/\n0::/"
V2 = "0::/a/b"
# Each prints the number of workers that an engine has by default.
SIZES = {
    "threads": "with opened('threads') as pool: print(pool._max_workers)",
    "processes": "with opened('processes') as pool: print(pool._threads._max_workers)",
    "grading": "from mrcourse.cli.class_commands import common; print(common.default_jobs())",
    "dask": "with opened('dask') as dask: print(len(dask._client.nthreads()))",
    "local_cluster": "from mrcourse.engine.on_dask import local_cluster\n"
    "with local_cluster() as cluster: print(len(cluster.workers))",
    "spark": "with opened('spark') as spark: print(spark._spark.defaultParallelism)",
    "start_spark": "from mrcourse.engine.on_spark import start_spark\n"
    "with start_spark() as spark: print(spark.defaultParallelism)",
}
needs_two_cores = pytest.mark.skipif(
    not shutil.which("taskset") or cores.usable_cores() < 2, reason="needs taskset and two cores"
)


def v1(group, quota):
    return {f"cpu/{group}/cpu.cfs_quota_us": quota, f"cpu/{group}/cpu.cfs_period_us": 100_000}


@pytest.fixture
def sixteen_cores(monkeypatch, tmp_path):
    monkeypatch.delenv("PYTHON_CPU_COUNT", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(16), raising=False)
    monkeypatch.setattr(cores, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(cores, "ALL_GROUPS", tmp_path)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 16),
        ({"own": V2, "a/b/cpu.max": "max 100000"}, 16),
        ({"own": V2, "a/b/cpu.max": "250000 100000"}, 3),
        ({"own": V2, "a/b/cpu.max": "1000 100000"}, 1),
        ({"own": V2, "a/b/cpu.max": "6400000 100000"}, 16),
        ({"own": V2, "a/b/cpu.max": "400000 100000", "a/cpu.max": "100000 50000"}, 2),
        ({"own": V2, "a/c/cpu.max": "100000 100000"}, 16),
        ({"own": "0::/", "cpu.max": "200000 100000"}, 2),  # as Docker shows it
        ({"own": V1} | v1("a/b", -1), 16),
        ({"own": V1} | v1("a/b", -1) | v1("a", 300_000), 3),
        ({"own": V1} | v1(".", 200_000), 2),  # Docker mounts the container's group as the root
    ],
)
def test_the_smallest_quota_counts(sixteen_cores, tmp_path, files, expected):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert cores.usable_cores() == expected


@pytest.mark.parametrize(("value", "expected"), [("2", 2), ("32", 32), ("default", 16), ("0", 16)])
def test_pythons_own_variable_overrides_the_count(sixteen_cores, monkeypatch, value, expected):
    monkeypatch.setenv("PYTHON_CPU_COUNT", value)
    assert cores.usable_cores() == expected


def sizes(launcher, names):
    code = "\n".join(["from mrcourse.engine import opened", *(SIZES[name] for name in names)])
    output = subprocess.check_output([*launcher, sys.executable, "-c", code])
    return [int(size) for size in output.split()]


@needs_two_cores
@pytest.mark.slow
@pytest.mark.parametrize(
    "names",
    [
        ["threads", "processes", "grading", "dask", "local_cluster"],
        pytest.param(["spark", "start_spark"], marks=pytest.mark.spark),
    ],
    ids=["python", "spark"],
)
def test_every_engine_keeps_to_a_real_affinity(names):
    one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    assert sizes(one_core, names) == [1] * len(names)


@pytest.fixture
def group_with_one_core():
    """Make a control group inside our own, so that every limit on ours still holds."""
    own = next((folder for folder, files in cores._control_groups() if len(files) == 2), None)
    if not own or not os.access(own, os.W_OK):
        pytest.skip("needs the right to make a control group of version 1")
    (group := Path(own, f"mrcourse-{secrets.token_hex(4)}")).mkdir()
    try:
        (group / "cpu.cfs_quota_us").write_text((group / "cpu.cfs_period_us").read_text())
        yield group
    finally:
        group.rmdir()


@needs_two_cores
def test_a_pool_keeps_to_a_real_quota(group_with_one_core):
    join = ["sh", "-c", 'echo $$ > "$0" && exec "$@"', group_with_one_core / "cgroup.procs"]
    assert sizes(join, ["processes"]) == [1]
    assert sizes([], ["processes"]) == [cores.usable_cores()]
