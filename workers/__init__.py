"""Map workers: top-level functions that any new Python process can import by name.

This file imports nothing, because every spawned process runs it.
"""
