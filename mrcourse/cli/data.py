"""Define the command that gets real data."""

from typing import Annotated

from typer import Argument

from mrcourse import paths


def fetch(
    what: Annotated[list[str] | None, Argument(metavar="[yellow|green] [YYYY-MM...]")] = None,
) -> None:
    """Download official taxi months (default: yellow 2024-01 2024-02) and the zone names."""
    from mrcourse.datasets import fetch

    folder = fetch.fetch(what or [])
    print(f'To run the lessons on these trips: {paths.COMMAND} start --data "{folder}"')
