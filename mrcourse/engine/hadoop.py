"""Count words on Hadoop's own local job runner, driven from Python with no Java source."""

from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mrcourse.engine.java import java_gateway, java_log
from mrcourse.engine.records.log import Counters
from mrcourse.errors import CourseError


def hadoop_word_count(
    partitions: list[list[str]], reducers: int = 1, *, combine: bool = True
) -> tuple[dict[str, int], Counters]:
    """Count words, split at ASCII white space, with one file and map task for each partition."""
    with TemporaryDirectory(prefix="mrcourse-") as scratch:
        folder = Path(scratch)
        (folder / "input").mkdir()
        for number, lines in enumerate(partitions):
            text = "".join(f"{line}\n" for line in lines)
            (folder / "input" / f"part-{number}").write_bytes(text.encode())
        job = _word_count_job(folder, reducers, combine)
        if not job.waitForCompletion(False):
            raise CourseError(f"Hadoop's job failed. See {java_log()}.")
        return _read_output(folder / "output"), _counters(job)


def _word_count_job(folder: Path, reducers: int, combine: bool) -> Any:
    hadoop = java_gateway().jvm.org.apache.hadoop
    summing = "org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer"
    settings = {
        "mapreduce.framework.name": "local",
        "mapreduce.job.map.class": "org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper",
        "mapreduce.job.reduce.class": summing,
        **({"mapreduce.job.combine.class": summing} if combine else {}),
        "mapreduce.job.reduces": str(reducers),
        "mapreduce.job.output.key.class": "org.apache.hadoop.io.Text",
        "mapreduce.job.output.value.class": "org.apache.hadoop.io.IntWritable",
        "mapreduce.client.completion.pollinterval": "100",  # milliseconds; the default is 5000
        "mapreduce.jobtracker.staging.root.dir": str(folder / "staging"),
        "hadoop.tmp.dir": str(folder / "scratch"),
    }
    configuration = hadoop.conf.Configuration()
    for name, value in settings.items():
        configuration.set(name, value)
    job = hadoop.mapreduce.Job.getInstance(configuration)
    files = hadoop.mapreduce.lib
    files.input.FileInputFormat.addInputPath(job, hadoop.fs.Path(str(folder / "input")))
    files.output.FileOutputFormat.setOutputPath(job, hadoop.fs.Path(str(folder / "output")))
    return job


def _read_output(folder: Path) -> dict[str, int]:
    """Read the reducers' files, whose lines have a tab between word and count."""
    lines = (
        line for part in sorted(folder.glob("part-*")) for line in part.read_bytes().splitlines()
    )
    return {word.decode(): int(count) for word, count in (line.split(b"\t") for line in lines)}


def _counters(job: Any) -> Counters:
    group = job.getCounters().getGroup("org.apache.hadoop.mapreduce.TaskCounter")
    return Counters(
        *(group.findCounter(field.name.upper()).getValue() for field in fields(Counters))
    )
