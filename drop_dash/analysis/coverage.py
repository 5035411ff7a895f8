"""How much of its questions a run leaves unanswered, and whether its file just stops."""

from typing import NamedTuple

import numpy as np

_LARGE_SHARE, _LARGE_COUNT = 0.02, 3
_AT_THE_END = 0.9  # of what is missing, for the file to count as cut off


class Gap(NamedTuple):
    missing: int
    total: int
    at_the_end: int

    @property
    def share(self) -> float:
        return self.missing / self.total

    @property
    def is_large(self) -> bool:
        return self.missing >= _LARGE_COUNT and self.share >= _LARGE_SHARE

    @property
    def is_cut_off(self) -> bool:
        return self.is_large and self.at_the_end >= _AT_THE_END * self.missing


def gap_of(is_missing: np.ndarray) -> Gap:
    """`is_missing` is in the order of the questions' file."""
    present = np.flatnonzero(~is_missing)
    return Gap(int(is_missing.sum()), len(is_missing), len(is_missing) - (int(present[-1]) + 1 if len(present) else 0))
