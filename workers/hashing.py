"""A hash that every process on every machine agrees on, which Python's own `hash` is not."""

import hashlib
from datetime import date
from typing import Any

HASH_BITS = 64


def stable_hash(key: Any) -> int:
    """A whole number from 0 to 2**64 - 1. It looks random, and equal keys get the same one."""
    digest = hashlib.blake2b(spelling(key).encode(), digest_size=HASH_BITS // 8).digest()
    return int.from_bytes(digest, "big")


def spelling(key: Any) -> str:
    """The key as text. Keys that are equal, such as 1, 1.0 and True, are spelt alike."""
    if hasattr(key, "dtype") and key.ndim == 0:  # a NumPy number or string
        key = key.item()
    if isinstance(key, tuple):
        return "(" + ", ".join(map(spelling, key)) + ")"
    if isinstance(key, int | float | date) and key != key:
        raise ValueError(f"{key} cannot be a key, since it does not equal itself. Use None.")
    if isinstance(key, int) or (isinstance(key, float) and key.is_integer()):
        return str(int(key))
    if key is None or isinstance(key, str | bytes | float):
        return ascii(key)
    if isinstance(key, date) and getattr(key, "tzinfo", None) is None:
        return key.isoformat()
    raise TypeError(
        f"A {type(key).__name__} cannot be a key. Use text, a number, None, a date or time with "
        "no time zone, or a tuple of these."
    )
