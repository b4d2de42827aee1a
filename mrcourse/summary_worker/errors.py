"""Define the errors with which the worker refuses a user's data."""

import re


class BadFile(ValueError):
    """A file cannot be summarized. The message is ready for a person to read."""


class BadValue(ValueError):
    """A value cannot be summed. The arguments are its text, and what is wrong with it."""

    def in_file(self, place: str, column: str) -> BadFile:
        text, reason = self.args
        remedy = "Correct it, leave the cell empty, or choose another column with --value."
        if re.fullmatch(r"[+-]?[0-9]+,[0-9]+([eE][+-]?[0-9]+)?", text):
            remedy = (
                "If that is a decimal comma, pass --decimal comma. If it marks thousands, save "
                "the numbers without it."
            )
        elif re.fullmatch(r"[+-]?[0-9]{1,3}([,'\s][0-9]{3})+([.,][0-9]+)?", text):
            remedy = "Save the numbers without thousands separators."
        elif text.casefold() == column.casefold():
            remedy = "If the header is repeated there, delete that line."
        return BadFile(f"{place}: {text[:80]!r} in column {column!r} {reason}. {remedy}")
