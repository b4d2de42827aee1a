"""Here, and not in tests/, so that a run on notebooks/ alone gets the strict rules too."""

pytest_plugins = ["mrcourse.authoring.strict_nbval"]
