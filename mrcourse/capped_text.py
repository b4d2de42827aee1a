"""Somewhere for untrusted code to print."""

import io


class CappedText(io.StringIO):
    """Keeps the start of what is written, and counts the rest."""

    LIMIT = 5000

    def __init__(self) -> None:
        super().__init__()
        self._dropped = 0

    def write(self, text: str) -> int:
        room = max(0, self.LIMIT - self.tell())
        self._dropped += max(0, len(text) - room)
        super().write(text[:room])
        return len(text)

    def getvalue(self) -> str:
        note = f"\n[{self._dropped:,} more characters were cut]" if self._dropped else ""
        return super().getvalue() + note

    def take(self) -> str:
        """Return what has been written, and start afresh."""
        text, self._dropped = self.getvalue(), 0
        self.seek(0)
        self.truncate()
        return text
