"""What the course runs on. A notebook starts with `%load_ext mrcourse`."""

import sys
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

# nbformat imports jsonschema, which uses this optional package if it can. That builds a parser for
# over a second, to check a format ("iri") that no schema of Jupyter's has. So it gets an empty one.
sys.modules.setdefault("rfc3987_syntax", ModuleType("rfc3987_syntax"))


def load_ipython_extension(shell: "InteractiveShell") -> None:
    # Imported late: every spawned process runs this file, and needs none of that.
    from mrcourse.kernel import prepare

    prepare(shell)
