"""Running work: a map over tasks, in real processes, and the merge of its partials."""

from mrcourse.engine.phases import map_reduce, shuffle
from mrcourse.engine.pickling import NotImportable
from mrcourse.engine.pool import SpawnPool
from mrcourse.engine.runner import TaskFailed, map_tasks, run

__all__ = ["NotImportable", "SpawnPool", "TaskFailed", "map_reduce", "map_tasks", "run", "shuffle"]
