"""Define which texts mean a missing value, and the error for a value that is refused."""

MISSING_WORDS = ["", "nan", "na", "null"]


class BadValue(ValueError):
    """A value cannot be summed. The arguments are its text, and what is wrong with it."""
