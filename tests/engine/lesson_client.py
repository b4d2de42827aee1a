"""A user's script, which test_several_hosts.py runs on the client. Each step prints one line."""

import importlib.util
import os
import sys
from pathlib import Path

from mrcourse.engine import ClusterLost, TaskFailed, map_tasks, opened, run
from workers import taxi


def fares(folder, engine):
    tasks = [(str(path), 0) for path in sorted(Path(folder).glob("*.parquet"))]
    return repr(run(taxi.map_partition, tasks, taxi.merge_partials, engine=engine).to_csv())


def origin(name):
    spec = importlib.util.find_spec(name)
    return spec and spec.origin


def main(engine, address, folder):
    with opened(engine, address=address) as cluster:
        names = ["workers.taxi", "mrcourse.summary_worker.partials", "mrcourse.engine"]
        print(*map_tasks(origin, names, engine=cluster), sep="\t")
        try:
            map_tasks(taxi.count_trips, [(f"{folder}/only_here", 0)], engine=cluster)
        except TaskFailed as failure:
            print(repr(failure.reason))
        input()
        print(fares(folder, cluster))
        os.environ["MRCOURSE_WORKER_WAIT"] = input()
        try:
            print(fares(folder, cluster))
        except ClusterLost as error:
            print(error)


if __name__ == "__main__":
    main(*sys.argv[1:])
