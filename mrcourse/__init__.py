"""What the course runs on. A notebook starts with `%load_ext mrcourse`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell


def load_ipython_extension(shell: "InteractiveShell") -> None:
    # Imported late: every spawned process runs this file, and needs none of that.
    from mrcourse.kernel import prepare

    prepare(shell)
