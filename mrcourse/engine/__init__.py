"""Run work: as a map over tasks in real processes, or in a model of a whole MapReduce system."""

from mrcourse.engine.cores import usable_cores
from mrcourse.engine.engines import opened
from mrcourse.engine.phases import map_reduce, shuffle
from mrcourse.engine.pickling import NotImportable
from mrcourse.engine.pool import SpawnPool, WorkerError
from mrcourse.engine.records.counters import increment
from mrcourse.engine.records.driver import JobFailed, run_job
from mrcourse.engine.records.job import Job, split_into, stable_partitioner
from mrcourse.engine.records.rounds import NeverSettled, run_rounds
from mrcourse.engine.records.schedule import Schedule
from mrcourse.engine.records.trace import Trace
from mrcourse.engine.runner import TaskFailed, map_tasks, run
from mrcourse.engine.watched import ClusterLost

__all__ = [
    "ClusterLost",
    "Job",
    "JobFailed",
    "NeverSettled",
    "NotImportable",
    "Schedule",
    "SpawnPool",
    "TaskFailed",
    "Trace",
    "WorkerError",
    "increment",
    "map_reduce",
    "map_tasks",
    "opened",
    "run",
    "run_job",
    "run_rounds",
    "shuffle",
    "split_into",
    "stable_partitioner",
    "usable_cores",
]
