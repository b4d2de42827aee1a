"""Generate random integers that are the same on every platform and in every NumPy version.

NumPy's `Generator` methods promise no stable stream, and floating-point functions differ in
their last bits. So this is the SplitMix64 generator, and integer arithmetic only.
"""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
MILLION = 1_000_000


class StableRandom:
    """This generator returns `size` new values from each call of a method."""

    def __init__(self, seed: str, size: int) -> None:
        self._state = int.from_bytes(hashlib.sha256(seed.encode()).digest()[:7], "big")
        self._size = size

    def below(self, limit: int) -> Integers:
        bits = np.arange(self._state, self._state + self._size, dtype=np.uint64)
        self._state += self._size
        bits *= np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            bits ^= bits >> np.uint64(shift)
            bits *= np.uint64(factor)
        bits ^= bits >> np.uint64(31)
        return (bits % np.uint64(limit)).astype(np.int64)

    def chance(self, per_million: int) -> NDArray[np.bool_]:
        return self.below(MILLION) < per_million

    def pick(self, weights: Sequence[int]) -> Integers:
        """Draw positions in `weights`, each as likely as its weight."""
        edges = np.cumsum(weights, dtype=np.int64)
        return np.searchsorted(edges, self.below(int(edges[-1])), side="right").astype(np.int64)

    def from_quantiles(self, quantiles: Mapping[int, int]) -> Integers:
        """Draw values with the given {per-mille rank: value} quantiles, linear in between."""
        ranks = np.array(list(quantiles), dtype=np.int64) * 1000
        values = np.array(list(quantiles.values()), dtype=np.int64)
        rank = self.below(MILLION)
        step = np.searchsorted(ranks, rank, side="right") - 1
        return values[step] + (rank - ranks[step]) * np.diff(values)[step] // np.diff(ranks)[step]
