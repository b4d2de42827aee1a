"""Start the Java process in which Spark and Hadoop run. PySpark brings the code for both."""

import functools
import os
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

from mrcourse import paths
from mrcourse.engine.shipping import LOOPBACK
from mrcourse.errors import BadInput


def missing_for_spark() -> str | None:
    """Say what has yet to be installed, if anything."""
    if os.name == "nt" and "HADOOP_HOME" not in os.environ:
        return "On Windows, Spark needs helper programs that PySpark lacks. Run it under WSL."
    missing = []
    if not find_spec("pyspark"):
        missing.append(
            f'PySpark (about 500 MB): "{sys.executable}" -m pip install "pyspark>=4.3,<5"'
        )
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=Path(home, "bin") if home else None):
        missing.append("Java 17 or 21, from https://adoptium.net or your package manager")
    return f"Spark is an extra. Install {'; and '.join(missing)}." if missing else None


def java_log() -> Path:
    return paths.data_home() / "spark.log"


@contextmanager
def warnings_logged() -> Iterator[None]:
    """Send warnings to the log. PySpark warns about pandas 3, for features that we do not use."""
    with warnings.catch_warnings(record=True) as caught:
        yield
    with java_log().open("a", encoding="utf-8") as log:
        log.writelines(f"{warning.category.__name__}: {warning.message}\n" for warning in caught)


@functools.cache
def java_gateway() -> Any:
    """Start Java, which logs to a file and ends with this process, and return py4j's link to it."""
    if missing := missing_for_spark():
        raise BadInput(missing)
    from pyspark.errors import PySparkRuntimeError
    from pyspark.java_gateway import launch_gateway

    java_log().parent.mkdir(parents=True, exist_ok=True)
    java_log().write_bytes(b"")
    with java_log().open("ab") as log, patch.dict(os.environ, SPARK_LOCAL_IP=LOOPBACK):
        try:
            # This is internal to PySpark, and the only way to keep Java's output off the screen.
            return launch_gateway(popen_kwargs={"stdout": log, "stderr": log})
        except PySparkRuntimeError:
            raise BadInput(
                f"Java did not start. Spark needs version 17 or 21. See {java_log()}."
            ) from None
