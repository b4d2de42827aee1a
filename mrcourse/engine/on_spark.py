"""Run tasks on Spark: in local mode, or on a cluster that is already running."""

import logging
import os
import secrets
import socket
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from mrcourse.engine.cores import usable_cores
from mrcourse.engine.java import java_gateway, java_log, require_spark, warnings_logged
from mrcourse.engine.pool import WorkerError
from mrcourse.engine.shipping import LOOPBACK, zip_workers
from mrcourse.engine.watched import watched
from mrcourse.errors import BadInput

ATTEMPTS = 3  # local mode tries a task once, unless it is told otherwise
CONNECT_TIMEOUT = 10  # seconds, for a master to answer
TASKS_IN_FLIGHT = 64
# With these, a query's plan is fixed before it runs, and is the same on every machine.
PLAIN_PLANS = {
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.shuffle.partitions": "4",
    "spark.sql.files.minPartitionNum": "4",
    "spark.sql.maxMetadataStringLength": "1000",  # or `explain` cuts a scan's details short
}
_earlier = ExitStack()  # stops what `start_spark` last started


def start_spark(master: str | None = None) -> Any:
    """Start a SparkContext, in place of one that an earlier call started. End it with `stop()`."""
    _earlier.close()
    spark = _new_context(master or _local_master(usable_cores()))
    _earlier.callback(_stop_if_running, spark)
    return spark


def spark_session() -> Any:
    """Return a SparkSession with the settings `PLAIN_PLANS`, and start Spark if need be."""
    require_spark()
    from pyspark.logger import PySparkLogger
    from pyspark.sql import SparkSession

    context = _running_context() or start_spark("local[2]")
    with warnings_logged():
        spark = SparkSession.getActiveSession() or SparkSession(context)
    for setting, value in PLAIN_PLANS.items():
        spark.conf.set(setting, value)
    # These print an error as a page of JSON and Java, just before the same error is raised.
    for name in ("DataFrameQueryContextLogger", "SQLQueryContextLogger"):
        PySparkLogger.getLogger(name).setLevel(logging.CRITICAL)
    return spark


def _local_master(workers: int) -> str:
    return f"local[{workers},{ATTEMPTS}]"


def _stop_if_running(spark: Any) -> None:
    if spark is _running_context():  # a second `stop()` would make PySpark forget a newer one
        spark.stop()


def _running_context() -> Any:
    from pyspark import SparkContext

    # The name is private, but the public `getOrCreate` would start Spark to find out.
    return SparkContext._active_spark_context


def _new_context(master: str) -> Any:
    """Start a SparkContext and send it `workers`."""
    host, gateway = _driver_host(master), java_gateway()
    from py4j.protocol import Py4JJavaError
    from pyspark import SparkConf, SparkContext, SparkFiles

    if _running_context():
        raise BadInput("Spark is running already, and can run only once. Call its `stop()` first.")
    settings = {
        "spark.driver.host": host,
        "spark.driver.bindAddress": host,
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    if master.startswith("local"):  # or any user of this machine could talk to it
        settings |= {"spark.authenticate": "true", "spark.authenticate.secret": secrets.token_hex()}
    else:  # or stopping can wait two minutes for a vanished executor to delete what it held
        settings["spark.cleaner.referenceTracking.blocking"] = "false"
    # Spark takes its executors' Python from the environment, and by default any `python3`.
    python = {"PYSPARK_PYTHON": sys.executable} if master.startswith("local") else {}
    try:
        with patch.dict(os.environ, python), warnings_logged():
            conf = SparkConf().setAll(list(settings.items()))
            spark = SparkContext(master, "mrcourse", conf=conf, gateway=gateway)
    except Py4JJavaError as error:
        reason = error.java_exception.getMessage()
        raise BadInput(f"Spark did not start on {master}: {reason}. See {java_log()}.") from None
    # Spark reads the zip when a task first needs it, and deletes this folder when it stops.
    folder = mkdtemp(dir=SparkFiles.getRootDirectory())
    spark.addPyFile(str(zip_workers(Path(folder))))
    return spark


@contextmanager
def spark_executor(workers: int, address: str | None) -> Iterator[Executor]:
    master = address or _local_master(workers)
    with _new_context(master) as spark, ExitStack() as stack:
        executor: Executor = _OneJobForEachCall(spark)
        stack.callback(executor.shutdown, wait=False, cancel_futures=True)
        if not master.startswith("local"):
            executor = stack.enter_context(
                watched(executor, partial(_count_executors, spark), master)
            )
        yield executor


def _count_executors(spark: Any) -> int:
    """Raise OSError if the master does not answer, for Spark then lists lost executors for ever."""
    count = len(spark.statusTracker().getExecutorInfos()) - 1  # the driver is listed too
    if count:
        _own_address_towards(spark.master)
    return count


class _OneJobForEachCall(ThreadPoolExecutor):
    """This executor makes each call a Spark job. Its threads only wait for the results."""

    def __init__(self, spark: Any) -> None:
        super().__init__(TASKS_IN_FLIGHT)
        self._spark = spark

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        def call(_: object) -> tuple[Any, Exception | None]:
            try:
                return fn(*args, **kwargs), None
            except Exception as error:  # Spark would bury it in a Java traceback
                return None, error

        def wait() -> Any:
            with _failures_in_brief():
                [(result, error)] = self._spark.parallelize([None], 1).map(call).collect()
            if error:
                raise error
            return result

        return super().submit(wait)


@contextmanager
def _failures_in_brief() -> Iterator[None]:
    """Give Spark's reason for a failed job, such as a missing library, without Java's stack."""
    from py4j.protocol import Py4JJavaError

    try:
        yield
    except Py4JJavaError as error:
        message = error.java_exception.toString().partition("\n\tat ")[0]
        # Of a Python traceback, only the last line is not indented, and it names the error.
        reason = [line for line in message.splitlines() if line[:1].strip()][-1]
        raise WorkerError(f"{reason}\nSee {java_log()}.") from None


def _driver_host(master: str) -> str:
    """Choose the address that executors call back to: loopback, unless the user names another."""
    if master.startswith("local"):
        return LOOPBACK
    url, chosen = urlsplit(master), os.environ.get("SPARK_LOCAL_IP")
    if url.scheme != "spark" or not url.netloc.rpartition(":")[2].isdigit():
        raise BadInput(f"{master} is not the address of a Spark master, such as spark://host:7077.")
    try:
        own = _own_address_towards(master)
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot connect to {master}: {error}. Is the master running?") from None
    if not chosen and not ip_address(own).is_loopback:
        raise BadInput(
            f"The executors of {master} must connect back to this machine, which by default "
            "listens on 127.0.0.1 only, since whoever reaches Spark can run code in it. "
            f"If you trust the network, set SPARK_LOCAL_IP={own}"
        )
    return chosen or LOOPBACK


def _own_address_towards(master: str) -> str:
    """Connect to the master, and return this machine's address on that connection."""
    url = urlsplit(master)
    with socket.create_connection((url.hostname, url.port or 0), CONNECT_TIMEOUT) as connection:
        return connection.getsockname()[0]
