"""Temporary folders that last as long as something uses them."""

import itertools
import weakref
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

_FOLDERS: "weakref.WeakSet[TemporaryDirectory[str]]" = weakref.WeakSet()


class Scratch:
    """Hands out numbered files, so no name from an archive or an upload ever reaches the disk."""

    def __init__(self) -> None:
        self._numbers = itertools.count()

    @cached_property
    def _folder(self) -> TemporaryDirectory[str]:
        folder = TemporaryDirectory(prefix="drop-dash-", ignore_cleanup_errors=True)
        _FOLDERS.add(folder)
        weakref.finalize(self, folder.cleanup)  # left to itself, it cleans up with a warning
        return folder

    def new_file(self) -> Path:
        return Path(self._folder.name, str(next(self._numbers)))

    def remove(self) -> None:
        if "_folder" in vars(self):
            self._folder.cleanup()


def remove_all() -> None:
    """For a program that is stopped by a signal, when exit handlers do not run."""
    for folder in list(_FOLDERS):
        folder.cleanup()
