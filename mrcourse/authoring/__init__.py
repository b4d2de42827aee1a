"""Tools for people who write lessons: record outputs, check them, lint cells."""
